//! Tells a caller what an export will come to, before it is run.

use std::io::Write;

use gifreplay::{Clip, FormatOptions, FormatTask, Result, Step, Summary};

use super::planner::Planner;
use crate::{aac, h264};

pub struct Estimate {
    planner: Planner,
    quality: Option<u8>,
}

impl Estimate {
    pub fn new(clip: Clip, options: FormatOptions) -> Result<Self> {
        let seconds = clip.duration().as_secs_f64();
        let bitrate = clip.sound().map_or(0, |it| aac::bitrate(&it, seconds, options.max_bytes()));
        let (sound_bytes, quality) = (f64::from(bitrate) * seconds / 8.0, options.quality());
        Ok(Self { planner: Planner::new(clip, sound_bytes, options)?, quality })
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
        Ok(Step::Done(Summary::new(planner.bytes() as u64, rung.size(), frames, duration, quality)))
    }
}
