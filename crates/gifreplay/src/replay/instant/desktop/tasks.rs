//! Saves and estimates on background threads.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use crate::{
    SavedReplay, Saving,
    error::{Error, Result},
    replay::instant::platform::{Task, Work},
};

impl Work<SavedReplay> for Option<Saving> {
    fn poll(&mut self) -> Option<Result<SavedReplay>> {
        self.as_ref()?.is_finished().then(|| self.wait())
    }

    fn wait(&mut self) -> Result<SavedReplay> {
        let saved = self.take().ok_or(Error::Cancelled)?.wait()?;
        let (path, summary) = (saved.path().into(), saved.summary().clone());
        Ok(SavedReplay { path, summary, gif: [].into() })
    }

    fn progress(&self) -> f32 {
        self.as_ref().map_or(1.0, Saving::progress)
    }

    fn cancel(&mut self) {
        self.iter().for_each(Saving::cancel);
    }
}

struct Background<T> {
    task: &'static str,
    thread: Option<JoinHandle<Result<T>>>,
    _interest: Arc<()>,
}

/// `work` is given a way to ask whether the task still exists.
pub(super) fn spawn<T: Send + 'static>(
    task: &'static str,
    work: impl FnOnce(&dyn Fn() -> bool) -> Result<T> + Send + 'static,
) -> Result<Task<T>> {
    let interest = Arc::new(());
    let watch = Arc::downgrade(&interest);
    let work = move || work(&|| watch.strong_count() > 0);
    match thread::Builder::new().name(format!("gifreplay-{task}")).spawn(work) {
        Ok(thread) => Ok(Box::new(Background { task, thread: Some(thread), _interest: interest })),
        Err(error) => Err(Error::WorkerStopped { task, reason: error.to_string() }),
    }
}

impl<T: Send> Work<T> for Background<T> {
    fn poll(&mut self) -> Option<Result<T>> {
        self.thread.as_ref()?.is_finished().then(|| self.wait())
    }

    fn wait(&mut self) -> Result<T> {
        let panicked = |_| Error::WorkerStopped { task: self.task, reason: "it panicked".into() };
        self.thread.take().ok_or(Error::Cancelled)?.join().map_err(panicked)?
    }
}
