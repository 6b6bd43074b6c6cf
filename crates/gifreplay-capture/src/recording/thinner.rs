//! Keeps a live stream to its frame rate, without delaying the frames that it lets through.
//!
//! Real time is divided into *slots*, one a frame. The first frame to arrive in a slot goes at once.
//! One that arrives before its slot is *held*, in case it is the game's last, until a newer frame
//! replaces it or the slot ends.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Thinner {
    interval: Duration,
    next_slot: Instant,
}

impl Thinner {
    pub fn new(fps: f64) -> Self {
        Self { interval: Duration::from_secs_f64(fps.recip()), next_slot: Instant::now() }
    }

    pub fn is_due(&self, arrived: Instant) -> bool {
        arrived >= self.next_slot
    }

    /// Whether a frame must still wait for a newer one.
    pub fn holds(&self, arrived: Instant) -> bool {
        !self.is_due(arrived) && Instant::now() < self.next_slot + self.interval
    }

    /// Gives the slot to a frame.
    pub fn count(&mut self, arrived: Instant) {
        // Stepping from the slot keeps the mean rate. The floor stops a burst after a pause, and
        // leaves a game that runs at this very rate most of a frame of jitter.
        self.next_slot = (self.next_slot + self.interval).max(arrived + self.interval / 4);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames that a 60 fps stream takes from ten seconds of a game.
    fn taken(game_fps: u32, jitter: Duration) -> usize {
        let mut thinner = Thinner::new(60.0);
        let start = Instant::now() + Duration::from_secs(1);
        let arrival =
            |frame| start + Duration::from_secs(1) * frame / game_fps + jitter * (frame % 3);
        let take =
            |&arrived: &Instant| thinner.is_due(arrived).then(|| thinner.count(arrived)).is_some();
        (0..10 * game_fps).map(arrival).filter(take).count()
    }

    #[test]
    fn a_fast_game_is_thinned_to_the_rate() {
        for fps in [61, 75, 144, 1000] {
            let taken = taken(fps, Duration::ZERO);
            assert!((595..=601).contains(&taken), "{taken} frames at {fps} Hz");
        }
    }

    #[test]
    fn an_uneven_game_at_the_rate_or_below_loses_nothing() {
        assert_eq!([60, 30].map(|fps| taken(fps, Duration::from_millis(4))), [600, 300]);
    }
}
