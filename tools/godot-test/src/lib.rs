//! Plays the packed Godot add-on in the small game in `game/`. `cargo xtask test-godot` packs the
//! add-on, installs Godot, and says where they are. Failures panic.

mod game;
mod project;

pub use game::Game;
pub use project::{Project, Renderer};
