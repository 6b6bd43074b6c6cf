//! The colour space in which errors are measured.
//!
//! It mixes light as the eye's three cones do, so it knows that a little red is lost in bright green
//! and obvious in grey. Squares and square roots stand in for the usual gamma curves. The roots are
//! estimated with a few products: that is quicker than a true one, and every CPU agrees on it.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use crate::frame::Pixel;

/// Lightness (-512 to 511, four to a grey level), red to green, blue to yellow, and zero. Red
/// to green stays between -150 and 230, and blue to yellow between -320 and 340.
pub type Tone = [i16; 4];

/// Keeps the curve from being infinitely steep at black.
const BLACK_LEVEL: f32 = 16.0;
/// Taken from lightness, to centre it.
const MIDDLE: f32 = BLACK_LEVEL * 4.0 + 510.0;
/// The mean of the long and medium cones, and how far the short one is from that.
const LIGHT: [f32; 3] = [0.265, 0.657, 0.078];
const SHORT: [f32; 3] = [-0.022, -0.452, 0.474];
/// How far the long cone is from the medium, as a share of red less green.
const LONG: f32 = 0.07;
/// How much the two colour axes count beside lightness.
const RED_WEIGHT: f32 = 12.0;
const BLUE_WEIGHT: f32 = 1.3;
/// By the cones alone a little blue hardly shows in yellow, and a small yellow thing comes out dull.
const PLAIN_BLUE_WEIGHT: f32 = 0.7;
/// Adding this to a small float leaves it rounded to a whole number in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// A float's bits, halved and taken from this, are within 4% of one over its square root.
const ROOT_GUESS: i32 = 0x5F37_642F;
/// The terms of one step of Newton's method, which brings that within 0.1%.
const ROOT_STEP: [f32; 2] = [1.501_314_4, 0.500_438_2];

/// The tone of one pixel. A difference of two roots is taken as the difference over twice a root.
#[inline(always)]
pub fn tone([r, g, b, _]: Pixel) -> Tone {
    let [r, g, b] = [r, g, b].map(|value| f32::from(value) + BLACK_LEVEL);
    let (plain_blue, [r, g, b]) = (b - g, [r * r, g * g, b * b]);
    let over_root =
        |value: f32| f32::from_bits((ROOT_GUESS - (value.to_bits() as i32 >> 1)) as u32);
    let light = r * LIGHT[0] + g * LIGHT[1] + b * LIGHT[2];
    let short = (r - g) * (SHORT[0] / 2.0) + (b - g) * (SHORT[2] / 2.0);
    let guess = over_root(light);
    let root = light * guess;
    let [light, red, blue] = [
        root * (ROOT_STEP[0] * 4.0 - root * guess * (ROOT_STEP[1] * 4.0)),
        (r - g) * guess * (LONG * RED_WEIGHT / 2.0),
        short * over_root(light + short) * BLUE_WEIGHT + plain_blue * PLAIN_BLUE_WEIGHT,
    ]
    .map(|value| round(value) as i16);
    [light - MIDDLE as i16, red, blue, 0]
}

/// The nearest whole number to a value within ±4 million. Unlike a cast, a compiler can vectorise it.
#[inline(always)]
pub fn round(value: f32) -> i32 {
    (value + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

/// A tone in ten bits an axis. Bits 10 and 11 are clear, so it is never -1.
#[inline(always)]
pub fn pack(tone: Tone) -> i32 {
    let [light, red, blue, _] = tone.map(|value| i32::from(value) & 0x3FF);
    red << 22 | blue << 12 | light
}

/// How many pixels the vector loops take at a time.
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
        let (plain_blue, [r, g, b]) = (b - g, [r * r, g * g, b * b]);
        let light = r * LIGHT[0] + g * LIGHT[1] + b * LIGHT[2];
        let short = (r - g) * (SHORT[0] / 2.0) + (b - g) * (SHORT[2] / 2.0);
        let guess = over_root(simd, light);
        let root = light * guess;
        let step = S::f32s::splat(simd, ROOT_STEP[0] * 4.0) - root * guess * (ROOT_STEP[1] * 4.0);
        let x = root * step + (ROUNDER - MIDDLE);
        let y = (r - g) * guess * (LONG * RED_WEIGHT / 2.0) + ROUNDER;
        let z = short * over_root(simd, light + short) * BLUE_WEIGHT
            + plain_blue * PLAIN_BLUE_WEIGHT
            + ROUNDER;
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

#[inline(always)]
fn over_root<S: Simd>(simd: S, value: S::f32s) -> S::f32s {
    (S::i32s::splat(simd, ROOT_GUESS) - (value.bitcast::<S::i32s>() >> 1)).bitcast()
}
