//! Rate control: turns measured sizes into the depth on the ladder that gives a *target* size.
//!
//! Between estimates and passes, a [`SecantSearch`] picks the next depth to try. Within a pass, a
//! [`RateControl`] cuts the clip into a dozen *segments* of equal weight. After each, the bytes so far
//! show how far off the estimate was, and quality and frame rate move along the ladder by what the
//! rest of the clip must make up. So one pass is nearly always enough.

use std::{io::Write, mem};

use super::ladder::{Ladder, exp, ln};
use crate::{error::Result, export::pass::Pass};

/// A depth that has been measured.
#[derive(Clone, Copy)]
struct Trial {
    depth: f64,
    /// The logarithm of its size over the target.
    error: f64,
}

/// Finds the depth whose size is the target, by the secant method on the logarithm of the size. Once
/// trials bracket the target, a step that would leave the bracket bisects it instead.
pub struct SecantSearch {
    target: f64,
    max_depth: f64,
    /// The bracket: the latest trial that was too large, and the latest that was too small.
    over: Option<Trial>,
    under: Option<Trial>,
    last: Option<Trial>,
    /// How fast the error falls with depth.
    slope: f64,
}

impl SecantSearch {
    pub fn new(target: f64, max_depth: f64) -> Self {
        Self { target: target.max(1.0), max_depth, over: None, under: None, last: None, slope: 1.0 }
    }

    /// Forgets the trials but keeps the slope. Estimates are biased, so they must not bracket the
    /// sizes of real passes.
    pub fn forget_trials(&mut self) {
        (self.over, self.under, self.last) = (None, None, None);
    }

    /// Takes the size that was measured at `depth`, and gives the next depth to try.
    pub fn next_depth(&mut self, depth: f64, bytes: u64) -> f64 {
        let error = ln(bytes as f64 / self.target);
        if let Some(last) = self.last.replace(Trial { depth, error })
            && last.depth != depth
        {
            // The limits keep a flat or noisy stretch from throwing the next trial far off.
            self.slope = ((last.error - error) / (depth - last.depth)).clamp(0.4, 4.0);
        }
        *(if error > 0.0 { &mut self.over } else { &mut self.under }) = self.last;
        // Not `clamp`, whose panic message formats floats and adds 10 KB to the wasm download.
        let next = (depth + error / self.slope).max(0.0).min(self.max_depth);
        match (self.over, self.under) {
            (Some(over), Some(under)) if next <= over.depth || next >= under.depth => {
                over.depth.midpoint(under.depth)
            }
            _ => next,
        }
    }
}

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
