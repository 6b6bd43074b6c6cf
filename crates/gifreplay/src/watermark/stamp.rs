//! A watermark made ready for frames of one size.

use std::fmt;

use crate::{
    error::Result,
    frame::{Filter, Image, Pixel},
};

/// Weights are in 256ths, so a blend fits 16 bits and ends in a shift.
const ONE: u16 = 256;

/// A watermark [prepared](crate::Watermark::prepared) for frames of one size.
#[derive(Clone)]
pub struct Stamp {
    origin: (usize, usize),
    row_bytes: usize,
    /// Each byte under the watermark becomes `(byte * keep + add) / 256`.
    keep: Vec<u16>,
    add: Vec<u16>,
}

impl Stamp {
    /// `coverage` has a byte for each pixel of `picture`: 0 is clear and 255 is solid.
    pub(super) fn new(
        picture: &Image,
        coverage: impl Iterator<Item = u8>,
        opacity: f32,
        (left, top): (u32, u32),
        (width, height): (u32, u32),
    ) -> Result<Self> {
        // Premultiplied before scaling, so that a hidden colour cannot bleed into the edges.
        let (mut colors, mut mask) = (picture.clone(), picture.clone());
        for ((color, mask), alpha) in colors.pixels.iter_mut().zip(&mut mask.pixels).zip(coverage) {
            for channel in &mut color[..3] {
                *channel = ((u16::from(*channel) * u16::from(alpha) + 127) / 255) as u8;
            }
            *mask = [alpha, alpha, alpha, u8::MAX];
        }
        if (width, height) != (picture.width, picture.height) {
            colors = colors.as_frame().resized(width, height, Filter::Smooth)?;
            mask = mask.as_frame().resized(width, height, Filter::Smooth)?;
        }

        let opacity = (opacity * f32::from(ONE)).round() as u16;
        let mut keep = Vec::with_capacity(colors.rgba().len());
        let mut add = Vec::with_capacity(colors.rgba().len());
        for (&[r, g, b, _], &[alpha, ..]) in colors.pixels.iter().zip(&mask.pixels) {
            let weight = (u16::from(alpha) * opacity + 127) / 255;
            // A filter can overshoot, and the sum must stay within 16 bits.
            let [r, g, b] = [r, g, b].map(|c| (u16::from(c) * opacity).min(255 * weight) + ONE / 2);
            keep.extend([ONE - weight, ONE - weight, ONE - weight, ONE]);
            add.extend([r, g, b, 0]);
        }
        Ok(Self { origin: (left as usize, top as usize), row_bytes: width as usize * 4, keep, add })
    }

    /// Draws it. On a picture of another size it is not moved, and may be cut off.
    pub fn apply(&self, image: &mut Image) {
        let (left, top) = self.origin;
        let rows = image.pixels.chunks_exact_mut(image.width as usize).skip(top);
        let weights = self.keep.chunks(self.row_bytes).zip(self.add.chunks(self.row_bytes));
        for (row, (keep, add)) in rows.zip(weights) {
            if image.has_alpha {
                let weights = keep.as_chunks::<4>().0.iter().zip(add.as_chunks().0);
                for (pixel, (keep, add)) in row.iter_mut().skip(left).zip(weights) {
                    *pixel = over_translucent(*pixel, keep[0], *add);
                }
                continue;
            }
            let bytes = row.get_mut(left..).unwrap_or_default().as_flattened_mut();
            for ((byte, keep), add) in bytes.iter_mut().zip(keep).zip(add) {
                *byte = ((u16::from(*byte) * keep + add) / ONE) as u8;
            }
        }
    }
}

/// The same blend for a pixel with alpha, which counts only as far as it is opaque.
fn over_translucent(pixel: Pixel, keep: u16, add: [u16; 4]) -> Pixel {
    let under = u32::from(pixel[3]) * u32::from(keep);
    let total = under + 255 * u32::from(ONE - keep);
    let channel = |at: usize| {
        let sum = u32::from(pixel[at]) * under + 255 * u32::from(add[at] - ONE / 2);
        ((sum + total / 2) / total.max(1)) as u8
    };
    [channel(0), channel(1), channel(2), ((total + u32::from(ONE / 2)) / u32::from(ONE)) as u8]
}

impl fmt::Debug for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stamp").finish_non_exhaustive()
    }
}
