//! The colour space in which errors are measured.
//!
//! It mixes light as the eye's three cones do, so it knows that a little blue is lost in bright green
//! and obvious in grey. Squares and square roots stand in for the usual gamma curves: they are cheap,
//! and IEEE 754 fixes their results, so every CPU agrees.

use fearless_simd::{Simd, f32x16, i16x16, i32x16, prelude::*, u8x64};

use crate::frame::Pixel;

/// Lightness (0 to 1020, four to a grey level), red to green, blue to yellow, and zero. The two
/// colour axes stay within ±511.
pub type Tone = [i16; 4];

/// Keeps the curve from being infinitely steep at black.
const BLACK_LEVEL: f32 = 16.0;
const CONES: [[f32; 3]; 3] = [[0.30, 0.622, 0.078], [0.23, 0.692, 0.078], [0.243, 0.205, 0.552]];
/// How much the two colour axes count beside lightness.
const RED_WEIGHT: f32 = 12.0;
const BLUE_WEIGHT: f32 = 2.8;
/// Adding this to a small float leaves it rounded to a whole number in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// The tone of one pixel.
pub fn tone([r, g, b, _]: Pixel) -> Tone {
    let [r, g, b] = [r, g, b].map(|value| f32::from(value) + BLACK_LEVEL).map(|v| v * v);
    let [long, medium, short] = CONES.map(|cone| (r * cone[0] + g * cone[1] + b * cone[2]).sqrt());
    let light = long + medium;
    [
        light * 2.0 - BLACK_LEVEL * 4.0,
        (long - medium) * RED_WEIGHT,
        (short - light * 0.5) * BLUE_WEIGHT,
        0.0,
    ]
    .map(|value| round(value) as i16)
}

/// The nearest whole number to a value within ±4 million. Unlike a cast, a compiler can vectorise it.
#[inline(always)]
pub fn round(value: f32) -> i32 {
    (value + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

/// A tone in ten bits an axis, which is never negative.
pub fn pack(tone: Tone) -> i32 {
    let [light, red, blue, _] = tone.map(|value| i32::from(value) & 0x3FF);
    light << 20 | red << 10 | blue
}

/// How many pixels the vector loops take at a time.
pub const LANES: usize = 16;

/// Sixteen tones, an axis to a vector.
#[derive(Clone, Copy)]
pub struct Tones<S: Simd>(pub [i16x16<S>; 3]);

impl<S: Simd> Tones<S> {
    /// [`tone`] of each pixel.
    #[inline(always)]
    pub fn of(simd: S, pixels: &[Pixel; LANES]) -> Self {
        let words: i32x16<S> = u8x64::from_slice(simd, pixels.as_flattened()).bitcast();
        let rgb = [light(words), light(words >> 8), light(words >> 16)];
        let (long, medium, short) = (cone(rgb, CONES[0]), cone(rgb, CONES[1]), cone(rgb, CONES[2]));
        let light = long + medium;
        Self([
            rounded(light * 2.0 - BLACK_LEVEL * 4.0),
            rounded((long - medium) * RED_WEIGHT),
            rounded((short - light * 0.5) * BLUE_WEIGHT),
        ])
    }

    /// Undoes [`pack`]. A negative value gives a negative lightness.
    #[inline(always)]
    pub fn unpack(packed: i32x16<S>) -> Self {
        Self([narrow(packed >> 20), narrow((packed << 12) >> 22), narrow((packed << 22) >> 22)])
    }

    /// The tones one by one.
    #[inline(always)]
    pub fn to_array(self) -> [Tone; LANES] {
        let [light, red, blue] = self.0;
        std::array::from_fn(|lane| [light[lane], red[lane], blue[lane], 0])
    }
}

/// Joins two vectors, lane by lane, as the low and the high halves of wider lanes.
#[inline(always)]
pub fn pairs<S: Simd>(low: i16x16<S>, high: i16x16<S>) -> i32x16<S> {
    let (first, second) = low.interleave(high);
    first.combine(second).bitcast()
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
fn light<S: Simd>(channel: i32x16<S>) -> f32x16<S> {
    let value = (channel & 0xFF).to_float::<f32x16<S>>() + BLACK_LEVEL;
    value * value
}

#[inline(always)]
fn cone<S: Simd>([r, g, b]: [f32x16<S>; 3], mix: [f32; 3]) -> f32x16<S> {
    (r * mix[0] + g * mix[1] + b * mix[2]).sqrt()
}

#[inline(always)]
fn rounded<S: Simd>(value: f32x16<S>) -> i16x16<S> {
    narrow((value + ROUNDER).bitcast::<i32x16<S>>() - ROUNDER.to_bits() as i32)
}

#[inline(always)]
fn narrow<S: Simd>(values: i32x16<S>) -> i16x16<S> {
    let (low, high) = values.split();
    low.saturating_narrow(high)
}
