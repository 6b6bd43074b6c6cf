//! Frames of bare pixels, one after another.

use anyhow::{Context, Result, ensure};
use gifreplay::{Frame, PixelFormat};

use super::{Source, Stream, read_frame};
use crate::args::{RawFormat, Size};

const HINT: &str = "it is cut short, or --size or --pixel-format is wrong";

pub struct RawFrames {
    stream: Stream,
    size: Size,
    format: PixelFormat,
    frame_bytes: usize,
    frame_count: Option<u64>,
    frames_read: u64,
    pixels: Vec<u8>,
}

impl RawFrames {
    pub fn new(stream: Stream, length: Option<u64>, size: Size, format: RawFormat) -> Result<Self> {
        let format = match format {
            RawFormat::Rgba => PixelFormat::Rgba,
            RawFormat::Bgra => PixelFormat::Bgra,
            RawFormat::Rgb => PixelFormat::Rgb,
        };
        let frame_bytes = size.width as usize * size.height as usize * format.bytes_per_pixel();
        if let Some(length) = length {
            ensure!(
                length.is_multiple_of(frame_bytes as u64),
                "{HINT}: its {length} bytes are not whole {size} frames of {frame_bytes} bytes"
            );
        }
        let frame_count = length.map(|length| length / frame_bytes as u64);
        let pixels = Vec::new();
        Ok(Self { stream, size, format, frame_bytes, frame_count, frames_read: 0, pixels })
    }
}

impl Source for RawFrames {
    fn advance(&mut self) -> Result<bool> {
        if self.stream.fill_buf()?.is_empty() {
            return Ok(false);
        }
        self.frames_read += 1;
        read_frame(&mut self.stream, &mut self.pixels, self.frame_bytes, self.frames_read)
            .context(HINT)?;
        Ok(true)
    }

    fn frame(&mut self) -> Result<Frame<'_>> {
        Ok(Frame::new(&self.pixels, self.format, self.size.width, self.size.height)?)
    }

    fn frame_count(&self) -> Option<u64> {
        self.frame_count
    }
}
