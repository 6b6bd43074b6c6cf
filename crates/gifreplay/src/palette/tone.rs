//! The colour space in which errors are measured.
//!
//! It mixes light as the eye's three cones do, so it knows that a little blue is lost in bright green
//! and obvious in grey. Squares and square roots stand in for the usual gamma curves: they are cheap,
//! and IEEE 754 fixes their results, so every CPU agrees.

use fearless_simd::{Simd, f32x8, i16x16, i32x8, prelude::*, u8x32};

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
    .map(|value| (value + ROUNDER).to_bits() as i16)
}

/// A tone in ten bits an axis, which is never negative.
pub fn pack(tone: Tone) -> i32 {
    let [light, red, blue, _] = tone.map(|value| i32::from(value) & 0x3FF);
    light | red << 10 | blue << 20
}

/// Eight tones, an axis to a vector.
#[derive(Clone, Copy)]
pub struct Tones<S: Simd>(pub [i32x8<S>; 3]);

impl<S: Simd> Tones<S> {
    /// [`tone`] of eight pixels.
    #[inline(always)]
    pub fn of(simd: S, pixels: &[Pixel; 8]) -> Self {
        let words: i32x8<S> = u8x32::from_slice(simd, pixels.as_flattened()).bitcast();
        let rgb = [light(words), light(words >> 8), light(words >> 16)];
        let (long, medium, short) = (cone(rgb, CONES[0]), cone(rgb, CONES[1]), cone(rgb, CONES[2]));
        let light = long + medium;
        Self([
            round(light * 2.0 - BLACK_LEVEL * 4.0),
            round((long - medium) * RED_WEIGHT),
            round((short - light * 0.5) * BLUE_WEIGHT),
        ])
    }

    /// [`pack`] of each.
    #[inline(always)]
    pub fn packed(self) -> i32x8<S> {
        let [light, red, blue] = self.0;
        light | (red & 0x3FF) << 10 | (blue & 0x3FF) << 20
    }

    #[inline(always)]
    pub fn unpack(packed: i32x8<S>) -> Self {
        Self([packed & 0x3FF, (packed << 12) >> 22, (packed << 2) >> 22])
    }

    /// The tones one by one.
    #[inline(always)]
    pub fn to_array(self) -> [Tone; 8] {
        let [light, red, blue] = self.0;
        let (low, high) = (light | (red << 16)).interleave(blue & 0xFFFF);
        let mut tones = [[0; 4]; 8];
        let (first, second) = tones.as_flattened_mut().split_at_mut(16);
        low.bitcast::<i16x16<S>>().store_slice(first);
        high.bitcast::<i16x16<S>>().store_slice(second);
        tones
    }
}

#[inline(always)]
fn light<S: Simd>(channel: i32x8<S>) -> f32x8<S> {
    let value = (channel & 0xFF).to_float::<f32x8<S>>() + BLACK_LEVEL;
    value * value
}

#[inline(always)]
fn cone<S: Simd>([r, g, b]: [f32x8<S>; 3], mix: [f32; 3]) -> f32x8<S> {
    (r * mix[0] + g * mix[1] + b * mix[2]).sqrt()
}

#[inline(always)]
fn round<S: Simd>(value: f32x8<S>) -> i32x8<S> {
    (value + ROUNDER).bitcast::<i32x8<S>>() - ROUNDER.to_bits() as i32
}
