//! Edits for a clip that plays round and round.
//!
//! The *seam* is the moment at which the last frame gives way to the first.

use std::time::Duration;

use super::{
    Clip, Composite, FoundLoop, Marker, TimedFrame,
    timing::{SLIVER, millis},
};
use crate::error::{Error, Result};

/// Bounds the frames that a crossfade makes, however long and fast the clip is.
const MAX_FADE_FRAMES: f64 = 4096.0;

/// The edits that shape a loop. Every interface applies them in the order of these fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoopEdits {
    /// The loop to [keep](Clip::cut_loop).
    pub found: Option<FoundLoop>,
    /// How long the [fade](Clip::crossfade) at the seam lasts.
    pub crossfade: Option<Duration>,
    /// Whether to play backwards.
    pub reverse: bool,
    /// Whether to play there and back.
    pub ping_pong: bool,
    /// How much longer the last frame shows.
    pub hold: Option<Duration>,
}

impl LoopEdits {
    /// The edited clip.
    pub fn apply(self, clip: &Clip) -> Result<Clip> {
        let mut clip = match (self.found, self.crossfade) {
            (Some(found), fade) => clip.cut_loop(&found, fade.unwrap_or_default())?,
            (None, Some(fade)) => clip.crossfade(fade)?,
            (None, None) => clip.clone(),
        };
        if self.reverse {
            clip = clip.reverse();
        }
        if self.ping_pong {
            clip = clip.ping_pong();
        }
        Ok(clip.hold(self.hold.unwrap_or_default()))
    }
}

impl Clip {
    /// Plays the clip backwards. Each frame keeps its length.
    pub fn reverse(&self) -> Self {
        let mut clip = Self {
            #[cfg(feature = "video")]
            sound: self.reversed_sound(),
            ..self.clone()
        };
        for (index, frame) in clip.frames.iter_mut().enumerate() {
            frame.start = self.duration - self.frame_start(index + 1);
        }
        clip.frames.reverse();
        // A marker stays on its frame.
        for Marker { time, .. } in &mut clip.markers {
            *time = self.duration - self.frame_start(self.frame_index(*time) + 1);
        }
        clip.markers.reverse();
        clip
    }

    /// Plays the clip forwards and then backwards. The frames at its ends show once in each round.
    pub fn ping_pong(&self) -> Self {
        let mut clip = Self {
            #[cfg(feature = "video")]
            sound: self.ping_pong_sound(),
            ..self.clone()
        };
        for index in (1..self.frames.len().saturating_sub(1)).rev() {
            clip.frames.push(TimedFrame { start: clip.duration, ..self.frames[index].clone() });
            let length = self.frame_start(index + 1) - self.frame_start(index);
            clip.duration = clip.duration.saturating_add(length);
        }
        clip
    }

    /// Shows the last frame for this much longer, before the clip starts again. It is silent meanwhile.
    pub fn hold(&self, time: Duration) -> Self {
        let time = if self.is_empty() { Duration::ZERO } else { time };
        Self { duration: self.duration.saturating_add(time), ..self.clone() }
    }

    /// Hides the seam: the clip's first `fade` is cut off, and its last fades into that. So the clip
    /// gets shorter by `fade`, which is rounded to whole frames and may be half of it at most.
    pub fn crossfade(&self, fade: Duration) -> Result<Self> {
        if self.is_empty() {
            return Err(Error::EmptyClip);
        }
        if fade.saturating_sub(SLIVER) > self.duration / 2 {
            let reason = format_args!(
                "{} ms is more than half of the clip's {} ms",
                millis(fade),
                millis(self.duration)
            );
            return Err(Error::invalid("crossfade", reason));
        }
        let (count, fade) = self.in_whole_frames(fade, self.duration / 2);
        let tail = self.duration - fade;
        let mut clip = self.range(fade..tail);
        clip.geometry = self.geometry.clone();
        for step in 0..count {
            let start = fade / count * step;
            let middle = start + fade / count / 2;
            let [out, into] =
                [tail + middle, middle].map(|time| &self.frames[self.frame_index(time)]);
            let weights =
                [(&out.picture, (count - step) as f32), (&into.picture, (step + 1) as f32)];
            let picture = Composite::mix(&mut weights.into_iter()).ok_or(Error::EmptyClip)?;
            let (start, moment) = (clip.duration + start, out.moment);
            clip.frames.push(TimedFrame { start, moment, fps: self.fps, picture });
        }
        let markers = self.range(fade..).markers;
        Ok(Self {
            duration: tail,
            fps: self.fps,
            markers,
            #[cfg(feature = "video")]
            sound: self.crossfaded_sound(fade),
            ..clip
        })
    }

    /// Keeps a loop that was found in this clip, with a [`crossfade`](Self::crossfade) of `fade`,
    /// which may be zero.
    ///
    /// The fade takes its frames from around the loop, so that the loop keeps its length and the
    /// pictures that are mixed are those that match. Where there are too few, a good loop gets a
    /// shorter fade, and a poor one gets shorter itself.
    pub fn cut_loop(&self, found: &FoundLoop, fade: Duration) -> Result<Self> {
        let (start, end) = (found.start().min(self.duration), found.end().min(self.duration));
        if fade.saturating_sub(SLIVER) > end - start {
            let length = millis(end - start);
            let reason = format_args!("it is longer than the loop's {length} ms");
            return Err(Error::invalid("crossfade", reason));
        }
        let around = self.duration - (end - start);
        let most = if found.is_seamless() { around } else { self.duration / 2 };
        let (_, fade) = self.in_whole_frames(fade, most.min(end - start));
        let before = fade.min(start);
        self.range(start - before..end.saturating_add(fade - before)).crossfade(fade)
    }

    /// The whole number of frames that is nearest to `length` and lasts at most `most`, and how long
    /// they last.
    fn in_whole_frames(&self, length: Duration, most: Duration) -> (u32, Duration) {
        let frames = |time: Duration| time.as_secs_f64() * self.fps;
        let count = frames(length).round().min((frames(most) + 0.01).floor());
        let length = Duration::try_from_secs_f64(count / self.fps).unwrap_or_default().min(most);
        (count.min(MAX_FADE_FRAMES) as u32, length)
    }
}
