//! The wasm inside the npm package. Only the package's own TypeScript calls it, with options whose
//! names and types it has checked. Times are seconds, except for frames' timestamps.
//!
//! `gifreplay-wasm-video` compiles these modules too.

mod canvas;
mod clip;
mod error;
mod options;
mod recorder;

/// What a recorder's options start from.
fn default_settings() -> gifreplay::RecorderBuilder {
    gifreplay::Recorder::builder()
}
