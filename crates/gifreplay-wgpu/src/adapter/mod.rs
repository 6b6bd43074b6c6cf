//! The whole adapter. It is compiled once for each release of wgpu that is enabled.

mod error;
mod probe;
mod readback;
mod ring;
mod scaler;

pub use error::Error;
pub use readback::{Readback, surface_usage};

use super::wgpu;
