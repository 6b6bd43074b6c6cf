//! The whole adapter. It is compiled once for each release of glow that is enabled.

mod error;
mod readback;
mod ring;
mod scaler;
mod source;
mod stage;
mod state;

pub use error::Error;
pub use readback::Readback;
pub use source::Source;

use super::glow;
