//! Which of the input's frames are used, and when each one starts.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use gifreplay::{Frame, Resampler};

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
    /// `None` if every frame is shown.
    resampler: Option<Resampler>,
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
        let resampler = (max_fps < input.fps()).then(|| Resampler::new(max_fps));
        Ok(Self { fps: max_fps.min(input.fps()), input, crop, start, end, resampler })
    }

    /// The rate of the frames that are shown.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    pub fn skips_frames(&self) -> bool {
        self.resampler.is_some()
    }

    /// Hands each frame to `take`, to the end of the input. It is an error if there is none.
    pub fn for_each(
        mut self,
        progress: &Progress,
        mut take: impl FnMut(Paced<'_>) -> Result<()>,
    ) -> Result<()> {
        self.input.seek(self.start, self.end);
        let before_end = (self.end * self.input.fps()).ceil() as u64;
        progress.count_frames(self.input.frame_count().map(|count| count.min(before_end)));
        let (mut frames_read, mut from) = (0, Duration::ZERO);
        while self.input.span().end + ROUNDING < self.end && self.input.advance()? {
            frames_read += 1;
            progress.set(frames_read);
            let to = self.input.span().end.min(self.end) - self.start;
            if to > ROUNDING {
                let to = Duration::try_from_secs_f64(to)?;
                take(self.pace(from, to)?)?;
                from = to;
            }
        }
        let (start, position) = (self.start, self.input.span().end);
        match frames_read {
            _ if !from.is_zero() => Ok(()),
            0 => bail!("the input has no frames"),
            _ => bail!("--start ({start} s) is past the input's end ({position} s)"),
        }
    }

    fn pace(&mut self, from: Duration, end: Duration) -> Result<Paced<'_>> {
        let start = self.resampler.as_mut().map_or(Some(from), |resampler| resampler.place(end));
        let Some(start) = start else { return Ok(Paced { shown: None, end }) };
        let mut frame = self.input.frame()?;
        if let Some(Crop { size, x, y }) = self.crop {
            frame = frame.cropped(x, y, size.width, size.height)?;
        }
        Ok(Paced { shown: Some((frame, start)), end })
    }
}
