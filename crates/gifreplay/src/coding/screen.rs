//! Passes what is on screen from each frame's job to the next, a band of rows at a time.
//!
//! A lossy frame depends on the one before, but each of its rows only on the same row. So a job can
//! follow one band behind the previous job, and many frames are coded at once with nothing lost.

use fearless_simd::{Level, dispatch};

use crate::{
    channel::{Receiver, Sender, channel},
    frame::Pixel,
    palette::{LANES, pack, tone},
};

pub const BAND_ROWS: usize = 32;

pub type ScreenIn = Receiver<Band>;
pub type ScreenOut = Sender<Band>;

pub fn screen_channel() -> (ScreenOut, ScreenIn) {
    channel()
}

/// Some rows of the screen, as packed tones.
pub struct Band {
    tones: Vec<i32>,
    width: usize,
}

impl Band {
    /// The band that shows exactly these pixels.
    pub fn of(level: Level, pixels: &[Pixel], width: usize) -> Self {
        let mut tones = vec![0; pixels.len() + LANES];
        dispatch!(level, _ => for (packed, &pixel) in tones.iter_mut().zip(pixels) {
            *packed = pack(tone(pixel));
        });
        Self { tones, width }
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn tones(&self) -> impl Iterator<Item = crate::palette::Tone> {
        let axis = |packed: i32, shift: u32| (packed << shift >> 22) as i16;
        let tones = self.tones[..self.tones.len() - LANES].iter();
        tones.map(move |&tone| [axis(tone, 22), axis(tone, 0), axis(tone, 10), 0])
    }

    /// Row `y` from column `left` on. The last vector runs into the next row.
    pub fn row(&mut self, y: usize, left: usize) -> &mut [[i32; LANES]] {
        self.tones[y * self.width + left..].as_chunks_mut().0
    }
}
