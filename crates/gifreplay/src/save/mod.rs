//! Saving to disk: where a file goes, how it appears whole or not at all, and the background save.

mod destination;
#[cfg(test)]
pub(crate) mod dying_worker;
mod pending_file;
mod saving;

pub use destination::Destination;
pub use pending_file::PendingFile;
pub use saving::{Saved, Saving};
