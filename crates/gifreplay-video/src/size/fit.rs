//! Fits a clip under a size cap.
//!
//! A pass starts from the planner's choice. If its file is too large or much too small, its true costs
//! give a better choice for another pass. Only the chosen file reaches the writer.

use gifreplay::{Clip, FormatOptions, Result, Summary};

use super::{RateControl, costs::Costs, planner::Planner};
use crate::{h264::MAX_QP, video_track::Segment, writer::CodedFile};

/// A clip estimated at up to this share of the cap may well fit as it is, so that is tried first.
const MIGHT_FIT: f64 = 1.08;
/// A file that fills this share of the cap is good enough.
const MIN_FILL: f64 = 0.86;
/// One QP more or less may jump over the wanted size. So after this many passes, the clip is cut into
/// at least this many segments, which can differ in QP.
const COARSE_PASSES: usize = 3;
const FINE_SEGMENTS: usize = 6;
/// After this many passes, any file that fits will do. If none has, each further pass aims this much
/// lower, so that the search ends.
const MAX_PASSES_TO_FILL: usize = 8;
const RETREAT: f64 = 0.8;

pub enum Verdict {
    Write(Box<CodedFile>),
    TryAgain,
    /// With the summary of the smallest file.
    CannotFit(Summary),
}

pub struct Fit {
    planner: Planner,
    passes: usize,
    /// The largest file so far that fits.
    best: Option<Box<CodedFile>>,
}

impl Fit {
    pub fn new(clip: Clip, sound_bytes: u64, options: FormatOptions) -> Result<Self> {
        Ok(Self {
            planner: Planner::new(clip, sound_bytes as f64, options)?,
            passes: 0,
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
        let control = if might_fit || planner.qp >= MAX_QP {
            RateControl::constant(planner.qp)
        } else if self.passes < COARSE_PASSES {
            RateControl::steered(planner, usize::MAX)
        } else {
            RateControl::steered(planner, clip.frame_count().div_ceil(FINE_SEGMENTS))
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
            return self.best.take().map_or(Verdict::CannotFit(file.summary), Verdict::Write);
        }
        if fits && self.best.as_ref().is_none_or(|best| bytes > best.summary.bytes()) {
            self.best = Some(file);
        }

        self.passes += 1;
        let is_late = self.passes >= MAX_PASSES_TO_FILL;
        let is_full = |best: &CodedFile| best.summary.bytes() as f64 >= planner.cap * MIN_FILL;
        if let Some(best) = self.best.take_if(|best| is_late || is_full(best)) {
            return Verdict::Write(best);
        }
        if is_late {
            planner.target *= RETREAT;
        }
        if self.passes == 1 || self.passes == COARSE_PASSES + 1 {
            planner.forget_measures();
        }
        planner.passed(
            Costs::of_pass(segments),
            bytes - segments.iter().map(|it| it.bytes).sum::<u64>(),
        );
        Verdict::TryAgain
    }
}
