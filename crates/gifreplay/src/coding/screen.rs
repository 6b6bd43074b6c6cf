//! Passes what is on screen from each frame's job to the next, a band of rows at a time.
//!
//! A lossy frame depends on the one before, but each of its rows only on the same row. So a job can
//! follow one band behind the previous job, and many frames are coded at once with nothing lost.

use fearless_simd::{Level, dispatch, prelude::*};

use crate::{
    channel::{Receiver, Sender, channel},
    frame::Pixel,
    palette::{LANES, Tones, run_at},
};

pub const BAND_ROWS: usize = 32;

pub type ScreenIn = Receiver<Band>;
pub type ScreenOut = Sender<Band>;
/// Each axis of a row's tones, from some column on, padded to whole vectors.
pub type ScreenRow<'a> = [&'a mut [[i16; LANES]]; 3];

pub fn screen_channel() -> (ScreenOut, ScreenIn) {
    channel()
}

/// Some rows of the screen, as tones.
pub struct Band {
    axes: [Vec<i16>; 3],
    width: usize,
}

impl Band {
    /// The band that shows exactly these pixels.
    pub fn of(level: Level, pixels: &[Pixel], width: usize) -> Self {
        let mut axes = [(); 3].map(|()| vec![0; pixels.len() + LANES]);
        dispatch!(level, simd => for at in (0..pixels.len()).step_by(LANES) {
            for (axis, tones) in axes.iter_mut().zip(Tones::of(simd, &run_at(pixels, at)).0) {
                tones.store_slice(&mut axis[at..][..LANES]);
            }
        });
        Self { axes, width }
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn tones(&self) -> impl Iterator<Item = crate::palette::Tone> {
        let [light, red, blue] = &self.axes;
        (0..light.len() - LANES).map(|at| [light[at], red[at], blue[at], 0])
    }

    pub fn row(&mut self, y: usize, left: usize) -> ScreenRow<'_> {
        self.axes.each_mut().map(|axis| axis[y * self.width + left..].as_chunks_mut().0)
    }
}
