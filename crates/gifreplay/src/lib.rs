//! Instant replay for games: keep the last half minute, and save any moment as a small looping GIF.
//!
//! ```
//! use std::time::Duration;
//! use gifreplay::{Frame, GifOptions, Recorder};
//!
//! let mut recorder = Recorder::builder().seconds(30).budget_mb(150).build()?;
//! # let (pixels, elapsed) = (vec![0; 64 * 36 * 4], Duration::ZERO);
//!
//! // Every frame. It is nearly free when no capture is due.
//! recorder.push(Frame::rgba(&pixels, 64, 36)?, elapsed)?;
//!
//! // On a key press. Recording goes on.
//! let clip = recorder.clip().last(Duration::from_secs(8));
//! let mut gif = Vec::new();
//! clip.write_gif(&mut gif, GifOptions::default().max_bytes(10_000_000))?;
//! # Ok::<(), gifreplay::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Describe a game's pixels | [`Frame`] |
//! | Record them within a memory budget | [`Recorder`] |
//! | Trim, crop and preview a moment | [`Clip`] |
//! | Choose quality, a size cap or a watermark | [`GifOptions`] |
//! | Export without blocking | `Clip::save`, or [`Export`] for a step at a time |
//! | Write a GIF with no recorder | [`Encoder`] |
//!
//! The default `native` feature adds background threads and files. Without it the crate uses no
//! clock, thread or file, and builds for `wasm32-unknown-unknown`.

mod buffer;
mod channel;
mod clip;
mod error;
mod export;
mod frame;
mod gif;
mod grid;
mod ledger;
mod recorder;
mod replay;
#[cfg(feature = "native")]
mod save;
#[cfg(feature = "video")]
mod sound;
#[cfg(any(feature = "native", feature = "instant-replay"))]
pub mod task;
mod template;
mod watermark;

pub use clip::*;
pub use error::{Error, Result};
pub use export::*;
pub use frame::*;
pub use ledger::Loan;
pub use recorder::*;
pub use replay::*;
#[cfg(feature = "native")]
pub use save::*;
#[cfg(feature = "video")]
pub use sound::*;
pub use watermark::*;

/// For this workspace's benchmarks and fuzzers. Not part of the API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        buffer::*,
        gif::{
            image::Inspector,
            lzw::{Capacity, Tries, compress, compress_choices},
        },
        template::Template,
    };
}
