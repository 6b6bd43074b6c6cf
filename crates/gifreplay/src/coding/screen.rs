//! Passes what is on screen from each frame's job to the next, a band of rows at a time.
//!
//! A lossy frame depends on the one before, but each of its rows only on the same row. So a job can
//! follow one band behind the previous job, and many frames are coded at once with nothing lost.

use fearless_simd::{Level, dispatch, prelude::*};

use super::rows::eight;
use crate::{
    channel::{Receiver, Sender, channel},
    frame::Pixel,
    palette::Tones,
};

pub const BAND_ROWS: usize = 32;

/// Some rows of the screen, as [packed](Tones::packed) tones.
pub type Band = Vec<i32>;
pub type ScreenIn = Receiver<Band>;
pub type ScreenOut = Sender<Band>;

pub fn screen_channel() -> (ScreenOut, ScreenIn) {
    channel()
}

/// The band that shows exactly these pixels.
pub fn band_of(level: Level, pixels: &[Pixel]) -> Band {
    let mut band = Vec::with_capacity(pixels.len() + 7);
    dispatch!(level, simd => for at in (0..pixels.len()).step_by(8) {
        band.extend(Tones::of(simd, &eight(pixels, at)).packed().to_array());
    });
    band.truncate(pixels.len());
    band
}
