//! Records an OpenGL game with [`gifreplay`], without stalling its frames.
//!
//! When a capture is due, the frame is scaled on the GPU. Later frames, as its fences pass, read it
//! into one of a ring of pixel buffers and give it to the recorder, with the time at which it was
//! drawn. Nothing waits for the GPU, and GL state is left as it was found.
//!
//! It needs OpenGL 3.2 or OpenGL ES 3.0. In a browser, use the `gifreplay` npm package.
//!
//! ```no_run
//! # fn game(gl: &gifreplay_glow::glow::Context) -> Result<(), gifreplay_glow::Error> {
//! # let (width, height, elapsed) = (1280, 720, std::time::Duration::ZERO);
//! use gifreplay_glow::{Readback, Source};
//!
//! let mut recorder = gifreplay::Recorder::new();
//! let mut readback = Readback::new();
//! // Every frame, after the drawing that belongs in the GIF and before the swap.
//! // SAFETY: `gl` is current, and is the only context that `readback` is given.
//! unsafe { readback.capture(&mut recorder, gl, Source::window(width, height), elapsed)? };
//! # Ok(()) }
//! ```

#![cfg(feature = "glow-0_17")]
#![allow(unsafe_code, reason = "every OpenGL call is unsafe")]

mod error;
mod readback;
mod ring;
mod scaler;
mod source;
mod stage;
mod state;

pub use error::Error;
/// The release of glow that this crate takes. A game that uses other bindings makes a context with
/// [`glow::Context::from_loader_function`].
pub use glow;
pub use readback::Readback;
pub use source::Source;
