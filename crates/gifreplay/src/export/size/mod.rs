//! How large a file will be, and how to make it fit a cap.

mod estimate;
mod fit;
mod ladder;
mod rate_control;
mod secant;

pub use estimate::Estimate;
pub use fit::Fit;
