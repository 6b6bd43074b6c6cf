//! One run through a clip a frame at a time.

use std::{io::Write, time::Duration};

use super::{GifOptions, Step, quality::Quality, stream::Stream};
use crate::{
    clip::{Clip, ClipFrames},
    error::Result,
};

pub struct Pass {
    frames: ClipFrames,
    stream: Stream,
    time_read: Duration,
    frames_left: usize,
    done: f32,
}

impl Pass {
    pub fn new(clip: Clip, options: &GifOptions, quality: Quality) -> Result<Self> {
        Ok(Self {
            frames_left: clip.frame_count(),
            frames: clip.into_frames(),
            stream: Stream::new(options, quality)?,
            time_read: Duration::ZERO,
            done: 0.0,
        })
    }

    /// Not to be called again once it has finished or failed.
    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        let Some((image, duration)) = self.frames.next_frame()? else {
            return self.stream.finish(out).map(Step::Done);
        };
        self.stream.push(image.as_frame(), duration, out)?;
        self.time_read += duration;
        // An equal share of what is left, since the number of frames can change.
        self.done += (1.0 - self.done) / (self.frames_left + 1) as f32;
        self.frames_left -= 1;
        Ok(Step::Working(self.done))
    }

    pub fn time_read(&self) -> Duration {
        self.time_read
    }

    /// The part of [`Self::time_read`] whose images have been started.
    pub fn time_coded(&self) -> Duration {
        self.stream.time_coded()
    }

    /// Waits for the images that have been started, so that threads make no difference.
    pub fn bytes_so_far(&mut self, out: &mut dyn Write) -> Result<u64> {
        self.stream.bytes_so_far(out)
    }

    /// Replaces the frames not yet read, and the quality of those not yet started.
    pub fn go_on_with(&mut self, rest: Clip, quality: Quality) {
        self.frames_left = rest.frame_count();
        self.frames.replace_rest(rest);
        self.stream.set_quality(quality);
    }
}
