//! The parsers that we wrote. Each reads the same bytes, so a file of any kind is a seed.

#![no_main]

mod flags;
mod settings;
mod tape;
mod template;

use gifreplay::PlayerSettings;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    tape::check(bytes);
    if let Ok(text) = str::from_utf8(bytes) {
        flags::check(text);
        settings::check(text);
        template::check(text);
    }
});
