//! A panic hook is the whole process's, so each game here is this program run again.

use std::{env, process::Command};

use super::*;

const HOME: &str = "CRASHING_GAME_HOME";
const OPT_IN: &str = "CRASHING_GAME_OPT_IN";

fn crashing_game(home: &Path, opt_in: bool) -> ! {
    let mut replay = InstantReplay::new(options(home).save_on_panic(opt_in)).unwrap();
    play(&mut replay, 0..40);
    replay.recorder().flush().unwrap();
    assert!(thread::spawn(|| panic!("the physics blew up")).join().is_err());
    assert!(thread::spawn(|| panic!("and took the audio with it")).join().is_err());
    // No destructor runs, as under `panic = "abort"`.
    std::process::exit(101)
}

#[test]
fn a_panic_saves_the_last_seconds_once_if_the_game_opted_in() {
    if let Some(home) = env::var_os(HOME) {
        crashing_game(home.as_ref(), env::var(OPT_IN).unwrap() == "true");
    }
    let home = tempfile::tempdir().unwrap();
    let crash = |opt_in: bool| {
        let mut game = Command::new(env::current_exe().unwrap());
        game.args(["--nocapture", "panics::"]).env(HOME, home.path());
        String::from_utf8(game.env(OPT_IN, opt_in.to_string()).output().unwrap().stderr).unwrap()
    };
    assert!(crash(false).contains("the physics blew up") && files(home.path()).is_empty());

    let printed = crash(true);
    assert!(printed.contains("the physics blew up") && printed.contains("saved the last seconds"));
    assert_eq!(decode_only_file(&home.path().join("replays/crashes")), ((20..40).collect(), 100));
}
