//! All that the game's thread and the sink's share.

use std::{
    collections::VecDeque,
    fmt, mem,
    sync::{Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use gifreplay::{
    Frame, FrameLayout,
    task::{Progress, lock},
};

use super::thinner::Thinner;

/// A thread that the game wakes may take the game's core. So while frames keep coming, the sink's
/// thread looks for them itself.
const FILE_POLL: Duration = Duration::from_millis(3);
const LIVE_POLL: Duration = Duration::from_micros(400);
/// After this long without a frame, it sleeps until it is woken.
const IDLE: Duration = Duration::from_millis(300);

/// A frame in the game's own format: converting it would cost the game more than a copy.
pub struct Queued {
    pub bytes: Vec<u8>,
    pub layout: FrameLayout,
    pub number: u64,
    pub elapsed: Duration,
    arrived: Instant,
}

pub struct Queue {
    state: Mutex<State>,
    /// Only one thread waits at a time: the game's for room, or the sink's for a frame.
    changed: Condvar,
    room: usize,
    drops: bool,
    /// Its count is of the frames that are queued and the one that the sink has, and changes only
    /// under the lock.
    pub progress: Progress,
}

#[derive(Default)]
struct State {
    frames: VecDeque<Queued>,
    /// The last one returned is the first reused, while it is still in the cache.
    spare: Vec<Vec<u8>>,
    dropped: u64,
    is_polling: bool,
    closed: bool,
    thinner: Option<Thinner>,
}

impl State {
    /// Whether the sink's thread has nothing to do yet.
    fn must_wait(&self) -> bool {
        let holds = |frame: &Queued| self.thinner.is_some_and(|rate| rate.holds(frame.arrived));
        !self.closed && self.frames.back().is_none_or(holds)
    }

    fn take_next(&mut self, progress: &Progress) -> Option<Queued> {
        let mut frame = self.frames.pop_front()?;
        if let Some(thinner) = &mut self.thinner {
            while !thinner.is_due(frame.arrived)
                && let Some(newer) = self.frames.pop_front()
            {
                self.spare.push(mem::replace(&mut frame, newer).bytes);
                progress.set_waiting(progress.waiting() - 1);
                self.dropped += 1;
            }
            thinner.count(frame.arrived);
        }
        Some(frame)
    }
}

impl Queue {
    /// A live sink has a `thinner`.
    pub fn new(room: usize, thinner: Option<Thinner>) -> Self {
        let ((changed, progress), drops) = (Default::default(), thinner.is_some());
        let state = Mutex::new(State { thinner, ..State::default() });
        Self { state, changed, room, drops, progress }
    }

    /// Returns false if the sink has stopped.
    pub fn push(&self, frame: Frame<'_>, number: u64, elapsed: Duration) -> bool {
        let Some(mut bytes) = self.make_room() else { return false };
        bytes.clear();
        let pixels = frame.width() as usize * frame.height() as usize;
        bytes.reserve_exact(pixels * frame.format().bytes_per_pixel());
        frame.rows().for_each(|row| bytes.extend_from_slice(row));
        let layout = FrameLayout::new(frame.format(), frame.width(), frame.height())
            .with_alpha(frame.alpha());

        let mut state = lock(&self.state);
        if state.closed {
            return false;
        }
        state.frames.push_back(Queued { bytes, layout, number, elapsed, arrived: Instant::now() });
        self.progress.set_waiting(self.progress.waiting() + 1);
        let is_filling = !self.drops && state.frames.len() >= self.room.min(2);
        let wake = is_filling || !state.is_polling;
        drop(state);
        if wake {
            self.changed.notify_all();
        }
        true
    }

    fn make_room(&self) -> Option<Vec<u8>> {
        let must_wait = |state: &mut State| !self.drops && state.frames.len() >= self.room;
        let state = self.changed.wait_while(lock(&self.state), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        if state.frames.len() >= self.room {
            self.progress.set_waiting(self.progress.waiting() - 1);
            state.dropped += 1;
            return state.frames.pop_front().map(|oldest| oldest.bytes);
        }
        (!state.closed).then(|| state.spare.pop().unwrap_or_default())
    }

    /// Waits for a frame, or for the end.
    pub fn pop(&self) -> Option<Queued> {
        let mut state = lock(&self.state);
        let (start, poll) = (Instant::now(), if self.drops { LIVE_POLL } else { FILE_POLL });
        while state.must_wait() {
            // Nothing would wake this thread for a frame that is being held.
            state.is_polling = start.elapsed() < IDLE || !state.frames.is_empty();
            state = if state.is_polling {
                self.changed.wait_timeout(state, poll).unwrap_or_else(PoisonError::into_inner).0
            } else {
                self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
            };
        }
        state.is_polling = false;
        let frame = state.take_next(&self.progress);
        drop(state);
        self.changed.notify_all();
        frame
    }

    pub fn is_due(&self) -> bool {
        let state = lock(&self.state);
        state.thinner.is_none_or(|thinner| thinner.is_due(Instant::now()))
    }

    pub fn recycle(&self, bytes: Vec<u8>) {
        lock(&self.state).spare.push(bytes);
    }

    pub fn count_written(&self) {
        let _state = lock(&self.state);
        self.progress.set_waiting(self.progress.waiting() - 1);
    }

    pub fn dropped(&self) -> u64 {
        lock(&self.state).dropped
    }

    /// No more frames will come.
    pub fn close(&self) {
        lock(&self.state).closed = true;
        self.changed.notify_all();
    }

    /// No more frames will be taken.
    pub fn abandon(&self) {
        let mut state = lock(&self.state);
        *state = State { dropped: state.dropped, closed: true, ..State::default() };
        self.progress.set_waiting(0);
        self.changed.notify_all();
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Queue({} waiting)", self.progress.waiting())
    }
}
