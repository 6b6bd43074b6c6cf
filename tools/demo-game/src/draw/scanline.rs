//! One row of the landscape, in floating point until it is finished.

use super::canvas::Ruler;
use crate::math::{Colour, lerp, unit};

pub struct Scanline<'a> {
    columns: &'a Ruler,
    /// Red, green and blue apart, so that the loops over them vectorise.
    channels: [Vec<f32>; 3],
    amounts: Vec<f32>,
    /// Moves everything drawn to the right, which makes the lake's ripples.
    pub shift: f32,
}

impl<'a> Scanline<'a> {
    pub fn new(columns: &'a Ruler) -> Self {
        let zeros = vec![0.0; columns.centres.len()];
        let channels = std::array::from_fn(|_| zeros.clone());
        Self { columns, channels, amounts: zeros, shift: 0.0 }
    }

    pub fn fill(&mut self, colour: Colour) {
        for (channel, value) in self.channels.iter_mut().zip(colour) {
            channel.fill(value);
        }
    }

    /// Paints from `left` to `right`, with the opacity that `amount` gives for each x.
    pub fn wash(&mut self, left: f32, right: f32, colour: Colour, amount: impl Fn(f32) -> f32) {
        let range = self.columns.between(left + self.shift, right + self.shift);
        let amounts = &mut self.amounts[range.clone()];
        for (slot, x) in amounts.iter_mut().zip(&self.columns.centres[range.clone()]) {
            *slot = amount(x - self.shift);
        }
        for (channel, target) in self.channels.iter_mut().zip(colour) {
            for (value, &amount) in channel[range.clone()].iter_mut().zip(&*amounts) {
                *value = lerp(*value, target, amount);
            }
        }
    }

    /// Paints from `left` to `right`, with smooth ends.
    pub fn span(&mut self, left: f32, right: f32, colour: Colour) {
        let edge = self.columns.pixel * 0.7;
        let sharpness = 0.5 / edge;
        self.wash(left - edge, right + edge, colour, |x| {
            unit(unit(0.5 + (x - left) * sharpness) - unit(0.5 + (x - right) * sharpness))
        });
    }

    pub fn write(&self, pixels: &mut [[u8; 4]]) {
        // Adding 2^23 leaves the rounded value in the low bits. A cast would not vectorise.
        let byte = |value: f32| (value + 8_388_608.0).to_bits() & 255;
        let [red, green, blue] = &self.channels;
        for (((pixel, &red), &green), &blue) in pixels.iter_mut().zip(red).zip(green).zip(blue) {
            *pixel = (byte(red) | byte(green) << 8 | byte(blue) << 16 | 255 << 24).to_le_bytes();
        }
    }
}
