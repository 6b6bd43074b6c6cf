//! The colour space in which errors are measured.
//!
//! It mixes light as the eye's three cones do, so it knows that a little red is lost in bright green
//! and obvious in grey. Squares and square roots stand in for the usual gamma curves. The roots are
//! estimated with a few products: that is quicker than a true one, and every CPU agrees on it.

use fearless_simd::{Simd, f32x16, i16x32, i32x16, prelude::*, u8x64};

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

/// Sixteen tones, each in two 32-bit lanes. No value ever has to cross to another pixel's lane.
#[derive(Clone, Copy)]
pub struct Tones<S: Simd> {
    /// Lightness in the low half, and red to green in the high.
    pub xy: i32x16<S>,
    /// Blue to yellow in the low half, and anything in the high.
    pub z: i32x16<S>,
}

impl<S: Simd> Tones<S> {
    /// [`tone`] of each pixel.
    #[inline(always)]
    pub fn of(simd: S, pixels: &[Pixel; LANES]) -> Self {
        let words: i32x16<S> = u8x64::from_slice(simd, pixels.as_flattened()).bitcast();
        let (r, g, b) = (lifted(words), lifted(words >> 8), lifted(words >> 16));
        let (plain_blue, [r, g, b]) = (b - g, [r * r, g * g, b * b]);
        let light = r * LIGHT[0] + g * LIGHT[1] + b * LIGHT[2];
        let short = (r - g) * (SHORT[0] / 2.0) + (b - g) * (SHORT[2] / 2.0);
        let guess = over_root(light);
        let root = light * guess;
        let step = f32x16::splat(simd, ROOT_STEP[0] * 4.0) - root * guess * (ROOT_STEP[1] * 4.0);
        let x = root * step + (ROUNDER - MIDDLE);
        let y = (r - g) * guess * (LONG * RED_WEIGHT / 2.0) + ROUNDER;
        let z = short * over_root(light + short) * BLUE_WEIGHT
            + plain_blue * PLAIN_BLUE_WEIGHT
            + ROUNDER;
        let xy = (x.bitcast::<i32x16<S>>() & 0xFFFF) | (y.bitcast::<i32x16<S>>() << 16);
        Self { xy, z: z.bitcast() }
    }

    /// Undoes [`pack`].
    #[inline(always)]
    pub fn unpack(packed: i32x16<S>) -> Self {
        let xy = halves(((packed << 6) & 0xFFFF) | (packed & !0xFFFF)) >> 6;
        Self { xy: xy.bitcast(), z: (packed << 10) >> 22 }
    }

    /// The tones one by one.
    #[cfg(test)]
    pub fn to_array(self) -> [Tone; LANES] {
        let (xy, z) = (self.xy.to_array(), self.z.to_array());
        std::array::from_fn(|lane| [xy[lane] as i16, (xy[lane] >> 16) as i16, z[lane] as i16, 0])
    }
}

/// Each lane's two halves, as lanes of their own.
#[inline(always)]
pub fn halves<S: Simd>(lanes: i32x16<S>) -> i16x32<S> {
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
fn lifted<S: Simd>(channel: i32x16<S>) -> f32x16<S> {
    (channel & 0xFF).to_float::<f32x16<S>>() + BLACK_LEVEL
}

#[inline(always)]
fn over_root<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    (i32x16::splat(value.simd, ROOT_GUESS) - (value.bitcast::<i32x16<S>>() >> 1)).bitcast()
}
