//! Turns frames' durations into *delays*: the whole centiseconds for which a GIF shows each image.

use std::time::Duration;

use crate::error::{Error, Result};

/// Browsers play a shorter delay as a tenth of a second.
pub const MIN_DELAY: u64 = 2;
pub const MAX_FPS: f64 = 100.0 / MIN_DELAY as f64;
const MAX_DELAY: u64 = u16::MAX as u64;
const MAX_HOURS: u64 = 1000;

/// Rounds the running total rather than each delay, so the error never builds up.
#[derive(Default)]
pub struct Clock {
    input: Duration,
    /// The sum of the delays given out, which can be a centisecond ahead of the input.
    output: u64,
}

impl Clock {
    /// The delay of the next frame, or `None` if its time is already covered and it is left out.
    pub fn advance(&mut self, duration: Duration) -> Result<Option<u64>> {
        let input = self.input.saturating_add(duration);
        check(input)?;
        self.input = input;
        // The first frame always shows, so that there is a picture.
        if self.output > 0 && self.due() <= self.output {
            return Ok(None);
        }
        let delay = (self.due() - self.output).max(MIN_DELAY);
        self.output += delay;
        Ok(Some(delay))
    }

    /// Whether the delays add up to more than the input, because one was raised to [`MIN_DELAY`].
    pub fn is_ahead(&self) -> bool {
        self.output > self.due()
    }

    /// The input's duration, to the nearest centisecond.
    fn due(&self) -> u64 {
        (self.input.as_millis() as u64 + 5) / 10
    }
}

/// Refuses a GIF that would last too long.
pub fn check(duration: Duration) -> Result<()> {
    if duration.as_secs() >= MAX_HOURS * 3600 {
        return Err(Error::invalid(
            "duration",
            format_args!("a GIF lasts under {MAX_HOURS} hours"),
        ));
    }
    Ok(())
}

/// Splits a delay into parts that each fit the format, and none of which is too short.
pub fn split(delay: u64) -> impl ExactSizeIterator<Item = u16> {
    let parts = delay.div_ceil(MAX_DELAY);
    (0..parts as u32).map(move |part| ((delay + u64::from(part)) / parts) as u16)
}
