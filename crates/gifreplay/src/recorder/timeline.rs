//! Decides when a capture is due, and turns the game's clock into one that only runs forwards.

use std::time::Duration;

use crate::buffer::Moment;

/// A frame this early still counts as due, since a game's timestamps jitter.
const MAX_EARLY: Duration = Duration::from_millis(4);
/// A clock that is less than this behind the last capture has jittered, and is left to catch up.
/// Taking that for a jump would add an interval to the recording each time.
const MAX_STEP_BACK: Duration = Duration::from_millis(50);
/// Keeps the timeline from overflowing, whatever the caller allows.
const LONGEST_GAP: Duration = Duration::from_secs(365 * 24 * 3600);

pub(super) struct Timeline {
    fps: f64,
    interval: Duration,
    max_gap: Duration,
    paused: bool,
    /// The game's time at the last capture, unless a pause has cut the link to its clock.
    last_capture: Option<Duration>,
    /// The game's time at which the next capture would ideally happen.
    next_capture: Duration,
    /// The last capture on this timeline, or zero before the first.
    now: Duration,
}

impl Timeline {
    pub(super) fn new(fps: f64, max_gap: Duration) -> Self {
        Self {
            fps,
            interval: Duration::from_secs_f64(fps.recip()),
            max_gap: max_gap.min(LONGEST_GAP),
            paused: false,
            last_capture: None,
            next_capture: Duration::ZERO,
            now: Duration::ZERO,
        }
    }

    pub(super) fn set_fps(&mut self, fps: f64) {
        let last_ideal = self.next_capture.saturating_sub(self.interval);
        (self.fps, self.interval) = (fps, Duration::from_secs_f64(fps.recip()));
        self.next_capture = last_ideal.saturating_add(self.interval);
    }

    pub(super) fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        if paused {
            self.restart();
        }
    }

    /// Makes the next frame due, one interval after the last whatever the game's clock says.
    pub(super) fn restart(&mut self) {
        self.last_capture = None;
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused
    }

    pub(super) fn now(&self) -> Duration {
        self.now
    }

    /// The time of the last capture, or of the first if there has been none.
    pub(super) fn marker_time(&self, cleared_at: Duration) -> Duration {
        if self.now > cleared_at { self.now } else { self.now.saturating_add(self.interval) }
    }

    #[inline]
    pub(super) fn is_due(&self, time: Duration) -> bool {
        let early = MAX_EARLY.min(self.interval / 8);
        let is_next = |last| time > last && time.saturating_add(early) >= self.next_capture;
        let has_jumped_back = |last: Duration| last.saturating_sub(time) >= MAX_STEP_BACK;
        !self.paused && self.last_capture.is_none_or(|last| has_jumped_back(last) || is_next(last))
    }

    /// Takes the capture at `time`, if one is due.
    #[inline]
    pub(super) fn capture(&mut self, time: Duration) -> Option<Moment> {
        if !self.is_due(time) {
            return None;
        }
        let (interval, max_gap, elapsed) = (self.interval, self.max_gap(), self.elapsed(time));
        // Stepping from the ideal time keeps the average rate, and the floor stops a burst of
        // captures after a stall.
        let ideal = if elapsed.is_some() { self.next_capture } else { time };
        self.next_capture = ideal.saturating_add(interval).max(time.saturating_add(interval / 4));
        self.last_capture = Some(time);
        self.now = self.now.saturating_add(elapsed.unwrap_or(interval));
        Some(Moment {
            time: self.now,
            fps: self.fps,
            interval,
            max_gap,
            #[cfg(feature = "video")]
            heard: None,
        })
    }

    /// The time since the last capture, unless a pause, a jump or a gap has cut the recording.
    #[inline]
    pub(super) fn elapsed(&self, time: Duration) -> Option<Duration> {
        time.checked_sub(self.last_capture?).filter(|&elapsed| elapsed <= self.max_gap())
    }

    /// At a very low rate, the wait for the next capture is not a gap.
    fn max_gap(&self) -> Duration {
        self.max_gap.max(self.interval * 2)
    }
}
