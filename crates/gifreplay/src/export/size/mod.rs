//! How large a file will be, and how to make it fit under a size cap.
//!
//! - `site` brings a clip within a site's limits on pixels and images.
//! - `ladder` orders what a cap may give up (quality, frame rate, resolution) along one number, the
//!   *depth*. Depth zero is the export that the caller asked for, within those limits.
//! - `sampler` estimates the size at a depth by coding the few frames that `digest` chooses, and
//!   `scaling_up` works out the rest from them.
//! - `rate_control` turns measured sizes into a better depth, between passes and within one.
//! - `planner` finds the depth to start at, from a few estimates.
//! - `forecast` tells a caller what the planner found, and `fit` runs passes from there until a file
//!   fits the cap and nearly fills it.

mod digest;
mod fit;
mod forecast;
mod ladder;
mod planner;
mod rate_control;
mod sampler;
mod scaling_up;
mod site;

pub use fit::Fit;
pub use forecast::{Estimate, Forecast};
#[cfg(feature = "video")]
pub use site::shrink;
