//! Turns a frame into the picture that the GIF shows: at the first frame's size, with the watermark,
//! and with each pixel either opaque or all zeros, since a GIF has nothing in between.

use super::GifOptions;
use crate::{
    error::Result,
    frame::{Alpha, Filter, Frame, Image},
    watermark::{Stamp, Watermark},
};

/// The least alpha of a pixel that shows.
const VISIBLE: u8 = 128;

pub struct Compositor {
    /// Overrides what each frame says of its own alpha.
    alpha: Option<Alpha>,
    watermark: Option<Watermark>,
    /// The first frame settles these three.
    size: Option<(u32, u32)>,
    stamp: Option<Stamp>,
    has_alpha: bool,
}

impl Compositor {
    pub fn new(options: &GifOptions) -> Self {
        let (alpha, watermark) = (options.alpha, options.watermark.clone());
        Self { alpha, watermark, size: None, stamp: None, has_alpha: false }
    }

    /// The picture for `frame`, in the memory of `image`. Its `has_alpha` is the same for every
    /// picture, and says whether any may have clear pixels.
    pub fn picture(&mut self, frame: Frame<'_>, mut image: Image) -> Result<Image> {
        let own_size @ (width, height) = (frame.width(), frame.height());
        let alpha = self.alpha.unwrap_or(frame.alpha);
        if self.size.is_none() {
            let stamp = self.watermark.as_ref().map(|mark| mark.prepared(width, height));
            (self.stamp, self.has_alpha) = (stamp.transpose()?, alpha == Alpha::Keep);
        }
        let size = *self.size.get_or_insert(own_size);
        let is_too_late = alpha == Alpha::Keep && !self.has_alpha;
        let frame = frame.with_alpha(if is_too_late { Alpha::Over([0; 3]) } else { alpha });
        if own_size == size {
            image.copy_from(frame);
        } else {
            image = frame.letterboxed(size.0, size.1, Filter::Smooth)?;
        }
        if let Some(stamp) = &self.stamp {
            stamp.apply(&mut image);
        }
        if image.has_alpha {
            for pixel in &mut image.pixels {
                *pixel = if pixel[3] >= VISIBLE { Alpha::Ignore.apply(*pixel) } else { [0; 4] };
            }
        }
        image.has_alpha = self.has_alpha;
        Ok(image)
    }
}
