//! Averages of pictures, for motion blur and crossfades.

use std::fmt;

use super::{Alpha, Filter, Frame, Image};
use crate::error::Result;

/// Averages frames, for code that streams them. A [`Clip`](crate::Clip) blends its own.
///
/// ```
/// use gifreplay::{Blender, Frame};
///
/// let mut blender = Blender::default();
/// blender.add(Frame::rgb(&[200, 0, 0], 1, 1)?, 3.0)?;
/// blender.add(Frame::rgb(&[0, 0, 200], 1, 1)?, 1.0)?;
/// assert_eq!(blender.take().unwrap().rgba(), [150, 0, 50, 255]);
/// # Ok::<(), gifreplay::Error>(())
/// ```
#[derive(Default)]
pub struct Blender {
    /// The frame that was added last. The average takes its memory.
    latest: Option<Image>,
    /// For each pixel, the sums of its colours times their alpha and weight, and of those factors.
    sums: Vec<[f32; 4]>,
    total_weight: f32,
    has_alpha: bool,
}

impl Blender {
    /// Adds a frame that counts `weight` times, unless that is not above 0. One of another size than
    /// the first is letterboxed.
    pub fn add(&mut self, frame: Frame<'_>, weight: f32) -> Result<()> {
        if weight.is_nan() || weight <= 0.0 {
            return Ok(());
        }
        let image = match &mut self.latest {
            Some(image) => {
                image.fit_from(frame, Filter::Smooth)?;
                image
            }
            None => self.latest.insert(frame.to_image()),
        };
        self.sums.resize(image.pixels.len(), [0.0; 4]);
        for (sums, &[r, g, b, a]) in self.sums.iter_mut().zip(&image.pixels) {
            let factor = f32::from(a) * weight;
            for (sum, value) in sums.iter_mut().zip([r, g, b, 1]) {
                *sum += f32::from(value) * factor;
            }
        }
        self.total_weight += weight;
        self.has_alpha |= image.has_alpha;
        Ok(())
    }

    /// The average of the frames since the last call, if there were any.
    pub fn take(&mut self) -> Option<Image> {
        let mut image = self.latest.take()?;
        let per_weight = self.total_weight.recip();
        for (pixel, &[r, g, b, a]) in image.pixels.iter_mut().zip(&self.sums) {
            let per_alpha = a.max(f32::MIN_POSITIVE).recip();
            // A pixel that is opaque half of the time must land clearly on one side of a GIF's
            // threshold, or rounding in the weights would make it flicker.
            let mean = [r * per_alpha, g * per_alpha, b * per_alpha, a * per_weight + 0.25];
            *pixel = Alpha::Keep.apply(mean.map(|value| (value + 0.5) as u8));
        }
        image.has_alpha = self.has_alpha;
        self.sums.clear();
        (self.total_weight, self.has_alpha) = (0.0, false);
        Some(image)
    }
}

impl fmt::Debug for Blender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blender").finish_non_exhaustive()
    }
}
