//! Works out when each sample plays, from how far the sound had come at each frame.
//!
//! The *offset* is a sample's time on the recording, less its position in seconds. It would be constant
//! if nothing went wrong. It creeps when the audio clock drifts, steps up when sound goes missing, and
//! steps down when the game's clock loses time.
//!
//! A frame that finds new sound shows a *lag*: the offset, if the newest sample played at that very
//! moment. Sound comes in bursts and may be late, so a lag is the offset plus some waiting. So:
//!
//! 1. The offset is estimated as the floor of the lags nearby.
//! 2. Playback follows that estimate smoothly, by running a little fast or slow.
//! 3. Where the estimate jumps, the sound is cut instead, leaving silence or skipping samples.

use super::track::Knot;

/// Each stretch of this many seconds is expected to have a burst that was hardly late.
const WINDOW: f64 = 1.0;
/// The newest lags are trusted alone only if they span this long, or follow a silence as long.
const SHORTEST_WINDOW: f64 = 0.25;
/// Frames closer together than this add work and no precision.
const LEAST_SPACING: f64 = 0.01;
/// A lag this far below both of its neighbours is false: the game stalled after it took its timestamp.
const DIP: f64 = 0.02;
/// An error within this is left alone, so that sound with a true clock is not resampled.
const TOLERANCE: f64 = 0.005;
/// A larger error is corrected over about this many seconds. A clock that is 0.1% off then stays 7 ms
/// off, and the pitch never moves by more than 1.25%.
const CORRECTION_TIME: f64 = 2.0;
/// An error past this is corrected at once, by a cut.
const CUT: f64 = 0.03;

/// The sound that had arrived when one frame was captured.
pub(super) struct Sighting {
    pub(super) time: f64,
    /// The position at the frame before.
    pub(super) from: u64,
    pub(super) position: u64,
    /// How long `position` is known to have been reached before `time`.
    pub(super) wait: f64,
}

/// The knots of each unbroken run of sound. The sightings are in order, of one input, with no cut in
/// the recording between them. The sound after the last goes on until the time `end`, or the position
/// `limit`.
pub(super) fn align(sightings: &[Sighting], rate: u32, end: f64, limit: u64) -> Vec<Vec<Knot>> {
    let Some(newest) = sightings.last() else { return Vec::new() };
    let rate = f64::from(rate);
    let mut fresh: Vec<_> = sightings.iter().filter(|seen| seen.position > seen.from).collect();
    let latest = fresh.last().copied().unwrap_or(newest);
    fresh.dedup_by(|later, earlier| later.time - earlier.time < LEAST_SPACING);
    if fresh.is_empty() {
        fresh.push(newest);
    }
    let times: Vec<_> = fresh.iter().map(|seen| seen.time).collect();
    let lags = fresh.iter().map(|seen| seen.time - seen.wait - seen.position as f64 / rate);
    let estimates = floor(&times, &without_dips(&lags.collect::<Vec<_>>()));

    let mut playback = Playback::new(rate, estimates[0], fresh[0].from as f64);
    for (seen, estimate) in fresh.iter().zip(estimates) {
        playback.follow(seen, estimate);
    }
    // Sound that comes after the device has missed its turn does not join on to what came before.
    let burst = (latest.position - latest.from) as f64 / rate;
    let has_stopped = newest.time - latest.time > 2.0 * burst + CUT;
    playback.play_until(end, if has_stopped { latest.position } else { limit } as f64);
    playback.runs
}

fn without_dips(lags: &[f64]) -> Vec<f64> {
    let mut mended = lags.to_vec();
    for (index, around) in lags.windows(3).enumerate() {
        let neighbours = around[0].min(around[2]);
        if around[1] < neighbours - DIP {
            mended[index + 1] = neighbours;
        }
    }
    mended
}

/// For each lag, the highest minimum among the windows that hold it: a morphological opening. It
/// removes peaks that are shorter than a window, and leaves steps and slopes where they are.
fn floor(times: &[f64], lags: &[f64]) -> Vec<f64> {
    let mut floor = vec![f64::NEG_INFINITY; lags.len()];
    for (first, &start) in times.iter().enumerate() {
        let is_short = times[times.len() - 1] - start < SHORTEST_WINDOW;
        if is_short && first > 0 && start - times[first - 1] < SHORTEST_WINDOW {
            continue;
        }
        let window = first..times.partition_point(|&time| time <= start + WINDOW);
        let least = lags[window.clone()].iter().copied().fold(f64::INFINITY, f64::min);
        floor[window].iter_mut().for_each(|floor| *floor = floor.max(least));
    }
    floor
}

/// Lays the samples on the timeline, in order.
struct Playback {
    rate: f64,
    offset: f64,
    /// The samples before this have been laid.
    position: f64,
    runs: Vec<Vec<Knot>>,
}

impl Playback {
    fn new(rate: f64, offset: f64, position: f64) -> Self {
        let mut playback = Self { rate, offset, position, runs: Vec::new() };
        playback.start_run(offset, position);
        playback
    }

    /// Lays the samples up to a sighting, where the offset should be `estimate`.
    fn follow(&mut self, seen: &Sighting, estimate: f64) {
        let (error, position) = (estimate - self.offset, seen.position as f64);
        if error > CUT {
            self.start_run(estimate, self.position);
        } else if error < -CUT {
            // There is too much sound. The frame before keeps what it had while it showed.
            self.play_until(seen.time, position);
            self.start_run(estimate, ((seen.time - estimate) * self.rate).max(self.position));
        } else {
            let seconds = (position - self.position).max(0.0) / self.rate;
            let excess = error - error.clamp(-TOLERANCE, TOLERANCE);
            self.offset += excess * (seconds / CORRECTION_TIME).min(1.0);
        }
        self.play_until(f64::INFINITY, position);
    }

    /// Lays samples until a time or a position, whichever comes first.
    fn play_until(&mut self, time: f64, position: f64) {
        let position = position.min((time - self.offset) * self.rate);
        if position > self.position {
            self.position = position;
            let knot = self.knot();
            self.runs.last_mut().into_iter().for_each(|run| run.push(knot));
        }
    }

    fn start_run(&mut self, offset: f64, position: f64) {
        (self.offset, self.position) = (offset, position);
        self.runs.push(vec![self.knot()]);
    }

    fn knot(&self) -> Knot {
        Knot { time: self.offset + self.position / self.rate, position: self.position }
    }
}
