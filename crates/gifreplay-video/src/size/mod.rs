//! How large a file will be, and how to make it fit under a size cap.
//!
//! - `ladder` lists the sizes and frame rates that a cap may fall back on. Each is a *rung*.
//! - `costs` is a model of a clip's bytes at any QP, and `probe` measures it from a few frames.
//! - `planner` chooses a rung and a QP from the costs, and checks its choice with more probes.
//! - `rate_control` corrects the QP from one segment to the next.
//! - `bracket` searches for the QP without the model, if that keeps missing.
//! - `estimate` tells a caller what the planner found, and `fit` runs passes from there until a file
//!   fits the cap and nearly fills it.

mod bracket;
mod costs;
mod estimate;
mod fit;
mod ladder;
mod planner;
mod probe;
mod rate_control;

pub use estimate::Estimate;
pub use fit::{Fit, Verdict};
pub use rate_control::RateControl;
