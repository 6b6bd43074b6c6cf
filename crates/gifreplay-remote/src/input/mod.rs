//! From a viewer's messages to the game's input.

mod controls;
mod message;
mod names;
#[cfg(test)]
mod tests;

pub use self::{
    controls::{Controls, View},
    message::{Event, parse},
};
