//! The encoder's output, as the `gif` crate shows it.

mod file;
mod pictures;
mod player;
mod scenes;
mod size;
mod timing;
