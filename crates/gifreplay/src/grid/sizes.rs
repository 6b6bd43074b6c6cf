//! The sizes that pictures get when nobody has set one.

use crate::frame::{Size, area, scaled_side};

/// Smooth footage keeps the usual width if that gives it from 0.74 to 1.45 times the pixels of a
/// 16:9 picture, as every shape from 5:4 to 21:9 has. These are hundredths.
const USUAL_SHARES: [u64; 2] = [74, 145];
/// Art is large enough to see in a chat window at this length and breadth.
const VISIBLE: Size = (400, 240);
const LARGEST_MULTIPLE: u32 = 8;

/// The least whole multiple at which art of this size is large enough to see.
pub(crate) fn visible_multiple((width, height): Size) -> u32 {
    let (long, short) = (width.max(height).max(1), width.min(height).max(1));
    // A strip would grow very long before it grew broad.
    let for_breadth = VISIBLE.1.div_ceil(short).min(3 * VISIBLE.0 / long);
    VISIBLE.0.div_ceil(long).max(for_breadth).min(LARGEST_MULTIPLE)
}

/// The size of smooth footage: 640 wide, or 1280 for video. A tall or a very wide picture gets the
/// pixels of a 16:9 one instead. None is enlarged.
pub(crate) fn usual_size(source: Size, is_for_video: bool) -> Size {
    let width = 640 << u8::from(is_for_video);
    let (size, pixels) = (at_most_wide(source, width), area((width, width * 9 / 16)));
    let [least, most] = USUAL_SHARES.map(|share| pixels * share / 100);
    if area(size) <= most && (area(size) >= least || size == source) {
        return size;
    }
    let scale = (pixels as f64 / area(source) as f64).sqrt();
    at_most_wide(source, ((f64::from(source.0) * scale).round() as u32).max(1))
}

pub(super) fn at_most_wide(size: Size, width: u32) -> Size {
    if size.0 <= width { size } else { (width, scaled_side(size.1, width, size.0)) }
}
