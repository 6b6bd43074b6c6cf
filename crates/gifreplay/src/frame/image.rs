//! An owned picture in the one layout that the crate works in.

use std::fmt;

use super::{Alpha, Frame, Pixel, PixelFormat};

const OPAQUE: u32 = 0xFF00_0000;

/// An owned picture: RGBA, from the top down, with no padding. It is opaque, unless it is a copy of a
/// frame with [`Alpha::Keep`].
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<Pixel>,
    /// Whether pixels may be other than opaque.
    pub(crate) has_alpha: bool,
}

impl Image {
    /// A place to copy into. It has no valid size, so it must not reach a caller.
    pub(crate) const fn empty() -> Self {
        Self { width: 0, height: 0, pixels: Vec::new(), has_alpha: false }
    }

    /// Takes another size and exactly its memory. The caller then writes every pixel, as opaque.
    pub(crate) fn reshape(&mut self, width: u32, height: u32) {
        (self.width, self.height, self.has_alpha) = (width, height, false);
        let len = width as usize * height as usize;
        if self.pixels.len() != len {
            self.pixels = Vec::new();
            self.pixels = vec![[0; 4]; len];
        }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixels, four bytes each.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The pixels, four bytes each, without a copy.
    pub fn into_rgba(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }

    /// Borrows the picture as a frame.
    pub fn as_frame(&self) -> Frame<'_> {
        Frame {
            pixels: self.rgba(),
            format: PixelFormat::Rgba,
            width: self.width,
            height: self.height,
            stride: self.width as usize * 4,
            bottom_up: false,
            alpha: if self.has_alpha { Alpha::Keep } else { Alpha::Ignore },
        }
    }

    /// Becomes a copy of `frame`, in the memory that it already has where that is enough.
    pub fn copy_from(&mut self, frame: Frame<'_>) {
        (self.width, self.height) = (frame.width, frame.height);
        self.has_alpha = frame.alpha == Alpha::Keep;
        let pixels = &mut self.pixels;
        pixels.clear();
        pixels.reserve_exact(frame.width as usize * frame.height as usize);
        for row in frame.rows() {
            let words = row.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel));
            match frame.format {
                _ if frame.alpha != Alpha::Ignore => {
                    pixels.extend(frame.format.pixels(row).map(|pixel| frame.alpha.apply(pixel)));
                }
                PixelFormat::Rgba => pixels.extend(words.map(|word| (word | OPAQUE).to_le_bytes())),
                PixelFormat::Bgra => pixels.extend(words.map(|word| {
                    let swapped = (word & 0x00FF_00FF).rotate_left(16);
                    (swapped | word & 0xFF00 | OPAQUE).to_le_bytes()
                })),
                PixelFormat::Rgb => {
                    pixels.extend(row.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]));
                }
            }
        }
    }
}

impl Frame<'_> {
    /// Copies the pixels, as RGBA.
    pub fn to_image(&self) -> Image {
        let mut image = Image::empty();
        image.copy_from(*self);
        image
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
