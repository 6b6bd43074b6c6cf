//! Rate control: steers a pass to its *target* size.
//!
//! The clip is cut into a dozen *segments* of equal weight. After each, the bytes so far show how far
//! off the estimate was, and quality and frame rate move along the ladder by what the rest of the clip
//! must make up. So one pass is nearly always enough.

use std::{io::Write, mem};

use super::{
    ladder::Ladder,
    search::{exp, ln},
};
use crate::{error::Result, export::pass::Pass};

const SEGMENTS: f64 = 12.0;
/// When the cost of the remaining frames is predicted, the estimate that chose the starting depth
/// counts as much as having coded this share of the clip. It steadies the first corrections.
const PRIOR_SHARE: f64 = 0.1;
/// An error of this share of the target need not be made up. Without it, the last few frames would
/// change quality sharply to win back a few bytes.
const TOLERANCE: f64 = 0.015;
/// How far a pass may move from its starting depth. Past that, another pass looks better than a clip
/// of uneven quality.
const MAX_DRIFT: f64 = 0.6;

/// Adjusts quality and frame rate during one pass, and measures what each frame costs.
pub struct RateControl {
    /// It never scales, because a file cannot change its size midway.
    ladder: Ladder,
    start_depth: f64,
    depth: f64,
    /// `None` for a pass that is measured but not adjusted.
    target: Option<f64>,
    /// What each frame after the first is expected to cost, in any unit.
    weights: Vec<f64>,
    /// For each of those frames that has been coded, the bytes that it would have taken at the
    /// starting depth.
    costs: Vec<f64>,
    /// The size of the file up to the end of its first image, which has no weight.
    opening_bytes: f64,
    /// The size of the file up to the end of the frames in `costs`.
    counted_bytes: f64,
    /// The frame at which the current segment ends.
    segment_end: usize,
}

impl RateControl {
    pub fn new(ladder: &Ladder, depth: f64, target: Option<f64>, weights: Vec<f64>) -> Self {
        let (ladder, depth) = ladder.for_pass(depth);
        Self {
            ladder,
            start_depth: depth,
            depth,
            target,
            weights,
            costs: Vec::new(),
            opening_bytes: 0.0,
            counted_bytes: 0.0,
            segment_end: 0,
        }
    }

    /// Call this after each step of the pass. It does nothing until a segment ends.
    pub fn adjust(&mut self, pass: &mut Pass, out: &mut dyn Write) -> Result<()> {
        let (clip, coded) = (self.ladder.clip(), pass.time_coded());
        let frames = clip.frame_index(coded);
        if coded.is_zero() || frames < self.segment_end || pass.time_read() >= clip.duration() {
            return Ok(());
        }
        let bytes = pass.bytes_so_far(out)? as f64;
        if self.segment_end == 0 {
            (self.opening_bytes, self.counted_bytes) = (bytes, bytes);
        }
        self.count(frames.saturating_sub(1), bytes);
        let mut weight_left = sum(&self.weights) / SEGMENTS;
        let segment = self.weights[self.costs.len()..].iter().take_while(|&weight| {
            weight_left -= weight;
            weight_left > 0.0
        });
        self.segment_end = frames + segment.count().max(1);
        let Some(target) = self.target else { return Ok(()) };

        let (behind, ahead) = self.weights.split_at(self.costs.len());
        let bytes_per_weight = (sum(&self.costs)
            + PRIOR_SHARE * (target - self.opening_bytes).max(0.0))
            / (sum(behind) + PRIOR_SHARE * sum(&self.weights)).max(f64::MIN_POSITIVE);
        let slack = TOLERANCE * target;
        // What the rest would take at the starting depth, over what it may take.
        let excess = (bytes_per_weight * sum(ahead) + slack) / (target - bytes + slack).max(1.0);
        self.depth = (self.start_depth + ln(excess).clamp(-MAX_DRIFT, MAX_DRIFT)).max(0.0);
        let (rest, quality) = self.ladder.rest_at(self.depth, pass.time_read())?;
        pass.continue_with(rest, quality);
        Ok(())
    }

    /// Takes the finished file's size. Gives the size that it would have had if the whole pass had
    /// stayed at its starting depth, and the measured costs, which are better weights for another.
    pub fn finish(&mut self, bytes: u64) -> (u64, Vec<f64>) {
        self.count(self.weights.len(), bytes as f64);
        let uncounted = bytes as f64 - self.counted_bytes;
        ((self.opening_bytes + sum(&self.costs) + uncounted) as u64, mem::take(&mut self.costs))
    }

    /// Shares out the bytes not yet counted, by weight, among the frames up to `end`.
    fn count(&mut self, end: usize, bytes: f64) {
        let segment = &self.weights[self.costs.len()..end];
        if !segment.is_empty() {
            let spent = (bytes - mem::replace(&mut self.counted_bytes, bytes)).max(1.0);
            let bytes_per_weight = spent * exp(self.depth - self.start_depth) / sum(segment);
            self.costs.extend(segment.iter().map(|weight| weight * bytes_per_weight));
        }
    }
}

fn sum(values: &[f64]) -> f64 {
    values.iter().sum()
}
