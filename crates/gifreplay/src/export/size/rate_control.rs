//! Steers a capped pass as it goes, so that one pass is nearly always enough.
//!
//! A dozen times in a pass, the bytes so far show how far off the estimate was. Quality and frame rate
//! then move along the ladder by what the rest of the clip must make up. The picture's size cannot.

use std::{io::Write, mem};

use super::ladder::{Ladder, exp, ln};
use crate::{error::Result, export::pass::Pass};

const LEGS: f64 = 12.0;
/// The estimate counts as much as having seen this share of the clip.
const TRUST: f64 = 0.1;
/// This share of the file need not be made up, which keeps the last frames from swerving.
const SLACK: f64 = 0.015;
/// How far along the ladder a pass may move. Past that, another pass looks better than an uneven clip.
const REACH: f64 = 0.6;

pub struct Course {
    ladder: Ladder,
    first_depth: f64,
    depth: f64,
    /// `None` for a pass that is only watched.
    wanted: Option<f64>,
    /// What each frame after the first is expected to cost, in any unit.
    weights: Vec<f64>,
    /// The bytes that those behind the pass would have taken at the first depth.
    costs: Vec<f64>,
    /// The bytes up to the end of the first image, which is unlike the rest, and up to the last check.
    opening: f64,
    bytes: f64,
    /// The frame of the clip up to which the pass runs unchecked.
    next_check: usize,
}

impl Course {
    pub fn new(ladder: &Ladder, depth: f64, wanted: Option<f64>, weights: Vec<f64>) -> Self {
        let (ladder, depth) = ladder.without_scaling(depth);
        Self {
            ladder,
            first_depth: depth,
            depth,
            wanted,
            weights,
            costs: Vec::new(),
            opening: 0.0,
            bytes: 0.0,
            next_check: 0,
        }
    }

    /// Call this after each step of the pass.
    pub fn steer(&mut self, pass: &mut Pass, out: &mut dyn Write) -> Result<()> {
        let (clip, coded) = (self.ladder.clip(), pass.time_coded());
        let frames = clip.frame_index(coded);
        if coded.is_zero() || frames < self.next_check || pass.time_read() >= clip.duration() {
            return Ok(());
        }
        let bytes = pass.bytes_so_far(out)? as f64;
        if self.next_check == 0 {
            (self.opening, self.bytes) = (bytes, bytes);
        }
        self.count(frames.saturating_sub(1), bytes);
        let mut leg = sum(&self.weights) / LEGS;
        let in_leg = self.weights[self.costs.len()..].iter().take_while(|&weight| {
            leg -= weight;
            leg > 0.0
        });
        self.next_check = frames + in_leg.count().max(1);
        let Some(wanted) = self.wanted else { return Ok(()) };

        let (behind, ahead) = self.weights.split_at(self.costs.len());
        let rate = (sum(&self.costs) + TRUST * (wanted - self.opening).max(0.0))
            / (sum(behind) + TRUST * sum(&self.weights)).max(f64::MIN_POSITIVE);
        let slack = SLACK * wanted;
        let excess = (rate * sum(ahead) + slack) / (wanted - bytes + slack).max(1.0);
        self.depth = (self.first_depth + ln(excess).clamp(-REACH, REACH)).max(0.0);
        let (rest, quality) = self.ladder.rest_at(self.depth, pass.time_read())?;
        pass.go_on_with(rest, quality);
        Ok(())
    }

    /// Takes the finished file's size. Gives the size that it would have had without steering, and
    /// truer weights for another pass.
    pub fn finish(&mut self, bytes: u64) -> (u64, Vec<f64>) {
        self.count(self.weights.len(), bytes as f64);
        let uncounted = bytes as f64 - self.bytes;
        ((self.opening + sum(&self.costs) + uncounted) as u64, mem::take(&mut self.costs))
    }

    /// Shares out the bytes since the last check among the frames up to `end`.
    fn count(&mut self, end: usize, bytes: f64) {
        let leg = &self.weights[self.costs.len()..end];
        if !leg.is_empty() {
            let spent = (bytes - mem::replace(&mut self.bytes, bytes)).max(1.0);
            let rate = spent * exp(self.depth - self.first_depth) / sum(leg);
            self.costs.extend(leg.iter().map(|weight| weight * rate));
        }
    }
}

fn sum(values: &[f64]) -> f64 {
    values.iter().sum()
}
