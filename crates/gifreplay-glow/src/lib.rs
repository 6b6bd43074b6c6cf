//! Records an OpenGL game with [`gifreplay`], without stalling its frames.
//!
//! When a capture is due, the frame is scaled on the GPU. Later frames, as its fences pass, read it
//! into one of a ring of pixel buffers and give it to the recorder, with the time at which it was
//! drawn. Nothing waits for the GPU, and GL state is left as it was found.
//!
//! It needs OpenGL 3.2 or OpenGL ES 3.0. In a browser, use the `gifreplay` npm package. A game that
//! uses other bindings than glow makes a context with `glow::Context::from_loader_function`.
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
//!
//! The crate's root is for glow 0.18. The feature `glow-0_17` adds a module with the same names, for a
//! game whose engine needs that release.

#![allow(unsafe_code, reason = "every OpenGL call is unsafe")]
#![allow(clippy::duplicate_mod, reason = "one source serves every release")]

/// The adapter for glow 0.17.
#[cfg(feature = "glow-0_17")]
#[path = "."]
pub mod glow_0_17 {
    mod adapter;
    /// The release of glow that these types take.
    pub use ::glow_0_17 as glow;
    pub use adapter::*;
}

/// The adapter for glow 0.18.
#[cfg(feature = "glow-0_18")]
#[path = "."]
pub mod glow_0_18 {
    mod adapter;
    /// The release of glow that these types take.
    pub use ::glow_0_18 as glow;
    pub use adapter::*;
}

#[cfg(feature = "glow-0_18")]
pub use self::glow_0_18::*;
