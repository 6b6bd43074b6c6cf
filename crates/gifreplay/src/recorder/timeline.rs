//! Decides when a capture is due, and turns the game's clock into one that only runs forwards.

use std::time::Duration;

use super::{
    RecorderBuilder,
    cadence::{Cadence, MAX_STEP_BACK, stride},
};
use crate::buffer::Moment;

/// A frame this early still counts as due, since a game's timestamps jitter.
const MAX_EARLY: Duration = Duration::from_millis(4);
/// Keeps the timeline from overflowing, whatever the caller allows.
const LONGEST_GAP: Duration = Duration::from_secs(365 * 24 * 3600);

pub(super) struct Timeline {
    fps: f64,
    interval: Duration,
    /// At this rate, captures are a whole number of the game's frames apart.
    usual_fps: Option<f64>,
    takes_every_frame: bool,
    cadence: Cadence,
    /// That number, while the game's rate is steady.
    stride: Option<f64>,
    max_gap: Duration,
    paused: bool,
    /// The game's time at the last capture, unless a pause has cut the link to its clock.
    last_capture: Option<Duration>,
    /// The game's time at which the next capture would ideally happen.
    next_capture: Duration,
    /// The last capture on this timeline, or zero before the first.
    now: Duration,
    /// How long the picture has been known to stand still since the last frame. That is no gap.
    held: Duration,
}

impl Timeline {
    pub(super) fn new(settings: &RecorderBuilder) -> Self {
        let RecorderBuilder { fps, usual_fps, takes_every_frame, max_gap, .. } = *settings;
        Self {
            fps,
            usual_fps,
            takes_every_frame,
            cadence: Cadence::default(),
            stride: None,
            interval: Duration::from_secs_f64(fps.recip()),
            max_gap: max_gap.min(LONGEST_GAP),
            paused: false,
            last_capture: None,
            next_capture: Duration::ZERO,
            now: Duration::ZERO,
            held: Duration::ZERO,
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
        self.cadence.see(time);
        let early = MAX_EARLY.min(self.interval / 8);
        let is_time = self.takes_every_frame || time.saturating_add(early) >= self.next_capture;
        let is_next = |last| time > last && is_time;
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
        let (mut fps, mut interval) = (self.fps, interval);
        if let Some((stride, period)) = self.even_pace() {
            // Half a frame early, so that the game's jitter cannot make it miss that frame.
            self.next_capture =
                time.saturating_add(Duration::from_secs_f64((stride - 0.5) * period));
            fps = (period.recip().round() / stride * 100.0).round() / 100.0;
            interval = Duration::from_secs_f64(stride * period);
        }
        self.last_capture = Some(time);
        self.now = self.now.saturating_add(elapsed.unwrap_or(interval));
        Some(Moment {
            time: self.now,
            fps,
            follows_game: self.usual_fps == Some(self.fps),
            interval,
            max_gap: max_gap.saturating_add(std::mem::take(&mut self.held)),
            #[cfg(feature = "video")]
            heard: None,
        })
    }

    /// Lets the last frame last until `time`.
    pub(super) fn hold(&mut self, time: Duration) {
        let (before, held) = (self.now, self.held);
        if self.capture(time).is_some() {
            self.held = held.saturating_add(self.now - before);
        }
    }

    /// The game's frames from one capture to the next, and the seconds of each. `None` if the rate was
    /// set, if the game's is unsteady or too low, or if the rate divides it already.
    fn even_pace(&mut self) -> Option<(f64, f64)> {
        let held = self.stride.take();
        let period = self.cadence.period().filter(|_| self.usual_fps == Some(self.fps))?;
        let frames = (self.fps * period).recip();
        self.stride = stride(frames, held).filter(|_| frames >= 1.0 || self.takes_every_frame);
        self.stride.filter(|stride| (frames / stride - 1.0).abs() > 0.02).zip(Some(period))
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
