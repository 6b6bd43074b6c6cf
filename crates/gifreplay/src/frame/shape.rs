//! Crops by shape, such as 9:16.

use super::scaled_side;
use crate::error::{Error, Result};

/// A ratio of width to height to crop to, and where in the picture the crop lies.
///
/// ```
/// use gifreplay::Shape;
///
/// let upright = Shape::new(9, 16)?;
/// assert_eq!(upright.within(1280, 720), (437, 0, 405, 720));
/// assert_eq!(upright.at(1.0)?.within(1280, 720), (875, 0, 405, 720));
/// # Ok::<(), gifreplay::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    width: u32,
    height: u32,
    position: f32,
}

impl Shape {
    /// A centred crop of `width` to `height`.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::invalid("crop", "both sides of a shape must be above 0"));
        }
        Ok(Self { width, height, position: 0.5 })
    }

    /// Moves the crop, from 0 (the left or the top) to 1 (the right or the bottom). It fills the
    /// picture in one direction, so it can move only in the other.
    pub fn at(self, position: f32) -> Result<Self> {
        if !(0.0..=1.0).contains(&position) {
            return Err(Error::invalid("crop position", "it must be from 0 to 1"));
        }
        Ok(Self { position, ..self })
    }

    /// The x, y, width and height of the largest such rectangle in a picture of this size.
    pub fn within(self, width: u32, height: u32) -> (u32, u32, u32, u32) {
        let inner_width = scaled_side(self.width, height, self.height).min(width);
        let inner_height = scaled_side(self.height, width, self.width).min(height);
        let offset = |room: u32| (f64::from(room) * f64::from(self.position)) as u32;
        (offset(width - inner_width), offset(height - inner_height), inner_width, inner_height)
    }
}
