//! Finds which pixels a frame changes, and for how long.

use fearless_simd::{Level, Simd, dispatch, i8x32, i32x8, mask8x32, prelude::*, u8x32};

use super::Window;
use crate::{frame::Pixel, gif::blocks::Rect};

/// The leeway of a pixel that changes again at once. One that stays as far ahead as is known has 1.
pub const FULL_LEEWAY: u8 = 8;
/// The centiseconds that count as one frame of a pixel's life, when a frame is held.
const SLOW_FRAME: u64 = 10;

/// A bit for each pixel that differs between two frames, 32 to a word.
pub fn differences(level: Level, before: &[Pixel], after: &[Pixel]) -> Vec<u32> {
    let ((runs, rest), (old_runs, old_rest)) = (after.as_chunks::<32>(), before.as_chunks::<32>());
    let mut bits = vec![0; runs.len() + 1];
    dispatch!(level, simd => for ((bits, a), b) in bits.iter_mut().zip(runs).zip(old_runs) {
        let (a, b) = (a.as_flattened(), b.as_flattened());
        for at in (0..128).step_by(32) {
            let a: i32x8<_> = u8x32::from_slice(simd, &a[at..][..32]).bitcast();
            let b: i32x8<_> = u8x32::from_slice(simd, &b[at..][..32]).bitcast();
            *bits |= (a.simd_eq(b).to_bitmask() as u32) << (at / 4);
        }
        *bits = !*bits;
    });
    bits[runs.len()] =
        rest.iter().zip(old_rest).rfold(0, |bits, (a, b)| bits << 1 | u32::from(a != b));
    bits
}

pub struct Changes {
    /// For each pixel, zero if it is as it was, or else how many eighths of the tolerance it gets. An
    /// error that lasts is seen for longer, so that halves each time that the pixel's life doubles.
    pub leeways: Vec<u8>,
    /// Holds every changed pixel.
    pub rect: Rect,
}

impl Changes {
    /// Weighs what a window's frame changes.
    pub fn weighed(level: Level, window: &Window) -> Self {
        let later: Vec<&[u32]> = window.after.iter().map(|source| &source.changed[..]).collect();
        // In a frame that shows for long, every pixel lasts.
        let life = (window.centiseconds / SLOW_FRAME).clamp(1, FULL_LEEWAY.into()) as usize;
        Self::new(level, window, window.before.is_none(), &later, leeway(life, later.len().max(1)))
    }

    /// Gives each changed pixel the same leeway, or every pixel if the frame `covers_all`.
    pub fn plain(level: Level, window: &Window, covers_all: bool) -> Self {
        Self::new(level, window, covers_all, &[], FULL_LEEWAY)
    }

    fn new(level: Level, window: &Window, covers_all: bool, later: &[&[u32]], most: u8) -> Self {
        let (image, changed) = (&window.frame.image, &window.frame.changed);
        let mut leeways = vec![[0; 32]; image.pixels.len().div_ceil(32)];
        dispatch!(level, simd => for (run, leeways) in leeways.iter_mut().enumerate() {
            let mut staying = if covers_all { u32::MAX } else { changed[run] };
            let mut lanes = spread(simd, staying) & most;
            for (n, later_changed) in later.iter().enumerate() {
                staying &= !later_changed[run];
                if staying == 0 {
                    break;
                }
                lanes = lanes.min(spread(simd, !staying) | leeway(n + 2, later.len()));
            }
            lanes.store_array(leeways);
        });
        let mut leeways = leeways.into_flattened();
        leeways.truncate(image.pixels.len());
        let rect = bounds(&leeways, image.width as usize);
        Self { leeways, rect }
    }
}

/// For a pixel that stays for `life` frames, when `known` later ones can be seen.
#[inline(always)]
fn leeway(life: usize, known: usize) -> u8 {
    if life > known { 1 } else { FULL_LEEWAY >> life.ilog2() }
}

/// A lane of ones for each bit that is set, and of zeros for the others.
#[inline(always)]
fn spread<S: Simd>(simd: S, bits: u32) -> u8x32<S> {
    let lanes: i8x32<S> = mask8x32::from_bitmask(simd, bits.into()).to_vector();
    lanes.bitcast()
}

/// The rectangle around the leeways that are not zero, or one pixel if there are none.
fn bounds(leeways: &[u8], width: usize) -> Rect {
    let any = |leeways: &[u8]| leeways.iter().fold(0, |any, leeway| any | leeway) != 0;
    let mut rows = leeways.chunks_exact(width).enumerate().filter(|(_, row)| any(row));
    let Some((top, first)) = rows.next() else {
        return Rect { left: 0, top: 0, width: 1, height: 1 };
    };
    let (mut left, mut right, mut bottom) = (width, 0, top);
    for (y, row) in [(top, first)].into_iter().chain(rows) {
        left = row[..left].iter().position(|&leeway| leeway != 0).unwrap_or(left);
        right += row[right..].iter().rposition(|&leeway| leeway != 0).map_or(0, |x| x + 1);
        bottom = y + 1;
    }
    Rect { left, top, width: right - left, height: bottom - top }
}
