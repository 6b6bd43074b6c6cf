//! Copies of a frame at another size.

use super::{Filter, Frame, Image, Scaler, Shape, check_size};
use crate::error::Result;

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

impl Image {
    /// Becomes a copy of `frame` and keeps its own size, by letterboxing if it must.
    pub(crate) fn fit_from(&mut self, frame: Frame<'_>, filter: Filter) -> Result<()> {
        if (frame.width, frame.height) == (self.width, self.height) {
            self.copy_from(frame);
        } else {
            *self = frame.letterboxed(self.width, self.height, filter)?;
        }
        Ok(())
    }
}
