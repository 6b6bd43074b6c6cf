//! Single pictures.

mod backlog;
mod poster;
mod screenshots;
mod tile;

pub use poster::Poster;
pub use screenshots::{SavingScreenshot, Screenshots};
pub use tile::Tile;
