//! What every kind of input provides, and how its frames are read from a stream.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, ensure};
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

/// Whether pixels that are `aspect` times as wide as they are high look square.
pub fn is_square(aspect: f64) -> bool {
    // Files give 0:0 or 0:1 for a shape that is not known.
    !aspect.is_normal() || (aspect - 1.0).abs() < 0.01
}

/// The width that shows a row of such pixels in its true shape.
pub fn display_width(width: u32, aspect: f64) -> u32 {
    if is_square(aspect) { width } else { ((f64::from(width) * aspect).round() as u32).max(1) }
}

/// A buffer of zeros, with an error and not an abort if memory is short.
pub fn zeroed(bytes: usize) -> Result<Vec<u8>> {
    let mut buffer = Vec::new();
    reserve(&mut buffer, bytes)?;
    buffer.resize(bytes, 0);
    Ok(buffer)
}

/// Reads frame `number` (from 1) into `buffer`. Memory is touched only as bytes arrive.
pub fn read_frame(
    stream: &mut impl Read,
    buffer: &mut Vec<u8>,
    bytes: usize,
    number: u64,
) -> Result<()> {
    reserve(buffer, bytes)?;
    let read = stream.take(bytes as u64).read_to_end(buffer)?;
    ensure!(read == bytes, "frame {number} is truncated: it has {read} of its {bytes} bytes");
    Ok(())
}

fn reserve(buffer: &mut Vec<u8>, bytes: usize) -> Result<()> {
    buffer.clear();
    let reserved = buffer.try_reserve_exact(bytes).ok();
    reserved.with_context(|| format!("there is not enough memory for a frame of {bytes} bytes"))
}
