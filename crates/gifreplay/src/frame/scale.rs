//! Copies of a frame at another size.

use super::{Area, Filter, Frame, Image, Scaler, check_size};
use crate::error::Result;

impl Frame<'_> {
    /// A copy at another size, larger or smaller. The aspect is not kept.
    pub fn resized(&self, width: u32, height: u32, filter: Filter) -> Result<Image> {
        check_size(width, height)?;
        let mut image = Image::empty();
        Scaler::default().scale(*self, Scaler::axes(*self, (width, height), filter), &mut image);
        Ok(image)
    }

    /// A copy at another size with its aspect kept, centred on black. With alpha, the bars are clear.
    pub fn letterboxed(&self, width: u32, height: u32, filter: Filter) -> Result<Image> {
        check_size(width, height)?;
        let size = (width, height);
        self.placed(Area::fitted(self.size(), size), filter, Area::whole(size))
    }

    /// What `view` shows of a black canvas, on which this frame is scaled to fill `place`.
    pub(crate) fn placed(&self, place: Area, filter: Filter, view: Area) -> Result<Image> {
        let inner = self.resized(place.size.0, place.size.1, filter)?;
        if place == view {
            return Ok(inner);
        }
        let (width, height) = view.size;
        let mut pixels = vec![self.alpha.apply([0; 4]); width as usize * height as usize];
        let [(left, skipped_columns), (top, skipped_rows)] = [(place.x, view.x), (place.y, view.y)]
            .map(|(place, view)| (place.saturating_sub(view), view.saturating_sub(place)));
        let rows = pixels.chunks_exact_mut(width as usize).skip(top as usize);
        let inner_rows = inner.pixels.chunks_exact(place.size.0 as usize);
        for (row, inner_row) in rows.zip(inner_rows.skip(skipped_rows as usize)) {
            let shown = inner_row.iter().skip(skipped_columns as usize);
            row.iter_mut().skip(left as usize).zip(shown).for_each(|(to, from)| *to = *from);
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
