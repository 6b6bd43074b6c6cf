//! Works out what each pixel of a row should look like, and what is left over once it is coded.
//!
//! Errors are diffused only downwards. That costs little, and it frees the pixels of a row from each
//! other: they go eight at a time here, and the dictionary search has fixed goals.

use fearless_simd::{Simd, dispatch, f32x8, i32x8, prelude::*, u8x16};

use super::{choosers::Chooser, lossy::Plan, masking::BLOCK};
use crate::{
    frame::Pixel,
    gif::MAX_REWARD,
    palette::{Table, Tones, pack},
};

/// No colour has this lightness, so only the transparent index can meet a goal that does.
const OFF_THE_MAP: i32 = 3000;
/// More error than this comes from a colour that the palette cannot mix, so passing it on only smears it.
const MOST_DIFFUSED: i32 = 96;

/// A value for each pixel of a row, padded to a multiple of eight.
type Plane<T = i32> = Vec<[T; 8]>;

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
    diffusion: [i32; 2],
    /// Each index's packed tone, or -1 for the transparent one.
    tones: [i32; 256],
    row: Row,
    tolerances: Plane<f32>,
    /// -1 for a pixel that the frame changes, else 0.
    moving: Plane,
    wanted: Vec<[[i32; 8]; 3]>,
    /// The last row's errors on each axis, with one more at each end.
    errors: [Vec<i32>; 3],
    chosen: Plane<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(plan: Plan<'a>, diffusion: [i32; 2]) -> Self {
        let tones = std::array::from_fn(|index| {
            plan.palette.tones().get(index).map_or(-1, |&tone| pack(tone))
        });
        let width = plan.frame.rect.width;
        let runs = width.div_ceil(8);
        let plane = || vec![[0; 8]; runs];
        Self {
            plan,
            diffusion,
            tones,
            row: Row {
                width,
                xy: plane(),
                z: plane(),
                keep_error: plane(),
                reward: plane(),
                addresses: plane(),
            },
            tolerances: vec![[0.0; 8]; runs],
            moving: plane(),
            wanted: vec![[[0; 8]; 3]; runs],
            errors: [(); 3].map(|()| vec![0; runs * 8 + 2]),
            chosen: vec![[0; 8]; runs + 1],
        }
    }

    /// Codes row `y` of the frame's rectangle. `screen` is that row as a viewer sees it: before the
    /// call in the previous frame, and after it in this one.
    pub fn code(&mut self, y: usize, screen: &mut [i32], chooser: &mut impl Chooser) {
        let Plan { level, frame, .. } = self.plan;
        if y == frame.rect.top || y.is_multiple_of(BLOCK) {
            let blocks = frame.tolerances.row(y);
            let pixels = &mut self.tolerances.as_flattened_mut()[..frame.rect.width];
            for (x, tolerance) in (frame.rect.left..).zip(pixels) {
                *tolerance = blocks[x / BLOCK];
            }
        }
        let start = y * frame.image.width as usize + frame.rect.left;
        let pixels = &frame.image.pixels[start..][..screen.len()];
        let lives = &frame.lives[start..][..screen.len()];
        dispatch!(level, simd => self.set_goals(simd, pixels, lives, screen));
        chooser.choose(&self.row, self.chosen.as_flattened_mut());
        dispatch!(level, simd => self.settle(simd, screen));
    }

    /// Several short loops run faster than one long one: the processor can overlap their rounds.
    #[inline(always)]
    fn set_goals<S: Simd>(&mut self, simd: S, pixels: &[Pixel], lives: &[u8], screen: &[i32]) {
        let (row, [below, aside]) = (&mut self.row, self.diffusion);
        let runs = self.tolerances.len();
        let (moving, wanted) = (&mut self.moving[..runs], &mut self.wanted[..runs]);
        for (run, reward) in row.reward[..runs].iter_mut().enumerate() {
            let lives = u8x16::from_slice(simd, [eight(lives, run * 8), [0; 8]].as_flattened());
            let (low, high) = lives.widen().0.widen();
            let lives = low.combine(high).cast_signed();
            let blocks = f32x8::load_array_ref(simd, &self.tolerances[run]);
            let tolerance: i32x8<S> = self.plan.frame.tolerances.over_lives(blocks, lives).to_int();
            tolerance.min(MAX_REWARD).store_array(reward);
            lives.simd_gt(0).to_vector().store_array(&mut moving[run]);
        }
        for (run, wanted) in wanted.iter_mut().enumerate() {
            *wanted = Tones::of(simd, &eight(pixels, run * 8)).0.map(i32x8::to_array);
        }
        for (axis, errors) in self.errors.iter().enumerate() {
            for (run, wanted) in wanted.iter_mut().enumerate() {
                let above = &errors[run * 8..][..10];
                let sides =
                    i32x8::from_slice(simd, &above[..8]) + i32x8::from_slice(simd, &above[2..]);
                let diffused =
                    (i32x8::from_slice(simd, &above[1..9]) * below + sides * aside + 32) >> 6;
                (i32x8::load_array_ref(simd, &wanted[axis]) + diffused)
                    .store_array(&mut wanted[axis]);
            }
        }
        let (xy, z) = (&mut row.xy[..runs], &mut row.z[..runs]);
        let (keep_error, addresses) = (&mut row.keep_error[..runs], &mut row.addresses[..runs]);
        for run in 0..runs {
            // A pixel that the game holds still stays as it is, so nothing flickers or crawls.
            let moving = i32x8::load_array_ref(simd, &moving[run]);
            let [light, red, blue] = wanted[run].map(|axis| i32x8::load_array(simd, axis));
            let shown = Tones::unpack(i32x8::load_array(simd, eight(screen, run * 8))).0;
            let misses = [light - shown[0], red - shown[1], blue - shown[2]];
            let error = misses[0] * misses[0] + misses[1] * misses[1] + misses[2] * misses[2];
            (error & moving).store_array(&mut keep_error[run]);
            let goal = (light & 0xFFFF) | (red << 16);
            ((goal & moving) | (!moving & OFF_THE_MAP)).store_array(&mut xy[run]);
            (blue & 0xFFFF).store_array(&mut z[run]);
            (Table::addresses(Tones([light, red, blue])) & moving).store_array(&mut addresses[run]);
        }
    }

    /// Puts the chosen colours on the screen, and keeps their errors for the next row.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, screen: &mut [i32]) {
        let goals = self.wanted.iter().zip(&self.moving);
        for (at, ((wanted, moving), chosen)) in (0..).step_by(8).zip(goals.zip(&self.chosen)) {
            let painted = i32x8::from_fn(simd, |lane| self.tones[usize::from(chosen[lane])]);
            let shown =
                painted.simd_lt(0).select(i32x8::load_array(simd, eight(screen, at)), painted);
            match screen[at..].first_chunk_mut() {
                Some(screen) => shown.store_array(screen),
                None => {
                    screen[at..].iter_mut().zip(shown.to_array()).for_each(|(old, new)| *old = new)
                }
            }

            let moving = i32x8::load_array_ref(simd, moving);
            let shown = Tones::unpack(shown).0;
            for axis in 0..3 {
                let miss = (i32x8::load_array_ref(simd, &wanted[axis]) - shown[axis])
                    .max(-MOST_DIFFUSED)
                    .min(MOST_DIFFUSED);
                (miss & moving).store_slice(&mut self.errors[axis][at + 1..at + 9]);
            }
        }
    }
}

/// The eight values from `at` on, padded at the end of the row.
#[inline(always)]
pub fn eight<T: Copy + Default>(row: &[T], at: usize) -> [T; 8] {
    #[cold]
    fn padded<T: Copy + Default>(rest: &[T]) -> [T; 8] {
        std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_default())
    }
    match row[at..].first_chunk() {
        Some(&whole) => whole,
        None => padded(&row[at..]),
    }
}
