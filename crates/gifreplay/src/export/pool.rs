//! The threads that encode.

use std::{
    num::NonZero,
    sync::{
        Arc, Mutex, Weak,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

use crate::error::{Error, Result};

/// Each thread adds a few megabytes, and a game has other uses for its cores.
const MOST_BY_DEFAULT: usize = 8;
const MOST: usize = 64;

/// Threads that take tasks in order. Dropping the pool discards the tasks not yet started, and waits
/// for nothing.
pub(crate) struct Pool<T> {
    tasks: Sender<T>,
    threads: usize,
    _alive: Arc<()>,
}

impl<T: Send + 'static> Pool<T> {
    /// Zero `threads` is one for each core. `None` means that the caller's thread is the only one.
    pub(crate) fn start<S: Default + 'static>(
        threads: usize,
        run: fn(T, &mut S),
    ) -> Result<Option<Self>> {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = if threads == 0 { cores().min(MOST_BY_DEFAULT) } else { threads.min(MOST) };
        if threads == 1 {
            return Ok(None);
        }
        let (tasks, queue) = channel();
        let (queue, alive) = (Arc::new(Mutex::new(queue)), Arc::new(()));
        for _ in 0..threads {
            let (queue, alive) = (Arc::clone(&queue), Arc::downgrade(&alive));
            thread::Builder::new()
                .name("gifreplay-encode".into())
                .spawn(move || work(&queue, &alive, run))
                .map_err(|error| Error::WorkerStopped {
                    task: "encoding",
                    reason: error.to_string(),
                })?;
        }
        Ok(Some(Self { tasks, threads, _alive: alive }))
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// If every thread has died, the task is dropped, which its owner must notice.
    pub(crate) fn send(&self, task: T) {
        self.tasks.send(task).ok();
    }
}

fn work<T, S: Default>(queue: &Mutex<Receiver<T>>, alive: &Weak<()>, run: fn(T, &mut S)) {
    let mut state = S::default();
    let next = || queue.lock().ok()?.recv().ok();
    while let Some(task) = next().filter(|_| alive.strong_count() > 0) {
        run(task, &mut state);
    }
}
