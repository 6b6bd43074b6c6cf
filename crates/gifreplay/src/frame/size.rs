//! A picture's size: its limits, the scaling that keeps its shape, and crops to a shape such as 9:16.

use std::str::FromStr;

use crate::error::{Error, Result};

/// The longest side of any frame or GIF, in pixels. GIF stores sizes in 16 bits.
pub const MAX_SIDE: u32 = 65_535;
/// The most pixels in any frame or GIF: four times an 8K screen.
const MAX_PIXELS: u64 = 1 << 27;

/// A width and a height.
pub(crate) type Size = (u32, u32);

/// A rectangle in a picture, from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "workers", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub(crate) struct Area {
    pub x: u32,
    pub y: u32,
    pub size: Size,
}

impl Area {
    pub fn whole(size: Size) -> Self {
        Self { x: 0, y: 0, size }
    }

    /// The largest area of `shape`'s shape in the middle of a picture.
    pub fn fitted(shape: Size, picture: Size) -> Self {
        let shape = Shape { width: shape.0, height: shape.1, position: 0.5 };
        let (x, y, width, height) = shape.within(picture.0, picture.1);
        Self { x, y, size: (width, height) }
    }
}

/// The number of pixels.
pub(crate) fn area((width, height): Size) -> u64 {
    u64::from(width) * u64::from(height)
}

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

/// The size of a video of such pictures. It stores colour for 2x2 pixels at a time, so an odd side gains a pixel.
pub fn even_size(width: u32, height: u32) -> (u32, u32) {
    (width.next_multiple_of(2), height.next_multiple_of(2))
}

/// A ratio of width to height to crop to, and where in the picture the crop lies.
///
/// ```
/// use gifreplay::Shape;
///
/// let upright: Shape = "9:16".parse()?;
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

/// Reads `9:16`, `16/9` or `1.91:1`.
impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let thousandths = |side: &str| {
            let side = side.trim().parse::<f64>().ok().filter(|it| (0.001..=1e6).contains(it));
            side.map(|side| (side * 1e3).round() as u32)
        };
        match text.split_once([':', '/']).map(|(width, height)| [width, height].map(thousandths)) {
            Some([Some(width), Some(height)]) => Self::new(width, height),
            _ => {
                Err(Error::invalid("crop", format_args!("\"{text}\" is not a shape such as 9:16")))
            }
        }
    }
}
