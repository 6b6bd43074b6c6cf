//! Records a game's input and plays it back, for trailers, ghosts and bug reports.
//!
//! The game gives its devices' state to a [`Deck`], and reads each frame's [`Input`] from it. The
//! same loop then runs live, recording or from a [`Tape`]. The crate uses no clock, thread or
//! file, so it also builds for wasm.
//!
//! ```
//! use std::time::Duration;
//! use gifreplay_tape::{Deck, Playback, Tape};
//!
//! let dt = Duration::from_millis(16);
//! let mut deck = Deck::new();
//! deck.record();
//! deck.live().set_button("jump", true);
//! assert!(deck.advance(dt).was_pressed("jump"));
//! let saved = deck.tape().to_bytes();
//!
//! deck.swap(Tape::from_bytes(&saved)?);
//! deck.play(Playback::ByFrame);
//! assert!(deck.advance(dt).was_pressed("jump"));
//! # Ok::<(), gifreplay_tape::Error>(())
//! ```

mod cue;
mod deck;
mod error;
mod format;
mod head;
mod input;
mod tape;

pub use cue::Cue;
pub use deck::{Deck, Mode, Playback};
pub use error::{Error, Result};
pub use input::Input;
pub use tape::Tape;
