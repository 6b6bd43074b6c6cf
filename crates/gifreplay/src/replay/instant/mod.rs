//! Everything behind an in-game overlay except its drawing: settings, file names and saves.

mod controller;
#[cfg(all(feature = "native", not(target_family = "wasm")))]
mod desktop;
mod file_name;
mod host;
mod options;
mod overlay;
mod platform;
mod preferences;
mod recipe;
mod reports;
mod saves;
mod settings;
mod strings;

pub use controller::InstantReplay;
pub use host::ReplayHost;
pub use options::ReplayOptions;
pub use reports::{Notice, ReplayEvent, SavedReplay};
pub use strings::{Label, Strings};
