//! The C library under any order of calls, with null handles and bad values among them.
//!
//! No call may panic or report an internal fault, a failure must have a message, and every file that
//! is left must be a whole GIF.

#![no_main]

mod calls;
mod values;

use std::{env, fs, path::Path};

use libfuzzer_sys::fuzz_target;

use crate::calls::{Call, Game};

/// Longer scripts find nothing new, and each takes longer.
const LONGEST: usize = 100;

fuzz_target!(init: keep_off_the_desktop(), |calls: Vec<Call>| {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::new(folder.path());
    calls.iter().take(LONGEST).for_each(|call| game.call(call));
    game.quit();
    check_files(folder.path());
});

/// The overlay's buttons would otherwise open a file manager, and replace the clipboard.
fn keep_off_the_desktop() {
    // SAFETY: no other thread has started.
    unsafe {
        env::set_var("PATH", "/nonexistent");
        env::remove_var("DISPLAY");
        env::remove_var("WAYLAND_DISPLAY");
    }
}

fn check_files(folder: &Path) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            check_files(&path);
        } else if !path.ends_with("settings.toml") {
            assert_eq!(path.extension().unwrap(), "gif", "{path:?} was left");
            let decoder = gif::Decoder::new(fs::File::open(&path).unwrap()).unwrap();
            assert!(decoder.into_iter().map(Result::unwrap).count() > 0);
        }
    }
}
