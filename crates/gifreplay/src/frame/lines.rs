//! A few rows or columns of a frame, which are enough to find a pattern that covers it.

use super::Frame;

/// The direction in which a line runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Direction {
    Across,
    Down,
}

/// Evenly spaced rows or columns. Each pixel is its three colour bytes, in the frame's own order.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    pixels: &'a [u8],
    /// In bytes: the first line's first pixel, from one line to the next, and along a line.
    first: usize,
    between: isize,
    along: isize,
    pub count: usize,
    pub len: usize,
}

impl<'a> Lines<'a> {
    /// At most `most` lines. Each `turn` gives others, so that a small thing is met sooner or later.
    pub fn new(frame: Frame<'a>, direction: Direction, most: u32, turn: u32) -> Self {
        let Frame { pixels, stride, width, height, .. } = frame;
        let right = frame.format.bytes_per_pixel() as isize;
        let (corner, down) = match frame.bottom_up {
            false => (0, stride as isize),
            true => ((height as usize - 1) * stride, -(stride as isize)),
        };
        let (len, along, lines, to_next) = match direction {
            Direction::Across => (width, right, height, down),
            Direction::Down => (height, down, width, right),
        };
        let (offset, spacing, count) = spread(lines, most, turn);
        Self {
            pixels,
            first: corner.wrapping_add_signed(to_next.wrapping_mul(offset as isize)),
            between: to_next.wrapping_mul(spacing as isize),
            along,
            count: count as usize,
            len: len as usize,
        }
    }

    /// The pixel at `position` along a line.
    #[inline(always)]
    pub fn at(&self, line: usize, position: usize) -> [u8; 3] {
        let offset = self.between * line as isize + self.along * position as isize;
        let bytes = self.pixels.get(self.first.wrapping_add_signed(offset)..);
        bytes.and_then(<[u8]>::first_chunk).copied().unwrap_or_default()
    }
}

/// The first, the spacing and the number of at most `most` lines out of `lines`.
pub(crate) fn spread(lines: u32, most: u32, turn: u32) -> (u32, u32, u32) {
    let spacing = lines.div_ceil(most);
    // A large prime step sends each turn far from the last.
    let offset = (spacing / 2 + turn % spacing * 7919) % spacing;
    (offset, spacing, (lines - offset).div_ceil(spacing))
}
