//! Finds the colours that a palette serves worst, however few pixels have them.
//!
//! A sample can miss a spark or the new column of a health bar, and median cut would spend little on
//! so few pixels anyway. So every pixel is entered in a coarse grid of cells, which keeps one pixel
//! for each. The palette's last places go to the kept pixels that are farthest from it, one by one
//! (farthest-first traversal).

use fearless_simd::{Level, Simd, dispatch, i32x16, prelude::*, u8x16, u8x64};

use super::{
    MAX_COLOURS,
    histogram::Area,
    nearest::{Palette, Sample},
    tone::{LANES, run_at, tone},
};
use crate::frame::Pixel;

/// A coarse grid has 16³ cells.
pub const COARSE_CELLS: usize = 1 << 12;
/// A prominent pixel's squared error counts this many times.
const PROMINENCE: i32 = 4;

/// A grid of the ordinary pixels, one of the prominent ones, and room for those that do not count.
type Grids = [Pixel; 4 * COARSE_CELLS];

/// The colours to add to `palette`, worst served first, until it is full or no pixel's squared error
/// is over `enough`. A pixel is prominent if its byte of `area.counted` has a bit of `prominent`.
pub fn rare_colours(
    level: Level,
    area: Area<'_>,
    prominent: u8,
    palette: &Palette,
    enough: i32,
) -> Vec<Sample> {
    let mut grids = Box::new([[0; 4]; 4 * COARSE_CELLS]);
    let mut served = Vec::new();
    dispatch!(level, simd => {
        enter(simd, area, prominent, &mut grids);
        for (cell, &pixel) in grids[COARSE_CELLS..3 * COARSE_CELLS].iter().enumerate().filter(|(_, pixel)| pixel[3] != 0) {
            let sample = Sample { tone: tone(pixel), pixel, weight: 0.0 };
            let factor = if cell < COARSE_CELLS { 1 } else { PROMINENCE };
            let error = palette.worst_case(simd, &sample).saturating_mul(factor);
            if error > enough {
                served.push((sample, factor, error));
            }
        }
    });
    let mut rare = Vec::new();
    while palette.colours().len() + rare.len() < MAX_COLOURS
        && let Some(&(worst, ..)) = served.iter().max_by_key(|(.., error)| *error)
    {
        rare.push(worst);
        served.retain_mut(|(sample, factor, error)| {
            *error = (sample.error(&worst) * *factor).min(*error);
            *error > enough
        });
    }
    rare
}

/// Stores each pixel in its cell. It only writes, so no pixel waits for another.
#[inline(always)]
fn enter<S: Simd>(simd: S, area: Area<'_>, prominent: u8, grids: &mut Grids) {
    for at in (0..area.pixels.len()).step_by(LANES) {
        let counted = run_at(area.counted, at);
        if counted == [0; LANES] {
            continue;
        }
        let counted = u8x16::load_array(simd, counted);
        let (low, high) = (counted.min(1) + (counted & prominent).min(1)).widen();
        let (low, high) = low.combine(high).widen();
        let pixels = run_at(area.pixels, at);
        let words: i32x16<S> = u8x64::from_slice(simd, pixels.as_flattened()).bitcast();
        let cells = ((words >> 4) & 0xF) | ((words >> 8) & 0xF0) | ((words >> 12) & 0xF00);
        let places = (cells | low.combine(high).cast_signed() << 12).to_array();
        for (place, pixel) in places.into_iter().zip(pixels) {
            grids[place as usize % grids.len()] = pixel;
        }
    }
}

/// A pixel's cell in a coarse grid.
#[inline(always)]
pub fn coarse_cell(pixel: Pixel) -> usize {
    let word = u32::from_le_bytes(pixel);
    ((word >> 4) & 0xF | (word >> 8) & 0xF0 | (word >> 12) & 0xF00) as usize
}
