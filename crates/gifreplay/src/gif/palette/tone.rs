//! The colour space in which errors are measured. A colour in it is a *tone*.
//!
//! Lightness mixes light as the eye's long and medium cones do, with a square and a square root in
//! place of the usual gamma curves. The two colour axes are red less green, and blue less green. The
//! root is estimated with a few products, which is quicker than a true one and the same on every CPU.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use crate::frame::Pixel;

/// Lightness (-512 to 511, four to a grey level), red to green, blue to yellow, and zero. Red
/// to green stays between -180 and 240, and blue to yellow between -310 and 310.
pub type Tone = [i16; 4];

/// Keeps the curve from being infinitely steep at black.
const BLACK_LEVEL: f32 = 16.0;
/// Taken from lightness, to centre it.
const MIDDLE: f32 = BLACK_LEVEL * 4.0 + 510.0;
/// How much red, green and blue light add to lightness.
const LIGHT: [f32; 3] = [0.265, 0.657, 0.078];
/// Red to green as the cones see it: the difference of the squares, over lightness. A little red is
/// lost in bright green, and obvious in grey.
const CONE_RED_WEIGHT: f32 = 0.28;
/// The plain differences. By the cones alone, a small, vivid thing would come out dull.
const RED_WEIGHT: f32 = 0.3;
const BLUE_WEIGHT: f32 = 1.2;
/// Adding this to a small float leaves it rounded to a whole number in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// A float's bits, halved and taken from this, are within 4% of one over its square root.
const ROOT_GUESS: i32 = 0x5F37_642F;
/// The terms of one step of Newton's method, which brings that within 0.1%.
const ROOT_STEP: [f32; 2] = [1.501_314_4, 0.500_438_2];

/// The tone of one pixel.
#[inline(always)]
pub fn tone([r, g, b, _]: Pixel) -> Tone {
    let [r, g, b] = [r, g, b].map(|value| f32::from(value) + BLACK_LEVEL);
    let (red, blue, [r, g, b]) = (r - g, b - g, [r * r, g * g, b * b]);
    let light = r * LIGHT[0] + g * LIGHT[1] + b * LIGHT[2];
    let over_root = f32::from_bits((ROOT_GUESS - (light.to_bits() as i32 >> 1)) as u32);
    let root = light * over_root;
    let light = root * (ROOT_STEP[0] * 4.0 - root * over_root * (ROOT_STEP[1] * 4.0));
    let red = (r - g) * over_root * CONE_RED_WEIGHT + red * RED_WEIGHT;
    [(round(light) - MIDDLE as i32) as i16, round(red) as i16, round(blue * BLUE_WEIGHT) as i16, 0]
}

/// The nearest whole number to a value within ±4 million. Unlike a cast, a compiler can vectorise it.
#[inline(always)]
pub fn round(value: f32) -> i32 {
    (value + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

/// A tone in one word, with ten bits for each axis.
#[inline(always)]
pub fn pack(tone: Tone) -> i32 {
    let [light, red, blue, _] = tone.map(|value| i32::from(value) & 0x3FF);
    red << 22 | blue << 12 | light
}

/// How many pixels the vector loops take at a time. That many in a row are a *run*.
pub const LANES: usize = 16;

/// Where each of the CPU's own vectors is among [`LANES`]. Working through one at a time keeps a long
/// sum in registers.
#[inline(always)]
pub fn vectors<S: Simd>() -> impl Iterator<Item = Range<usize>> {
    (0..LANES / S::i32s::LEN).map(|n| n * S::i32s::LEN..(n + 1) * S::i32s::LEN)
}

/// A vector of tones, each in two 32-bit lanes. No value ever has to cross to another pixel's lane.
#[derive(Clone, Copy)]
pub struct Tones<S: Simd> {
    /// Lightness in the low half, and red to green in the high.
    pub xy: S::i32s,
    /// Blue to yellow in the low half, and anything in the high.
    pub z: S::i32s,
}

impl<S: Simd> Tones<S> {
    /// [`tone`] of each pixel.
    #[inline(always)]
    pub fn of(simd: S, pixels: &[Pixel]) -> Self {
        let words: S::i32s = S::u8s::from_slice(simd, pixels.as_flattened()).bitcast();
        let (r, g, b) = (lifted::<S>(words), lifted::<S>(words >> 8), lifted::<S>(words >> 16));
        let (red, blue, [r, g, b]) = (r - g, b - g, [r * r, g * g, b * b]);
        let light = r * LIGHT[0] + g * LIGHT[1] + b * LIGHT[2];
        let guess = S::i32s::splat(simd, ROOT_GUESS) - (light.bitcast::<S::i32s>() >> 1);
        let over_root: S::f32s = guess.bitcast();
        let root = light * over_root;
        let step =
            S::f32s::splat(simd, ROOT_STEP[0] * 4.0) - root * over_root * (ROOT_STEP[1] * 4.0);
        let x = root * step + (ROUNDER - MIDDLE);
        let y = (r - g) * over_root * CONE_RED_WEIGHT + red * RED_WEIGHT + ROUNDER;
        let z = blue * BLUE_WEIGHT + ROUNDER;
        let xy = (x.bitcast::<S::i32s>() & 0xFFFF) | (y.bitcast::<S::i32s>() << 16);
        Self { xy, z: z.bitcast() }
    }

    /// Undoes [`pack`].
    #[inline(always)]
    pub fn unpack(packed: S::i32s) -> Self {
        let xy = halves::<S>(((packed << 6) & 0xFFFF) | (packed & !0xFFFF)) >> 6;
        Self { xy: xy.bitcast(), z: (packed << 10) >> 22 }
    }

    /// The tones one by one.
    #[cfg(test)]
    pub fn to_vec(self) -> Vec<Tone> {
        let lanes = self.xy.as_slice().iter().zip(self.z.as_slice());
        lanes.map(|(&xy, &z)| [xy as i16, (xy >> 16) as i16, z as i16, 0]).collect()
    }
}

/// Each lane's two halves, as lanes of their own.
#[inline(always)]
pub fn halves<S: Simd>(lanes: S::i32s) -> S::i16s {
    lanes.bitcast()
}

/// The values from `at` on, padded at the end of the row.
#[inline(always)]
pub fn run_at<T: Copy + Default>(row: &[T], at: usize) -> [T; LANES] {
    #[cold]
    fn padded<T: Copy + Default>(rest: &[T]) -> [T; LANES] {
        std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_default())
    }
    match row[at..].first_chunk() {
        Some(&whole) => whole,
        None => padded(&row[at..]),
    }
}

#[inline(always)]
fn lifted<S: Simd>(channel: S::i32s) -> S::f32s {
    (channel & 0xFF).to_float::<S::f32s>() + BLACK_LEVEL
}

/// The squared distance between two tones.
#[inline(always)]
pub fn distance(a: Tone, b: Tone) -> i32 {
    (0..3).map(|axis| (i32::from(a[axis]) - i32::from(b[axis])).pow(2)).sum()
}

/// The squared distance between two pixels in plain red, green and blue.
#[inline(always)]
pub fn rgb_distance(a: Pixel, b: Pixel) -> i32 {
    let [r, g, b] = channel_differences(a, b);
    r * r + g * g + b * b
}

/// The largest difference between two pixels in red, green or blue.
#[inline(always)]
pub fn largest_difference(a: Pixel, b: Pixel) -> u8 {
    let [r, g, b] = channel_differences(a, b);
    r.abs().max(g.abs()).max(b.abs()) as u8
}

/// How wrong one colour looks in place of another, in levels. Tones play down a weak channel of a vivid
/// colour, which is right on average. For a worst case each channel counts in full, and green, which
/// carries most of the lightness, for half as much again.
#[inline(always)]
pub fn worst_case_error(a: [u8; 3], b: [u8; 3]) -> u8 {
    let green = a[1].abs_diff(b[1]);
    a[0].abs_diff(b[0]).max(green.saturating_add(green >> 1)).max(a[2].abs_diff(b[2]))
}

/// It works on whole words, which a compiler can vectorise.
#[inline(always)]
fn channel_differences(a: Pixel, b: Pixel) -> [i32; 3] {
    let (a, b) = (i32::from_le_bytes(a), i32::from_le_bytes(b));
    let difference = |shift: u32| (a >> shift & 0xFF) - (b >> shift & 0xFF);
    [difference(0), difference(8), difference(16)]
}
