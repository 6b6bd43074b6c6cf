//! The wasm inside the npm package. Only the package's own TypeScript calls it, with options whose
//! names and types it has checked. Times are seconds, except for frames' timestamps.

mod canvas;
mod clip;
mod error;
mod options;
mod recorder;
#[cfg(feature = "video")]
mod video;
