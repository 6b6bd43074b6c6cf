//! The recorder under any sequence of calls, against a plain model, within its budget.

#![no_main]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../crates/gifreplay/tests/recording/footage.rs"]
mod footage;
#[path = "../../crates/gifreplay/tests/recording/model.rs"]
mod model;

use libfuzzer_sys::fuzz_target;

/// Longer scripts find nothing new, and each takes longer.
const LONGEST: usize = 400;

fuzz_target!(|script: &[u8]| model::check(&script[..script.len().min(LONGEST)]));
