//! Breaks up the streaks in a smooth gradient with an ordered dither.
//!
//! LZW favours long runs along a row, and error diffusion corrects each run in the row below. Detail
//! hides this, but a gradient shows it as horizontal streaks. So a gradient's targets get a fine
//! pattern of offsets, which makes each few pixels of a row mix the colours around the true one.
//!
//! That about doubles a gradient's bytes, so it is done only where gradients are much of what changes.

use fearless_simd::{Level, dispatch};

use super::{
    analysis::{Analysis, SHARE},
    masking::BLOCK,
    tuning::Tuning,
};
use crate::{
    frame::Pixel,
    gif::palette::{Palette, round, tone},
};

/// Gradients are found in *tiles* of this side, from the top left pixel of each.
const TILE: usize = 2 * BLOCK;
/// The largest [`curvature`] of a *clean* gradient, and of any, such as one with waves or grain.
const CLEAN: i32 = 4;
const MOST_CURVATURE: i32 = 12;
/// Fewer tiles than this have no room for streaks.
const FEWEST_TILES: usize = 32;
/// The dither starts once this share of the changed tiles that are not flat is clean gradient, or
/// else gradient of any kind. A soft texture looks much like the latter, and needs no dither.
const LEAST_CLEAN_SHARE: f32 = 0.3;
const LEAST_SHARE: f32 = 0.65;
/// It fades in over this much more, so that it does not blink in a clip that stays near those shares.
const FADE_IN: f32 = 0.15;
/// A block with more than this many times a flat one's tolerance has detail, such as a small sprite.
const DETAILED: f32 = 3.0;
/// The share of its tolerance that a dithered block loses. With all of it, the dictionary search would
/// smooth the pattern into runs again.
const TOLERANCE_CUT: f32 = 0.65;
/// An offset, in multiples of the palette's usual error. A smaller one too seldom reaches the next colour.
const OFFSET: f32 = 1.25;
/// The largest offset on an axis of a tone. A larger one shows as grain.
const MOST_OFFSET: f32 = 12.0;
/// The directions of the offsets along a row. They are the corners of a tetrahedron, so they sum to zero.
const DIRECTIONS: [[i32; 3]; BLOCK] = [[1, 1, 1], [-1, 1, -1], [1, -1, -1], [-1, -1, 1]];
/// How far each row is shifted. Each column then has every direction, and no diagonal has only one.
const SHIFTS: [usize; BLOCK] = [0, 1, 3, 2];

/// Where a frame is dithered, and by how much.
pub struct Dither {
    /// For each block, whether it is dithered.
    blocks: Vec<bool>,
    columns: usize,
    /// The size of the offsets on each axis of a tone.
    amplitude: [i32; 3],
}

impl Dither {
    /// `None` if the frame needs none. It lowers the tolerance of the blocks that are dithered.
    pub fn plan(
        level: Level,
        frame: &mut Analysis<'_>,
        palette: &Palette,
        tuning: &Tuning,
    ) -> Option<Self> {
        // Most frames need none, which a few rows of tiles show in much less time.
        let glance = Gradients::find(frame, (frame.image.height as usize / TILE / 8).max(1));
        if glance.need * tuning.dither <= 0.0 {
            return None;
        }
        let Gradients { tiles, colours, need } = Gradients::find(frame, 1);
        let strength = need * tuning.dither;
        if strength <= 0.0 || colours.len() < FEWEST_TILES {
            return None;
        }
        let width = frame.image.width as usize;
        let (columns, tile_columns) = (width.div_ceil(BLOCK), width.div_ceil(TILE));
        let most = (tuning.tolerance * DETAILED) as i32;
        let cut = if tuning.beam.is_some() { TOLERANCE_CUT * strength } else { 0.0 };
        let mut blocks = Vec::new();
        for (y, row) in frame.tolerances.rows_mut().enumerate() {
            let tiles = &tiles[y * BLOCK / TILE * tile_columns..];
            for (x, tolerance) in row.iter_mut().enumerate() {
                let is_dithered = tiles[x * BLOCK / TILE] && *tolerance <= most;
                if is_dithered {
                    *tolerance -= (*tolerance as f32 * cut) as i32;
                }
                blocks.push(is_dithered);
            }
        }
        let amplitude = rms_errors(level, palette, &colours)
            .map(|error| round((error * OFFSET).min(MOST_OFFSET) * strength));
        Some(Self { blocks, columns, amplitude })
    }

    /// Adds the pattern to the tones of row `y`, from column `left` on. `xy` and `z` are laid out as
    /// [`Tones`](crate::gif::palette::Tones) are.
    pub fn apply(&self, left: usize, y: usize, xy: &mut [i32], z: &mut [i32]) {
        let blocks = &self.blocks[y / BLOCK * self.columns..];
        let offsets = DIRECTIONS.map(|signs| [0, 1, 2].map(|n| signs[n] * self.amplitude[n]));
        for (x, (xy, z)) in (left..).zip(xy.iter_mut().zip(z)) {
            if blocks[x / BLOCK] {
                let [light, red, blue] = offsets[(x + SHIFTS[y % BLOCK]) % BLOCK];
                *xy = xy.wrapping_add(light) & 0xFFFF | ((*xy >> 16) + red) << 16;
                *z = z.wrapping_add(blue);
            }
        }
    }
}

/// The smooth gradients that a frame changes.
#[derive(Default)]
struct Gradients {
    /// For each tile, whether it is in one.
    tiles: Vec<bool>,
    /// A pixel from each of those tiles.
    colours: Vec<Pixel>,
    /// How strong a dither they need, from 0 to 1.
    need: f32,
}

impl Gradients {
    /// It looks at one row of tiles in `row_step`.
    fn find(frame: &Analysis<'_>, row_step: usize) -> Self {
        let (width, height) = (frame.image.width as usize, frame.image.height as usize);
        let (columns, rows) = (width.div_ceil(TILE), height.div_ceil(TILE));
        if columns < 3 || rows < 3 {
            return Self::default();
        }
        let pixels = &frame.image.pixels;
        let (mut tiles, mut colours) = (vec![false; columns * rows], Vec::new());
        let (mut varied, mut clean) = (0usize, 0);
        for (row, tiles) in tiles.chunks_mut(columns).enumerate().step_by(row_step) {
            let marks = frame.marks[row * TILE * width..][..width].chunks(TILE);
            for (column, (tile, marks)) in tiles.iter_mut().zip(marks).enumerate() {
                if marks.iter().all(|marks| marks & SHARE == 0) {
                    continue;
                }
                // A tile at the picture's edge lacks a neighbour, so the next one stands in for it.
                let at = (row.clamp(1, rows - 2) * width + column.clamp(1, columns - 2)) * TILE;
                let line = |step: usize| [pixels[at - step], pixels[at], pixels[at + step]];
                let (across, down) = (line(TILE), line(TILE * width));
                if across[0] == across[2] && down[0] == down[2] {
                    continue;
                }
                let curvature = curvature(across).max(curvature(down));
                varied += 1;
                clean += usize::from(curvature <= CLEAN);
                if curvature <= MOST_CURVATURE {
                    *tile = true;
                    colours.push(pixels[at]);
                }
            }
        }
        let [share, clean_share] =
            [colours.len(), clean].map(|count| count as f32 / varied.max(1) as f32);
        let excess = (share - LEAST_SHARE).max(clean_share - LEAST_CLEAN_SHARE);
        Self { tiles, colours, need: (excess / FADE_IN).clamp(0.0, 1.0) }
    }
}

/// The largest second difference of three pixels in any channel, in levels.
fn curvature([before, middle, after]: [Pixel; 3]) -> i32 {
    let of =
        |n: usize| (i32::from(before[n]) - 2 * i32::from(middle[n]) + i32::from(after[n])).abs();
    of(0).max(of(1)).max(of(2))
}

/// The root mean square error, on each axis of a tone, of showing `colours` with `palette`.
fn rms_errors(level: Level, palette: &Palette, colours: &[Pixel]) -> [f32; 3] {
    // A few hundred are enough. An odd step is less likely to line up with the columns of tiles.
    let sample = colours.iter().step_by((colours.len() / 256) | 1);
    let (count, mut squares) = (sample.len(), [0; 3]);
    for &colour in sample {
        let wanted = tone(colour);
        let shown =
            palette.tones()[usize::from(dispatch!(level, simd => palette.nearest(simd, wanted)))];
        for (axis, square) in squares.iter_mut().enumerate() {
            *square += i32::from(wanted[axis] - shown[axis]).pow(2);
        }
    }
    squares.map(|square| (square as f32 / count as f32).sqrt())
}
