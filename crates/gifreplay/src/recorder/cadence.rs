//! Measures the game's own frame rate, so that the default rate can divide it.
//!
//! At 20 captures a second, a 30 Hz game's captures are one frame apart and then two, and steady
//! motion judders. Taking every second frame keeps it steady.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

/// A clock that is less than this behind the last capture has jittered, and is left to catch up.
/// Taking that for a jump would add an interval to the recording each time.
pub(super) const MAX_STEP_BACK: Duration = Duration::from_millis(50);
/// Each frame that is on time adds one to the steadiness, up to this.
const MOST_STEADY: u64 = 16;
const STEADY_ENOUGH: u64 = 2;
/// What a late or an early frame takes away.
const HICCUP: u64 = 4;
/// With more frames than this between captures, one more or less does not show.
const LONGEST_STRIDE: f64 = 8.0;

/// The fields are atomic only because a game may ask whether a frame is due through `&self`.
#[derive(Default)]
pub(super) struct Cadence {
    /// In nanoseconds: the latest frame's time, and the running mean of the time between frames.
    latest: AtomicU64,
    period: AtomicU64,
    steadiness: AtomicU64,
}

impl Cadence {
    /// Notes that the game drew a frame at `time`.
    #[inline]
    pub fn see(&self, time: Duration) {
        let now = time.as_nanos() as u64;
        let latest = self.latest.load(Relaxed);
        // The same frame again, or a clock that jitters.
        if latest.wrapping_sub(now) < MAX_STEP_BACK.as_nanos() as u64 {
            return;
        }
        self.latest.store(now, Relaxed);
        let step = now.wrapping_sub(latest);
        let (period, steadiness) = (self.period.load(Relaxed), self.steadiness.load(Relaxed));
        let (period, steadiness) = match step {
            _ if step.abs_diff(period) <= period / 4 => {
                let mean = period.wrapping_add_signed(step.wrapping_sub(period) as i64 / 8);
                (mean, (steadiness + 1).min(MOST_STEADY))
            }
            _ if steadiness >= HICCUP => (period, steadiness - HICCUP),
            _ => (step, 0),
        };
        self.period.store(period, Relaxed);
        self.steadiness.store(steadiness, Relaxed);
    }

    /// The seconds from one of the game's frames to the next, if that is steady.
    pub fn period(&self) -> Option<f64> {
        (self.steadiness.load(Relaxed) >= STEADY_ENOUGH)
            .then(|| self.period.load(Relaxed) as f64 / 1e9)
    }
}

/// The whole number of the game's frames between captures, where `frames` would give the wanted rate.
/// The `held` one stays while it is near enough, so that a game on the border does not flap.
pub(super) fn stride(frames: f64, held: Option<f64>) -> Option<f64> {
    let is_near = |stride: &f64| (frames - stride).abs() < 0.7 && frames / stride > 0.72;
    // A tie goes to the lower rate, and the smaller file.
    let nearest = Some((frames + 0.1).round().max(1.0));
    held.filter(|held| is_near(held) && frames / held < 1.45)
        .or(nearest.filter(is_near))
        .filter(|&stride| stride <= LONGEST_STRIDE)
}

/// The rate near `wanted` at which captures of a game at `game_fps` are evenly spaced.
///
/// ```
/// assert_eq!([24.0, 30.0, 60.0].map(|game| gifreplay::adapter::even_rate(game, 20.0)), [24.0, 15.0, 20.0]);
/// ```
pub fn even_rate(game_fps: f64, wanted: f64) -> f64 {
    stride(game_fps / wanted, None).map_or(wanted.min(game_fps), |stride| game_fps / stride)
}
