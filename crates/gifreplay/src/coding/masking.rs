//! How much error each part of a frame can hide: little in a sky, much in foliage.

use fearless_simd::{Level, Simd, dispatch, f32x16, i32x16, prelude::*};

use crate::frame::Image;

pub const BLOCK: usize = 4;
/// The variance of the grey levels around a block at which it can hide √2 times a flat one's error.
const FLAT_VARIANCE: f32 = 30.0;
const MOST_HIDDEN: f32 = 8.0;
/// The life assumed of a pixel that stays for as far ahead as is known.
const LASTING: f32 = 8.0;
/// The centiseconds that count as one frame of a life, when a frame is held.
const SLOW_FRAME: u64 = 10;

/// The squared error that each 4x4 block may have.
pub struct Tolerances {
    blocks: Vec<f32>,
    columns: usize,
    /// A pixel with a longer life than this lasts as far ahead as is known.
    later_frames: f32,
    /// In a frame that shows for long, every pixel lasts.
    least_life: u8,
}

impl Tolerances {
    /// `flat` is the tolerance of a flat area. `later_frames` is how far ahead lives were counted.
    pub fn new(level: Level, image: &Image, flat: f32, later_frames: usize, centiseconds: u64) -> Self {
        let columns = (image.width as usize).div_ceil(BLOCK);
        let blocks = dispatch!(level, _ => {
            let greys = block_greys(image, columns);
            let squares: Vec<f32> = greys.iter().map(|grey| grey * grey).collect();
            let mut blocks = blur(&blur(&squares, columns), columns);
            for (block, mean) in blocks.iter_mut().zip(blur(&blur(&greys, columns), columns)) {
                let variance = (*block - mean * mean).abs();
                *block = flat * (1.0 + variance * (1.0 / FLAT_VARIANCE)).sqrt().min(MOST_HIDDEN);
            }
            blocks
        });
        let least_life = (centiseconds / SLOW_FRAME).clamp(1, LASTING as u64) as u8;
        Self { blocks, columns, later_frames: later_frames.max(1) as f32, least_life }
    }

    /// The blocks that pixel row `y` crosses.
    pub fn row(&self, y: usize) -> &[f32] {
        &self.blocks[y / BLOCK * self.columns..][..self.columns]
    }

    /// A pixel's tolerance: its block's, over its life, since a lasting error is seen for longer.
    pub fn at(&self, x: usize, y: usize, life: u8) -> f32 {
        let life = f32::from(life.max(self.least_life));
        self.row(y)[x / BLOCK] / if life > self.later_frames { LASTING } else { life }
    }

    /// [`Self::at`] for sixteen pixels, given their blocks' tolerances.
    #[inline(always)]
    pub fn over_lives<S: Simd>(&self, blocks: f32x16<S>, lives: i32x16<S>) -> f32x16<S> {
        let lives: f32x16<S> = lives.max(i32::from(self.least_life)).to_float();
        blocks / lives.simd_gt(self.later_frames).select(f32x16::splat(lives.simd, LASTING), lives)
    }
}

/// Each block's mean grey level. The last row and column repeat to fill a block.
#[inline(always)]
fn block_greys(image: &Image, columns: usize) -> Vec<f32> {
    let (width, height) = (image.width as usize, image.height as usize);
    let mut greys = vec![0.0; columns * height.div_ceil(BLOCK)];
    let mut sums = vec![0; columns * BLOCK];
    for (top, greys) in (0..height).step_by(BLOCK).zip(greys.chunks_exact_mut(columns)) {
        let rows =
            [0, 1, 2, 3].map(|y| &image.pixels[(top + y).min(height - 1) * width..][..width]);
        for (x, sum) in sums[..width].iter_mut().enumerate() {
            let (mut red_blue, mut green) = (0, 0);
            for row in rows {
                let word = i32::from_le_bytes(row[x]);
                (red_blue, green) = (red_blue + (word & 0xFF_00FF), green + (word >> 8 & 0xFF));
            }
            *sum = (red_blue & 0xFFFF) * 2 + green * 5 + (red_blue >> 16);
        }
        let last = sums[width - 1];
        sums[width..].fill(last);
        for (grey, [a, b, c, d]) in greys.iter_mut().zip(sums.as_chunks::<BLOCK>().0) {
            *grey = (a + b + c + d) as f32 * (1.0 / 128.0);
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
