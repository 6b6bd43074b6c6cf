//! The packed add-on in Godot. The ignored tests are slow, and `cargo xtask test-godot --all` runs them.

#![cfg(target_os = "linux")]

mod absent;
mod autoload;
mod exports;
mod overlay;
mod pixel_art;
mod playing;
mod real_game;
mod recipes;
mod release;
mod renderers;
mod reports;
mod studio;
mod video;
mod web;

/// Keeps a slow machine's frames in the buffer and in a quick save.
const KEEP_EVERYTHING: [&str; 2] =
    ["gifreplay/recording/seconds=600", "gifreplay/saving/quick_save_seconds=600"];

/// The window's size. The card has the few colours and hard edges of pixel art, so it is kept whole.
const WHOLE_CARD: (u32, u32) = (960, 540);

/// Panics unless the GIF is of this size, and is the test card with nothing over it.
#[track_caller]
fn assert_only_card(gif: &window_test::Gif, size: (u32, u32)) {
    for frame in &gif.frames {
        assert_eq!((frame.width, frame.height), size);
        window_test::assert_test_card(frame);
    }
}
