//! Pixels as games have them, and as the rest of the crate wants them.

mod alpha;
mod blender;
mod image;
mod layout;
mod scale;
mod scaler;
mod shape;
mod taps;
mod view;

pub use alpha::Alpha;
pub use blender::Blender;
pub use image::Image;
pub(crate) use image::Pixel;
pub use layout::FrameLayout;
pub use scale::{Filter, scaled_side};
pub(crate) use scaler::Scaler;
pub use shape::Shape;
pub use view::{Frame, PixelFormat};

use crate::error::{Error, Result};

/// The longest side of any frame or GIF, in pixels. GIF stores sizes in 16 bits.
pub const MAX_SIDE: u32 = 65_535;
/// The most pixels in any frame or GIF: four times an 8K screen.
const MAX_PIXELS: u64 = 1 << 27;

/// Checks a size against the limits, so that a caller can refuse it before allocating.
///
/// They are [`MAX_SIDE`], and 2²⁷ pixels in all, which a later release may raise.
pub fn check_size(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::ZeroDimension { width, height });
    }
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Error::TooLarge { width, height, max_side: MAX_SIDE, max_pixels: MAX_PIXELS });
    }
    Ok(())
}
