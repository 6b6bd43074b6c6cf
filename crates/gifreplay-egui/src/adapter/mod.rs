//! The whole adapter. It is compiled once for each release of egui that is enabled.

mod overlay;
mod painter;

pub use overlay::{GamepadButton, Overlay};

use super::egui;
