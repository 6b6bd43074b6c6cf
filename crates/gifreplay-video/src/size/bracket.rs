//! Closes in on the QP that fills a cap, by the sizes of whole passes alone.
//!
//! The model of costs fails on some footage. Grain, say, costs a great deal up to some QP and next to
//! nothing past it, and scaling removes it. This search needs only that a higher QP gives a smaller file.

use std::ops::RangeInclusive;

/// The first step towards a side that has not been found, in QPs. Each further one is twice as long.
const FIRST_STEP: f64 = 3.0;
/// QPs this close give the same file.
const RESOLUTION: f64 = 0.05;

/// A QP, and the logarithm of its file's size over the target.
type Trial = (f64, f64);

pub struct Bracket {
    /// The QP to try next.
    pub qp: f64,
    range: RangeInclusive<f64>,
    step: f64,
    too_large: Option<Trial>,
    too_small: Option<Trial>,
}

impl Bracket {
    pub fn new(qp: f64, range: RangeInclusive<f64>) -> Self {
        let qp = qp.clamp(*range.start(), *range.end());
        Self { qp, range, step: FIRST_STEP, too_large: None, too_small: None }
    }

    /// Takes the size that `qp` gave, over the target. Returns whether there is another QP to try.
    pub fn narrow(&mut self, share: f64) -> bool {
        let side = if share > 1.0 { &mut self.too_large } else { &mut self.too_small };
        *side = Some((self.qp, share.ln()));
        let next = match (self.too_large, self.too_small) {
            // Staying away from the ends shrinks the bracket even where the size falls in one step.
            (Some((low, over)), Some((high, under))) => {
                low + (high - low) * (over / (over - under)).clamp(0.3, 0.7)
            }
            _ => self.qp + self.step.copysign(share - 1.0),
        };
        let next = next.clamp(*self.range.start(), *self.range.end());
        let is_new =
            (next - self.qp).abs() >= if self.is_closed() { RESOLUTION } else { f64::EPSILON };
        (self.qp, self.step) = (next, self.step * 2.0);
        is_new
    }

    /// Whether it has seen a file on each side of the target.
    pub fn is_closed(&self) -> bool {
        self.too_large.is_some() && self.too_small.is_some()
    }
}
