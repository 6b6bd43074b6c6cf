//! The panic hook, which starts a crash report for each instant replay that has opted in.
//!
//! A hook runs for a panic on any thread, and before anyone knows whether it will be caught. So it
//! takes a snapshot, leaves the saving to another thread, and lets the game go on. Reports are
//! waited for only when the process is about to end: in the hook if the panic aborts, and otherwise
//! when the instant replay is dropped or the program exits.

use std::{
    panic::{self, PanicHookInfo},
    sync::{Arc, Mutex, MutexGuard, Weak},
    thread,
};

use super::crash::CrashReporter;
use crate::task::{Task, lock, wait_for_files};

/// The process has one hook, however many instant replays come and go.
struct Hook {
    /// The installed hook owns this, so it is gone if the game has since set a hook of its own.
    installed: Weak<()>,
    reporters: Vec<Weak<CrashReporter>>,
    reports: Vec<Task<()>>,
}

static HOOK: Mutex<Hook> =
    Mutex::new(Hook { installed: Weak::new(), reporters: Vec::new(), reports: Vec::new() });

fn hook() -> MutexGuard<'static, Hook> {
    lock(&HOOK)
}

/// Tells `reporter` of every panic, for as long as it lives.
pub(super) fn watch(reporter: &Arc<CrashReporter>) {
    let mut state = hook();
    state.reporters.retain(|reporter| reporter.strong_count() > 0);
    state.reporters.push(Arc::downgrade(reporter));
    // The standard library refuses a new hook from a thread that is unwinding.
    if state.installed.strong_count() > 0 || thread::panicking() {
        return;
    }
    let token = Arc::new(());
    state.installed = Arc::downgrade(&token);
    // A running hook holds the standard library's lock while it takes ours.
    drop(state);
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let _owned = &token;
        earlier_hook(info);
        on_panic(info);
    }));
}

fn on_panic(info: &PanicHookInfo) {
    // A report may be waiting for that very thread.
    if thread::current().name().is_some_and(|name| name.starts_with("gifreplay-")) {
        return;
    }
    let mut state = hook();
    let Hook { reporters, reports, .. } = &mut *state;
    reports.retain(|report| !report.is_finished());
    reports.extend(reporters.iter().filter_map(|reporter| reporter.upgrade()?.start(info)));
    drop(state);
    // A panic that leaves a C callback or a destructor aborts too. Only `Debug` tells of those.
    if cfg!(panic = "abort") || format!("{info:?}").contains("can_unwind: false") {
        wait_for_files();
    }
}

pub(super) fn wait_for_reports() {
    if hook().reports.iter().any(|report| !report.is_finished()) {
        wait_for_files();
    }
}
