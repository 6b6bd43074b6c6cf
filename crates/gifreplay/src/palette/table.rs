//! The 32³ lookup table from a tone to its palette index.
//!
//! One index a cell cannot tell close colours apart, which ruins dark scenes. So a cell leads to a
//! block of 4³ indices, and one that several colours share is resolved that finely. Cells are filled
//! when first used: a frame touches a few thousand.

use fearless_simd::{Level, Simd, dispatch, i16x16, i32x8, i32x16, prelude::*};

use super::{Palette, Tones, pairs};

const CELLS: usize = 1 << 15;
/// Past the last block that there can be.
const UNFILLED: u16 = u16::MAX;
/// Moves the colour axes to start at zero, as lightness does.
const OFFSETS: [i32; 3] = [0, 512, 512];
const CELL_SIDE: i32 = 32;
/// The centres of a cell's parts, from the cell's own.
const PART_CENTRES: [i32; 4] = [-12, -4, 4, 12];
/// Twice the way from a cell's centre to its farthest part's.
const REACH: f32 = 41.6;

/// Reused from palette to palette, for its memory.
#[derive(Default)]
pub struct Table {
    /// Each cell's block, or [`UNFILLED`].
    cells: Vec<u16>,
    blocks: Vec<[u8; 64]>,
}

impl Table {
    /// Call this before using another palette.
    pub fn reset(&mut self) {
        self.cells.clear();
        self.cells.resize(CELLS, UNFILLED);
        self.blocks.clear();
    }

    /// Where each tone is in the table: its cell in the high half, and its part of that in the low.
    #[inline(always)]
    pub fn addresses<S: Simd>(Tones(axes): Tones<S>) -> i32x16<S> {
        let zero = i16x16::splat(axes[0].simd, 0);
        let (mut cell, mut part) = (zero, zero);
        for axis in 0..3 {
            let value = (axes[axis] + OFFSETS[axis] as i16).max(0).min(1023);
            cell |= (value >> 5) << (5 * axis as u32);
            part |= (value >> 3 & 3) << (2 * axis as u32);
        }
        pairs(part, cell)
    }

    #[inline(always)]
    pub fn index(&mut self, level: Level, palette: &Palette, address: i32) -> u8 {
        let cell = (address as usize >> 16) % CELLS;
        let mut block = self.cells[cell];
        if block == UNFILLED {
            block = self.fill(level, palette, cell);
        }
        self.blocks[usize::from(block)][address as usize % 64]
    }

    /// [`Self::index`] of each address.
    pub fn look_up(
        &mut self,
        level: Level,
        palette: &Palette,
        addresses: &[i32],
        indices: &mut [u8],
    ) {
        let mut at = 0;
        loop {
            // Filling is kept out of this loop, so that it runs from registers.
            let (cells, blocks) = (&self.cells[..CELLS], self.blocks.as_flattened());
            for (index, &address) in indices[at..].iter_mut().zip(&addresses[at..]) {
                let block = usize::from(cells[(address as usize >> 16) % CELLS]);
                let Some(&found) = blocks.get((block * 64) | (address as usize % 64)) else {
                    break;
                };
                *index = found;
                at += 1;
            }
            let Some(index) = indices.get_mut(at) else { return };
            *index = self.index(level, palette, addresses[at]);
        }
    }

    #[cold]
    #[inline(never)]
    fn fill(&mut self, level: Level, palette: &Palette, cell: usize) -> u16 {
        let centre = [0, 1, 2].map(|axis| {
            ((cell >> (5 * axis) & 31) as i32 * CELL_SIDE + CELL_SIDE / 2 - OFFSETS[axis]) as i16
        });
        self.cells[cell] = self.blocks.len() as u16;
        self.blocks.push(dispatch!(level, simd => resolve(simd, palette, centre)));
        self.cells[cell]
    }
}

/// The nearest colour to each part of the cell around `centre`.
#[inline(always)]
fn resolve<S: Simd>(simd: S, palette: &Palette, [light, red, blue]: [i16; 3]) -> [u8; 64] {
    let mut keys = [[0; 8]; 32];
    let (keys, least) = palette.rank(simd, [light, red, blue, 0], &mut keys);
    let radius = ((least >> 8) as f32).sqrt() + REACH;
    let bound = (radius * radius) as i32 * 256 + 255;
    let (mut near, mut count) = ([0u64; 4], 0);
    for (group, keys) in keys.iter().enumerate() {
        let lanes = i32x8::load_array_ref(simd, keys).simd_le(bound).to_bitmask();
        near[group / 8] |= lanes << (group % 8 * 8);
        count += lanes.count_ones();
    }
    if count == 1 {
        return [least as u8; 64];
    }

    // A part's key is the centre's, less 2 x 256 x (its offset · the colour's), plus a constant.
    let offsets = PART_CENTRES.map(|offset| offset * 512);
    let along_light = i32x8::from_fn(simd, |lane| offsets[lane % 4]);
    let along_red = i32x8::from_fn(simd, |lane| offsets[lane / 4]);
    let mut best = [i32x8::splat(simd, i32::MAX); 8];
    for (word, mut bits) in near.into_iter().enumerate() {
        while bits != 0 {
            let index = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            let tone = palette.tones()[index];
            let [to_light, to_red, to_blue] =
                [tone[0] - light, tone[1] - red, tone[2] - blue].map(i32::from);
            let low = i32x8::splat(simd, keys.as_flattened()[index])
                - along_light * to_light
                - along_red * to_red;
            let high = low - (offsets[2] - offsets[0]) * to_red;
            for (plane, offset) in offsets.into_iter().enumerate() {
                best[plane * 2] = best[plane * 2].min(low - offset * to_blue);
                best[plane * 2 + 1] = best[plane * 2 + 1].min(high - offset * to_blue);
            }
        }
    }
    let mut block = [0; 64];
    for (indices, keys) in block.as_chunks_mut::<8>().0.iter_mut().zip(best) {
        *indices = keys.to_array().map(|key| key as u8);
    }
    block
}
