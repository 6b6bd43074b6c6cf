//! Single pictures.

mod poster;
mod queue;
mod screenshots;
mod tile;

pub use poster::Poster;
pub use screenshots::{SavingScreenshot, Screenshots};
pub use tile::Tile;
