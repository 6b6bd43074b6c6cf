//! How much error each part of a frame can hide: little in a sky, much in foliage.
//!
//! The eye misses an error where the picture itself varies (contrast masking). Variation is measured
//! at two scales: among the pixels of a 4x4 *block*, and among the blocks around it. A block's
//! *tolerance* is large only if both hide much, so a smooth patch beside an edge stays smooth.

use fearless_simd::{Level, dispatch};

use crate::{frame::Image, gif::palette::round};

pub const BLOCK: usize = 4;
/// The variance of grey levels at which an area hides √2 times the squared error of a flat one.
const FLAT_VARIANCE: f32 = 8.0;
/// How much a block's own pixels count, against the blocks around it.
const OWN_SHARE: f32 = 0.75;
/// No block hides more than this many times as much as a flat one.
const MOST_HIDDEN: f32 = 16.0;

/// The squared error that each block may have.
pub struct Tolerances {
    blocks: Vec<i32>,
    columns: usize,
}

impl Tolerances {
    /// `flat` is the tolerance of a flat area. Only one row in `row_step`, which is 1 or 2, is read.
    pub fn new(level: Level, image: &Image, flat: f32, row_step: usize) -> Self {
        let columns = (image.width as usize).div_ceil(BLOCK);
        let blocks = dispatch!(level, _ => {
            let (means, variances) = block_greys(image, columns, row_step);
            let around = visibility_around(&means, columns);
            let mut blocks = vec![0; means.len()];
            let rows = blocks.chunks_exact_mut(columns).zip(variances.chunks_exact(columns));
            for (y, (blocks, variances)) in rows.enumerate() {
                let around = &around[y / 2 * columns.next_multiple_of(2)..][..columns];
                for ((block, &variance), around) in blocks.iter_mut().zip(variances).zip(around) {
                    // It never passes 1, but in wasm a float's `max` is a call and `clamp` is not.
                    let visible = (visibility(variance) * OWN_SHARE + around * (1.0 - OWN_SHARE)).clamp(1.0 / MOST_HIDDEN, 1.0);
                    *block = round(flat / visible).max(1);
                }
            }
            blocks
        });
        Self { blocks, columns }
    }

    pub fn at(&self, x: usize, y: usize) -> i32 {
        self.blocks[y / BLOCK * self.columns + x / BLOCK]
    }

    /// Each row of blocks.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [i32]> {
        self.blocks.chunks_mut(self.columns)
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

/// How much of a squared error shows where grey levels have this variance: all of it in a flat area.
#[inline(always)]
fn visibility(variance: f32) -> f32 {
    1.0 / (1.0 + variance.abs() * (1.0 / FLAT_VARIANCE)).sqrt()
}

/// The mean and the variance of each block's grey levels. The last column repeats to fill a block.
#[inline(always)]
fn block_greys(image: &Image, columns: usize, row_step: usize) -> (Vec<f32>, Vec<f32>) {
    let width = image.width as usize;
    let bands = image.pixels.chunks(width * BLOCK);
    let (mut means, mut variances) =
        (vec![0.0; columns * bands.len()], vec![0.0; columns * bands.len()]);
    let (mut sums, mut squares) = (vec![0; columns * BLOCK], vec![0; columns * BLOCK]);
    for (band, (means, variances)) in
        bands.zip(means.chunks_exact_mut(columns).zip(variances.chunks_exact_mut(columns)))
    {
        let rows = band.chunks_exact(width).step_by(row_step);
        let per_pixel = 1.0 / (rows.len() * BLOCK) as f32;
        sums.fill(0);
        squares.fill(0);
        for row in rows {
            for ((sum, square), &pixel) in sums.iter_mut().zip(&mut squares).zip(row) {
                let word = i32::from_le_bytes(pixel);
                let grey = ((word & 0xFF) * 2 + (word >> 8 & 0xFF) * 5 + (word >> 16 & 0xFF)) >> 3;
                (*sum, *square) = (*sum + grey, *square + grey * grey);
            }
        }
        for plane in [&mut sums, &mut squares] {
            let last = plane[width - 1];
            plane[width..].fill(last);
        }
        let totals = sums.as_chunks::<BLOCK>().0.iter().zip(squares.as_chunks::<BLOCK>().0);
        for ((mean, variance), (sums, squares)) in means.iter_mut().zip(variances).zip(totals) {
            *mean = sums.iter().sum::<i32>() as f32 * per_pixel;
            *variance = squares.iter().sum::<i32>() as f32 * per_pixel - *mean * *mean;
        }
    }
    (means, variances)
}

/// The [`visibility`] that the variance of the `means` gives, over about 30 pixels around each block.
/// It changes slowly, so it is found for every second row, and is the same for pairs of columns.
#[inline(always)]
fn visibility_around(means: &[f32], columns: usize) -> Vec<f32> {
    let half = columns.div_ceil(2);
    let pairs = means.chunks(2 * columns);
    let mut planes = [(); 2].map(|()| vec![0.0; half * pairs.len()]);
    let [sums, squares] = &mut planes;
    for (pair, (sums, squares)) in
        pairs.zip(sums.chunks_exact_mut(half).zip(squares.chunks_exact_mut(half)))
    {
        let (upper, lower) = (&pair[..columns], &pair[pair.len() - columns..]);
        for (x, (sum, square)) in sums.iter_mut().zip(squares).enumerate() {
            let right = (2 * x + 1).min(columns - 1);
            let [a, b, c, d] = [upper[2 * x], upper[right], lower[2 * x], lower[right]];
            (*sum, *square) = ((a + b + c + d) / 4.0, (a * a + b * b + c * c + d * d) / 4.0);
        }
    }
    // Each twice. One call in a loop keeps three copies of the blur out of the wasm download.
    for round in 0..4 {
        planes[round % 2] = blur(&planes[round % 2], half);
    }
    let mut visible = vec![[0.0; 2]; planes[0].len()];
    for (visible, (mean, square)) in visible.iter_mut().zip(planes[0].iter().zip(&planes[1])) {
        *visible = [visibility(square - mean * mean); 2];
    }
    visible.into_flattened()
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
