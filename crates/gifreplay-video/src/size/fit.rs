//! Answers the size search's attempts with probes and passes.

use gifreplay::{
    Clip, Result,
    format::{AttemptKind, FormatOptions, VideoSearch},
};

use super::{
    costs::{Costs, mean_qp},
    probe::Probe,
    rate_control::RateControl,
};
use crate::{video_track::Segment, writer::CodedFile};

/// The index is about this size, plus this much for each frame and for each second of sound.
const INDEX_BYTES: f64 = 900.0;
const INDEX_BYTES_A_FRAME: f64 = 4.5;
const INDEX_BYTES_A_SECOND: f64 = 220.0;
/// The shorter side of the smallest picture: one macroblock.
const LEAST_SIDE: u32 = 16;
/// One QP more or less may jump over the wanted size. So a dithered pass cuts the clip into at least
/// this many segments, which can differ in QP.
const FINE_SEGMENTS: usize = 8;

pub struct Fit {
    pub search: VideoSearch,
    options: FormatOptions,
    /// With its part of the index.
    sound_bytes: f64,
    probe: Option<Probe>,
    /// The latest measure, which tells how the bytes are spread over the clip.
    costs: Option<Costs>,
    kept: Option<Box<CodedFile>>,
}

impl Fit {
    pub fn new(clip: &Clip, sound_bytes: f64, options: FormatOptions) -> Result<Self> {
        let sound_index = INDEX_BYTES_A_SECOND * clip.duration().as_secs_f64();
        let sound_bytes = if sound_bytes > 0.0 { sound_bytes + sound_index } else { 0.0 };
        let search = VideoSearch::new(clip, sound_bytes + INDEX_BYTES, LEAST_SIDE, &options)?;
        let probe = Some(Probe::new(clip, options.qp(), &options)?);
        Ok(Self { search, options, sound_bytes, probe, costs: None, kept: None })
    }

    /// Codes a frame of a sample. Returns whether the samples are over.
    pub fn sample(&mut self, has_passes: bool) -> Result<bool> {
        let Some(probe) = &mut self.probe else { return Ok(true) };
        let Some(costs) = probe.step()? else { return Ok(false) };
        let bytes = costs.bytes(self.search.attempt().qp) + self.overhead();
        self.search.sampled(bytes);
        if self.costs.replace(costs).is_none() && has_passes {
            self.search.try_plain(bytes);
        }
        let next = self.search.attempt();
        let probe = || Probe::new(next.clip, next.qp, &self.options);
        self.probe = (next.kind == AttemptKind::Sample).then(probe).transpose()?;
        Ok(self.probe.is_none())
    }

    /// The next pass's clip and control.
    pub fn next_pass(&self) -> (Clip, RateControl) {
        let attempt = self.search.attempt();
        let control = match (attempt.kind, &self.costs) {
            (AttemptKind::Steered(bytes), Some(costs)) => {
                RateControl::steered(&attempt, costs.clone(), bytes - self.overhead())
            }
            (AttemptKind::Dithered, _) => RateControl::dithered(
                attempt.qp,
                attempt.clip.frame_count().div_ceil(FINE_SEGMENTS),
            ),
            _ => RateControl::constant(attempt.qp),
        };
        (attempt.clip.clone(), control)
    }

    /// Takes a pass's file. Gives the result if the search is over, which is over the cap if nothing fits.
    pub fn judge(&mut self, file: Box<CodedFile>, segments: &[Segment]) -> Option<Box<CodedFile>> {
        let attempt = self.search.attempt();
        let is_steered = matches!(attempt.kind, AttemptKind::Steered(_));
        let qp = if is_steered { mean_qp(segments) } else { attempt.qp };
        let verdict = self.search.passed(file.summary.bytes() as f64, qp);
        self.costs = Some(Costs::of_pass(segments));
        if verdict.keeps {
            self.kept = Some(file);
        }
        self.kept.take_if(|_| verdict.is_over)
    }

    fn overhead(&self) -> f64 {
        let frames = self.search.attempt().clip.frame_count();
        INDEX_BYTES + self.sound_bytes + INDEX_BYTES_A_FRAME * frames as f64
    }
}
