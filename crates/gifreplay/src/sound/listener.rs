//! Notes how far the sound has come at each of the game's frames. It runs on the game's thread.

use std::{sync::Arc, time::Duration};

use super::Queue;

/// A longer render delay is a stall or a mistake, and would lay sound over that of much later frames.
const LONGEST_DELAY: Duration = Duration::from_secs(1);

/// What was known of the sound when a frame was captured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heard {
    /// Which of the recorder's inputs, counted from the first.
    pub(super) input: u32,
    /// Changes whenever the recording was cut from the game's clock, as by a pause.
    pub(super) stretch: u32,
    pub(super) position: u64,
    /// How many seconds the sound at `position` is known to have waited for this capture. It is
    /// negative if the frame was offered late, so that the sound had gone past the frame's moment.
    pub(super) wait: f64,
}

#[derive(Default)]
pub(crate) struct Listener {
    queue: Option<Arc<Queue>>,
    input: u32,
    stretch: u32,
    position: u64,
    /// Among the frames since the last capture that found new sound, the least of their time less the
    /// sound's length so far. A game draws more often than it is captured, so those frames tell
    /// more exactly when a burst of sound arrived.
    least_lag: Option<f64>,
    /// How long after its moment in the game a frame is offered.
    render_delay: Duration,
}

impl Listener {
    /// Listens to `queue` from now on, and gives its number.
    pub(crate) fn listen_to(&mut self, queue: Arc<Queue>) -> u32 {
        (self.queue, self.input) = (Some(queue), self.input.wrapping_add(1));
        (self.position, self.least_lag) = (0, None);
        self.input
    }

    pub(crate) fn set_render_delay(&mut self, delay: Duration) {
        self.render_delay = delay.min(LONGEST_DELAY);
    }

    /// Takes note of a frame that the game drew at `time`, and which is not captured.
    #[inline]
    pub(crate) fn skip(&mut self, time: Duration) {
        self.lag_at(time);
    }

    /// Takes note of a frame that is captured. Gives `None` if there is no input.
    pub(crate) fn capture(&mut self, time: Duration, follows_cut: bool) -> Option<Heard> {
        let lag = self.lag_at(time)?;
        let least = self.least_lag.take().filter(|_| !follows_cut).unwrap_or(lag);
        self.stretch = self.stretch.wrapping_add(follows_cut.into());
        let Self { input, stretch, position, .. } = *self;
        let wait = lag - least - self.render_delay.as_secs_f64();
        Some(Heard { input, stretch, position, wait })
    }

    #[inline]
    fn lag_at(&mut self, time: Duration) -> Option<f64> {
        let queue = self.queue.as_ref()?;
        let before = std::mem::replace(&mut self.position, queue.position());
        let now = time.as_secs_f64() + self.render_delay.as_secs_f64();
        let lag = now - self.position as f64 / f64::from(queue.format.rate);
        if self.position > before {
            self.least_lag = Some(self.least_lag.map_or(lag, |least| least.min(lag)));
        }
        Some(lag)
    }
}
