//! Tells a caller what an export will come to, before it is run.

use std::io::Write;

use gifreplay::{Clip, FormatOptions, FormatTask, Result, Step, Summary};

use super::planner::Planner;
use crate::{aac::SoundBudget, h264};

pub struct Estimate {
    planner: Planner,
    sound: Option<SoundBudget>,
    quality: Option<u8>,
}

impl Estimate {
    pub fn new(clip: Clip, options: FormatOptions) -> Result<Self> {
        let budget = |sound| SoundBudget::new(&sound, clip.duration(), options.max_bytes());
        let (sound, quality) = (clip.sound().map(budget), options.quality());
        let sound_bytes = sound.map_or(0.0, |sound| sound.bytes(sound.reserved));
        Ok(Self { planner: Planner::new(clip, sound_bytes, options)?, sound, quality })
    }
}

impl FormatTask for Estimate {
    fn step(&mut self, _: &mut dyn Write) -> Result<Step> {
        if !self.planner.step()? {
            return Ok(Step::Working(0.0));
        }
        let (planner, rung) = (&self.planner, self.planner.rung());
        let is_lowered = planner.qp > planner.callers_qp;
        let quality = if is_lowered { Some(h264::quality_of(planner.qp)) } else { self.quality };
        let (frames, duration) = (rung.clip.frame_count(), rung.clip.duration());
        let better_sound = self.sound.map_or(0.0, |sound| {
            sound.bytes(sound.raised(planner.cap - planner.bytes()) - sound.reserved)
        });
        let bytes = (planner.bytes() + better_sound) as u64;
        Ok(Step::Done(Summary::new(bytes, rung.size(), frames, duration, quality)))
    }
}
