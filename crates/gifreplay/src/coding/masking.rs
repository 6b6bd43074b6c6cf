//! How much error each part of a frame can hide: little in a sky, much in foliage.

use fearless_simd::{Level, dispatch};

use crate::{frame::Image, t};

pub const BLOCK: usize = 4;

/// The squared error that each 4x4 block may have.
pub struct Tolerances {
    blocks: Vec<f32>,
    columns: usize,
    /// The share of that which is left to a pixel of each life: a lasting error is seen for longer.
    pub by_life: [f32; 8],
}

impl Tolerances {
    pub fn new(level: Level, image: &Image, flat: f32, later_frames: usize) -> Self {
        let columns = (image.width as usize).div_ceil(BLOCK);
        let blocks = dispatch!(level, _ => {
            let (means, squares) = block_lightness(image, columns);
            let coarse: Vec<f32> = means.iter().map(|mean| mean * mean).collect();
            let fine: Vec<f32> = squares.iter().zip(&coarse).map(|(a, b)| (a - b).max(0.0)).collect();
            let (mut m, mut c) = (means, coarse);
            for _ in 0..t!(BLURS, 2.0) as usize {
                (m, c) = (blur(&m, columns), blur(&c, columns));
            }
            let fine = if t!(FBLUR, 0.0) > 0.0 { blur(&fine, columns) } else { fine };
            let (kc, kf, p, cap, pf) = (t!(KC, 30.0), t!(KF, 1e9), t!(POW, 0.5), t!(CAP, 16.0), t!(POWF, 0.25));
            let wants = m.iter().zip(&c).zip(&fine).map(|((mean, square), fine)| {
                let variance = (square - mean * mean).max(0.0);
                flat * ((1.0 + variance / kc).powf(p) * (1.0 + fine / kf).powf(pf)).min(cap)
            });
            wants.collect()
        });
        let by_life = std::array::from_fn(|life| {
            if life > later_frames && later_frames > 0 {
                t!(LAST, 0.15)
            } else {
                1.0 / (life.max(1) as f32).powf(t!(LIFEP, 1.0))
            }
        });
        Self { blocks, columns, by_life }
    }

    /// The blocks that pixel row `y` crosses.
    pub fn row(&self, y: usize) -> &[f32] {
        &self.blocks[y / BLOCK * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub fn at(&self, x: usize, y: usize, life: u8) -> f32 {
        self.row(y)[x / BLOCK] * self.by_life[usize::from(life) % 8]
    }
}

/// Each block's mean grey level, and mean square of it. The last row and column repeat to fill a block.
#[inline(always)]
fn block_lightness(image: &Image, columns: usize) -> (Vec<f32>, Vec<f32>) {
    let (width, height) = (image.width as usize, image.height as usize);
    let (mut means, mut squares) = (Vec::new(), Vec::new());
    let (mut sums, mut sums2) = (vec![0u32; columns * BLOCK], vec![0u32; columns * BLOCK]);
    for top in (0..height).step_by(BLOCK) {
        sums.fill(0);
        sums2.fill(0);
        for y in top..top + BLOCK {
            let row = &image.pixels[y.min(height - 1) * width..][..width];
            for ((sum, sum2), &pixel) in sums.iter_mut().zip(&mut sums2).zip(row) {
                let word = u32::from_le_bytes(pixel);
                let grey = (word & 0xFF) * 2 + (word >> 8 & 0xFF) * 5 + (word >> 16 & 0xFF);
                *sum += grey;
                *sum2 += grey * grey;
            }
        }
        for sums in [&mut sums, &mut sums2] {
            let last = sums[width - 1];
            sums[width..].fill(last);
        }
        means.extend(
            sums.as_chunks::<BLOCK>()
                .0
                .iter()
                .map(|four| four.iter().sum::<u32>() as i32 as f32 / 128.0),
        );
        squares.extend(
            sums2
                .as_chunks::<BLOCK>()
                .0
                .iter()
                .map(|four| four.iter().sum::<u32>() as i32 as f32 / 1024.0),
        );
    }
    (means, squares)
}

/// A 3x3 box blur.
#[inline(always)]
fn blur(values: &[f32], columns: usize) -> Vec<f32> {
    let last = values.len() / columns - 1;
    let row = |y: usize| &values[y.min(last) * columns..][..columns];
    let (mut blurred, mut sums) = (Vec::with_capacity(values.len()), vec![0.0; columns + 2]);
    for y in 0..=last {
        let three = row(y.saturating_sub(1)).iter().zip(row(y)).zip(row(y + 1));
        for (sum, ((a, b), c)) in sums[1..].iter_mut().zip(three) {
            *sum = a + b + c;
        }
        (sums[0], sums[columns + 1]) = (sums[1], sums[columns]);
        blurred.extend(
            sums.iter()
                .zip(&sums[1..])
                .zip(&sums[2..])
                .map(|((a, b), c)| (a + b + c) * (1.0 / 9.0)),
        );
    }
    blurred
}
