//! Hands results from one job to the next.
//!
//! Without threads, jobs run in order and a receiver never waits. A plain queue then does, and
//! std's channels would be a tenth of the wasm download.

#[cfg(feature = "native")]
pub use std::sync::mpsc::{Receiver, Sender, channel};

#[cfg(not(feature = "native"))]
pub use self::queue::{Receiver, Sender, channel};

#[cfg(not(feature = "native"))]
mod queue {
    use std::{
        collections::VecDeque,
        sync::{Arc, Mutex},
    };

    pub struct Sender<T>(Arc<Mutex<VecDeque<T>>>);
    pub struct Receiver<T>(Arc<Mutex<VecDeque<T>>>);

    pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
        let queue = Arc::default();
        (Sender(Arc::clone(&queue)), Receiver(queue))
    }

    impl<T> Sender<T> {
        pub fn send(&self, value: T) -> Result<(), ()> {
            self.0.lock().map(|mut queue| queue.push_back(value)).map_err(drop)
        }
    }

    impl<T> Receiver<T> {
        pub fn recv(&self) -> Result<T, ()> {
            self.0.lock().map_err(drop)?.pop_front().ok_or(())
        }
    }
}
