//! Which of the input's frames are used, and when each one starts.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use gifreplay::Frame;

use crate::{
    args::{Crop, TimingArgs},
    input::Input,
    progress::Progress,
};

/// Times closer than this, in seconds, differ only by rounding.
const ROUNDING: f64 = 1e-6;

/// The input between `--start` and `--end`, cropped, at no more than a given rate. Its times count
/// from `--start`.
pub struct PacedInput {
    input: Input,
    crop: Option<Crop>,
    start: f64,
    end: f64,
    fps: f64,
    frames_read: u64,
}

/// One frame of the input.
pub struct Paced<'a> {
    /// The picture and when it starts, or `None` if the lower rate leaves it out.
    pub shown: Option<(Frame<'a>, Duration)>,
    /// How far the input has now been read.
    pub end: Duration,
}

impl PacedInput {
    pub fn new(input: Input, timing: TimingArgs, crop: Option<Crop>, max_fps: f64) -> Result<Self> {
        let start = timing.start.unwrap_or_default().as_secs_f64();
        let end = timing.end.map_or(f64::INFINITY, |end| end.as_secs_f64());
        ensure!(end > start + ROUNDING, "--end ({end} s) must be after --start ({start} s)");
        Ok(Self { fps: max_fps.min(input.fps()), input, crop, start, end, frames_read: 0 })
    }

    /// The rate of the frames that are shown.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    pub fn skips_frames(&self) -> bool {
        self.fps < self.input.fps()
    }

    /// Hands each frame to `take`, to the end of the input. It is an error if there is none.
    pub fn for_each(
        mut self,
        progress: &Progress,
        mut take: impl FnMut(Paced<'_>) -> Result<()>,
    ) -> Result<()> {
        let before_end = (self.end * self.input.fps()).ceil() as u64;
        progress.count_frames(self.input.frame_count().map(|count| count.min(before_end)));
        let mut has_frames = false;
        while self.position() + ROUNDING < self.end && self.input.advance()? {
            let from = (self.position() - self.start).max(0.0);
            self.frames_read += 1;
            progress.set(self.frames_read);
            let to = self.position().min(self.end) - self.start;
            if to > ROUNDING {
                has_frames = true;
                take(self.pace(from, to)?)?;
            }
        }
        match self.frames_read {
            _ if has_frames => Ok(()),
            0 => bail!("the input has no frames"),
            _ => {
                bail!("--start ({} s) is past the input's end ({} s)", self.start, self.position())
            }
        }
    }

    /// The input's time at the end of the frames that have been read.
    fn position(&self) -> f64 {
        self.frames_read as f64 / self.input.fps()
    }

    fn pace(&mut self, from: f64, to: f64) -> Result<Paced<'_>> {
        // At a lower rate, each tick takes the frame that is showing then.
        let next_tick = ((from - ROUNDING) * self.fps).ceil().max(0.0) / self.fps;
        let start = if self.skips_frames() { next_tick } else { from };
        let end = Duration::try_from_secs_f64(to)?;
        if start + ROUNDING >= to {
            return Ok(Paced { shown: None, end });
        }
        let mut frame = self.input.frame()?;
        if let Some(Crop { size, x, y }) = self.crop {
            frame = frame.cropped(x, y, size.width, size.height)?;
        }
        Ok(Paced { shown: Some((frame, Duration::try_from_secs_f64(start)?)), end })
    }
}
