//! How alike two frames look, judged from small copies of them.
//!
//! A *thumbnail* is a frame shrunk to 64 by 32 cells whatever its shape, in 8 by 8 tiles. The
//! *distance* between two is the sum of the differences of their bytes, except that the worst patch
//! along the top or bottom edge counts for very little. That is where games draw a timer or a score,
//! which never comes back to an earlier value and would otherwise decide between two good loops.

use fearless_simd::{Level, dispatch, prelude::*, u8x64, u16x32};

use crate::frame::{Alpha, Image};

pub(super) const WIDTH: u32 = 64;
pub(super) const HEIGHT: u32 = 32;
/// Tiles across, and tiles down.
const GRID: usize = 8;
const TILE_WIDTH: usize = WIDTH as usize / GRID;
const TILE_HEIGHT: usize = HEIGHT as usize / GRID;
/// Few enough that a tile's differences add up within 16 bits.
const TILE_BYTES: usize = TILE_WIDTH * TILE_HEIGHT * 3;
/// The patch is this many tiles wide and two high. Wherever a display of a quarter of the picture's
/// width lies, one patch covers it.
const PATCH_WIDTH: usize = 3;
/// The patch counts this many times less. It must count a little, since it may hold all that moves.
const PATCH_DISCOUNT: u32 = 32;

/// Each row holds one byte of every tile, so a vector compares all 64 tiles at once.
pub(super) struct Thumbnail(Box<[[u8; GRID * GRID]; TILE_BYTES]>);

impl Thumbnail {
    /// `image` is [`WIDTH`] by [`HEIGHT`].
    pub(super) fn new(image: &Image) -> Self {
        let mut rows = Box::new([[0; GRID * GRID]; TILE_BYTES]);
        for (at, &pixel) in image.pixels.iter().enumerate() {
            let (x, y) = (at % WIDTH as usize, at / WIDTH as usize);
            let tile = y / TILE_HEIGHT * GRID + x / TILE_WIDTH;
            let cell = y % TILE_HEIGHT * TILE_WIDTH + x % TILE_WIDTH;
            // On a colour that is neither dark nor light nor grey, the outline of any sprite shows.
            let colour = Alpha::Over([64, 192, 128]).apply(pixel);
            for (row, byte) in rows[cell * 3..][..3].iter_mut().zip(colour) {
                row[tile] = byte;
            }
        }
        Self(rows)
    }

    pub(super) fn distance(&self, other: &Self, level: Level) -> u32 {
        let tiles = dispatch!(level, simd => tile_distances(simd, self, other));
        let mut worst_patch = 0;
        for edge in [&tiles[..2 * GRID], &tiles[(GRID - 2) * GRID..]] {
            let columns: [u32; GRID] =
                std::array::from_fn(|x| u32::from(edge[x]) + u32::from(edge[GRID + x]));
            for patch in columns.windows(PATCH_WIDTH) {
                worst_patch = worst_patch.max(patch.iter().sum());
            }
        }
        let total: u32 = tiles.iter().map(|&tile| u32::from(tile)).sum();
        total - worst_patch + worst_patch.div_ceil(PATCH_DISCOUNT)
    }
}

#[inline(always)]
fn tile_distances<S: Simd>(simd: S, a: &Thumbnail, b: &Thumbnail) -> [u16; GRID * GRID] {
    let (mut low, mut high) = (u16x32::splat(simd, 0), u16x32::splat(simd, 0));
    for (a, b) in a.0.iter().zip(b.0.iter()) {
        let (a, b) = (u8x64::from_slice(simd, a), u8x64::from_slice(simd, b));
        let differences = (a.max(b) - a.min(b)).widen();
        (low, high) = (low + differences.0, high + differences.1);
    }
    let mut tiles = [0; GRID * GRID];
    low.store_slice(&mut tiles[..32]);
    high.store_slice(&mut tiles[32..]);
    tiles
}
