//! Fits a clip under a size cap.
//!
//! A pass starts from the planner's choice. If its file is too large or much too small, its true costs
//! give a better choice for another pass. If a few such passes all miss, a bracket takes over. Only
//! the chosen file reaches the writer.

use gifreplay::{Clip, FormatOptions, Result, Summary};

use super::{
    RateControl,
    bracket::Bracket,
    costs::{Costs, mean_qp},
    planner::Planner,
};
use crate::{h264::MAX_QP, video_track::Segment, writer::CodedFile};

/// A clip estimated at up to this share of the cap may well fit as it is, so that is tried first.
const MIGHT_FIT: f64 = 1.08;
/// A file that fills this share of the cap is good enough.
const MIN_FILL: f64 = 0.86;
/// How many passes the planner chooses.
const PLANNED_PASSES: usize = 3;
/// One QP more or less may jump over the wanted size. So a bracket's passes cut the clip into at least
/// this many segments, which can differ in QP.
const FINE_SEGMENTS: usize = 8;
/// After this many passes, any file that fits will do.
const MAX_PASSES_TO_FILL: usize = 16;

pub enum Verdict {
    Write(Box<CodedFile>),
    TryAgain,
    /// With the summary of the smallest file.
    CannotFit(Summary),
}

pub struct Fit {
    planner: Planner,
    passes: usize,
    bracket: Option<Bracket>,
    /// The largest file so far that fits.
    best: Option<Best>,
}

struct Best {
    file: Box<CodedFile>,
    rung_index: usize,
    qp: f64,
}

impl Fit {
    pub fn new(clip: Clip, sound_bytes: u64, options: FormatOptions) -> Result<Self> {
        Ok(Self {
            planner: Planner::new(clip, sound_bytes as f64, options)?,
            passes: 0,
            bracket: None,
            best: None,
        })
    }

    /// Does a little planning. Once that is complete, gives the next pass its clip and its control.
    pub fn plan(&mut self) -> Result<Option<(Clip, RateControl)>> {
        let planner = &mut self.planner;
        if !planner.step()? {
            return Ok(None);
        }
        let might_fit = self.passes == 0 && planner.plain_bytes <= planner.cap * MIGHT_FIT;
        if might_fit {
            (planner.rung_index, planner.qp) = (0, planner.callers_qp);
        }
        let clip = planner.rung().clip.clone();
        let control = match &self.bracket {
            Some(Bracket { qp, .. }) if planner.min_qp() < *qp && *qp < MAX_QP => {
                RateControl::dithered(*qp, clip.frame_count().div_ceil(FINE_SEGMENTS))
            }
            Some(bracket) => RateControl::constant(bracket.qp),
            None if might_fit || planner.qp >= MAX_QP => RateControl::constant(planner.qp),
            None => RateControl::steered(planner),
        };
        Ok(Some((clip, control)))
    }

    /// Takes a pass's file.
    pub fn judge(&mut self, file: Box<CodedFile>, segments: &[Segment]) -> Verdict {
        let planner = &mut self.planner;
        let all_at = |qp: f64| segments.iter().all(|segment| f64::from(segment.qp) == qp);
        let (bytes, fits) = (file.summary.bytes(), file.summary.bytes() as f64 <= planner.cap);
        if fits && planner.rung_index == 0 && all_at(planner.callers_qp) {
            return Verdict::Write(file);
        }
        if !fits && planner.is_last_rung() && all_at(MAX_QP) {
            let best = self.best.take();
            return best.map_or(Verdict::CannotFit(file.summary), |best| Verdict::Write(best.file));
        }
        if fits && self.best.as_ref().is_none_or(|best| bytes > best.file.summary.bytes()) {
            self.best = Some(Best { file, rung_index: planner.rung_index, qp: mean_qp(segments) });
        }

        self.passes += 1;
        let least = if self.passes < MAX_PASSES_TO_FILL { planner.cap * MIN_FILL } else { 0.0 };
        let is_full =
            self.best.as_ref().is_some_and(|best| best.file.summary.bytes() as f64 >= least);
        let is_over = is_full || !self.choose_again(bytes, segments);
        self.best.take_if(|_| is_over).map_or(Verdict::TryAgain, |best| Verdict::Write(best.file))
    }

    /// Learns from a pass that missed. Returns whether anything is left to try.
    fn choose_again(&mut self, bytes: u64, segments: &[Segment]) -> bool {
        let planner = &mut self.planner;
        let qp = if let Some(bracket) = &mut self.bracket {
            let share = bytes as f64 / planner.target;
            if bracket.narrow(share) {
                return true;
            }
            // No QP suits this rung. If its best quality is too small, the rung above may do.
            let goes_up = share <= 1.0 && !bracket.is_closed();
            match goes_up {
                true if planner.rung_index > 0 => planner.rung_index -= 1,
                false if !planner.is_last_rung() => planner.rung_index += 1,
                _ => return false,
            }
            planner.rung().max_qp
        } else {
            if self.passes == 1 {
                planner.forget_measures();
            }
            let overhead = bytes - segments.iter().map(|it| it.bytes).sum::<u64>();
            planner.passed(Costs::of_pass(segments), overhead);
            if self.passes < PLANNED_PASSES {
                return true;
            }
            let best = self.best.as_ref().filter(|best| best.rung_index != planner.rung_index);
            let choice = best.map_or((planner.rung_index, planner.qp), |it| (it.rung_index, it.qp));
            planner.rung_index = choice.0;
            choice.1
        };
        self.bracket = Some(Bracket::new(qp, planner.min_qp()..=MAX_QP));
        true
    }
}
