//! The edits that need the whole clip: `--seamless`, `--crossfade`, `--reverse`, `--ping-pong` and `--hold`.

use std::time::Duration;

use anyhow::{Context, Result};
use gifreplay::{Clip, FoundLoop, front_end::LoopEdits};

use crate::{
    args::{CommonArgs, LoopArgs},
    progress::Progress,
    report::LoopReport,
    sound::Soundtrack,
};

/// How much of the input a still needs.
pub const INSTANT: Duration = Duration::from_millis(1);

impl LoopArgs {
    pub fn is_any(&self) -> bool {
        self.seamless.is_some()
            || self.crossfade.is_some()
            || self.reverse
            || self.ping_pong
            || self.hold.is_some()
    }
}

/// Gives `clip`, which is already at its speed, its sound and the rest of its edits. It begins `origin`
/// after `--start` in the input.
pub fn finish_edits(
    mut clip: Clip,
    origin: Duration,
    sound: Option<Soundtrack>,
    args: &CommonArgs,
    progress: &Progress,
) -> Result<(Clip, Option<LoopReport>)> {
    let LoopArgs { seamless, crossfade, reverse, ping_pong, hold } = args.looping;
    if let Some(sound) = sound {
        clip = sound.add_to(&clip, origin)?;
    }
    if args.timing.blend {
        // The frames are blended already. This makes a size cap blend too, if it lowers the rate.
        clip = clip.with_blended_fps(clip.fps())?;
    }
    let found = seamless.map(|shortest| find(&clip, shortest, progress)).transpose()?;
    clip = LoopEdits { found, crossfade, reverse, ping_pong, hold }.apply(&clip)?;

    let origin = args.timing.start.unwrap_or_default().saturating_add(origin).as_secs_f64();
    let in_input = |time: Duration| origin + time.as_secs_f64() * args.timing.speed;
    let report = found.map(|found| LoopReport {
        seconds: in_input(found.start())..in_input(found.end()),
        similarity: found.similarity(),
        shows_seam: !found.is_seamless() && crossfade.is_none() && !ping_pong,
    });
    Ok((args.picture.enlarged_clip(clip)?, report))
}

fn find(clip: &Clip, shortest: Duration, progress: &Progress) -> Result<FoundLoop> {
    let mut finder =
        clip.loop_finder(shortest).context("give --seamless a shorter length, such as 0.2")?;
    progress.wait("Finding a loop");
    loop {
        if let Some(found) = finder.step()? {
            return Ok(found);
        }
        progress.set_fraction(finder.progress());
    }
}
