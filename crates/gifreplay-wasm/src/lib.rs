//! The wasm inside the npm package. Only the package's own TypeScript calls it, with options whose
//! names and types it has checked. Times are seconds, except for frames' timestamps.

mod canvas;
mod clip;
mod error;
mod options;
mod recorder;

use std::time::Duration;

/// Saturates, since a huge number of seconds means "all of it".
fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}
