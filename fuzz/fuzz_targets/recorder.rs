//! The recorder under any sequence of calls, against a plain model, within its budget.

#![no_main]

use libfuzzer_sys::fuzz_target;
use test_models::model;

/// Longer scripts find nothing new, and each takes longer.
const LONGEST: usize = 400;

fuzz_target!(|script: &[u8]| model::check(&script[..script.len().min(LONGEST)]));
