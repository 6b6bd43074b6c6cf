//! Everything behind an in-game overlay except its drawing: settings, file names and saves.
//!
//! [`InstantReplay`] is in two layers. `controller` records and saves under the player's `settings`, and
//! `overlay` adds what the player does in an open overlay, whose state is a `session`. Both reach
//! files and threads through a `platform`: a `desktop`, or a `host` where there are none.

mod controller;
#[cfg(all(feature = "native", not(target_family = "wasm")))]
mod desktop;
mod host;
mod options;
mod overlay;
mod platform;
mod recipe;
mod reports;
mod session;
mod settings;
mod settings_text;
mod strings;
#[cfg(all(feature = "native", not(target_family = "wasm")))]
mod threaded_host;
#[cfg(all(feature = "native", not(target_family = "wasm")))]
mod threads;

pub use controller::InstantReplay;
pub use host::ReplayHost;
pub use options::ReplayOptions;
pub use reports::{Notice, ReplayEvent, SavedReplay};
pub use strings::{Label, Strings};
