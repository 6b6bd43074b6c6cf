//! Everything that needs a thread or a file.

mod destination;
mod pending_file;
mod saving;
mod pool;

pub use destination::Destination;
pub use pending_file::PendingFile;
pub use saving::{Saved, Saving};
pub(crate) use pool::Pool;
