//! Everything that needs a thread or a file.

mod destination;
#[cfg(test)]
pub(crate) mod dying_worker;
#[cfg(all(feature = "instant-replay", not(target_family = "wasm")))]
mod instant_replay;
mod pending_file;
mod pool;
mod saving;

pub use destination::Destination;
pub use pending_file::PendingFile;
pub(crate) use pool::Pool;
pub use saving::{Saved, Saving};
