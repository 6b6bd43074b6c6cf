//! Works out what each pixel of a row should look like, and what is left over once it is coded.
//!
//! Errors are diffused only downwards. That costs little, and it frees the pixels of a row from each
//! other: they go sixteen at a time here, and the dictionary search has fixed goals.

use fearless_simd::{Simd, dispatch, prelude::*, u8x16};

use super::{changes::FULL_LEEWAY, lossy::Plan, masking::BLOCK};
use crate::{
    frame::Pixel,
    gif::palette::{LANES, Table, Tones, halves, pack, run_at, vectors},
};

/// The goal of a pixel that the game holds still. No colour is near it, so only the transparent
/// index can meet it, and nothing flickers or crawls.
const STILL: i32 = 511 << 16 | 511;
/// In place of the transparent index's packed tone.
const KEEPS: i32 = -1;
/// More error than this comes from a colour that the palette cannot mix, so passing it on only smears it.
const MOST_DIFFUSED: i16 = 96;

/// A value for each pixel of a row, padded to whole vectors.
type Plane<T = i32> = Vec<[T; LANES]>;

/// The goals of one row. See [`crate::gif::lzw::Goals`].
pub struct Row {
    /// Zero unless the row is waiting for its indices.
    pub width: usize,
    pub xy: Plane,
    pub z: Plane,
    pub keep_error: Plane,
    pub reward: Plane,
    pub nearest: Plane<u8>,
    pub chosen: Plane<u8>,
}

pub struct Rows<'a> {
    plan: Plan<'a>,
    diffusion: [i16; 2],
    /// Each index's packed tone.
    tones: [i32; 256],
    pub row: Row,
    tolerances: Plane,
    /// Where each goal is in the lookup table.
    addresses: Plane,
    /// The last row's errors, laid out as [`Tones`] are, with one more at each end.
    errors: [Vec<i32>; 2],
}

impl<'a> Rows<'a> {
    pub fn new(plan: Plan<'a>, diffusion: [i16; 2]) -> Self {
        let tones = std::array::from_fn(|index| {
            plan.palette.tones().get(index).map_or(KEEPS, |&tone| pack(tone))
        });
        let runs = plan.frame.rect.width.div_ceil(LANES);
        let [xy, z, keep_error, reward, addresses, tolerances] =
            [(); 6].map(|()| vec![[0; LANES]; runs]);
        let [nearest, chosen] = [(); 2].map(|()| vec![[0; LANES]; runs]);
        Self {
            plan,
            diffusion,
            tones,
            row: Row { width: 0, xy, z, keep_error, reward, nearest, chosen },
            addresses,
            tolerances,
            errors: [(); 2].map(|()| vec![0; runs * LANES + 2]),
        }
    }

    /// Sets the goals of row `y` of the frame's rectangle. `screen` is that row as a viewer sees it
    /// in the previous frame.
    pub fn set_goals(&mut self, y: usize, screen: &[[i32; LANES]], table: &mut Table) {
        let Plan { level, frame, palette, .. } = self.plan;
        self.row.width = frame.rect.width;
        // No tolerance is zero, except before the first row.
        if self.tolerances[0][0] == 0 || y.is_multiple_of(BLOCK) {
            let row = &mut self.tolerances.as_flattened_mut()[..frame.rect.width];
            frame.tolerances.fill_row(frame.rect.left, y, row);
        }
        let start = y * frame.image.width as usize + frame.rect.left;
        let pixels = &frame.image.pixels[start..][..frame.rect.width];
        let leeways = &frame.leeways[start..][..frame.rect.width];
        dispatch!(level, simd => self.fill_goals(simd, pixels, leeways, screen));
        table.look_up(level, palette, &self.addresses, &mut self.row.nearest);
    }

    /// Puts the chosen colours on the screen, and keeps their errors for the next row.
    pub fn settle(&mut self, screen: &mut [[i32; LANES]]) {
        self.row.width = 0;
        dispatch!(self.plan.level, simd => self.paint(simd, screen));
    }

    /// Two short loops run faster than one long one: the processor can overlap their rounds.
    #[inline(always)]
    fn fill_goals<S: Simd>(
        &mut self,
        simd: S,
        pixels: &[Pixel],
        leeways: &[u8],
        screen: &[[i32; LANES]],
    ) {
        let (runs, row) = (self.row.xy.len(), &mut self.row);
        let (xy, z) = (&mut row.xy[..runs], &mut row.z[..runs]);
        let (reward, tolerances) = (&mut row.reward[..runs], &self.tolerances[..runs]);
        for run in 0..runs {
            let leeways = run_at(leeways, run * LANES);
            let (low, high) = u8x16::load_array(simd, leeways).widen();
            let (low, high) = low.combine(high).widen();
            low.combine(high).cast_signed().store_array(&mut reward[run]);
            if leeways != [0; LANES] {
                let pixels = run_at(pixels, run * LANES);
                for at in vectors::<S>() {
                    let tones = Tones::of(simd, &pixels[at.clone()]);
                    tones.xy.store_slice(&mut xy[run][at.clone()]);
                    tones.z.store_slice(&mut z[run][at]);
                }
            }
        }
        let (keep_error, addresses) = (&mut row.keep_error[..runs], &mut self.addresses[..runs]);
        let still = S::i32s::splat(simd, STILL);
        for (run, screen) in screen[..runs].iter().enumerate() {
            let above = |axis: usize| &self.errors[axis][run * LANES..][..LANES + 2];
            let (above_xy, above_z) = (above(0), above(1));
            for at in vectors::<S>() {
                let load = |run: &[i32; LANES]| S::i32s::from_slice(simd, &run[at.clone()]);
                let store = |lanes: S::i32s, run: &mut [i32; LANES]| {
                    lanes.store_slice(&mut run[at.clone()])
                };
                let (leeway, tolerance) = (load(&reward[run]), load(&tolerances[run]));
                let moves = leeway.simd_gt(0);
                store(
                    moves.select((tolerance * leeway) >> FULL_LEEWAY.ilog2(), tolerance),
                    &mut reward[run],
                );

                let goal_xy = halves::<S>(load(&xy[run]))
                    + diffused(simd, &above_xy[at.start..], self.diffusion);
                let goal_z = halves::<S>(load(&z[run]))
                    + diffused(simd, &above_z[at.start..], self.diffusion);
                let (goal_xy, shown) =
                    (goal_xy.max(-511).min(511), Tones::<S>::unpack(load(screen)));
                let miss_xy = goal_xy - halves::<S>(shown.xy);
                let miss_z =
                    halves::<S>((goal_z - halves::<S>(shown.z)).bitcast::<S::i32s>() & 0xFFFF);
                let error =
                    miss_xy.pairwise_dot_product(miss_xy) + miss_z.pairwise_dot_product(miss_z);
                store(error & moves.to_vector(), &mut keep_error[run]);

                let goal = Tones {
                    xy: moves.select(goal_xy.bitcast(), still),
                    z: moves.select(goal_z.bitcast(), still),
                };
                store(goal.xy, &mut xy[run]);
                store(goal.z, &mut z[run]);
                store(Table::addresses(simd, goal), &mut addresses[run]);
            }
        }
    }

    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, screen: &mut [[i32; LANES]]) {
        let goals = self.row.xy.iter().zip(&self.row.z);
        let [errors_xy, errors_z] =
            self.errors.each_mut().map(|errors| errors[1..].as_chunks_mut::<LANES>().0);
        let errors = errors_xy.iter_mut().zip(errors_z);
        for ((((xy, z), chosen), screen), errors) in
            goals.zip(&self.row.chosen).zip(screen).zip(errors)
        {
            for at in vectors::<S>() {
                let load = |run: &[i32; LANES]| S::i32s::from_slice(simd, &run[at.clone()]);
                // The lanes past the rectangle's edge are still, so they keep the screen as it is.
                let (xy, z, is_still) = (load(xy), load(z), load(xy).simd_eq(STILL));
                let painted =
                    S::i32s::from_fn(simd, |lane| self.tones[usize::from(chosen[at.start + lane])]);
                let shown = (is_still | painted.simd_eq(KEEPS)).select(load(screen), painted);
                shown.store_slice(&mut screen[at.clone()]);
                let (shown, zero) = (Tones::<S>::unpack(shown), S::i32s::splat(simd, 0));
                for (goal, shown, errors) in
                    [(xy, shown.xy, &mut *errors.0), (z, shown.z, errors.1)]
                {
                    let miss = (halves::<S>(goal) - halves::<S>(shown))
                        .max(-MOST_DIFFUSED)
                        .min(MOST_DIFFUSED);
                    is_still.select(zero, miss.bitcast()).store_slice(&mut errors[at.clone()]);
                }
            }
        }
    }
}

/// A vector of pixels' shares of the errors `above`, which start one pixel to the left.
#[inline(always)]
fn diffused<S: Simd>(simd: S, above: &[i32], [below, aside]: [i16; 2]) -> S::i16s {
    let at = |x: usize| halves::<S>(S::i32s::from_slice(simd, &above[x..][..S::i32s::LEN]));
    (at(1) * below + (at(0) + at(2)) * aside + 32) >> 6
}
