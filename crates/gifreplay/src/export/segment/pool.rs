//! Runs tasks in the order given, on other threads where there are any.

use std::collections::VecDeque;

use crate::{
    error::{Error, Result},
    gif::image::Scratch,
};

/// How many threads encode when the options ask for this many. Zero leaves a quarter of the cores to the game.
#[cfg(feature = "native")]
pub fn thread_count(asked: usize) -> usize {
    const MAX_THREADS: usize = 64;
    let cores = || std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
    if asked == 0 { (cores() * 3).div_ceil(4) } else { asked }.min(MAX_THREADS)
}

#[cfg(not(feature = "native"))]
pub fn thread_count(_asked: usize) -> usize {
    1
}

pub fn stopped(reason: &str) -> Error {
    Error::WorkerStopped { task: "encoding", reason: reason.into() }
}

/// Dropping it discards the tasks not yet started, and waits for the others.
pub struct Pool<T, R> {
    /// For work on the caller's thread.
    pub scratch: Scratch,
    run: fn(T, &mut Scratch) -> Result<R>,
    /// With no threads, a task is run when its result is asked for.
    waiting: VecDeque<T>,
    #[cfg(feature = "native")]
    threads: Option<threads::Threads<T, R>>,
}

impl<T: Send + 'static, R: Send + 'static> Pool<T, R> {
    /// One thread is the caller's own.
    #[cfg_attr(not(feature = "native"), expect(unused_variables, reason = "there is no other"))]
    pub fn start(threads: usize, run: fn(T, &mut Scratch) -> Result<R>) -> Result<Self> {
        Ok(Self {
            scratch: Scratch::default(),
            run,
            waiting: VecDeque::new(),
            #[cfg(feature = "native")]
            threads: (threads > 1).then(|| threads::Threads::start(threads, run)).transpose()?,
        })
    }

    pub fn send(&mut self, task: T) {
        #[cfg(feature = "native")]
        if let Some(threads) = &self.threads {
            return threads.send(task);
        }
        self.waiting.push_back(task);
    }

    /// The result of a task that has been sent. Unless it `waits`, it is `None` while the threads have none.
    #[cfg_attr(not(feature = "native"), expect(unused_variables, reason = "there are no threads"))]
    pub fn receive(&mut self, waits: bool) -> Result<Option<R>> {
        #[cfg(feature = "native")]
        if let Some(threads) = &self.threads {
            return threads.receive(waits).transpose();
        }
        self.waiting.pop_front().map(|task| (self.run)(task, &mut self.scratch)).transpose()
    }
}

#[cfg(feature = "native")]
mod threads {
    use std::{
        panic::{AssertUnwindSafe, catch_unwind},
        sync::{
            Arc, Mutex,
            mpsc::{Receiver, Sender, channel},
        },
    };

    use super::{Error, Result, Scratch, stopped};
    use crate::{
        lock::lock,
        task::{Worker, panic_message},
    };

    pub struct Threads<T, R> {
        tasks: Sender<T>,
        /// The mutex makes this `Sync`.
        results: Mutex<Receiver<Result<R>>>,
        // Last, since it is the closing of the channels that ends the threads.
        workers: Vec<Worker>,
    }

    impl<T: Send + 'static, R: Send + 'static> Threads<T, R> {
        pub fn start(count: usize, run: fn(T, &mut Scratch) -> Result<R>) -> Result<Self> {
            let ((tasks, queue), (report, results)) = (channel(), channel());
            let queue = Arc::new(Mutex::new(queue));
            let mut threads = Self { tasks, results: Mutex::new(results), workers: Vec::new() };
            for _ in 0..count {
                let (queue, report) = (Arc::clone(&queue), report.clone());
                let mut worker = Worker::new("encoding");
                let running = worker.add(move |_| {
                    let (mut scratch, next) = (Scratch::default(), || lock(&queue).recv().ok());
                    while let Some(task) = next() {
                        let ended = catch_unwind(AssertUnwindSafe(|| run(task, &mut scratch)));
                        let result = ended.unwrap_or_else(|panic| {
                            Err(stopped(&format!("it panicked: {}", panic_message(&*panic))))
                        });
                        if report.send(result).is_err() {
                            break;
                        }
                    }
                    Ok::<_, Error>(())
                });
                threads.workers.push(worker);
                // It has no task yet, so it can have ended only by not starting.
                if running.is_finished() {
                    running.wait()?;
                }
            }
            Ok(threads)
        }

        pub fn send(&self, task: T) {
            // The threads listen for as long as this lives.
            self.tasks.send(task).ok();
        }

        pub fn receive(&self, waits: bool) -> Option<Result<R>> {
            let results = lock(&self.results);
            let next = || results.recv().unwrap_or_else(|_| Err(stopped("it ended early")));
            if waits { Some(next()) } else { results.try_recv().ok() }
        }
    }
}

#[cfg(all(test, feature = "native"))]
mod tests {
    use super::*;

    #[test]
    fn a_task_that_panics_is_an_error_and_the_others_go_on() {
        let halve = |number: u8, _: &mut Scratch| {
            assert!(number.is_multiple_of(2), "a poisoned frame");
            Ok(number / 2)
        };
        let mut pool = Pool::start(3, halve).unwrap();
        (0..10).for_each(|number| pool.send(number));
        let results = Vec::from_iter((0..10).map(|_| pool.receive(true)));
        let errors = results.iter().filter_map(|it| Some(it.as_ref().err()?.to_string()));
        let expected = "the encoding thread stopped: it panicked: a poisoned frame";
        assert_eq!(Vec::from_iter(errors), [expected; 5]);
        assert_eq!(results.into_iter().flatten().flatten().sum::<u8>(), 10);
    }
}
