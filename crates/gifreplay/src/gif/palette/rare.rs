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
    nearest::Palette,
    tone::{LANES, run_at, worst_case_error},
};
use crate::frame::Pixel;

/// A coarse grid has 16³ cells.
pub const COARSE_CELLS: usize = 1 << 12;
/// More rare colours than this in one palette cost more bytes than they are worth.
const MOST: usize = 64;
/// How many times a pixel's error counts, in each rank.
const FACTORS: [i32; 3] = [1, 3, 9];
/// A colour whose channels differ by this much catches the eye, so it has at least the second rank.
const VIVID: u8 = 200;

/// A grid for the pixels that do not count, and one for each rank. A cell holds what its place does not
/// say of a pixel: the low four bits of each channel, below a bit that shows the cell to be in use.
type Grids = [u16; 4 * COARSE_CELLS];
const IN_USE: u16 = 1 << 12;

/// Which colours to add to a palette.
#[derive(Clone, Copy)]
pub struct Rarity {
    /// A pixel goes up a rank for each of these sets of bits that its byte of [`Area::counted`] has any
    /// of.
    pub ranks: [u8; 2],
    /// A colour is added only if a pixel's [`worst_case_error`] is over this.
    pub tolerable: i32,
}

/// The colours to add to `palette`, the worst served first.
pub fn rare_colours(level: Level, area: Area<'_>, palette: &Palette, rarity: Rarity) -> Vec<Pixel> {
    let mut grids = [0; 4 * COARSE_CELLS];
    // The kept pixels that are served badly, how many times each one's error counts, and that product.
    let [mut reds, mut greens, mut blues] = [(); 3].map(|()| Vec::new());
    let (mut factors, mut errors) = (Vec::new(), Vec::new());
    let mut rare = Vec::new();
    dispatch!(level, simd => {
        enter(simd, area, rarity.ranks, &mut grids);
        for place in (COARSE_CELLS..grids.len()).filter(|&place| grids[place] != 0) {
            let channel = |shift: usize| ((place >> shift << 4) as u8) | (grids[place] >> shift & 0xF) as u8;
            let pixel = [channel(0), channel(4), channel(8), 255];
            let [r, g, b, _] = pixel;
            let is_vivid = r.max(g).max(b) - r.min(g).min(b) >= VIVID;
            let factor = FACTORS[(place / COARSE_CELLS - 1).max(is_vivid.into())];
            let error = palette.worst_case_error(pixel) * factor;
            if error > rarity.tolerable {
                reds.push(pixel[0]);
                greens.push(pixel[1]);
                blues.push(pixel[2]);
                factors.push(factor);
                errors.push(error);
            }
        }
        while rare.len() < MOST.min(MAX_COLOURS - palette.colours().len()) {
            // The error above the position, so that the greatest names the worst pixel.
            let worst = errors.iter().zip(0..).fold(0, |worst, (error, at)| worst.max(error << 16 | at));
            if worst >> 16 <= rarity.tolerable {
                break;
            }
            let added @ [r, g, b] = [&reds, &greens, &blues].map(|channel| channel[worst as usize & 0xFFFF]);
            let pixels = reds.iter().zip(&greens).zip(&blues);
            for ((error, factor), ((&red, &green), &blue)) in errors.iter_mut().zip(&factors).zip(pixels) {
                *error = (i32::from(worst_case_error([red, green, blue], added)) * factor).min(*error);
            }
            rare.push([r, g, b, 255]);
        }
    });
    rare
}

/// Stores each pixel in its cell. It only writes, so no pixel waits for another.
#[inline(always)]
fn enter<S: Simd>(simd: S, area: Area<'_>, ranks: [u8; 2], grids: &mut Grids) {
    for at in (0..area.pixels.len()).step_by(LANES) {
        let counted = run_at(area.counted, at);
        if counted == [0; LANES] {
            continue;
        }
        let counted = u8x16::load_array(simd, counted);
        let (low, high) =
            (counted.min(1) + (counted & ranks[0]).min(1) + (counted & ranks[1]).min(1)).widen();
        let (low, high) = low.combine(high).widen();
        let words: i32x16<S> =
            u8x64::from_slice(simd, run_at(area.pixels, at).as_flattened()).bitcast();
        let places = nibbles(words >> 4) | low.combine(high).cast_signed() << 12;
        for entry in (places << 16 | nibbles(words) | i32::from(IN_USE)).to_array() {
            grids[(entry >> 16) as usize % grids.len()] = entry as u16;
        }
    }
}

/// The low four bits of each word's first three bytes, side by side.
#[inline(always)]
fn nibbles<S: Simd>(words: i32x16<S>) -> i32x16<S> {
    (words & 0xF) | ((words >> 4) & 0xF0) | ((words >> 8) & 0xF00)
}

/// A pixel's cell in a coarse grid.
pub fn coarse_cell([r, g, b, _]: Pixel) -> usize {
    usize::from(r >> 4) | usize::from(g >> 4) << 4 | usize::from(b >> 4) << 8
}
