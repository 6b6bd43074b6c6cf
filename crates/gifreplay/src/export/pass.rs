//! A *pass*: one run of a whole clip through a stream, a frame at each step.
//!
//! The stream looks a few frames ahead, so a pass has two positions in the clip: the time that it
//! has *read*, and the earlier time that it has *coded*. Rate control watches both, and may change
//! the frame rate and quality of what is left.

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
    /// The share of the pass that is done, from 0 to 1.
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

    /// Reads one frame, or ends the file. Not to be called again once it has finished or failed.
    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        let Some((image, duration)) = self.frames.next_frame()? else {
            return self.stream.finish(out).map(Step::Done);
        };
        self.stream.push(image.as_frame(), duration, out)?;
        self.time_read += duration;
        // Rate control can change the number of frames, so each takes an equal share of the progress
        // that is left. Progress then never falls.
        self.done += (1.0 - self.done) / (self.frames_left + 1) as f32;
        self.frames_left -= 1;
        Ok(Step::Working(self.done))
    }

    /// Lets at most this many images be added to repair frames that are held.
    pub fn limit_repairs(&mut self, images: usize) {
        self.stream.repairs_allowed = images;
    }

    pub fn time_read(&self) -> Duration {
        self.time_read
    }

    /// The time up to which images have been handed to the workers.
    pub fn time_coded(&self) -> Duration {
        self.stream.time_coded()
    }

    /// The size of the file up to [`Self::time_coded`]. It waits for the workers, so the answer is
    /// the same on any number of threads.
    pub fn bytes_so_far(&mut self, out: &mut dyn Write) -> Result<u64> {
        self.stream.bytes_so_far(out)
    }

    /// Replaces the frames not yet read, and the quality of those not yet coded.
    pub fn continue_with(&mut self, rest: Clip, quality: Quality) {
        self.frames_left = rest.frame_count();
        self.frames.replace_rest(rest);
        self.stream.set_quality(quality);
    }
}
