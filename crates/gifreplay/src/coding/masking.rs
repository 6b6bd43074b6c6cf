//! How much error each part of a frame can hide: little in a sky, much in foliage.

use fearless_simd::{Level, Simd, dispatch, i16x16, prelude::*};

use crate::{frame::Image, gif::MAX_REWARD, palette::round};

pub const BLOCK: usize = 4;
/// The variance of the grey levels around a block at which it can hide √2 times a flat one's error.
const FLAT_VARIANCE: f32 = 30.0;
const MOST_HIDDEN: f32 = 8.0;
/// The life assumed of a pixel that stays for as far ahead as is known, as a power of two.
const LASTING: u32 = 3;
/// The centiseconds that count as one frame of a life, when a frame is held.
const SLOW_FRAME: u64 = 10;

/// The squared error that each 4x4 block may have.
pub struct Tolerances {
    blocks: Vec<i32>,
    columns: usize,
    /// A pixel with a longer life than this lasts as far ahead as is known.
    later_frames: u8,
    /// In a frame that shows for long, every pixel lasts.
    least_life: u8,
}

impl Tolerances {
    /// `flat` is the tolerance of a flat area. `later_frames` is how far ahead lives were counted.
    pub fn new(
        level: Level,
        image: &Image,
        flat: f32,
        later_frames: usize,
        centiseconds: u64,
    ) -> Self {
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
        let least_life = (centiseconds / SLOW_FRAME).clamp(1, 1 << LASTING) as u8;
        Self { blocks, columns, later_frames: later_frames.max(1) as u8, least_life }
    }

    /// The blocks that pixel row `y` crosses.
    pub fn row(&self, y: usize) -> &[i32] {
        &self.blocks[y / BLOCK * self.columns..][..self.columns]
    }

    /// A pixel's tolerance: its block's, over its weight.
    pub fn at(&self, x: usize, y: usize, life: u8) -> f32 {
        let life = life.max(self.least_life);
        let weight = if life > self.later_frames { 1 << LASTING } else { 1 << life.ilog2() };
        self.row(y)[x / BLOCK] as f32 / weight as f32
    }

    /// Each pixel's weight, and that as a power of two. A lasting error is seen for longer, so it
    /// counts for its life, rounded down.
    #[inline(always)]
    pub fn weights<S: Simd>(&self, lives: i16x16<S>) -> [i16x16<S>; 2] {
        let lives = lives.max(i16::from(self.least_life));
        let lasts = lives.simd_gt(i16::from(self.later_frames)).to_vector();
        let (two, four) =
            (lives.simd_ge(2).to_vector() | lasts, lives.simd_ge(4).to_vector() | lasts);
        [(two & 1) + (four & 2) + (lasts & 4) + 1, -(two + four + lasts)]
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
