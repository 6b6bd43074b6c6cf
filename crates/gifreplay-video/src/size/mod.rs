//! Measures a clip for the core's size search, which chooses what a cap gives up.
//!
//! - `costs` is a model of a clip's bytes at any QP, and `probe` measures it from a few frames.
//! - `fit` runs the probes that the search asks for, and keeps the best of its passes.
//! - `rate_control` corrects the QP from one segment of a pass to the next.
//! - `estimate` tells a caller what the probes found.

mod costs;
mod estimate;
mod fit;
mod probe;
mod rate_control;

pub use costs::mean_qp;
pub use estimate::estimate;
pub use fit::Fit;
pub use rate_control::RateControl;
