//! Work on threads of its own, none of which outlives the instant replay: an engine may unload this
//! code as soon as that is dropped.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, TryRecvError},
    },
    thread::{self, JoinHandle},
};

use super::platform::{Answer, Query, Task, Work};
use crate::error::{Error, Result};

/// Dropping it waits for its threads, so drop their tasks first.
#[derive(Default)]
pub(super) struct Threads(Mutex<Vec<JoinHandle<()>>>);

impl Threads {
    pub fn ask(&self, mut query: Query) -> Result<Task<Answer>> {
        self.spawn("estimate", move |is_wanted| {
            while is_wanted() {
                if let Some(answer) = query()? {
                    return Ok(answer);
                }
            }
            Err(Error::Cancelled)
        })
    }

    /// `work` is given a way to ask whether its task is still wanted.
    pub fn spawn<T: Send + 'static>(
        &self,
        name: &'static str,
        work: impl FnOnce(&dyn Fn() -> bool) -> Result<T> + Send + 'static,
    ) -> Result<Task<T>> {
        let ((sender, result), interest) = (mpsc::channel(), Arc::new(()));
        let watch = Arc::downgrade(&interest);
        let run = move || drop(sender.send(work(&|| watch.strong_count() > 0)));
        let thread = thread::Builder::new().name(format!("gifreplay-{name}")).spawn(run);
        let failed = |error: std::io::Error| stopped(name, error.to_string());
        let mut threads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        threads.retain(|thread| !thread.is_finished());
        threads.push(thread.map_err(failed)?);
        Ok(Box::new(Background { name, result: Mutex::new(result), interest: Some(interest) }))
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        for thread in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            // A panic was its task's to report.
            let _ = thread.join();
        }
    }
}

struct Background<T> {
    name: &'static str,
    /// The mutex is never locked: it only makes this `Sync`.
    result: Mutex<Receiver<Result<T>>>,
    interest: Option<Arc<()>>,
}

impl<T: Send> Work<T> for Background<T> {
    fn poll(&mut self) -> Option<Result<T>> {
        match self.result.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(stopped(self.name, "it panicked".into()))),
        }
    }

    fn wait(&mut self) -> Result<T> {
        let result = self.result.get_mut().unwrap_or_else(PoisonError::into_inner).recv();
        result.map_err(|_| stopped(self.name, "it panicked".into()))?
    }

    fn cancel(&mut self) {
        self.interest = None;
    }
}

fn stopped(task: &'static str, reason: String) -> Error {
    Error::WorkerStopped { task, reason }
}
