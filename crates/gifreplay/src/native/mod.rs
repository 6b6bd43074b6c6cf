//! Everything that needs a thread or a file.

mod destination;
mod pending_file;

pub use destination::Destination;
pub use pending_file::PendingFile;
