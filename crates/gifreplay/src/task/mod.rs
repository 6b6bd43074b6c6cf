//! Slow work that ends later, with progress, cancel and wait. Every thread of ours starts here.
//!
//! A [`Task`] is the handle to one piece of work. A [`Worker`] does its tasks in turn, on a thread
//! that lives only while there are any.

#[cfg(all(feature = "native", not(target_family = "wasm")))]
mod exit;
mod worker;

use std::{
    any::Any,
    fmt,
    sync::{
        Arc, Condvar, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    thread::JoinHandle,
};

#[cfg(all(feature = "native", feature = "instant-replay", not(target_family = "wasm")))]
pub(crate) use self::exit::wait_for_files;
pub use self::worker::Worker;
use crate::error::Error;
pub use crate::lock::lock;

/// Work in the background, such as a save. If this is dropped the work goes on.
#[must_use = "only `wait` tells whether it worked"]
pub struct Task<T, E = Error> {
    progress: Progress,
    outcome: Arc<Outcome<Result<T, E>>>,
    /// Its thread, if it has one to itself.
    thread: Option<JoinHandle<()>>,
}

struct Outcome<T> {
    value: Mutex<Option<T>>,
    known: Condvar,
}

/// What running work and its [`Task`] tell each other.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    /// The bits of an `f32`.
    share: AtomicU32,
    waiting: AtomicU64,
    is_cancelled: AtomicBool,
}

impl<T: Send + 'static, E: From<Error> + Send + 'static> Task<T, E> {
    /// Starts `work` on a thread of its own. If that panics or cannot start, the task fails with
    /// [`Error::WorkerStopped`], which has this name.
    pub fn spawn(
        name: &'static str,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static,
    ) -> Self {
        Self::spawn_with(name, Progress::default(), work)
    }

    /// The same, for work whose progress is shared from the start.
    pub fn spawn_with(
        name: &'static str,
        progress: Progress,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static,
    ) -> Self {
        let mut worker = Worker::new(name);
        let task = worker.add_with(progress, work);
        Self { thread: worker.take_thread(), ..task }
    }

    /// A task that has already failed or succeeded.
    pub fn ended(result: Result<T, E>) -> Self {
        let outcome = Outcome { value: Mutex::new(Some(result)), known: Condvar::new() };
        Self { progress: Progress::default(), outcome: Arc::new(outcome), thread: None }
    }
}

impl<T, E> Task<T, E> {
    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.progress.share()
    }

    /// The frames that it has yet to take, if it counts them. At zero it may still be completing a file.
    pub fn waiting(&self) -> u64 {
        self.progress.waiting()
    }

    /// Asks it to stop, without waiting for that. Unless its file was already complete,
    /// [`wait`](Self::wait) then says that it was cancelled, and no file is left.
    pub fn cancel(&self) {
        self.progress.cancel();
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        lock(&self.outcome.value).is_some()
    }

    /// Blocks until it has ended, and gives its result.
    pub fn wait(self) -> Result<T, E> {
        let mut value = lock(&self.outcome.value);
        loop {
            if let Some(result) = value.take() {
                drop(value);
                // An engine may unload this code next, so the thread must have left it.
                _ = self.thread.map(JoinHandle::join);
                return result;
            }
            value = self.outcome.known.wait(value).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl<T, E> fmt::Debug for Task<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.progress).finish()
    }
}

impl Progress {
    /// How much is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.0.share.load(Relaxed))
    }

    /// Reports how much is done. Fails with [`Error::Cancelled`] if the work is no longer wanted.
    pub fn report(&self, share: f32) -> Result<(), Error> {
        self.0.share.store(share.to_bits(), Relaxed);
        #[cfg(all(feature = "native", not(target_family = "wasm")))]
        exit::note_progress();
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// The frames that the work has yet to take.
    pub fn waiting(&self) -> u64 {
        self.0.waiting.load(Relaxed)
    }

    /// Reports that number.
    pub fn set_waiting(&self, frames: u64) {
        self.0.waiting.store(frames, Relaxed);
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    /// Whether the work has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }
}

/// Makes `work` something that the program's `exit` waits for, as a file that a player has asked for is.
pub fn finishing_at_exit<T>(work: impl FnOnce(&Progress) -> T) -> impl FnOnce(&Progress) -> T {
    #[cfg(all(feature = "native", not(target_family = "wasm")))]
    let unfinished = exit::Unfinished::new();
    move |progress| {
        #[cfg(all(feature = "native", not(target_family = "wasm")))]
        let _unfinished = unfinished;
        work(progress)
    }
}

/// What a panic said, given its payload.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
