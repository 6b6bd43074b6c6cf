//! A thread that does tasks in turn.

use std::{
    collections::VecDeque,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Condvar, Mutex},
    thread::{self, JoinHandle},
};

use super::{Outcome, Progress, Task, lock, panic_message};
use crate::error::Error;

/// Does its tasks one after another. Dropping it waits for them, since an engine may then unload this
/// code, so cancel those that are not wanted first.
#[derive(Debug)]
pub struct Worker {
    name: &'static str,
    queue: Arc<Mutex<Queue>>,
    thread: Option<JoinHandle<()>>,
}

/// It is given the reason that no thread started, if none did.
type Job = Box<dyn FnOnce(Option<&io::Error>) + Send>;

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    has_thread: bool,
}

impl Worker {
    /// Starts no thread until it has a task. The name says what it does, as "saving" does.
    pub fn new(name: &'static str) -> Self {
        Self { name, queue: Arc::default(), thread: None }
    }

    /// Adds work to be done in its turn. If that panics, its task fails and the others go on.
    pub fn add<T: Send + 'static, E: From<Error> + Send + 'static>(
        &mut self,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static,
    ) -> Task<T, E> {
        self.add_with(Progress::default(), work)
    }

    pub(crate) fn add_with<T: Send + 'static, E: From<Error> + Send + 'static>(
        &mut self,
        progress: Progress,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send + 'static,
    ) -> Task<T, E> {
        let outcome = Arc::new(Outcome { value: Mutex::new(None), known: Condvar::new() });
        let task = Task { progress: progress.clone(), outcome: outcome.clone(), thread: None };
        let stopped = {
            let task = self.name;
            move |reason: String| Err(Error::WorkerStopped { task, reason }.into())
        };
        self.start(Box::new(move |no_thread| {
            let result = match no_thread {
                Some(error) => stopped(error.to_string()),
                None => {
                    catch_unwind(AssertUnwindSafe(|| work(&progress))).unwrap_or_else(|panic| {
                        stopped(format!("it panicked: {}", panic_message(&*panic)))
                    })
                }
            };
            *lock(&outcome.value) = Some(result);
            outcome.known.notify_all();
        }));
        task
    }

    pub(super) fn take_thread(&mut self) -> Option<JoinHandle<()>> {
        self.thread.take()
    }

    /// Waits until it has no tasks and no thread.
    pub fn finish(&mut self) {
        _ = self.thread.take().map(JoinHandle::join);
    }

    fn start(&mut self, job: Job) {
        let mut queue = lock(&self.queue);
        queue.jobs.push_back(job);
        if std::mem::replace(&mut queue.has_thread, true) {
            return;
        }
        drop(queue);
        self.finish();
        let (name, queue) = (format!("gifreplay-{}", self.name), self.queue.clone());
        match thread::Builder::new().name(name).spawn(move || run(&queue, None)) {
            Ok(thread) => self.thread = Some(thread),
            Err(error) => run(&self.queue, Some(&error)),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.finish();
    }
}

impl std::fmt::Debug for Queue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Queue({} waiting)", self.jobs.len())
    }
}

fn run(queue: &Mutex<Queue>, no_thread: Option<&io::Error>) {
    let next = || {
        let mut queue = lock(queue);
        queue.has_thread = !queue.jobs.is_empty();
        queue.jobs.pop_front()
    };
    while let Some(job) = next() {
        job(no_thread);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_run_in_turn_and_a_panic_fails_only_its_own() {
        let (mut worker, order) = (Worker::new("testing"), Arc::new(Mutex::new(Vec::new())));
        let tasks = [0, 1, 2].map(|number| {
            let order = order.clone();
            worker.add(move |_| {
                lock(&order).push(number);
                assert!(number != 1, "a poisoned frame");
                Ok::<_, Error>(number)
            })
        });
        let results = tasks.map(|task| task.wait().map_err(|error| error.to_string()));
        let stopped = "the testing thread stopped: it panicked: a poisoned frame";
        assert_eq!(results, [Ok(0), Err(stopped.into()), Ok(2)]);
        assert_eq!(*lock(&order), [0, 1, 2]);
    }
}
