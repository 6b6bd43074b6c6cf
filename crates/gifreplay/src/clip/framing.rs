//! The one rule for the size of a save that nobody has sized.

use crate::{
    frame::{Shape, Size, area, scaled_side},
    grid::{usual_size, visible_multiple},
};

/// A video of pixel art is at least this long.
const SHORTEST_ART_VIDEO: u32 = 640;
/// A crop of a recording that is shorter than this stays as it is.
pub(super) const SHORTEST_ENLARGED: u32 = 480;

/// A clip's size, and all else that its default size depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Framing {
    /// The size of the clip's frames.
    pub size: (u32, u32),
    /// Their size before any crop.
    pub uncropped: (u32, u32),
    /// For pixel art, how many of their pixels one of the art's is wide.
    pub art_multiple: Option<u32>,
    /// The width that the developer has set.
    pub max_width: Option<u32>,
    /// Whether they were recorded large, for video.
    pub is_for_video: bool,
}

impl Framing {
    /// The size of a GIF, or of a video, for a chat window.
    ///
    /// Pixel art gets the least whole multiple that is large enough to see. In a video the multiple is
    /// even, since colour there has half the resolution. Smooth footage keeps its size, except that a GIF
    /// is no larger for being recorded with video, and a narrow crop is enlarged to the usual breadth.
    pub fn default_size(&self, is_video: bool) -> (u32, u32) {
        if let Some((art, multiple)) = self.art_size().zip(self.art_multiple) {
            let mut times = visible_multiple(art);
            if is_video {
                let long_enough = SHORTEST_ART_VIDEO.div_ceil(art.0.max(art.1));
                times = long_enough.min(8).max(multiple).next_multiple_of(2);
            }
            if let Some(most) = self.max_width.map(|width| width * multiple / self.uncropped.0) {
                times = times.min(if is_video { most & !1 } else { most }).max(multiple);
            }
            return (art.0 * times, art.1 * times);
        }
        let whole = match self.is_for_video && !is_video {
            true => usual_size(self.uncropped, false),
            false => self.uncropped,
        };
        let size = scaled(self.size, whole.0, self.uncropped.0);
        let long = whole.0.max(whole.1);
        // The height of the 16:9 picture that has as many pixels, or is as long.
        let breadth = ((area(whole) * 9 / 16).isqrt() as u32).min(long * 9 / 16);
        let is_narrow = self.size != self.uncropped && size.0.min(size.1) < breadth;
        if !is_narrow || long < SHORTEST_ENLARGED || self.max_width.is_some() {
            return size;
        }
        let (short, own_long) = (self.size.0.min(self.size.1), self.size.0.max(self.size.1));
        let length = scaled_side(own_long, breadth, short);
        // 203x360 is 9:16 only to the nearest pixel.
        let length = if length.abs_diff(breadth * 16 / 9) <= 4 { breadth * 16 / 9 } else { length };
        match length > long.max(breadth * 16 / 9) {
            true => scaled(self.size, long, own_long),
            false if self.size.0 < self.size.1 => (breadth, length),
            false => (length, breadth),
        }
    }

    /// The size in art pixels, if it is pixel art.
    pub(crate) fn art_size(&self) -> Option<Size> {
        self.art_multiple.map(|multiple| (self.size.0 / multiple, self.size.1 / multiple))
    }

    /// The x, y, width and height of the largest rectangle of a shape. It cuts through no art pixel.
    pub(crate) fn largest(&self, shape: Shape) -> [u32; 4] {
        let (size, multiple) =
            (self.art_size().unwrap_or(self.size), self.art_multiple.unwrap_or(1));
        <[u32; 4]>::from(shape.within(size.0, size.1)).map(|value| value * multiple)
    }
}

fn scaled((width, height): Size, to: u32, from: u32) -> Size {
    (scaled_side(width, to, from), scaled_side(height, to, from))
}
