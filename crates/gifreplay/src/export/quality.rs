//! The quality of a pass, which a size cap may have lowered.

use super::GifOptions;
use crate::gif::image::Tuning;

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// As the options have it.
    Callers,
    /// Frames of pixel art stay as exact as the options have them. Their loss would be a leap in size.
    TrueColour(f32),
    PixelArt(f32),
}

impl Quality {
    /// `None` is the default.
    pub fn value(self, options: &GifOptions) -> Option<f32> {
        match self {
            Self::Callers => options.quality.map(f32::from),
            Self::TrueColour(value) | Self::PixelArt(value) => Some(value),
        }
    }

    pub fn tuning(self, options: &GifOptions) -> Tuning {
        let exactness = if let Self::PixelArt(_) = self { self } else { Self::Callers };
        let mut tuning = Tuning::new(options.preset, exactness.value(options), options.quantizer);
        tuning.set_quality(self.value(options));
        tuning
    }
}
