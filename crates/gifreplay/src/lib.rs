//! Instant replay for games.

mod buffer;
mod channel;
mod clip;
mod coding;
mod editor;
mod error;
mod export;
mod frame;
mod gif;
#[cfg(feature = "instant-replay")]
mod instant_replay;
#[cfg(feature = "native")]
mod native;
mod overlay;
mod palette;
mod recorder;
mod tune;

pub use clip::*;
pub use editor::*;
pub use error::{Error, Result};
pub use export::*;
pub use frame::*;
#[cfg(feature = "instant-replay")]
pub use instant_replay::*;
#[cfg(feature = "native")]
pub use native::*;
pub use overlay::*;
pub use recorder::*;

/// For this workspace's benchmarks and fuzzers. Not part of the API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::buffer::*;
    pub use crate::coding::Inspector;
    pub use crate::gif::{Tries, compress, compress_choices};
    pub use crate::overlay::template::Template;
    pub use crate::palette::tone;
}
