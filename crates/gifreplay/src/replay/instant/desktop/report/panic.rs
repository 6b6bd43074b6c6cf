//! The panic hook, which starts a report for each instant replay that has opted in.
//!
//! A hook runs for a panic on any thread, and before anyone knows whether it will be caught. So it
//! leaves the saving to another thread, and lets the game go on. Reports are waited for only when
//! the process is about to end: in the hook if the panic aborts, and otherwise when the instant replay is
//! dropped or the program exits.

use std::{
    panic::{self, PanicHookInfo},
    sync::{Arc, Mutex, Weak},
    thread,
};

use super::reporter::Reporter;
use crate::task::{lock, panic_message, wait_for_files};

/// The process has one hook, however many instant replays come and go.
struct Hook {
    /// The installed hook owns this, so it is gone if the game has since set a hook of its own.
    installed: Weak<()>,
    reporters: Vec<Reporter>,
}

static HOOK: Mutex<Hook> = Mutex::new(Hook { installed: Weak::new(), reporters: Vec::new() });

/// Tells `reporter` of every panic, until it is closed.
pub(super) fn watch(reporter: &Reporter) {
    let mut state = lock(&HOOK);
    state.reporters.push(reporter.clone());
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

pub(super) fn forget_closed() {
    lock(&HOOK).reporters.retain(|reporter| !reporter.is_closed());
}

fn on_panic(info: &PanicHookInfo) {
    // A report may be waiting for that very thread.
    if thread::current().name().is_some_and(|name| name.starts_with("gifreplay-")) {
        return;
    }
    let place = info.location().map_or_else(String::new, ToString::to_string);
    let reason = format!("Panicked at {place}:\n{}", panic_message(info.payload()));
    lock(&HOOK).reporters.iter().for_each(|reporter| reporter.report_error(&place, &reason));
    // A panic that leaves a C callback or a destructor aborts too. Only `Debug` tells of those.
    if cfg!(panic = "abort") || format!("{info:?}").contains("can_unwind: false") {
        wait_for_files();
    }
}
