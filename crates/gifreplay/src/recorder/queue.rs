//! The bounded queue between the game's thread and the packing thread.
//!
//! A few *slots* (pixel buffers) go round: the game fills a free one and sends it, and the packing
//! thread gives it back when the frame is packed. So nothing is allocated for a frame, and the queue
//! is full when no slot is free.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use super::{
    plan::{MAX_SLOTS, MemoryPlan},
    worker::Order,
};
use crate::{
    buffer::Charge,
    error::{Error, Result},
    frame::FrameLayout,
    task::{lock, panic_message},
};

/// Waking a thread is a system call that can cost as much as copying the frame. So while frames
/// keep coming, the packing thread polls for them instead, this many times in each frame interval.
const POLLS_PER_INTERVAL: u32 = 3;
/// After this many polls that find nothing, the packing thread sleeps until it is woken.
const IDLE_POLLS: u32 = 4 * POLLS_PER_INTERVAL;

/// A buffer for one source frame.
pub(super) struct Slot {
    pub(super) bytes: Vec<u8>,
    charge: Charge,
}

impl Slot {
    pub(super) fn new(charge: Charge) -> Self {
        Self { bytes: vec![0; charge.bytes() as usize], charge }
    }

    /// Allocates no more than `len`. `Vec::resize` alone may double the capacity, past the budget.
    pub(super) fn resize(&mut self, len: usize) {
        self.bytes.reserve_exact(len.saturating_sub(self.bytes.len()));
        self.bytes.resize(len, 0);
    }

    fn suits(&self, plan: &MemoryPlan) -> bool {
        self.charge.bytes() == plan.slot_bytes
    }
}

pub(super) struct QueuedFrame {
    pub(super) slot: Slot,
    pub(super) layout: FrameLayout,
    pub(super) order: Order,
}

#[derive(Default)]
struct QueueState {
    frames: VecDeque<QueuedFrame>,
    free: Vec<Slot>,
    /// The frames that wait, and the one being packed.
    unfinished: u64,
    /// Whether the packing thread will notice a new frame without being woken.
    is_polling: bool,
    is_closed: bool,
    /// The packing thread's panic message, if it has died.
    failure: Option<String>,
}

impl QueueState {
    fn check(&self) -> Result<()> {
        let stopped = |reason| Error::WorkerStopped { task: "packing", reason };
        self.failure.clone().map(stopped).map_or(Ok(()), Err)
    }
}

pub(super) struct Queue {
    state: Mutex<QueueState>,
    frame_sent: Condvar,
    frame_packed: Condvar,
}

impl Queue {
    pub(super) fn new() -> Self {
        let frames = VecDeque::with_capacity(MAX_SLOTS as usize);
        let state = QueueState {
            frames,
            free: Vec::with_capacity(MAX_SLOTS as usize),
            ..QueueState::default()
        };
        Self { state: Mutex::new(state), frame_sent: Condvar::new(), frame_packed: Condvar::new() }
    }

    /// Frees slots of the wrong size, and says how many more `plan` allows to be allocated. Gives
    /// `None` if the queue is full.
    pub(super) fn missing_slots(&self, plan: &MemoryPlan) -> Result<Option<u64>> {
        let mut state = lock(&self.state);
        state.check()?;
        state.free.retain(|slot| slot.suits(plan));
        let idle = plan.slots.saturating_sub(state.unfinished);
        Ok((idle > 0).then(|| idle.saturating_sub(state.free.len() as u64)))
    }

    /// The frames that have been sent and are not yet in the ring.
    pub(super) fn unfinished(&self) -> u64 {
        lock(&self.state).unfinished
    }

    pub(super) fn add_free_slot(&self, slot: Slot) {
        lock(&self.state).free.push(slot);
    }

    /// Takes the slot that was used last, which is the likeliest to be in a cache.
    pub(super) fn take_free_slot(&self, plan: &MemoryPlan) -> Option<Slot> {
        let free = &mut lock(&self.state).free;
        free.retain(|slot| slot.suits(plan));
        free.pop()
    }

    pub(super) fn drop_free_slots(&self) {
        lock(&self.state).free.clear();
    }

    /// Queues a frame. If it `is_urgent`, the packing thread is woken even though it is polling.
    pub(super) fn send(&self, frame: QueuedFrame, is_urgent: bool) {
        let mut state = lock(&self.state);
        let wake = is_urgent || !state.is_polling || !state.frames.is_empty();
        state.frames.push_back(frame);
        state.unfinished += 1;
        drop(state);
        if wake {
            self.frame_sent.notify_one();
        }
    }

    /// Blocks until fewer than `frames` are queued or being packed.
    pub(super) fn wait_for_fewer_than(&self, frames: u64) -> Result<()> {
        let mut state = lock(&self.state);
        while state.unfinished >= frames && state.failure.is_none() {
            self.frame_sent.notify_one();
            state = self.frame_packed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.check()
    }

    pub(super) fn close(&self) {
        lock(&self.state).is_closed = true;
        self.frame_sent.notify_one();
    }

    /// Packs frames until the queue is closed. A panic becomes the error of every later call.
    pub(super) fn serve(&self, mut pack: impl FnMut(&QueuedFrame)) {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mut interval = Duration::ZERO;
            while let Some(frame) = self.next_frame(interval) {
                pack(&frame);
                interval = frame.order.moment.interval;
                let mut state = lock(&self.state);
                state.free.push(frame.slot);
                state.unfinished -= 1;
                drop(state);
                self.frame_packed.notify_all();
            }
        }));
        if let Err(panic) = outcome {
            lock(&self.state).failure = Some(panic_message(&*panic).into());
            self.frame_packed.notify_all();
        }
    }

    fn next_frame(&self, interval: Duration) -> Option<QueuedFrame> {
        let mut state = lock(&self.state);
        let mut polls = 0;
        while state.frames.is_empty() && !state.is_closed {
            state.is_polling = polls < IDLE_POLLS;
            polls = polls.saturating_add(1);
            state = self.sleep(state, interval / POLLS_PER_INTERVAL);
        }
        state.is_polling = true;
        if state.is_closed { None } else { state.frames.pop_front() }
    }

    fn sleep<'a>(
        &self,
        state: MutexGuard<'a, QueueState>,
        poll: Duration,
    ) -> MutexGuard<'a, QueueState> {
        if state.is_polling {
            self.frame_sent.wait_timeout(state, poll).unwrap_or_else(PoisonError::into_inner).0
        } else {
            self.frame_sent.wait(state).unwrap_or_else(PoisonError::into_inner)
        }
    }
}
