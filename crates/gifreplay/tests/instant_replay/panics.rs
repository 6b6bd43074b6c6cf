//! A panic hook is the whole process's, so each game here has one of its own.

use std::{
    io, panic, process,
    sync::{Mutex, mpsc},
};

use tempfile::TempDir;

use super::{own_process::in_own_process, *};

struct Crash {
    printed: String,
    home: TempDir,
}

impl Crash {
    /// Runs `game`, which ends by exiting with no destructors.
    fn of(game: impl FnOnce(ReplayOptions) -> InstantReplay) -> Self {
        let (output, home) = in_own_process(|options| {
            let mut replay = game(options.save_on_panic(true));
            // On Windows, `process::exit` skips the `atexit` handler that waits for the report.
            if cfg!(windows) {
                replay.finish();
            }
            process::exit(101);
        });
        Self { printed: String::from_utf8(output.stderr).unwrap(), home }
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join("replays/crashes")
    }

    #[track_caller]
    fn assert_one_gif(&self) {
        assert!(self.printed.contains("saved the last seconds"), "{}", self.printed);
        assert_eq!(decode_only_file(&self.folder()), ((20..40).collect(), 100));
    }
}

fn played(options: ReplayOptions) -> InstantReplay {
    let mut replay = InstantReplay::new(options).unwrap();
    play(&mut replay, 0..40);
    replay.recorder().flush().unwrap();
    replay
}

fn catch_panic(message: &str) {
    assert!(panic::catch_unwind(|| panic!("{message}")).is_err());
}

#[test]
fn a_panic_saves_nothing_unless_the_game_opted_in() {
    let crash = Crash::of(|options| {
        let replay = played(options.save_on_panic(false));
        catch_panic("the physics blew up");
        replay
    });
    assert!(crash.printed.contains("the physics blew up") && files(crash.home.path()).is_empty());
}

#[test]
fn one_fault_in_two_threads_gives_one_gif() {
    let crash = Crash::of(|options| {
        let replay = played(options);
        let threads = ["physics", "audio"].map(|name| thread::spawn(move || panic!("{name} died")));
        assert!(threads.into_iter().all(|thread| thread.join().is_err()));
        replay
    });
    assert!(crash.printed.contains("physics died"));
    crash.assert_one_gif();
}

#[test]
fn a_panic_with_nothing_recorded_does_not_hide_the_next() {
    Crash::of(|options| {
        let mut replay = InstantReplay::new(options).unwrap();
        catch_panic("while loading");
        play(&mut replay, 0..40);
        replay.recorder().flush().unwrap();
        catch_panic("while playing");
        replay
    })
    .assert_one_gif();
}

#[test]
fn a_panic_that_aborts_is_saved_first() {
    extern "C" fn callback() {
        panic!("in a callback");
    }
    Crash::of(|options| {
        let replay = played(options);
        callback();
        replay
    })
    .assert_one_gif();
}

#[test]
fn many_instant_replays_share_one_hook() {
    Crash::of(|options| {
        (0..3000).for_each(|_| drop(InstantReplay::new(options.clone()).unwrap()));
        let replay = played(options);
        let small_stack = thread::Builder::new().stack_size(200_000);
        assert!(small_stack.spawn(|| panic!("at last")).unwrap().join().is_err());
        replay
    })
    .assert_one_gif();
}

#[test]
fn the_hook_returns_after_the_game_has_replaced_it() {
    Crash::of(|options| {
        drop(InstantReplay::new(options.clone()).unwrap());
        panic::set_hook(Box::new(|_| {}));
        let replay = played(options);
        catch_panic("quietly");
        replay
    })
    .assert_one_gif();
}

#[test]
fn a_panic_in_a_variables_conversion_is_reported() {
    struct Broken;
    impl From<Broken> for String {
        fn from(_: Broken) -> Self {
            panic!("no text")
        }
    }
    Crash::of(|options| {
        let mut replay = played(options);
        let set = panic::AssertUnwindSafe(|| replay.set_variable("level", Broken));
        assert!(panic::catch_unwind(set).is_err());
        replay
    })
    .assert_one_gif();
}

#[test]
fn the_game_goes_on_while_a_report_is_written_with_its_panic_and_attachments() {
    let crash = Crash::of(|options| {
        // The report cannot end until the game has gone on, and sent this.
        let (log, logged) = mpsc::channel();
        let logged = Mutex::new(logged);
        let options = options
            .file_name("v1.2")
            .variable("level", "1")
            .attach("game.log", move || logged.lock().unwrap().recv().map_err(io::Error::other))
            .attach("run.tape", || Err(io::Error::other("there is no tape")));
        let mut replay = played(options);
        replay.set_variable("level", "{boss}");
        catch_panic("{hp} is NaN");
        log.send(b"went on".to_vec()).unwrap();
        replay
    });
    assert_eq!(files(&crash.folder()).len(), 2, "{}", crash.printed);
    assert_eq!(fs::read(crash.folder().join("v1.2.game.log")).unwrap(), b"went on");
    assert!(crash.printed.contains("could not attach run.tape"), "{}", crash.printed);
    let gif = fs::read(crash.folder().join("v1.2.gif")).unwrap();
    let text = String::from_utf8_lossy(&gif);
    for part in ["Made with gifreplay\n\nPanicked at ", file!(), "{hp} is NaN", "level = {boss}"] {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}
