//! How much error each part of a frame can hide: little in a sky, much in foliage.

use fearless_simd::{Level, dispatch};

use crate::{
    frame::Image,
    gif::{lzw::MAX_REWARD, palette::round},
};

pub const BLOCK: usize = 4;
/// The variance of the grey levels around a block at which it can hide √2 times a flat one's error.
const FLAT_VARIANCE: f32 = 30.0;
const MOST_HIDDEN: f32 = 8.0;

/// The squared error that each 4x4 block may have.
pub struct Tolerances {
    blocks: Vec<i32>,
    columns: usize,
}

impl Tolerances {
    /// `flat` is the tolerance of a flat area.
    pub fn new(level: Level, image: &Image, flat: f32) -> Self {
        let columns = (image.width as usize).div_ceil(BLOCK);
        let blocks = dispatch!(level, _ => {
            let greys = block_greys(image, columns);
            let squares: Vec<f32> = greys.iter().map(|grey| grey * grey).collect();
            // Each twice. One call in a loop keeps three copies of the blur out of the wasm download.
            let mut planes = [squares, greys];
            for round in 0..4 {
                planes[round % 2] = blur(&planes[round % 2], columns);
            }
            let [squares, means] = planes;
            let tolerance = |(square, mean): (f32, f32)| {
                let variance = (square - mean * mean).abs();
                let hidden = (1.0 + variance * (1.0 / FLAT_VARIANCE)).sqrt().min(MOST_HIDDEN);
                round(flat * hidden).clamp(1, MAX_REWARD)
            };
            squares.into_iter().zip(means).map(tolerance).collect()
        });
        Self { blocks, columns }
    }

    pub fn at(&self, x: usize, y: usize) -> i32 {
        self.blocks[y / BLOCK * self.columns + x / BLOCK]
    }

    /// Fills `row` with [`Self::at`] of the pixels from `left` on.
    pub fn fill_row(&self, left: usize, y: usize, row: &mut [i32]) {
        let (start, rest) = row.split_at_mut(row.len().min(BLOCK - left % BLOCK));
        let blocks = &self.blocks[y / BLOCK * self.columns + left / BLOCK..];
        start.fill(blocks[0]);
        let (whole, end) = rest.as_chunks_mut::<BLOCK>();
        for (pixels, &tolerance) in whole.iter_mut().zip(&blocks[1..]) {
            *pixels = [tolerance; BLOCK];
        }
        end.fill(blocks.get(1 + whole.len()).copied().unwrap_or_default());
    }
}

/// The mean grey level of each block's first row, which the histogram reads too. The other rows would
/// take as long to fetch as all the rest of this takes. The last column repeats to fill a block.
#[inline(always)]
fn block_greys(image: &Image, columns: usize) -> Vec<f32> {
    let (width, height) = (image.width as usize, image.height as usize);
    let mut greys = vec![0.0; columns * height.div_ceil(BLOCK)];
    let mut sums = vec![0; columns * BLOCK];
    let rows = image.pixels.chunks_exact(width).step_by(BLOCK);
    for (row, greys) in rows.zip(greys.chunks_exact_mut(columns)) {
        for (sum, &pixel) in sums.iter_mut().zip(row) {
            let word = i32::from_le_bytes(pixel);
            *sum = (word & 0xFF) * 2 + (word >> 8 & 0xFF) * 5 + (word >> 16 & 0xFF);
        }
        let last = sums[width - 1];
        sums[width..].fill(last);
        for (grey, [a, b, c, d]) in greys.iter_mut().zip(sums.as_chunks::<BLOCK>().0) {
            *grey = (a + b + c + d) as f32 * (1.0 / 32.0);
        }
    }
    greys
}

/// A 3x3 box blur.
#[inline(always)]
fn blur(values: &[f32], columns: usize) -> Vec<f32> {
    let last = values.len() / columns - 1;
    let row = |y: usize| &values[y.min(last) * columns..][..columns];
    let (mut blurred, mut sums) = (vec![0.0; values.len()], vec![0.0; columns + 2]);
    for (y, blurred) in blurred.chunks_exact_mut(columns).enumerate() {
        mean_of_three(&mut sums[1..], [row(y.saturating_sub(1)), row(y), row(y + 1)]);
        (sums[0], sums[columns + 1]) = (sums[1], sums[columns]);
        mean_of_three(blurred, [&sums, &sums[1..], &sums[2..]]);
    }
    blurred
}

#[inline(always)]
fn mean_of_three(means: &mut [f32], [a, b, c]: [&[f32]; 3]) {
    for (mean, ((a, b), c)) in means.iter_mut().zip(a.iter().zip(b).zip(c)) {
        *mean = (a + b + c) * (1.0 / 3.0);
    }
}
