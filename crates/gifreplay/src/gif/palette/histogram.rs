//! Samples a frame's colours.
//!
//! Pixels are counted in 32³ cells, and each cell gives its first pixel and every n-th after that. So
//! a small sprite's colours are likely to be in the sample, and a wide gradient is sampled finely.

use fearless_simd::{Level, Simd, dispatch, i32x16, prelude::*, u8x64};

use super::{
    nearest::Sample,
    tone::{LANES, run_at, tone},
};
use crate::frame::Pixel;

const CELLS: usize = 1 << 15;
/// A cell with this many pixels weighs as much as they do. A fuller one weighs less, an emptier one more.
const USUAL_COUNT: f32 = 200.0;

/// Rows of pixels, of which only those count whose `counted` is not zero.
#[derive(Clone, Copy)]
pub struct Area<'a> {
    pub pixels: &'a [Pixel],
    pub counted: &'a [u8],
    pub width: usize,
}

#[derive(Clone, Copy)]
pub struct Sampling {
    /// Looks at every other pixel of one row in this many, which finds any sprite 2 wide and so
    /// tall. One looks at every pixel.
    pub row_step: usize,
    /// A cell gives one of this many pixels. It is a power of two.
    pub spacing: usize,
}

impl Sampling {
    /// How many pixels there are to each that is looked at.
    pub fn pixels_per_look(row_step: usize) -> usize {
        if row_step > 1 { row_step * 2 } else { 1 }
    }
}

/// Reused from frame to frame, for its memory.
#[derive(Default)]
pub struct Histogram {
    counts: Vec<u32>,
    picks: Vec<u32>,
}

impl Histogram {
    /// `weight` says how much the pixel at a position matters.
    pub fn sample(
        &mut self,
        level: Level,
        area: Area<'_>,
        Sampling { row_step, spacing }: Sampling,
        weight: impl Fn(usize) -> f32,
    ) -> Vec<Sample> {
        self.counts.clear();
        self.counts.resize(CELLS, 0);
        self.picks.clear();
        let spacing = spacing as u32;
        dispatch!(level, simd => self.count(simd, area, row_step, spacing));
        let unseen = Sampling::pixels_per_look(row_step) as f32;
        let sample = |&at: &u32| {
            let pixel = area.pixels[at as usize];
            let count = self.counts[cell(pixel)];
            // A crowded cell counts for less than its pixels, so that rare colours get their share.
            let cell_weight = count as f32 * (USUAL_COUNT / count as f32).sqrt().sqrt();
            let picked = (count + spacing - 1) >> spacing.trailing_zeros();
            let weight = cell_weight / picked as f32 * unseen * weight(at as usize);
            Sample { tone: tone(pixel), pixel, weight }
        };
        self.picks.iter().map(sample).collect()
    }

    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S, area: Area<'_>, row_step: usize, spacing: u32) {
        let (counts, picks) = (&mut self.counts[..CELLS], &mut self.picks);
        let rows = area.pixels.chunks_exact(area.width).zip(area.counted.chunks_exact(area.width));
        for (y, (pixels, counted)) in rows.enumerate().step_by(row_step) {
            for x in (0..area.width).step_by(LANES) {
                let counted = run_at(counted, x);
                if counted == [0; LANES] {
                    continue;
                }
                let words: i32x16<S> =
                    u8x64::from_slice(simd, run_at(pixels, x).as_flattened()).bitcast();
                let cells =
                    ((words >> 3) & 0x1F) | ((words >> 6) & 0x3E0) | ((words >> 9) & 0x7C00);
                // Branch-free, since no predictor can tell which pixel is a cell's n-th.
                let (cells, mut picked, mut found) = (cells.to_array(), [0; LANES], 0);
                for first in 0..if row_step > 1 { 1 } else { 2 } {
                    for lane in (0..LANES / 2).map(|pair| pair * 2 + first % 2) {
                        let count = &mut counts[cells[lane] as usize % CELLS];
                        picked[found % LANES] = (y * area.width + x + lane) as u32;
                        found += usize::from((counted[lane] != 0) & (*count & (spacing - 1) == 0));
                        *count += u32::from(counted[lane] != 0);
                    }
                }
                let length = picks.len() + found;
                picks.extend(picked);
                picks.truncate(length);
            }
        }
    }
}

fn cell([r, g, b, _]: Pixel) -> usize {
    usize::from(r >> 3) | usize::from(g >> 3) << 5 | usize::from(b >> 3) << 10
}
