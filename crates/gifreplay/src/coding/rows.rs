//! Works out what each pixel of a row should look like, and what is left over once it is coded.
//!
//! Errors are diffused only downwards. That costs little, and it frees the pixels of a row from each
//! other: they go sixteen at a time here, and the dictionary search has fixed goals.

use fearless_simd::{Simd, dispatch, i16x16, i16x32, i32x16, prelude::*, u8x16};

use super::{choosers::Chooser, lossy::Plan, masking::BLOCK, screen::ScreenRow};
use crate::{
    frame::Pixel,
    palette::{LANES, Table, Tones, pack, pairs, run_at},
};

/// No colour has this lightness, so only the transparent index can meet a goal that does.
const OFF_THE_MAP: i16 = 3000;
/// More error than this comes from a colour that the palette cannot mix, so passing it on only smears it.
const MOST_DIFFUSED: i16 = 96;

/// A value for each pixel of a row, padded to whole vectors.
type Plane<T = i32> = Vec<[T; LANES]>;

/// The goals of one row. See [`crate::gif::Goals`].
pub struct Row {
    pub width: usize,
    pub xy: Plane,
    pub z: Plane,
    pub keep_error: Plane,
    pub reward: Plane,
    /// Where each wanted tone is in the lookup table.
    pub addresses: Plane,
}

pub struct Rows<'a> {
    plan: Plan<'a>,
    diffusion: [i16; 2],
    /// Each index's packed tone, or -1 for the transparent one.
    tones: [i32; 256],
    row: Row,
    /// -1 for a pixel that the frame changes, else 0.
    moving: Plane<i16>,
    wanted: Vec<[[i16; LANES]; 3]>,
    /// The last row's errors on each axis, with one more at each end.
    errors: [Vec<i16>; 3],
    chosen: Plane<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(plan: Plan<'a>, diffusion: [i16; 2]) -> Self {
        let tones = std::array::from_fn(|index| {
            plan.palette.tones().get(index).map_or(-1, |&tone| pack(tone))
        });
        let width = plan.frame.rect.width;
        let runs = width.div_ceil(LANES);
        let [xy, z, keep_error, reward, addresses] = [(); 5].map(|()| vec![[0; LANES]; runs]);
        Self {
            plan,
            diffusion,
            tones,
            row: Row { width, xy, z, keep_error, reward, addresses },
            moving: vec![[0; LANES]; runs],
            wanted: vec![[[0; LANES]; 3]; runs],
            errors: [(); 3].map(|()| vec![0; runs * LANES + 2]),
            chosen: vec![[0; LANES]; runs + 1],
        }
    }

    /// Codes row `y` of the frame's rectangle. `screen` is that row as a viewer sees it: before the
    /// call in the previous frame, and after it in this one.
    pub fn code(&mut self, y: usize, screen: ScreenRow<'_>, chooser: &mut impl Chooser) {
        let Plan { level, frame, .. } = self.plan;
        if y == frame.rect.top || y.is_multiple_of(BLOCK) {
            let blocks = frame.tolerances.row(y);
            let rewards = &mut self.row.reward.as_flattened_mut()[..frame.rect.width];
            for (x, reward) in (frame.rect.left..).zip(rewards) {
                *reward = blocks[x / BLOCK];
            }
        }
        let start = y * frame.image.width as usize + frame.rect.left;
        let pixels = &frame.image.pixels[start..][..frame.rect.width];
        let lives = &frame.lives[start..][..frame.rect.width];
        dispatch!(level, simd => self.set_goals(simd, pixels, lives, &screen));
        chooser.choose(&self.row, self.chosen.as_flattened_mut());
        dispatch!(level, simd => self.settle(simd, screen));
    }

    /// Several short loops run faster than one long one: the processor can overlap their rounds.
    #[inline(always)]
    fn set_goals<S: Simd>(
        &mut self,
        simd: S,
        pixels: &[Pixel],
        lives: &[u8],
        screen: &ScreenRow<'_>,
    ) {
        let (row, [below, aside]) = (&mut self.row, self.diffusion);
        let runs = self.moving.len();
        let (moving, wanted) = (&mut self.moving[..runs], &mut self.wanted[..runs]);
        for (run, wanted) in wanted.iter_mut().enumerate() {
            if run_at(lives, run * LANES) == [0; LANES] {
                continue;
            }
            let tones = Tones::of(simd, &run_at(pixels, run * LANES)).0;
            for axis in 0..3 {
                let above = &self.errors[axis][run * LANES..][..LANES + 2];
                let sides = i16x16::from_slice(simd, &above[..LANES])
                    + i16x16::from_slice(simd, &above[2..]);
                let centre = i16x16::from_slice(simd, &above[1..=LANES]);
                (tones[axis] + ((centre * below + sides * aside + 32) >> 6))
                    .store_array(&mut wanted[axis]);
            }
        }
        let (xy, z) = (&mut row.xy[..runs], &mut row.z[..runs]);
        let (keep_error, addresses) = (&mut row.keep_error[..runs], &mut row.addresses[..runs]);
        let screen = [&screen[0][..runs], &screen[1][..runs], &screen[2][..runs]];
        for run in 0..runs {
            let (low, high) = u8x16::load_array(simd, run_at(lives, run * LANES)).widen();
            let lives = low.combine(high).cast_signed();
            let [weight, doublings] = self.plan.frame.tolerances.weights(lives);
            // A pixel that the game holds still stays as it is, so nothing flickers or crawls.
            let moves = lives.simd_gt(0).to_vector();
            moves.store_array(&mut moving[run]);
            let zero = i16x16::splat(simd, 0);
            let (mut goal, mut miss) = ([zero; 3], [zero; 3]);
            for axis in 0..3 {
                goal[axis] = i16x16::load_array_ref(simd, &wanted[run][axis]) & moves;
                miss[axis] =
                    goal[axis] - (i16x16::load_array_ref(simd, &screen[axis][run]) & moves);
            }
            let error = dot(pairs(miss[0], miss[1]), pairs(miss[0] * weight, miss[1] * weight))
                + dot(pairs(miss[2], zero), pairs(miss[2] * weight, zero));
            error.store_array(&mut keep_error[run]);
            pairs(goal[0] | (!moves & OFF_THE_MAP), goal[1]).store_array(&mut xy[run]);
            pairs(goal[2], doublings).store_array(&mut z[run]);
            Table::addresses(Tones(goal)).store_array(&mut addresses[run]);
        }
    }

    /// Puts the chosen colours on the screen, and keeps their errors for the next row.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, screen: ScreenRow<'_>) {
        let goals = self.wanted.iter().zip(&self.moving);
        for (run, ((wanted, moving), chosen)) in goals.zip(&self.chosen).enumerate() {
            if *moving == [0; LANES] {
                self.errors
                    .iter_mut()
                    .for_each(|errors| errors[run * LANES + 1..][..LANES].fill(0));
                continue;
            }
            let packed = i32x16::from_fn(simd, |lane| self.tones[usize::from(chosen[lane])]);
            let painted = Tones::unpack(packed).0;
            let moving = i16x16::load_array_ref(simd, moving);
            // The lanes past the rectangle's edge are not moving, so they keep the screen as it is.
            let keeps = (painted[0] | !moving).simd_lt(0);
            for axis in 0..3 {
                let screen = &mut screen[axis][run];
                let shown = keeps.select(i16x16::load_array_ref(simd, screen), painted[axis]);
                shown.store_array(screen);
                let miss = i16x16::load_array_ref(simd, &wanted[axis]) - shown;
                (miss.max(-MOST_DIFFUSED).min(MOST_DIFFUSED) & moving)
                    .store_slice(&mut self.errors[axis][run * LANES + 1..][..LANES]);
            }
        }
    }
}

/// The dot product of each lane's two halves.
#[inline(always)]
fn dot<S: Simd>(a: i32x16<S>, b: i32x16<S>) -> i32x16<S> {
    a.bitcast::<i16x32<S>>().pairwise_dot_product(b.bitcast::<i16x32<S>>())
}
