//! The parsers that we wrote. Each reads the same bytes, so a file of any kind is a seed.

#![no_main]

mod settings;
mod tape;
mod template;

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    tape::check(bytes);
    if let Ok(text) = str::from_utf8(bytes) {
        settings::check(text);
        template::check(text);
    }
});
