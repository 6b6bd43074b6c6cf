//! The shape of an input's pixels, and the buffers that hold them.

use std::io::Read;

use anyhow::{Context, Result, ensure};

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
