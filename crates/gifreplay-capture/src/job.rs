//! Work on a thread of its own.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    thread::{self, JoinHandle},
};

use crate::{Error, Result};

/// A thread that could not start, or that panicked, ends with an error like any other.
#[derive(Debug)]
pub(crate) struct Job<T>(Result<JoinHandle<Result<T>>>);

impl<T: Send + 'static> Job<T> {
    pub fn spawn(name: &str, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(thread::Builder::new().name(name.into()).spawn(work).map_err(Error::stopped))
    }

    pub fn is_finished(&self) -> bool {
        self.0.as_ref().map_or(true, JoinHandle::is_finished)
    }

    pub fn wait(self) -> Result<T> {
        self.0?.join().unwrap_or_else(|_| Err(Error::stopped("its thread panicked")))
    }
}

/// A job for each frame, one to a core, whose results come in order.
#[derive(Debug)]
pub(crate) struct Jobs<T> {
    running: VecDeque<Job<T>>,
    limit: usize,
}

impl<T: Send + 'static> Jobs<T> {
    pub fn new() -> Self {
        let limit = thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
        Self { running: VecDeque::new(), limit }
    }

    /// If every core is taken, this first waits for the oldest job, and returns its result.
    pub fn start(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let oldest = if self.running.len() >= self.limit { self.wait_for_oldest()? } else { None };
        self.running.push_back(Job::spawn("gifreplay-frame", work));
        Ok(oldest)
    }

    pub fn wait_for_oldest(&mut self) -> Result<Option<T>> {
        self.running.pop_front().map(Job::wait).transpose()
    }
}

/// Nothing that this crate keeps behind a lock is left half changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
