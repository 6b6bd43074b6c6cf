//! Perfect takes of a game: fixed-step recording, screenshots and posters.

mod error;
mod job;
mod png_file;
mod step;
mod still;

pub use error::{Error, Result};
pub use step::FixedStep;
pub use still::{Poster, SavingScreenshot, Screenshots, Tile};
