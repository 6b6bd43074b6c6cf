//! Holds up the program's `exit` until the files that are being saved are whole.

use std::{
    ffi::c_int,
    sync::{
        Once,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

/// The program must end even if the disk never answers, or if the system has already stopped our
/// threads, as Windows does before it unloads a library.
const LONGEST_STALL: Duration = Duration::from_secs(if cfg!(windows) { 3 } else { 20 });

static UNFINISHED: AtomicU64 = AtomicU64::new(0);
/// Goes up whenever any task gets further.
static STEPS: AtomicU64 = AtomicU64::new(0);

#[expect(unsafe_code, reason = "the standard library has no way to run code at exit")]
// SAFETY: this is the C standard's signature, and `atexit` may be called with any function.
unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> c_int;
}

/// A file that `exit` waits for, until this is dropped.
pub(super) struct Unfinished(());

impl Unfinished {
    pub fn new() -> Self {
        static AT_EXIT: Once = Once::new();
        AT_EXIT.call_once(|| _ = atexit(wait_for_files));
        UNFINISHED.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        UNFINISHED.fetch_sub(1, Relaxed);
        note_progress();
    }
}

pub(super) fn note_progress() {
    STEPS.fetch_add(1, Relaxed);
}

/// Waits for every such file, for as long as they are getting further.
pub(crate) extern "C" fn wait_for_files() {
    let (mut steps, mut since) = (STEPS.load(Relaxed), Instant::now());
    while UNFINISHED.load(Relaxed) > 0 && since.elapsed() < LONGEST_STALL {
        thread::sleep(Duration::from_millis(5));
        if steps != STEPS.load(Relaxed) {
            (steps, since) = (STEPS.load(Relaxed), Instant::now());
        }
    }
}
