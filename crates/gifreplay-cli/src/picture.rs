//! The flags that change each frame's picture: its crop, its alpha and its size.

use anyhow::Result;
use gifreplay::{Clip, Filter, Frame, Image, PixelFormat, scaled_side};

use crate::args::{Crop, PictureArgs, ScaleFilter};

impl PictureArgs {
    /// The part of an input frame that is used, with its alpha read as `--alpha` says.
    pub fn cropped<'a>(&self, frame: Frame<'a>) -> Result<Frame<'a>> {
        let frame = frame.with_alpha(self.alpha.unwrap_or_default());
        let (x, y, width, height) = match self.crop {
            None => return Ok(frame),
            Some(Crop::Rectangle { size, x, y }) => (x, y, size.width, size.height),
            Some(Crop::Shape(shape)) => {
                let shape = self.crop_position.map_or(Ok(shape), |position| shape.at(position))?;
                shape.within(frame.width(), frame.height())
            }
        };
        Ok(frame.cropped(x, y, width, height)?)
    }

    /// The frame at the size that `--width` and `--height` ask for, if it has another.
    pub fn scaled(&self, frame: Frame<'_>) -> Result<Option<Image>> {
        let size = self.scaled_size(frame);
        let resize =
            || frame.resized(size.0, size.1, self.filter.map(Filter::from).unwrap_or_default());
        Ok((size != (frame.width(), frame.height())).then(resize).transpose()?)
    }

    /// The size that `frame` has in the output, after `--enlarge` too.
    pub fn output_size(&self, frame: Frame<'_>) -> (u32, u32) {
        let ((width, height), times) = (self.scaled_size(frame), self.enlarge.unwrap_or(1));
        (width.saturating_mul(times), height.saturating_mul(times))
    }

    fn scaled_size(&self, frame: Frame<'_>) -> (u32, u32) {
        let own @ (own_width, own_height) = (frame.width(), frame.height());
        match (self.width, self.height) {
            (Some(width), Some(height)) => (width, height),
            (Some(width), None) => (width, scaled_side(own_height, width, own_width)),
            (None, Some(height)) => (scaled_side(own_width, height, own_height), height),
            (None, None) => own,
        }
    }

    /// The frame after `--enlarge`, if that is given.
    pub fn enlarged(&self, frame: Frame<'_>) -> Result<Option<Image>> {
        let enlarge =
            |times| frame.resized(frame.width() * times, frame.height() * times, Filter::Nearest);
        Ok(self.enlarge.map(enlarge).transpose()?)
    }

    /// The clip after `--enlarge`.
    pub fn enlarged_clip(&self, clip: Clip) -> Result<Clip> {
        let Some(times) = self.enlarge else { return Ok(clip) };
        let (width, height) = (clip.width() * times, clip.height() * times);
        Ok(clip.with_size(width, height)?.with_filter(Filter::Nearest))
    }
}

/// Whether a GIF would show any of its pixels as clear, taking their fourth byte as alpha.
pub fn has_clear_pixels(frame: Frame<'_>) -> bool {
    let least =
        |row: &[u8]| row.as_chunks::<4>().0.iter().fold(255, |least, pixel| pixel[3].min(least));
    frame.format() != PixelFormat::Rgb && frame.rows().any(|row| least(row) < 128)
}

impl From<ScaleFilter> for Filter {
    fn from(filter: ScaleFilter) -> Self {
        match filter {
            ScaleFilter::Smooth => Self::Smooth,
            ScaleFilter::Nearest => Self::Nearest,
        }
    }
}
