//! Plays a game in a real window under Xvfb, for this workspace's tests.
//!
//! Every wait is for a condition, so a slow machine makes a test slow rather than wrong. Failures
//! panic. `cargo xtask test-engines` installs the programs that this runs.

mod app;
mod art;
mod picture;
mod screen;
mod video;

use std::{
    env,
    process::Command,
    thread,
    time::{Duration, Instant},
};

pub use app::App;
pub use art::{ART_SIZE, assert_pixel_art, pixel_art};
pub use picture::{Gif, Picture, TEST_CARD, assert_test_card, is_near, is_test_card, test_card};
pub use screen::Screen;
pub use video::Video;

const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(25);

/// Tries `attempt` until it gives something, and panics naming `what` if it never does.
#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(POLL);
    }
}

/// One of the examples that `cargo test` has built beside the running test.
pub fn example(name: &str) -> Command {
    let test = env::current_exe().expect("the test has a path");
    let profile = test.ancestors().nth(2).expect("tests are in PROFILE/deps");
    Command::new(profile.join("examples").join(name))
}
