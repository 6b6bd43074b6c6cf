//! Turns frames' durations into *delays*: the whole centiseconds for which a GIF shows each image.

use std::{collections::VecDeque, time::Duration};

use crate::error::{Error, Result};

/// Browsers play a shorter delay as a tenth of a second.
pub const MIN_DELAY: u64 = 2;
/// The highest frame rate that a GIF plays at. Faster frames are thinned out.
pub const MAX_GIF_FPS: f64 = 100.0 / MIN_DELAY as f64;
const MAX_DELAY: u64 = u16::MAX as u64;
const MAX_HOURS: u64 = 1000;

/// Gives each frame its delay, and keeps those until they are taken. It rounds the running total rather
/// than each delay, so the error never builds up.
#[derive(Default)]
pub struct Delays {
    input: Duration,
    /// The sum of the delays given out, which can be a centisecond ahead of the input.
    output: u64,
    kept: VecDeque<u64>,
}

impl Delays {
    /// Takes the next frame, and says whether it shows. One whose time is already covered is left out.
    pub fn advance(&mut self, duration: Duration) -> Result<bool> {
        let input = self.input.saturating_add(duration);
        check(input)?;
        self.input = input;
        // The first frame always shows, so that there is a picture.
        if self.output > 0 && self.due() <= self.output {
            return Ok(false);
        }
        let delay = (self.due() - self.output).max(MIN_DELAY);
        self.output += delay;
        self.kept.push_back(delay);
        Ok(true)
    }

    /// Whether the delays add up to more than the input, because one was raised to [`MIN_DELAY`].
    pub fn is_ahead(&self) -> bool {
        self.output > self.due()
    }

    /// Ends the input. If the delays are ahead, one of the last two gives up a centisecond. If neither can,
    /// the last frame is left out, and this returns true.
    pub fn end(&mut self) -> bool {
        let is_ahead = self.is_ahead();
        match self.kept.make_contiguous() {
            [.., spare] | [.., spare, _] if is_ahead && *spare > MIN_DELAY => *spare -= 1,
            [.., before, _] if is_ahead => {
                *before += MIN_DELAY - 1;
                return self.kept.pop_back().is_some();
            }
            _ => {}
        }
        false
    }

    /// The sum of the next `frames` delays.
    pub fn take(&mut self, frames: u32) -> u64 {
        self.kept.drain(..self.kept.len().min(frames as usize)).sum()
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
