//! Runs frames' jobs, on other threads where there are any.
//!
//! Jobs start in the order given. A job only ever waits for the one before it, so none can wait forever.

use crate::{
    channel::{Receiver, Sender, channel},
    error::{Error, Result},
    gif::{
        blocks::Picture,
        image::{Job, Scratch},
    },
};

/// A job, and where its picture goes. If the job dies, the receiver sees the channel close.
pub struct Task(Job, Sender<Picture>);

impl Task {
    fn run(self, scratch: &mut Scratch) {
        #[cfg(all(test, feature = "native"))]
        crate::save::dying_worker::die_if_poisoned(&self.0.window.frame.image);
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
    pool: Option<super::pool::Pool<Task>>,
}

impl Workers {
    #[cfg(feature = "native")]
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self { pool: super::pool::Pool::start(threads, Task::run)?, ..Self::default() })
    }

    #[cfg(not(feature = "native"))]
    pub fn new(_threads: usize) -> Result<Self> {
        Ok(Self::default())
    }

    /// How many jobs to start before waiting for the first, to keep every thread busy.
    pub fn depth(&self) -> usize {
        #[cfg(feature = "native")]
        if let Some(pool) = &self.pool {
            return pool.threads() + 2;
        }
        0
    }

    pub fn start(&mut self, job: Job) -> Coded {
        let (sender, receiver) = channel();
        #[cfg(feature = "native")]
        if let Some(pool) = &self.pool {
            pool.send(Task(job, sender));
            return Coded(receiver);
        }
        Task(job, sender).run(&mut self.scratch);
        Coded(receiver)
    }
}
