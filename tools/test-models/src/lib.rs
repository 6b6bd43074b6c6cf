//! What the core's tests share with its fuzzers: `footage` and a `model` of the recorder, and a `game`
//! with sound that a `script` plays.

#![expect(missing_docs, clippy::new_without_default, reason = "test helpers, not an API")]

pub mod footage;
pub mod game;
pub mod model;
pub mod script;
