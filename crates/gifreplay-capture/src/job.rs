//! Frames that are coded side by side.

use std::{collections::VecDeque, thread};

use gifreplay::task::Task;

use crate::{Error, Result};

/// A job for each frame, one to a core, whose results come in order.
#[derive(Debug)]
pub(crate) struct Jobs<T> {
    running: VecDeque<Task<T, Error>>,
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
        self.running.push_back(Task::spawn("frame", |_| work()));
        Ok(oldest)
    }

    pub fn wait_for_oldest(&mut self) -> Result<Option<T>> {
        self.running.pop_front().map(Task::wait).transpose()
    }
}
