//! Fits a clip under a size cap.

use std::io::Write;

use super::{GifOptions, Step, pass::Pass};
use crate::{
    clip::Clip,
    error::{Error, Result},
};

pub struct Fit {
    clip: Clip,
    options: GifOptions,
    cap: u64,
    pass: Pass,
    file: Vec<u8>,
}

impl Fit {
    pub fn new(clip: Clip, options: GifOptions, cap: u64) -> Result<Self> {
        let pass = Pass::new(clip.clone(), &options, options.quality.map(f32::from))?;
        Ok(Self { clip, options, cap, pass, file: Vec::new() })
    }

    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        let step = self.pass.step(&mut self.file)?;
        let Step::Done(summary) = &step else { return Ok(step) };
        if summary.bytes <= self.cap {
            out.write_all(&self.file)?;
            return Ok(step);
        }
        if summary.width <= 16 {
            return Err(Error::CannotFit { max_bytes: self.cap, smallest: summary.bytes });
        }
        self.file.clear();
        self.pass =
            Pass::new(self.clip.with_width(summary.width * 3 / 4)?, &self.options, Some(50.0))?;
        Ok(Step::Working(0.0))
    }
}
