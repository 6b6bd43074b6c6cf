//! Dusk Runner: a small game for examples, tests and benchmarks.
//!
//! It draws in software and reads no clock, so the same inputs and steps give the same pixels on
//! any machine.
//!
//! ```
//! use std::time::Duration;
//!
//! let mut game = demo_game::Game::new(1);
//! game.update(game.autopilot(), Duration::from_millis(16));
//! let rgba = game.render(640, 360);
//! assert_eq!(rgba.len(), 640 * 360 * 4);
//! ```

mod autopilot;
mod draw;
mod effects;
mod game;
mod math;

pub use draw::Region;
pub use game::{Game, Input, Pose};

/// Endless RGBA frames of the autopilot's game, starting in the thick of it.
pub fn footage(width: u32, height: u32, fps: f64) -> impl Iterator<Item = Vec<u8>> {
    let mut game = Game::new(1);
    game.play_for(std::time::Duration::from_secs(4));
    std::iter::repeat_with(move || {
        game.play_for(std::time::Duration::from_secs_f64(1.0 / fps));
        game.render(width, height)
    })
}
