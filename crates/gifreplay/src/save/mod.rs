//! Saving to disk: where a file goes, how it appears whole or not at all, and the background save.

mod file;
mod rename;
mod saving;
pub(crate) mod strays;

pub use file::{Destination, PendingFile};
#[cfg(feature = "instant-replay")]
pub(crate) use saving::steps_of_save;
pub use saving::{Saved, Saving};
