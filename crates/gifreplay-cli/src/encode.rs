//! `gifreplay encode`: streams the whole input into a file, or into a clip if an edit needs one.

use std::time::Duration;

use anyhow::Result;
use gifreplay::{ClipBuilder, Frame, GifOptions, Image};

use crate::{
    args::CommonArgs,
    interrupt::Interrupt,
    looping::finish_edits,
    options::{Options, options},
    output::{self, Output, OutputKind, Writer},
    pacing::{Paced, PacedInput},
    progress::Progress,
    report::{LoopReport, Report},
    sound::Soundtrack,
};

pub fn run(args: CommonArgs) -> Result<()> {
    let options = options(&args)?;
    output::check(&args)?;
    let mut interrupt = Interrupt::catch()?;
    let (output, json) = (Output::create(&args.output)?, args.output.json);

    let writer = output.writer();
    let progress = Progress::new("Encoding");
    let shown = progress.clone();
    let found_loop = interrupt.run(move || encode(&args, options, writer, &shown))?;
    drop(progress);
    Report { saved: output.commit()?, buffer: None, found_loop }.print(json)
}

fn encode(
    args: &CommonArgs,
    options: Options,
    writer: Writer,
    progress: &Progress,
) -> Result<Option<LoopReport>> {
    let (timing, picture) = (args.timing, args.picture);
    let input = PacedInput::open(args, f64::INFINITY)?;
    let fps = input.fps() * timing.speed;
    let gif = options.gif.clone();
    let sound = Soundtrack::choose(args, input.sound());
    // A cap may lower the rate, and only a clip can blend then. A capped MP4 is always made from a clip.
    let cap_needs_clip = timing.blend || args.output.kind() == OutputKind::Mp4;
    if args.looping.is_any() || cap_needs_clip && args.gif.max_size.is_some() {
        let mut builder = ClipBuilder::default();
        progress.wait("Reading");
        let memory = input.memory();
        copy(input, args, &gif, progress, |frame, duration| {
            builder.push(frame, duration)?;
            memory.check_held(builder.bytes())
        })?;
        let (clip, found) =
            finish_edits(builder.finish(fps)?, Duration::ZERO, sound, args, progress)?;
        progress.wait("Encoding");
        writer.clip(clip, options, progress)?;
        return Ok(found);
    }
    let mut stream = writer.stream(options, fps)?;
    copy(input, args, &gif, progress, |frame, duration| {
        stream.push(picture.enlarged(frame)?.as_ref().map_or(frame, Image::as_frame), duration)
    })?;
    progress.wait("Finishing");
    stream.finish(sound.as_ref()).map(|()| None)
}

/// Hands `take` each frame that is shown and how long it shows, scaled in space and in time.
fn copy(
    input: PacedInput,
    args: &CommonArgs,
    gif: &GifOptions,
    progress: &Progress,
    mut take: impl FnMut(Frame<'_>, Duration) -> Result<()>,
) -> Result<()> {
    let (mut is_first, memory) = (true, input.memory());
    let mut push = |frame: Frame<'_>, duration: Duration| {
        // The export would check too, but only after this had scaled the frame up.
        if std::mem::take(&mut is_first) {
            let (width, height) = args.picture.output_size(frame);
            memory.check_export(gif, width, height)?;
        }
        let duration = Duration::try_from_secs_f64(duration.as_secs_f64() / args.timing.speed)?;
        take(args.picture.scaled(frame)?.as_ref().map_or(frame, Image::as_frame), duration)
    };
    if !input.drops_frames() {
        return input.for_each(progress, |Paced { shown, end }| {
            shown.map_or(Ok(()), |(frame, start)| push(frame, end - start))
        });
    }
    // The input may end between two ticks, so a frame waits until its length is known.
    let mut held: Option<(Image, Duration)> = None;
    let mut end = Duration::ZERO;
    input.for_each(progress, |paced| {
        end = paced.end;
        match (paced.shown, &mut held) {
            (Some((frame, start)), Some((image, since))) => {
                push(image.as_frame(), start - *since)?;
                image.copy_from(frame);
                *since = start;
            }
            (Some((frame, start)), None) => held = Some((frame.to_image(), start)),
            (None, _) => {}
        }
        Ok(())
    })?;
    held.map_or(Ok(()), |(image, since)| push(image.as_frame(), end - since))
}
