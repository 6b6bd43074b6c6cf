//! The encoder's output, as the `gif` crate shows it.

mod caps;
mod file;
mod pictures;
mod player;
mod scenes;
mod size;
mod timing;
