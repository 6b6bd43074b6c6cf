//! [`gifreplay`]'s trim-and-save overlay, for any game that draws egui.
//!
//! An [`InstantReplay`](gifreplay::InstantReplay) records, saves and keeps the settings. The [`Overlay`] draws
//! it and gives it the player's input: F11 opens it, and F10 saves the last seconds at once.
//!
//! ```no_run
//! # fn game(ctx: &egui::Context) -> gifreplay::Result<()> {
//! use gifreplay::{InstantReplay, ReplayOptions};
//!
//! let mut replay = InstantReplay::new(ReplayOptions::default().project_name("Comet Run"))?;
//! let mut overlay = gifreplay_egui::Overlay::new();
//! // Every frame: give the game's picture to `replay.recorder_mut()`, then in egui's pass:
//! overlay.show(ctx, &mut replay);
//! let game_is_paused = replay.is_open();
//! # Ok(()) }
//! ```
//!
//! Each release of egui has a feature: `egui-0_35`, `egui-0_38`. The first is the default, so turn the
//! default features off to choose another. The crate's root serves the oldest one that is enabled, and
//! each also has a module, for a program with several.

#![allow(clippy::duplicate_mod, reason = "one source serves every release")]

/// The adapter for egui 0.35.
#[cfg(feature = "egui-0_35")]
#[path = "."]
pub mod egui_0_35 {
    mod adapter;
    /// The release of egui that these types take.
    pub use ::egui;
    pub use adapter::*;

    fn has_character(
        fonts: &mut egui::epaint::FontsView,
        family: &egui::FontFamily,
        char: char,
    ) -> bool {
        fonts.fonts.font(family).characters().contains_key(&char)
    }
}

/// The adapter for egui 0.38.
#[cfg(feature = "egui-0_38")]
#[path = "."]
pub mod egui_0_38 {
    mod adapter;
    /// The release of egui that these types take.
    pub use ::egui_0_38 as egui;
    pub use adapter::*;

    fn has_character(
        fonts: &mut egui::epaint::FontsView,
        family: &egui::FontFamily,
        char: char,
    ) -> bool {
        fonts.characters(family).contains_key(&char)
    }
}

#[cfg(feature = "egui-0_35")]
pub use self::egui_0_35::*;
#[cfg(all(feature = "egui-0_38", not(feature = "egui-0_35")))]
pub use self::egui_0_38::*;
