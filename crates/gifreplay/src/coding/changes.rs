//! Finds which pixels a frame changes, and for how long.

use fearless_simd::{Level, Simd, dispatch, i8x32, i32x8, prelude::*, u8x32};

use crate::{
    frame::{Image, Pixel},
    gif::blocks::Rect,
};

pub struct Changes {
    /// For each pixel, zero if it is as it was, or else the number of frames for which it then stays.
    pub lives: Vec<u8>,
    /// Holds every changed pixel.
    pub rect: Rect,
}

impl Changes {
    /// With no `previous`, every pixel has changed. Lives count as far as `later` goes.
    pub fn new(level: Level, previous: Option<&Image>, image: &Image, later: &[&Image]) -> Self {
        let mut lives = vec![0; image.pixels.len()];
        let previous = previous.map(|previous| &previous.pixels[..]);
        let later: Vec<&[Pixel]> = later.iter().map(|image| &image.pixels[..]).collect();
        dispatch!(level, simd => fill_lives(simd, previous, &image.pixels, &later, &mut lives));
        let rect = bounds(&lives, image.width as usize);
        Self { lives, rect }
    }
}

#[inline(always)]
fn fill_lives<S: Simd>(
    simd: S,
    previous: Option<&[Pixel]>,
    pixels: &[Pixel],
    later: &[&[Pixel]],
    lives: &mut [u8],
) {
    let (runs, rest) = lives.as_chunks_mut::<32>();
    for (n, run) in runs.iter_mut().enumerate() {
        let at = n * 32;
        let mut lasting = match previous {
            Some(previous) => !same(simd, &pixels[at..], &previous[at..]),
            None => i8x32::splat(simd, -1),
        };
        let mut life = -lasting;
        for later in later {
            if lasting.simd_eq(0).all_true() {
                break;
            }
            lasting &= same(simd, &pixels[at..], &later[at..]);
            life -= lasting;
        }
        life.to_bytes().store_array(run);
    }
    for (at, life) in (runs.len() * 32..).zip(rest) {
        *life = life_at(previous, pixels, later, at);
    }
}

pub(super) fn life_at(
    previous: Option<&[Pixel]>,
    pixels: &[Pixel],
    later: &[&[Pixel]],
    at: usize,
) -> u8 {
    if previous.is_some_and(|previous| previous[at] == pixels[at]) {
        return 0;
    }
    1 + later.iter().take_while(|later| later[at] == pixels[at]).count() as u8
}

/// -1 for each of the first 32 pixels that is the same in both, and 0 for the others.
#[inline(always)]
fn same<S: Simd>(simd: S, a: &[Pixel], b: &[Pixel]) -> i8x32<S> {
    let (a, b) = (a[..32].as_flattened(), b[..32].as_flattened());
    let mut equal = [i32x8::splat(simd, 0); 4];
    for (n, equal) in equal.iter_mut().enumerate() {
        let a: i32x8<S> = u8x32::from_slice(simd, &a[n * 32..][..32]).bitcast();
        let b: i32x8<S> = u8x32::from_slice(simd, &b[n * 32..][..32]).bitcast();
        *equal = a.simd_eq(b).to_vector();
    }
    equal[0].saturating_narrow(equal[1]).saturating_narrow(equal[2].saturating_narrow(equal[3]))
}

/// The rectangle around the lives that are not zero, or one pixel if there are none.
fn bounds(lives: &[u8], width: usize) -> Rect {
    let any = |lives: &[u8]| lives.iter().fold(0, |any, life| any | life) != 0;
    let mut rows = lives.chunks_exact(width).enumerate().filter(|(_, row)| any(row));
    let Some((top, first)) = rows.next() else {
        return Rect { left: 0, top: 0, width: 1, height: 1 };
    };
    let (mut left, mut right, mut bottom) = (width, 0, top);
    for (y, row) in [(top, first)].into_iter().chain(rows) {
        left = row[..left].iter().position(|&life| life != 0).unwrap_or(left);
        right += row[right..].iter().rposition(|&life| life != 0).map_or(0, |x| x + 1);
        bottom = y + 1;
    }
    Rect { left, top, width: right - left, height: bottom - top }
}
