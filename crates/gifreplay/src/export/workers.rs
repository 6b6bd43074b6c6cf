//! Runs frames' jobs, on other threads where there are any.
//!
//! Jobs start in the order given. A job only ever waits for earlier ones, so none can wait forever.

use crate::{
    channel::{Receiver, Sender, channel},
    error::{Error, Result},
    gif::{
        blocks::Picture,
        image::{Job, Scratch},
    },
};

/// Above this many pixels, a frame takes too much memory to wait in a queue.
const LARGE_FRAME: usize = 1_000_000;

/// Repairs let only about three frames be coded at once, so more would only take memory.
#[cfg(feature = "native")]
const MAX_DEFAULT_THREADS: usize = 4;
#[cfg(feature = "native")]
const MAX_THREADS: usize = 64;

/// How many threads encode when the options ask for this many. Zero is one for each core.
#[cfg(feature = "native")]
pub fn thread_count(asked: usize) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
    if asked == 0 { cores().min(MAX_DEFAULT_THREADS) } else { asked.min(MAX_THREADS) }
}

#[cfg(not(feature = "native"))]
pub fn thread_count(_asked: usize) -> usize {
    1
}

/// A job, and where its picture goes. If the job dies, the receiver sees the channel close.
pub struct QueuedJob(Job, Sender<Picture>);

impl QueuedJob {
    fn run(self, scratch: &mut Scratch) {
        if let Some(picture) = self.0.run(scratch) {
            // Nobody listens after a cancel.
            self.1.send(picture).ok();
        }
    }
}

/// A picture that may not be ready yet.
pub struct Coded(Receiver<Picture>);

impl Coded {
    pub fn wait(self) -> Result<Picture> {
        let died = |_| Error::WorkerStopped { task: "encoding", reason: "it panicked".into() };
        self.0.recv().map_err(died)
    }
}

#[derive(Default)]
pub struct Workers {
    /// For work on the caller's thread.
    pub scratch: Scratch,
    #[cfg(feature = "native")]
    pool: Option<pool::Pool<QueuedJob>>,
}

impl Workers {
    #[cfg(feature = "native")]
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self { pool: pool::Pool::start(threads, QueuedJob::run)?, ..Self::default() })
    }

    #[cfg(not(feature = "native"))]
    pub fn new(_threads: usize) -> Result<Self> {
        Ok(Self::default())
    }

    /// How many jobs may be under way while the caller prepares its next frame of this many `pixels`.
    pub fn depth(&self, pixels: usize) -> usize {
        #[cfg(feature = "native")]
        let threads = self.pool.as_ref().map_or(1, pool::Pool::threads);
        #[cfg(not(feature = "native"))]
        let threads = 1;
        // Queued jobs keep every thread busy, but each holds a frame.
        if threads == 1 || pixels > LARGE_FRAME { threads - 1 } else { threads + 2 }
    }

    pub fn start(&mut self, job: Job) -> Coded {
        let (sender, receiver) = channel();
        #[cfg(feature = "native")]
        if let Some(pool) = &self.pool {
            pool.send(QueuedJob(job, sender));
            return Coded(receiver);
        }
        QueuedJob(job, sender).run(&mut self.scratch);
        Coded(receiver)
    }
}

#[cfg(feature = "native")]
mod pool {
    use std::sync::{
        Arc, Mutex, Weak,
        mpsc::{Receiver, Sender, channel},
    };

    use crate::{
        error::{Error, Result},
        task::Worker,
    };

    /// Threads that take tasks in order. Dropping the pool discards the tasks not yet started, and waits
    /// for the others.
    pub struct Pool<T> {
        tasks: Sender<T>,
        _alive: Arc<()>,
        // Last, so that the threads have been told to stop when it is dropped.
        threads: Vec<Worker>,
    }

    impl<T: Send + 'static> Pool<T> {
        /// Zero `threads` is one for each core. `None` means that the caller's thread is the only one.
        pub fn start<S: Default + 'static>(
            threads: usize,
            run: fn(T, &mut S),
        ) -> Result<Option<Self>> {
            let threads = super::thread_count(threads);
            if threads == 1 {
                return Ok(None);
            }
            let (tasks, queue) = channel();
            let (queue, alive) = (Arc::new(Mutex::new(queue)), Arc::new(()));
            let watch = Arc::downgrade(&alive);
            let mut pool = Self { tasks, _alive: alive, threads: Vec::new() };
            for _ in 0..threads {
                let (queue, alive) = (Arc::clone(&queue), watch.clone());
                let mut worker = Worker::new("encoding");
                let running = worker.add(move |_| {
                    work(&queue, &alive, run);
                    Ok::<_, Error>(())
                });
                pool.threads.push(worker);
                // It has no task yet, so it can have ended only by not starting.
                if running.is_finished() {
                    running.wait()?;
                }
            }
            Ok(Some(pool))
        }

        pub fn threads(&self) -> usize {
            self.threads.len()
        }

        /// If every thread has died, the task is dropped, which its owner must notice.
        pub fn send(&self, task: T) {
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
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;
    use crate::{
        Frame, GifOptions,
        export::{probe::Probe, quality::Quality},
        gif::image::Source,
    };

    const POISON: [u8; 3] = [0xDE, 0xAD, 0x01];

    fn run_unless_poisoned(task: QueuedJob, scratch: &mut Scratch) {
        assert!(!task.0.window.frame.image.rgba().starts_with(&POISON), "a poisoned frame");
        task.run(scratch);
    }

    /// Codes 20 frames on three threads, each of which dies on a poisoned frame.
    fn code(poisoned: fn(u8) -> bool) -> Result<usize> {
        let mut frames = Vec::new();
        for number in 0..20 {
            // Too many colours to be exact, so that each job waits for the one before.
            let mut pixels: Vec<_> = (0..1024).map(|n| [n as u8, (n / 4) as u8, number]).collect();
            if poisoned(number) {
                pixels[0] = POISON;
            }
            let image = Frame::rgb(pixels.as_flattened(), 32, 32)?.to_image();
            frames.extend(Source::new(image, frames.last()));
        }
        let pool = pool::Pool::start(3, run_unless_poisoned)?;
        let mut workers = Workers { pool, ..Workers::default() };
        let tuning = Quality::Callers.tuning(&GifOptions::default());
        Probe::start(&mut workers, tuning, &frames, 0..frames.len()).bytes()
    }

    #[test]
    fn a_dead_worker_is_an_error_and_nothing_waits_for_it() {
        // The first frame, one in the middle, the last, and enough to end every thread.
        for poisoned in [|n| n == 0, |n| n == 9, |n| n == 19, |n| n % 2 == 1] as [fn(u8) -> bool; 4]
        {
            let error = code(poisoned).unwrap_err();
            assert!(matches!(error, Error::WorkerStopped { .. }), "{error}");
        }
        assert!(code(|_| false).is_ok());
    }
}
