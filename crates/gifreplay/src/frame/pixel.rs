//! A pixel's bytes, and what the fourth of them means.
//!
//! Alpha is *straight*, as in a PNG: a pixel's colour does not depend on its opacity. A fully clear
//! pixel can hide any colour, so every copy sets that to zero, and whatever averages pixels weights
//! each colour by its alpha. Otherwise the hidden colour would show as a fringe.

/// Red, green, blue and alpha. Alpha is 255 unless it is kept, so that equal colours are equal pixels.
pub(crate) type Pixel = [u8; 4];

/// The order of a pixel's bytes in memory. Alpha is ignored unless [`Frame::with_alpha`](crate::Frame::with_alpha) says
/// otherwise, since a framebuffer is opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// Red, green, blue and alpha.
    Rgba,
    /// Blue, green, red and alpha.
    Bgra,
    /// Red, green and blue.
    Rgb,
}

impl PixelFormat {
    /// The bytes that one pixel takes.
    pub const fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba | Self::Bgra => 4,
            Self::Rgb => 3,
        }
    }

    /// A row's pixels as RGBA, with the alpha that they have.
    pub(crate) fn pixels(self, row: &[u8]) -> impl Iterator<Item = Pixel> {
        row.chunks_exact(self.bytes_per_pixel()).map(move |bytes| match self {
            Self::Rgba => [bytes[0], bytes[1], bytes[2], bytes[3]],
            Self::Bgra => [bytes[2], bytes[1], bytes[0], bytes[3]],
            Self::Rgb => [bytes[0], bytes[1], bytes[2], 255],
        })
    }
}

/// What the fourth byte of a pixel means.
///
/// Scaling and blending weight each colour by its alpha, so what a clear pixel hides never shows as a fringe. A
/// frame that keeps its alpha takes a third more to pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing, as in a framebuffer: every pixel is opaque.
    #[default]
    Ignore,
    /// Opacity, not premultiplied. In a GIF, a pixel under 128 is clear and any other is opaque.
    Keep,
    /// Opacity, with the picture laid on this red, green and blue. The result is opaque.
    Over([u8; 3]),
}

impl Alpha {
    /// The pixel that a copy holds for a source's `pixel`.
    #[inline]
    pub(crate) fn apply(self, pixel @ [r, g, b, a]: Pixel) -> Pixel {
        match self {
            Self::Ignore => [r, g, b, 255],
            Self::Keep if a == 0 => [0; 4],
            Self::Keep => pixel,
            Self::Over(ground) => {
                let mix = |over: u8, under: u8| {
                    let sum = u16::from(over) * u16::from(a) + u16::from(under) * u16::from(!a);
                    ((sum + 127) / 255) as u8
                };
                [mix(r, ground[0]), mix(g, ground[1]), mix(b, ground[2]), 255]
            }
        }
    }
}
