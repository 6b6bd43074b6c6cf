//! What the examples share: the game and its window. The recording is in each example, in `bin/`.
//!
//! Arrows steer, Space fires and Shift boosts; the autopilot flies until one is pressed.

#[cfg(feature = "gamepad")]
pub mod gamepad;
mod scene;
mod test_card;
mod window;

use gifreplay::{Recorder, ReplayEvent, ReplayOptions, WhenBusy};
pub use scene::{Keys, Scene};
pub use window::{Example, run};

/// The window's title, and the name of the game's folders.
pub const TITLE: &str = "Dusk Runner";
/// The window's first size.
pub const SIZE: (u32, u32) = (1280, 720);

/// The developer's settings.
pub fn options() -> ReplayOptions {
    let options = ReplayOptions::default().project_name(TITLE).save_on_panic(true);
    if test_card::is_wanted() {
        // A test counts frames, so none may be dropped on a busy machine.
        return options.recorder(Recorder::builder().when_busy(WhenBusy::Wait));
    }
    options
}

/// Prints what has happened.
pub fn log(events: Vec<ReplayEvent>) {
    for event in events {
        match event {
            ReplayEvent::Opened => println!("paused"),
            ReplayEvent::Closed => println!("resumed"),
            ReplayEvent::Saved(gif) => println!("saved {}", gif.path().display()),
            ReplayEvent::SaveFailed(cause) => println!("not saved: {cause}"),
            ReplayEvent::Warning(text) => println!("warning: {text}"),
            _ => {}
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust/engines.md")]
struct Manual;
