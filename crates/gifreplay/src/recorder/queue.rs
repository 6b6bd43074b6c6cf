//! The bounded queue between the game and the packing thread.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use super::{
    plan::{MAX_SLOTS, Plan, Size},
    station::lock,
};
use crate::{
    buffer::{Charge, Moment},
    error::{Error, Result},
    frame::FrameLayout,
};

/// Waking a thread is a system call that can cost as much as copying the frame. So while frames
/// keep coming, the packer looks for them itself, this often in each frame interval.
const POLLS_AN_INTERVAL: u32 = 3;
/// After this many looks in vain, it sleeps until it is woken.
const IDLE_POLLS: u32 = 4 * POLLS_AN_INTERVAL;

/// A buffer for one source frame.
pub(super) struct Slot {
    pub(super) bytes: Vec<u8>,
    charge: Charge,
}

impl Slot {
    pub(super) fn new(charge: Charge) -> Self {
        Self { bytes: vec![0; charge.bytes() as usize], charge }
    }

    /// Never takes more memory than `len`, as `Vec::resize` alone may.
    pub(super) fn resize(&mut self, len: usize) {
        self.bytes.reserve_exact(len.saturating_sub(self.bytes.len()));
        self.bytes.resize(len, 0);
    }

    fn suits(&self, plan: &Plan) -> bool {
        self.charge.bytes() == plan.slot_bytes
    }
}

pub(super) struct Job {
    pub(super) slot: Slot,
    pub(super) layout: FrameLayout,
    pub(super) capture: Size,
    pub(super) moment: Moment,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    free: Vec<Slot>,
    /// The jobs that wait, and the one being packed.
    unfinished: u64,
    is_polling: bool,
    is_closed: bool,
    failure: Option<String>,
}

impl State {
    fn check(&self) -> Result<()> {
        let stopped = |reason| Error::WorkerStopped { task: "packing", reason };
        self.failure.clone().map(stopped).map_or(Ok(()), Err)
    }
}

pub(super) struct Queue {
    state: Mutex<State>,
    job_sent: Condvar,
    job_finished: Condvar,
}

impl Queue {
    pub(super) fn new() -> Self {
        let jobs = VecDeque::with_capacity(MAX_SLOTS as usize);
        let state =
            State { jobs, free: Vec::with_capacity(MAX_SLOTS as usize), ..State::default() };
        Self { state: Mutex::new(state), job_sent: Condvar::new(), job_finished: Condvar::new() }
    }

    /// Drops the buffers of other plans, and says how many this one lacks. `None` if the queue is full.
    pub(super) fn missing_slots(&self, plan: &Plan) -> Result<Option<u64>> {
        let mut state = lock(&self.state);
        state.check()?;
        state.free.retain(|slot| slot.suits(plan));
        let idle = plan.slots.saturating_sub(state.unfinished);
        Ok((idle > 0).then(|| idle.saturating_sub(state.free.len() as u64)))
    }

    pub(super) fn add_free_slot(&self, slot: Slot) {
        lock(&self.state).free.push(slot);
    }

    /// The buffer that was used last, which is the likeliest to be in a cache.
    pub(super) fn take_free_slot(&self, plan: &Plan) -> Option<Slot> {
        let free = &mut lock(&self.state).free;
        free.retain(|slot| slot.suits(plan));
        free.pop()
    }

    pub(super) fn drop_free_slots(&self) {
        lock(&self.state).free.clear();
    }

    pub(super) fn send(&self, job: Job, is_urgent: bool) {
        let mut state = lock(&self.state);
        let wake = is_urgent || !state.is_polling || !state.jobs.is_empty();
        state.jobs.push_back(job);
        state.unfinished += 1;
        drop(state);
        if wake {
            self.job_sent.notify_one();
        }
    }

    pub(super) fn wait_for_fewer_than(&self, jobs: u64) -> Result<()> {
        let mut state = lock(&self.state);
        while state.unfinished >= jobs && state.failure.is_none() {
            self.job_sent.notify_one();
            state = self.job_finished.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.check()
    }

    pub(super) fn close(&self) {
        lock(&self.state).is_closed = true;
        self.job_sent.notify_one();
    }

    /// Packs jobs until the queue is closed. A panic becomes the error of every later call.
    pub(super) fn serve(&self, mut pack: impl FnMut(&Job)) {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mut interval = Duration::ZERO;
            while let Some(job) = self.next_job(interval) {
                pack(&job);
                interval = job.moment.interval;
                let mut state = lock(&self.state);
                state.free.push(job.slot);
                state.unfinished -= 1;
                drop(state);
                self.job_finished.notify_all();
            }
        }));
        if let Err(panic) = outcome {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
            lock(&self.state).failure = Some(text.to_owned());
            self.job_finished.notify_all();
        }
    }

    fn next_job(&self, interval: Duration) -> Option<Job> {
        let mut state = lock(&self.state);
        let mut polls = 0;
        while state.jobs.is_empty() && !state.is_closed {
            state.is_polling = polls < IDLE_POLLS;
            polls = polls.saturating_add(1);
            state = self.sleep(state, interval / POLLS_AN_INTERVAL);
        }
        state.is_polling = true;
        if state.is_closed { None } else { state.jobs.pop_front() }
    }

    fn sleep<'a>(&self, state: MutexGuard<'a, State>, poll: Duration) -> MutexGuard<'a, State> {
        if state.is_polling {
            self.job_sent.wait_timeout(state, poll).unwrap_or_else(PoisonError::into_inner).0
        } else {
            self.job_sent.wait(state).unwrap_or_else(PoisonError::into_inner)
        }
    }
}
