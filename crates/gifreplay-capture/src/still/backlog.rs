//! The pictures that are waiting to be written. One thread and one limit serve the whole process.

use std::{
    path::PathBuf,
    sync::{Condvar, LazyLock, Mutex, PoisonError},
};

use gifreplay::task::{Task, Worker, finishing_at_exit, lock};

use crate::{Error, Result};

/// Fifteen frames of 1080p, or three of 4K. A larger picture goes through alone.
const MAX_BYTES: usize = 128_000_000;

static WORKER: LazyLock<Mutex<Worker>> = LazyLock::new(|| Mutex::new(Worker::new("shot")));
/// Of the pictures that wait, and of the one that is being written.
static BYTES: Mutex<usize> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// A picture's share of the limit.
struct Room(usize);

impl Drop for Room {
    fn drop(&mut self) {
        *lock(&BYTES) -= self.0;
        FREED.notify_all();
    }
}

/// Waits until there is room for a picture of `bytes`. Only then does `prepare` copy it.
pub fn add<W>(bytes: usize, prepare: impl FnOnce() -> W) -> Task<PathBuf, Error>
where
    W: FnOnce() -> Result<PathBuf> + Send + 'static,
{
    let is_full = |held: &mut usize| *held > 0 && *held + bytes > MAX_BYTES;
    *FREED.wait_while(lock(&BYTES), is_full).unwrap_or_else(PoisonError::into_inner) += bytes;
    let (room, write) = (Room(bytes), prepare());
    lock(&WORKER).add(finishing_at_exit(move |_| {
        let _room = room;
        write()
    }))
}

#[cfg(test)]
mod tests {
    use std::{
        sync::atomic::{AtomicUsize, Ordering::SeqCst},
        thread,
        time::Duration,
    };

    use super::*;
    use crate::Error;

    #[test]
    fn a_burst_stays_within_the_limit() {
        static HELD: AtomicUsize = AtomicUsize::new(0);
        let save = |_| {
            add(MAX_BYTES / 4, || {
                assert!(HELD.fetch_add(1, SeqCst) < 4);
                || {
                    thread::sleep(Duration::from_millis(2));
                    HELD.fetch_sub(1, SeqCst);
                    Ok(PathBuf::new())
                }
            })
        };
        Vec::from_iter((0..60).map(save)).into_iter().for_each(|it| drop(it.wait().unwrap()));

        let larger_than_the_limit = add(2 * MAX_BYTES, || || panic!("the disk is on fire"));
        assert!(matches!(larger_than_the_limit.wait(), Err(Error::Stopped { .. })));
    }
}
