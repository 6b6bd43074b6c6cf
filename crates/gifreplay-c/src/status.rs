//! How a failure reaches C: as a status, and a message that is kept for each thread.

use std::{
    cell::RefCell,
    ffi::{CString, c_char, c_int},
    fmt::{self, Display},
    panic::{self, AssertUnwindSafe},
};

use gifreplay::{Error, task::panic_message};

pub type Status = c_int;
pub const GIFREPLAY_OK: c_int = 0;
pub const GIFREPLAY_INVALID: c_int = 1;
pub const GIFREPLAY_EMPTY: c_int = 2;
pub const GIFREPLAY_TOO_BIG: c_int = 3;
pub const GIFREPLAY_FILE: c_int = 4;
pub const GIFREPLAY_CANCELLED: c_int = 5;
pub const GIFREPLAY_UNSUPPORTED: c_int = 6;
pub const GIFREPLAY_INTERNAL: c_int = 7;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_error() -> *const c_char {
    // A thread's storage is gone by the time that `atexit` handlers and C++'s static destructors run.
    let message = MESSAGE.try_with(|message| message.borrow().as_ptr());
    message.unwrap_or(c"the cause was not kept, as the thread is ending".as_ptr())
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn invalid(name: &str, reason: impl Display) -> Self {
        Self::new(GIFREPLAY_INVALID, format_args!("invalid {name}: {reason}"))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::EmptyClip => GIFREPLAY_EMPTY,
            Error::BudgetTooSmall { .. }
            | Error::CannotFit { .. }
            | Error::NotEnoughMemory { .. } => GIFREPLAY_TOO_BIG,
            Error::Write(_) | Error::File { .. } => GIFREPLAY_FILE,
            Error::Cancelled => GIFREPLAY_CANCELLED,
            Error::WorkerStopped { .. } | Error::DamagedFrame => GIFREPLAY_INTERNAL,
            _ => GIFREPLAY_INVALID,
        };
        Self::new(status, error)
    }
}

/// Runs the body of a C function. If it succeeds, this neither allocates nor takes a lock.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> Status {
    // After a panic a handle may give wrong results, but it is still safe to use and to destroy.
    let failure = match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return GIFREPLAY_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => Failure::new(
            GIFREPLAY_INTERNAL,
            format_args!("gifreplay panicked: {}", panic_message(&*panic)),
        ),
    };
    _ = MESSAGE.try_with(|message| message.replace(c_string(&failure)));
    failure.status
}

/// Like [`guard`], for a function that answers a question. A failure is "no".
pub(crate) fn answer(body: impl FnOnce() -> Result<bool>) -> bool {
    let mut answer = false;
    guard(|| body().map(|yes| answer = yes));
    answer
}

/// Like [`guard`], for a function that frees a handle.
pub(crate) fn destroy<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

/// A zero inside `text` would end the string early, so it is left out.
pub(crate) fn c_string(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', "")).unwrap_or_default()
}
