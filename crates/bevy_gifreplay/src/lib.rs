//! Instant replay for Bevy games: press a key, trim the moment, get a GIF.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_gifreplay::GifReplayPlugin;
//!
//! App::new().add_plugins(DefaultPlugins).add_plugins(GifReplayPlugin::default().pause_game(true)).run();
//! ```
//!
//! F11 (F9 on macOS and in a browser) opens the overlay, and F10 saves the last seconds without it.
//! [`GifReplayPlugin`] has the options, [`SaveReplay`] starts a save from code, and
//! [`OverlayToggled`] tells the game when the overlay opens and closes.

#![allow(clippy::type_complexity, clippy::too_many_arguments, reason = "as Bevy's systems are")]

#[cfg(all(feature = "capture", not(target_family = "wasm")))]
pub mod capture;
mod host;
mod messages;
mod overlay;
mod plugin;
mod recording;
mod release;
mod replay;
#[cfg(target_family = "wasm")]
mod web;

pub use gifreplay;
pub use gifreplay_ui::Theme as OverlayTheme;
pub use messages::{
    GifReplaySystems, OverlayToggled, ReplayButtonPressed, ReplayFailed, ReplaySaved, SaveReplay,
};
pub use overlay::OverlayFont;
pub use plugin::GifReplayPlugin;
pub use recording::ReplayCamera;
pub use replay::{GifReplay, overlay_is_open};

#[cfg(all(doctest, feature = "capture"))]
#[doc = include_str!("../../../docs/rust/bevy.md")]
#[doc = include_str!("../../../docs/rust/README.md")]
struct Manual;
