//! The recorder, through the public API. `tests/memory` checks its budget with a counting allocator.

mod buffer;
mod frames;
mod grid;
#[cfg(feature = "video")]
mod lossy;
mod scaling;
mod scripts;
mod shown;
mod timeline;
