//! The rates and channels that are accepted, and their conversion to the 16-bit stereo that is kept.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

use crate::error::{Error, Result};

/// A sample frame as it is kept: left and right. Mono has the same sample in both.
pub(super) type Stereo = [i16; 2];

/// The 16-bit value of a sample of 1.
pub(super) const FULL_SCALE: f32 = 32768.0;
pub(super) const MAX_CHANNELS: usize = 8;
/// The limiter's release time, in seconds. A shorter one would follow a bass note's waves, and distort it.
const RELEASE: f32 = 0.5;

const LEFT: [f32; 2] = [1.0, 0.0];
const RIGHT: [f32; 2] = [0.0, 1.0];
const CENTRE: [f32; 2] = [HALF_POWER; 2];
const BASS: [f32; 2] = [0.0; 2];
const REAR_LEFT: [f32; 2] = [HALF_POWER, 0.0];
const REAR_RIGHT: [f32; 2] = [0.0, HALF_POWER];
const REAR: [f32; 2] = [0.5; 2];

/// For each number of channels, in WAV's order, how much of each goes to the left and to the right.
const DOWNMIX: [&[[f32; 2]]; MAX_CHANNELS] = [
    &[[1.0, 1.0]],
    &[LEFT, RIGHT],
    &[LEFT, RIGHT, CENTRE],
    &[LEFT, RIGHT, REAR_LEFT, REAR_RIGHT],
    &[LEFT, RIGHT, CENTRE, REAR_LEFT, REAR_RIGHT],
    &[LEFT, RIGHT, CENTRE, BASS, REAR_LEFT, REAR_RIGHT],
    &[LEFT, RIGHT, CENTRE, BASS, REAR, REAR_LEFT, REAR_RIGHT],
    &[LEFT, RIGHT, CENTRE, BASS, REAR_LEFT, REAR_RIGHT, REAR_LEFT, REAR_RIGHT],
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct SampleFormat {
    pub(super) rate: u32,
    pub(super) channels: u16,
}

impl SampleFormat {
    pub(crate) fn new(rate: u32, channels: u16) -> Result<Self> {
        if !(8000..=384_000).contains(&rate) {
            let reason = format_args!("{rate} Hz is not from 8000 to 384000");
            return Err(Error::invalid("sample rate", reason));
        }
        if !(1..=MAX_CHANNELS).contains(&usize::from(channels)) {
            let reason = format_args!("{channels} is not from 1 to {MAX_CHANNELS}");
            return Err(Error::invalid("channels", reason));
        }
        Ok(Self { rate, channels })
    }
}

/// Converts one signal to stereo. Channels that are mixed can add up to more than full scale, so a
/// limiter turns such a passage down where a cast would clip it.
pub(super) struct Downmix {
    format: SampleFormat,
    /// How far the limiter's gain is below 1.
    reduction: f32,
}

impl Downmix {
    pub(super) fn new(format: SampleFormat) -> Self {
        Self { format, reduction: 0.0 }
    }

    /// Gives `keep` each whole sample frame of `samples`.
    #[inline]
    pub(super) fn convert<S: Sample>(&mut self, samples: &[S], mut keep: impl FnMut(Stereo)) {
        match usize::from(self.format.channels) {
            1 => samples.iter().for_each(|sample| keep([sample.to_i16(); 2])),
            2 => samples.as_chunks().0.iter().for_each(|pair: &[S; 2]| keep(pair.map(S::to_i16))),
            channels => {
                let decay = 1.0 - (RELEASE * self.format.rate as f32).recip();
                for frame in samples.chunks_exact(channels) {
                    let (mut left, mut right) = (0.0_f32, 0.0_f32);
                    for (sample, [to_left, to_right]) in frame.iter().zip(DOWNMIX[channels - 1]) {
                        let sample = f32::from(sample.to_i16());
                        (left, right) = (left + sample * to_left, right + sample * to_right);
                    }
                    let peak = left.abs().max(right.abs()).max(FULL_SCALE);
                    // The floor is too small to change the gain, and keeps clear of slow subnormals.
                    self.reduction =
                        (self.reduction * decay).max(1.0 - FULL_SCALE / peak).max(1e-9);
                    keep([left, right].map(|side| (side * (1.0 - self.reduction)) as i16));
                }
            }
        }
    }
}

pub(super) trait Sample: Copy {
    fn to_i16(self) -> i16;
}

impl Sample for i16 {
    #[inline]
    fn to_i16(self) -> i16 {
        self
    }
}

impl Sample for f32 {
    /// The cast clips what is too loud, and makes NaN silent. `round` would be a call to libm.
    #[inline]
    fn to_i16(self) -> i16 {
        (self * FULL_SCALE + 0.5f32.copysign(self)) as i16
    }
}
