//! Tells a caller what an export will come to, before it is run.

use std::io::Write;

use gifreplay::{
    Clip, Result, Step,
    format::{FormatOptions, FormatTask},
};

use super::fit::Fit;
use crate::aac::SoundBudget;

pub struct Estimate {
    fit: Fit,
    sound: Option<SoundBudget>,
    cap: u64,
}

impl Estimate {
    pub fn new(clip: Clip, options: FormatOptions) -> Result<Self> {
        let budget = |sound| SoundBudget::new(&sound, clip.duration(), options.max_bytes());
        let (sound, cap) = (clip.sound().map(budget), options.max_bytes().unwrap_or(u64::MAX));
        let sound_bytes = sound.map_or(0.0, |sound| sound.bytes(sound.reserved));
        Ok(Self { fit: Fit::new(&clip, sound_bytes, options)?, sound, cap })
    }
}

impl FormatTask for Estimate {
    fn step(&mut self, _: &mut dyn Write) -> Result<Step> {
        if !self.fit.sample(false)? {
            return Ok(Step::Working(0.0));
        }
        let expected = self.fit.search.expected();
        let spare = self.cap as f64 - expected.bytes() as f64;
        let better_sound =
            self.sound.map_or(0.0, |sound| sound.bytes(sound.raised(spare) - sound.reserved));
        Ok(Step::Done(expected.clone().with_bytes(expected.bytes() + better_sound as u64)))
    }
}
