//! A borrowed view of a game's pixels.

use std::fmt;

use super::{Alpha, PixelFormat, check_size};
use crate::error::{Error, Result};

/// One picture of 8-bit sRGB pixels, borrowed from the game.
///
/// ```
/// # let pixels = vec![0; 512 * 36];
/// let frame = gifreplay::Frame::bgra(&pixels, 65, 36)?.with_stride(512)?.bottom_up();
/// assert_eq!(frame.row(0).map(<[u8]>::len), Some(65 * 4));
/// # Ok::<(), gifreplay::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Frame<'a> {
    pub(super) pixels: &'a [u8],
    pub(super) format: PixelFormat,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) stride: usize,
    pub(super) bottom_up: bool,
    pub(crate) alpha: Alpha,
}

impl<'a> Frame<'a> {
    /// A frame whose rows run from the top down, with no padding.
    pub fn new(pixels: &'a [u8], format: PixelFormat, width: u32, height: u32) -> Result<Self> {
        check_size(width, height)?;
        let stride = width as usize * format.bytes_per_pixel();
        Self { pixels, format, width, height, stride, bottom_up: false, alpha: Alpha::Ignore }
            .with_stride(stride)
    }

    /// A frame in [`PixelFormat::Rgba`].
    pub fn rgba(pixels: &'a [u8], width: u32, height: u32) -> Result<Self> {
        Self::new(pixels, PixelFormat::Rgba, width, height)
    }

    /// A frame in [`PixelFormat::Bgra`].
    pub fn bgra(pixels: &'a [u8], width: u32, height: u32) -> Result<Self> {
        Self::new(pixels, PixelFormat::Bgra, width, height)
    }

    /// A frame in [`PixelFormat::Rgb`].
    pub fn rgb(pixels: &'a [u8], width: u32, height: u32) -> Result<Self> {
        Self::new(pixels, PixelFormat::Rgb, width, height)
    }

    /// Sets the bytes from the start of one row to the next. The last row needs no padding.
    pub fn with_stride(self, stride: usize) -> Result<Self> {
        let Self { width, height, .. } = self;
        let row_bytes = self.row_bytes();
        if stride < row_bytes {
            return Err(Error::StrideTooSmall { stride, row_bytes });
        }
        let needed =
            (stride as u64).saturating_mul(u64::from(height - 1)).saturating_add(row_bytes as u64);
        if needed > self.pixels.len() as u64 {
            return Err(Error::BufferTooShort { width, height, needed, actual: self.pixels.len() });
        }
        Ok(Self { stride, ..self })
    }

    /// Says that the first row in memory is the bottom of the picture, as OpenGL reads it.
    pub fn bottom_up(self) -> Self {
        Self { bottom_up: true, ..self }
    }

    /// Says what the pixels' alpha means. Copies, recorders, clips and GIFs made from the frame all
    /// follow it.
    pub fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The order of each pixel's bytes.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// What the pixels' alpha means.
    pub fn alpha(&self) -> Alpha {
        self.alpha
    }

    /// Row `y`, counted from the top of the picture, without its padding.
    pub fn row(&self, y: u32) -> Option<&'a [u8]> {
        let from_bottom = (self.height - 1).checked_sub(y)?;
        let stored = if self.bottom_up { from_bottom } else { y };
        self.pixels[stored as usize * self.stride..].get(..self.row_bytes())
    }

    /// The rows from the top of the picture down, without their padding.
    pub fn rows(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let frame = *self;
        (0..frame.height).map_while(move |y| frame.row(y))
    }

    /// The part of the picture whose top left corner is at `x`, `y`. Nothing is copied.
    pub fn cropped(&self, x: u32, y: u32, width: u32, height: u32) -> Result<Self> {
        check_size(width, height)?;
        if x.saturating_add(width) > self.width || y.saturating_add(height) > self.height {
            let (full_width, full_height) = (self.width, self.height);
            let reason =
                format!("{width}x{height} at {x},{y} is not inside {full_width}x{full_height}");
            return Err(Error::invalid("crop", reason));
        }
        let first_row = if self.bottom_up { self.height - y - height } else { y };
        let start = first_row as usize * self.stride + x as usize * self.format.bytes_per_pixel();
        Ok(Self { pixels: &self.pixels[start..], width, height, ..*self })
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    pub(crate) fn row_bytes(&self) -> usize {
        self.width as usize * self.format.bytes_per_pixel()
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({}x{} {:?})", self.width, self.height, self.format)
    }
}
