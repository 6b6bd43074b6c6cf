//! What every kind of input provides.

use std::io::BufRead;

use anyhow::Result;
use gifreplay::Frame;

use super::sound::SoundTracks;

/// The rate of input that states none.
pub const DEFAULT_FPS: f64 = 20.0;

pub type Stream = Box<dyn BufRead>;

pub trait Source {
    /// Moves to the next frame, if there is one.
    fn advance(&mut self) -> Result<bool>;

    /// Decodes the current frame. Where the format allows, a frame that is skipped is never decoded.
    fn frame(&mut self) -> Result<Frame<'_>>;

    /// The number of frames, or an estimate of it, if that is known before reading them.
    fn frame_count(&self) -> Option<u64>;

    /// The rate that the input states.
    fn fps(&self) -> Option<f64> {
        None
    }

    /// How many seconds the current frame lasts, if it has a length of its own.
    fn delay(&self) -> Option<f64> {
        None
    }

    /// Skips to a frame that starts no later than `seconds`, and returns when that frame starts.
    fn seek(&mut self, _seconds: f64) -> Result<f64> {
        Ok(0.0)
    }

    /// Whether a frame's fourth channel is straight alpha, and not just padding.
    fn has_alpha(&self) -> bool {
        false
    }

    /// Another reader of the same frames, for looking ahead. A stream has none.
    fn restarted(&self) -> Option<Box<dyn Source>> {
        None
    }

    fn sound(&self) -> Option<SoundTracks> {
        None
    }
}
