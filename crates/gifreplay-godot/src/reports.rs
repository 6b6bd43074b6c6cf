//! What `addon/reports.gd` calls. It is a class of its own because Godot may log, or crash, in the
//! middle of a call to the library.

use std::{fs, path::PathBuf};

use crash_handler::{CrashContext, CrashEventResult, CrashHandler, make_crash_event};
use gifreplay::Reporter;
use godot::prelude::*;

use crate::library::GifReplayLibrary;

/// Internal to the add-on. Games use the `GifReplay` autoload.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct GifReplayReporter {
    reporter: Reporter,
    _crash_handler: Option<CrashHandler>,
}

#[godot_api(secondary)]
impl GifReplayLibrary {
    /// Null unless reports are on. It reports crashes for as long as it lives, if `handles_signals`.
    #[func]
    fn reporter(&mut self, handles_signals: bool) -> Option<Gd<GifReplayReporter>> {
        let reporter = self.with(|it| it.replay.reporter().cloned())?;
        let _crash_handler = handles_signals.then(|| crash_handler(reporter.clone())).flatten();
        Some(Gd::from_object(GifReplayReporter { reporter, _crash_handler }))
    }
}

#[godot_api]
impl GifReplayReporter {
    #[func]
    fn log(&self, text: String) {
        self.reporter.log(&text);
    }

    #[func]
    fn report_error(&self, place: String, reason: String) {
        self.reporter.report_error(&place, &reason);
    }

    #[func]
    fn report_crash(&self) {
        self.reporter.report_crash(0);
    }

    #[func]
    fn attach(&self, name: String, path: String) {
        let path = PathBuf::from(path);
        self.reporter.attach(name, move || fs::read(&path));
    }
}

/// Godot has a handler of its own only in debug builds, and tells scripts only of a crash on the main
/// thread. This one goes first, and then leaves the crash to Godot's or the system's.
#[expect(unsafe_code, reason = "a signal's handler")]
fn crash_handler(reporter: Reporter) -> Option<CrashHandler> {
    let on_crash = move |context: &CrashContext| {
        reporter.report_crash(signal_of(context));
        CrashEventResult::Handled(false)
    };
    // SAFETY: `report_crash` neither allocates nor locks.
    let attached = CrashHandler::attach(unsafe { make_crash_event(on_crash) });
    attached
        .inspect_err(|error| godot_warn!("GifReplay: crashes will not be reported: {error}"))
        .ok()
}

/// `crash-handler` ends the process with this call of the universal C runtime's, which the older
/// one that MinGW links lacks.
#[cfg(all(windows, target_env = "gnu"))]
#[expect(unsafe_code, reason = "stands in for a C function")]
// SAFETY: it has the signature that `crash-handler` declares, and nothing else defines the name.
#[unsafe(no_mangle)]
extern "C" fn _invoke_watson() -> ! {
    std::process::abort()
}

fn signal_of(context: &CrashContext) -> i32 {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    return context.siginfo.ssi_signo.cast_signed();
    #[cfg(windows)]
    return context.exception_code;
    #[cfg(target_os = "macos")]
    return context.exception.map_or(0, |exception| exception.kind.cast_signed());
}
