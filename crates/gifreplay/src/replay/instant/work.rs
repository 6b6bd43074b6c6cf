//! Slow work in small steps, which a thread takes if there is one, and otherwise the game's updates.

use std::sync::{Mutex, PoisonError};

use crate::{
    error::{Error, Result},
    task::{Progress, Task, Worker, finishing_at_exit},
};

/// Does about a frame's work at each call, and at last gives the result.
pub(crate) type Steps<T> = Box<dyn FnMut(&Progress) -> Result<Option<T>> + Send>;

/// Dropping it cancels the work.
pub(super) struct Work<T> {
    progress: Progress,
    state: State<T>,
}

enum State<T> {
    OnThread(Option<Task<T>>),
    /// The mutex is never locked: it only makes this `Sync`.
    Stepped(Mutex<Steps<T>>),
}

/// Where work of one kind is done, in turn.
pub(super) struct Workshop(Option<Worker>);

impl Workshop {
    pub fn new(name: &'static str, has_threads: bool) -> Self {
        Self((has_threads && cfg!(not(target_family = "wasm"))).then(|| Worker::new(name)))
    }

    pub fn start<T: Send + 'static>(&mut self, steps: Steps<T>) -> Work<T> {
        self.start_as(steps, |worker, progress, steps| worker.add_with(progress, run(steps)))
    }

    /// The same for work that the program's `exit` must wait for.
    pub fn start_file<T: Send + 'static>(&mut self, steps: Steps<T>) -> Work<T> {
        self.start_as(steps, |worker, progress, steps| {
            worker.add_with(progress, finishing_at_exit(run(steps)))
        })
    }

    /// Waits for its thread.
    pub fn finish(&mut self) {
        self.0.iter_mut().for_each(Worker::finish);
    }

    fn start_as<T>(
        &mut self,
        steps: Steps<T>,
        add: fn(&mut Worker, Progress, Steps<T>) -> Task<T>,
    ) -> Work<T> {
        let progress = Progress::default();
        let state = match &mut self.0 {
            Some(worker) => State::OnThread(Some(add(worker, progress.clone(), steps))),
            None => State::Stepped(Mutex::new(steps)),
        };
        Work { progress, state }
    }
}

impl<T> Work<T> {
    pub fn progress(&self) -> f32 {
        self.progress.share()
    }

    pub fn cancel(&self) {
        self.progress.cancel();
    }

    /// Does a step, unless a thread does them all, and gives the result if that was the end.
    pub fn poll(&mut self) -> Option<Result<T>> {
        match &mut self.state {
            State::OnThread(task) => task.take_if(|task| task.is_finished()).map(Task::wait),
            State::Stepped(steps) => {
                step(steps.get_mut().unwrap_or_else(PoisonError::into_inner), &self.progress)
            }
        }
    }

    pub fn wait(mut self) -> Result<T> {
        loop {
            if let State::OnThread(task) = &mut self.state {
                return task.take().ok_or(Error::Cancelled)?.wait();
            }
            if let Some(result) = self.poll() {
                return result;
            }
        }
    }
}

impl<T> Drop for Work<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn step<T>(steps: &mut Steps<T>, progress: &Progress) -> Option<Result<T>> {
    if progress.is_cancelled() { Some(Err(Error::Cancelled)) } else { steps(progress).transpose() }
}

fn run<T>(mut steps: Steps<T>) -> impl FnOnce(&Progress) -> Result<T> {
    move |progress| loop {
        if let Some(result) = step(&mut steps, progress) {
            return result;
        }
    }
}
