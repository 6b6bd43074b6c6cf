//! Chooses each segment's QP, so that a pass ends near its budget even if the costs were misjudged.

use gifreplay::format::{Attempt, MAX_QP};

use super::costs::Costs;
use crate::video_track::{Segment, VideoTrack};

/// The sizes of this many of the latest segments are not looked at, and no more may be under way. So
/// the choice is the same on any number of threads.
const UNKNOWN_SEGMENTS: usize = 3;
/// The costs are believed as much as this share of the clip, once that has been coded.
const PRIOR_SHARE: f64 = 0.15;
/// The QP stays this near the planned one. A wider swing would show, so another pass is better.
const MAX_SWING: f64 = 4.0;
/// The golden ratio's fraction, whose multiples fall evenly between 0 and 1.
const DITHER_STEP: f64 = 0.618_034;

pub struct RateControl {
    planned_qp: f64,
    /// `None` keeps the planned QP.
    steering: Option<Steering>,
    /// Shorter segments cost more key frames, but let the size be set more finely.
    segment_frames: usize,
}

struct Steering {
    costs: Costs,
    budget: f64,
    min_qp: f64,
}

impl RateControl {
    pub fn constant(qp: f64) -> Self {
        Self { planned_qp: qp, steering: None, segment_frames: usize::MAX }
    }

    /// Gives each segment one of the two whole QPs around `qp`, so that they average it.
    pub(super) fn dithered(qp: f64, segment_frames: usize) -> Self {
        Self { planned_qp: qp, steering: None, segment_frames }
    }

    /// `costs` say only how the `budget` is spread over the clip.
    pub(super) fn steered(attempt: &Attempt, mut costs: Costs, budget: f64) -> Self {
        let budget = budget.max(1.0);
        costs.scale(budget / costs.bytes(attempt.qp));
        let steering = Some(Steering { costs, budget, min_qp: attempt.min_qp });
        Self { planned_qp: attempt.qp, steering, segment_frames: usize::MAX }
    }

    pub fn prepare(&self, video: &mut VideoTrack) {
        video.segment_frames = video.segment_frames.min(self.segment_frames);
        if self.steering.is_some() {
            video.threads = video.threads.min(UNKNOWN_SEGMENTS + 1);
        }
    }

    /// The QP of the segment that follows these.
    pub fn qp(&self, segments: &[Segment]) -> u8 {
        let Some(Steering { costs, budget, min_qp }) = &self.steering else {
            return (self.planned_qp + (segments.len() as f64 * DITHER_STEP).fract()) as u8;
        };
        let known = segments.len().saturating_sub(UNKNOWN_SEGMENTS);
        let (mut start, mut spent, mut expected, mut under_way) = (0.0, 0.0, 0.0, 0.0);
        for (index, segment) in segments.iter().enumerate() {
            let cost = costs.bytes_between(start, segment.end, segment.qp.into());
            if index < known {
                (spent, expected) = (spent + segment.bytes as f64, expected + cost);
            } else {
                under_way += cost;
            }
            start = segment.end;
        }
        let prior = costs.bytes(self.planned_qp) * PRIOR_SHARE;
        let correction = (spent + prior) / (expected + prior);
        let qp = costs.qp_for(start, (budget - spent) / correction - under_way);
        let qp = qp.clamp(self.planned_qp - MAX_SWING, self.planned_qp + MAX_SWING);
        qp.clamp(*min_qp, MAX_QP).round() as u8
    }
}
