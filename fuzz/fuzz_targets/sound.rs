//! The sound's timeline under any clocks, devices, pauses and edits.

#![no_main]

use libfuzzer_sys::fuzz_target;
use test_models::script;

/// The buffer holds only the last few steps, so longer scripts find nothing new.
const LONGEST: usize = 60;

fuzz_target!(|script: &[u8]| script::check(&script[..script.len().min(LONGEST)]));
