//! The in-game replay, with no drawing: the [`editor`] trims a moment, and `InstantReplay` joins it
//! to a recorder, the player's settings and the saves.

mod editor;
#[cfg(feature = "instant-replay")]
mod instant;

pub use editor::*;
#[cfg(feature = "instant-replay")]
pub use instant::*;
