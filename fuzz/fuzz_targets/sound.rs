//! The sound's timeline under any clocks, devices, pauses and edits.

#![no_main]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../crates/gifreplay/tests/sound/game.rs"]
mod game;
#[path = "../../crates/gifreplay/tests/sound/script.rs"]
mod script;

use libfuzzer_sys::fuzz_target;

/// The buffer holds only the last few steps, so longer scripts find nothing new.
const LONGEST: usize = 60;

fuzz_target!(|script: &[u8]| script::check(&script[..script.len().min(LONGEST)]));
