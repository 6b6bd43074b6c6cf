//! Samples a frame's colours.
//!
//! Pixels are counted in 32³ cells, and each cell gives its first pixel and every n-th after that. So
//! a small sprite's colours are always in the sample, and a wide gradient is sampled finely.

use fearless_simd::{Level, Simd, dispatch, i32x8, prelude::*, u8x32};

use super::tone::{Tone, Tones};
use crate::frame::Pixel;

const CELLS: usize = 1 << 15;
const USUAL_COUNT: f32 = 200.0;

/// A colour, and how much the pixels that it stands for matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub tone: Tone,
    pub pixel: Pixel,
    pub weight: f32,
}

/// Reused from frame to frame, for its memory.
#[derive(Default)]
pub struct Histogram {
    counts: Vec<u32>,
    picks: Vec<u32>,
}

impl Histogram {
    /// Samples the `pixels` for which `counted` is not zero, about one in `spacing`, a power of two.
    /// Only every `stride`-th run of eight pixels is seen. `weight` says how much the pixel at a
    /// position matters.
    pub fn sample(
        &mut self,
        level: Level,
        pixels: &[Pixel],
        counted: &[u8],
        [stride, spacing]: [usize; 2],
        weight: impl Fn(usize) -> f32,
    ) -> Vec<Sample> {
        let spacing = spacing as u32;
        dispatch!(level, simd => self.count(simd, pixels, counted, stride, spacing));
        let mut samples = Vec::with_capacity(self.picks.len());
        for picks in self.picks.chunks(8) {
            let eight = std::array::from_fn(|lane| pixels[picks[lane % picks.len()] as usize]);
            let tones = dispatch!(level, simd => Tones::of(simd, &eight).to_array());
            samples.extend(picks.iter().zip(eight).zip(tones).map(|((&at, pixel), tone)| {
                let count = self.counts[cell(pixel)];
                // A crowded cell counts for less than its pixels, so that rare colours get their share.
                let cell_weight = count as f32 * (USUAL_COUNT / count as f32).sqrt().sqrt();
                let stands_for = cell_weight / count.div_ceil(spacing) as f32 * stride as f32;
                Sample { tone, pixel, weight: stands_for * weight(at as usize) }
            }));
        }
        samples
    }

    #[inline(always)]
    fn count<S: Simd>(
        &mut self,
        simd: S,
        pixels: &[Pixel],
        counted: &[u8],
        stride: usize,
        spacing: u32,
    ) {
        self.counts.clear();
        self.counts.resize(CELLS, 0);
        self.picks.clear();
        let (counts, picks) = (&mut self.counts[..CELLS], &mut self.picks);
        let mut add = |at: usize, cells: &[i32], counted: &[u8]| {
            // Branch-free, since no predictor can tell which pixel is a cell's n-th.
            let (mut picked, mut found) = ([0; 8], 0);
            for (at, (&cell, &counted)) in (at as u32..).zip(cells.iter().zip(counted)) {
                let count = &mut counts[cell as usize % CELLS];
                picked[found % 8] = at;
                found += usize::from((counted != 0) & (*count & (spacing - 1) == 0));
                *count += u32::from(counted != 0);
            }
            let length = picks.len() + found;
            picks.extend(picked);
            picks.truncate(length);
        };
        let ((runs, rest), (counted, rest_counted)) =
            (pixels.as_chunks::<8>(), counted.as_chunks::<8>());
        for (n, (run, counted)) in runs.iter().zip(counted).enumerate().step_by(stride) {
            if *counted != [0; 8] {
                let words: i32x8<S> = u8x32::from_slice(simd, run.as_flattened()).bitcast();
                let cells =
                    ((words >> 3) & 0x1F) | ((words >> 6) & 0x3E0) | ((words >> 9) & 0x7C00);
                add(n * 8, cells.as_slice(), counted);
            }
        }
        let cells: Vec<i32> = rest.iter().map(|&pixel| cell(pixel) as i32).collect();
        add(runs.len() * 8, &cells, rest_counted);
    }
}

fn cell([r, g, b, _]: Pixel) -> usize {
    usize::from(r >> 3) | usize::from(g >> 3) << 5 | usize::from(b >> 3) << 10
}
