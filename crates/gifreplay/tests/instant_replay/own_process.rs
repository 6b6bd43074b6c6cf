//! Runs the calling test again, as a process of its own.

use std::{
    env,
    process::{self, Command, Output},
    thread,
};

use gifreplay::ReplayOptions;
use tempfile::TempDir;

const HOME: &str = "GIFREPLAY_TEST_HOME";

/// That process runs `game`. This one gets what it printed, and the folder that its options name.
pub fn in_own_process(game: impl FnOnce(ReplayOptions)) -> (Output, TempDir) {
    if let Some(home) = env::var_os(HOME) {
        game(super::options(home.as_ref()));
        process::exit(0);
    }
    let (home, test) = (tempfile::tempdir().unwrap(), thread::current());
    let mut program = Command::new(env::current_exe().unwrap());
    program.args(["--nocapture", "--exact", test.name().unwrap()]).env(HOME, home.path());
    let output = program.env("RUST_BACKTRACE", "0").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("running 1 test"));
    (output, home)
}
