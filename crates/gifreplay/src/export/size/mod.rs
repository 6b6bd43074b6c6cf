//! How large a file will be, and how to make it fit under a size cap.
//!
//! - `site` brings a clip within a site's limits on pixels and images.
//! - `ladder` orders what a cap may give up (quality, frame rate, resolution) along one number, the
//!   *depth*. Depth zero is the export that the caller asked for, within those limits.
//! - `sampler` estimates the size at a depth by coding the few frames that `digest` chooses, and
//!   `scaling_up` works out the rest from them.
//! - `search` turns measured sizes into a better depth, for a video too, and `rate_control` corrects it within a pass.
//! - `planner` finds the depth to start at, from a few estimates.
//! - `fit` runs passes from there until a file
//!   fits the cap and nearly fills it.

mod digest;
mod fit;
mod ladder;
mod planner;
mod rate_control;
mod sampler;
mod scaling_up;
mod search;
mod site;

pub use fit::Fit;
pub use planner::Planner;
#[cfg(feature = "video")]
pub use {
    search::{SecantSearch, exp, ln},
    site::shrink,
};
