//! Copies of a frame at another size.

use super::{Frame, Image, Scaler, Shape, check_size};
use crate::error::Result;

/// How a picture is scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Shrinks by averaging the area that each pixel covers, and enlarges bilinearly. Every source
    /// pixel counts the same, so moving detail does not shimmer. Pixel art that is shrunk by the
    /// factor that it was shown at keeps its exact colours.
    #[default]
    Smooth,
    /// Takes the nearest pixel, and so makes no new colours.
    Nearest,
}

impl Frame<'_> {
    /// A copy at another size, larger or smaller. The aspect is not kept.
    pub fn resized(&self, width: u32, height: u32, filter: Filter) -> Result<Image> {
        check_size(width, height)?;
        let mut image = Image::empty();
        Scaler::default().scale(*self, (width, height), filter, &mut image);
        Ok(image)
    }

    /// A copy at another size with its aspect kept, centred on black. With alpha, the bars are clear.
    pub fn letterboxed(&self, width: u32, height: u32, filter: Filter) -> Result<Image> {
        check_size(width, height)?;
        let (left, top, inner_width, inner_height) =
            Shape::new(self.width, self.height)?.within(width, height);
        let inner = self.resized(inner_width, inner_height, filter)?;
        if (inner_width, inner_height) == (width, height) {
            return Ok(inner);
        }
        let mut pixels = vec![self.alpha.apply([0; 4]); width as usize * height as usize];
        let rows = pixels.chunks_exact_mut(width as usize).skip(top as usize);
        for (row, inner_row) in rows.zip(inner.pixels.chunks_exact(inner_width as usize)) {
            row[left as usize..][..inner_row.len()].copy_from_slice(inner_row);
        }
        Ok(Image { width, height, pixels, ..inner })
    }
}

/// The length of one side of a picture that keeps its shape while its other side goes to `to` from
/// `from`. It is rounded to the nearest pixel, and is at least one.
///
/// ```
/// assert_eq!(gifreplay::scaled_side(1080, 500, 1920), 281);
/// ```
pub fn scaled_side(side: u32, to: u32, from: u32) -> u32 {
    let from = u64::from(from.max(1));
    let scaled = (u64::from(side) * u64::from(to) + from / 2) / from;
    scaled.clamp(1, u32::MAX.into()) as u32
}
