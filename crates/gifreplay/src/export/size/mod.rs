//! How large a file will be, and how to make it fit under a size cap.
//!
//! - `ladder` orders what a cap may give up (quality, frame rate, resolution) along one number, the
//!   *depth*. Depth zero is the export that the caller asked for.
//! - `estimate` predicts the size at a depth by coding a few samples.
//! - `rate_control` turns measured sizes into a better depth, between passes and within one.
//! - `fit` drives these until a file fits the cap and nearly fills it.

mod estimate;
mod fit;
mod ladder;
mod rate_control;

pub use estimate::Estimate;
pub use fit::Fit;
