//! Saving to disk: where a file goes, how it appears whole or not at all, and the background save.

mod file;
mod rename;
mod saving;

pub use file::{Destination, PendingFile};
pub use saving::{Saved, Saving};
