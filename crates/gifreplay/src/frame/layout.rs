//! Where a frame's pixels lie in its buffer.

use super::{Alpha, Frame, PixelFormat};
use crate::error::Result;

/// Describes a pixel buffer without borrowing it, for [`Recorder::hand_over`](crate::Recorder::hand_over).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameLayout {
    format: PixelFormat,
    width: u32,
    height: u32,
    stride: Option<usize>,
    bottom_up: bool,
    alpha: Alpha,
}

impl FrameLayout {
    /// Rows that run from the top down, with no padding.
    pub fn new(format: PixelFormat, width: u32, height: u32) -> Self {
        Self { format, width, height, stride: None, bottom_up: false, alpha: Alpha::Ignore }
    }

    /// Sets the bytes from the start of one row to the next.
    #[must_use]
    pub fn with_stride(self, stride: usize) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// Says that the first row in memory is the bottom of the picture.
    #[must_use]
    pub fn bottom_up(self) -> Self {
        Self { bottom_up: true, ..self }
    }

    /// Says what the pixels' alpha means, as [`Frame::with_alpha`] does.
    #[must_use]
    pub fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// Views `pixels` as a frame, if they are enough.
    pub fn frame<'a>(&self, pixels: &'a [u8]) -> Result<Frame<'a>> {
        let frame = Frame::new(pixels, self.format, self.width, self.height)?;
        let frame = frame.with_stride(self.stride.unwrap_or(frame.stride))?;
        Ok(Frame { bottom_up: self.bottom_up, alpha: self.alpha, ..frame })
    }
}

#[cfg(feature = "native")]
impl Frame<'_> {
    /// Replaces `bytes` with this frame's rows, as stored but without padding.
    pub(crate) fn copy_rows(&self, bytes: &mut Vec<u8>) -> FrameLayout {
        let (row_bytes, rows) = (self.row_bytes(), self.height as usize);
        bytes.clear();
        bytes.reserve_exact(row_bytes * rows);
        if self.stride == row_bytes {
            bytes.extend_from_slice(&self.pixels[..row_bytes * rows]);
        } else {
            for row in self.pixels.chunks(self.stride).take(rows) {
                bytes.extend_from_slice(&row[..row_bytes]);
            }
        }
        let layout = FrameLayout::new(self.format, self.width, self.height);
        FrameLayout { bottom_up: self.bottom_up, alpha: self.alpha, ..layout }
    }
}
