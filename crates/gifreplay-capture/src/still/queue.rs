//! The pictures that are waiting to be written. One queue and one thread serve the whole process.

use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{Arc, Condvar, Mutex, PoisonError},
    thread,
};

use crate::{Error, Result, job::lock};

/// Fifteen frames of 1080p, or three of 4K. A larger picture goes through alone.
const MAX_BYTES: usize = 128_000_000;

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { waiting: VecDeque::new(), bytes: 0, has_thread: false });
/// Notified when a save has ended, and its bytes are free.
static ENDED: Condvar = Condvar::new();

struct Queue {
    waiting: VecDeque<Save>,
    /// Of those that wait, and of the one that is being written.
    bytes: usize,
    has_thread: bool,
}

struct Save {
    write: Box<dyn FnOnce() -> Result<PathBuf> + Send>,
    bytes: usize,
    outcome: Outcome,
}

/// How a save ended, once it has.
#[derive(Clone, Debug, Default)]
pub struct Outcome(Arc<Mutex<Option<Result<PathBuf>>>>);

impl Outcome {
    pub fn is_known(&self) -> bool {
        lock(&self.0).is_some()
    }

    pub fn wait(self) -> Result<PathBuf> {
        drop(ENDED.wait_while(lock(&QUEUE), |_| !self.is_known()));
        lock(&self.0).take().unwrap_or(Err(Error::Cancelled))
    }
}

/// Waits until there is room for a picture of `bytes`. Only then does `prepare` copy it.
pub fn add<W>(bytes: usize, prepare: impl FnOnce() -> W) -> Outcome
where
    W: FnOnce() -> Result<PathBuf> + Send + 'static,
{
    let is_full = |queue: &mut Queue| queue.bytes > 0 && queue.bytes + bytes > MAX_BYTES;
    let mut queue = ENDED.wait_while(lock(&QUEUE), is_full).unwrap_or_else(PoisonError::into_inner);
    let outcome = Outcome::default();
    if !queue.has_thread
        && let Err(error) = thread::Builder::new().name("gifreplay-shot".into()).spawn(write_all)
    {
        *lock(&outcome.0) = Some(Err(Error::stopped(error)));
        return outcome;
    }
    queue.waiting.push_back(Save { write: Box::new(prepare()), bytes, outcome: outcome.clone() });
    (queue.bytes, queue.has_thread) = (queue.bytes + bytes, true);
    outcome
}

fn write_all() {
    let mut queue = lock(&QUEUE);
    while let Some(Save { write, bytes, outcome }) = queue.waiting.pop_front() {
        drop(queue);
        let result = panic::catch_unwind(AssertUnwindSafe(write));
        queue = lock(&QUEUE);
        *lock(&outcome.0) =
            Some(result.unwrap_or_else(|_| Err(Error::stopped("its thread panicked"))));
        queue.bytes -= bytes;
        ENDED.notify_all();
    }
    queue.has_thread = false;
}

#[cfg(test)]
mod tests {
    use std::{
        collections::HashSet,
        sync::atomic::{AtomicUsize, Ordering::SeqCst},
        time::Duration,
    };

    use super::*;

    #[test]
    fn a_burst_is_written_in_order_on_one_thread_within_the_limit() {
        static HELD: AtomicUsize = AtomicUsize::new(0);
        static WRITTEN: Mutex<Vec<(usize, thread::ThreadId)>> = Mutex::new(Vec::new());
        let (open, gate) = std::sync::mpsc::channel::<()>();
        add(1, || move || gate.recv().map(|()| PathBuf::new()).map_err(Error::stopped));
        let save = |number| {
            add(MAX_BYTES / 4 - 1, || {
                assert!(HELD.fetch_add(1, SeqCst) < 4);
                // Until the queue is full, so that its thread cannot run out of work and end.
                if number == 3 {
                    open.send(()).unwrap();
                }
                move || {
                    thread::sleep(Duration::from_millis(2));
                    lock(&WRITTEN).push((number, thread::current().id()));
                    HELD.fetch_sub(1, SeqCst);
                    Ok(PathBuf::new())
                }
            })
        };
        Vec::from_iter((0..60).map(save)).into_iter().for_each(|it| drop(it.wait().unwrap()));
        let written = lock(&WRITTEN).clone();
        assert!(written.iter().map(|&(number, _)| number).eq(0..60));
        assert_eq!(HashSet::<_>::from_iter(written[..4].iter().map(|&(_, id)| id)).len(), 1);

        let larger_than_the_limit = add(2 * MAX_BYTES, || || panic!("the disk is on fire"));
        assert!(matches!(larger_than_the_limit.wait(), Err(Error::Stopped { .. })));
    }
}
