//! Work on a thread of its own.

use std::thread::{self, JoinHandle};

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
