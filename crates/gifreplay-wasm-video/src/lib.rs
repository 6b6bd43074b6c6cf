//! The wasm inside `gifreplay/video`: all of `gifreplay-wasm`, with sound and a video's pictures
//! besides. The browser does the encoding.
//!
//! A feature of that crate would do the same, but cargo gives both builds one file name, and so would
//! link each again whenever the other had run.

#[path = "../../gifreplay-wasm/src/canvas.rs"]
mod canvas;
#[path = "../../gifreplay-wasm/src/clip.rs"]
mod clip;
#[path = "../../gifreplay-wasm/src/error.rs"]
mod error;
#[path = "../../gifreplay-wasm/src/options.rs"]
mod options;
#[path = "../../gifreplay-wasm/src/recorder.rs"]
mod recorder;

mod footage;
mod sound;

/// What a recorder's options start from.
fn default_settings() -> gifreplay::RecorderBuilder {
    gifreplay::Recorder::builder().for_video()
}
