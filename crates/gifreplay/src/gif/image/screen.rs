//! Passes what is on screen from each frame's job to the next, a band of rows at a time.
//!
//! A lossy frame depends on the one before, but each of its rows only on the same row. So a job can
//! follow one band behind the previous job, and many frames are coded at once with nothing lost.
//! The screen's two halves travel apart, since a job may work down both at once.

use std::{mem, ops::Range};

use fearless_simd::{Level, dispatch};

use crate::{
    channel::{Receiver, Sender, channel},
    frame::{Image, Pixel},
    gif::palette::{LANES, pack, tone},
};

const BAND_ROWS: usize = 24;

pub type ScreenIn = [Receiver<Band>; 2];
pub type ScreenOut = [Sender<Band>; 2];

pub fn screen_channel() -> (ScreenOut, ScreenIn) {
    let ((upper_out, upper_in), (lower_out, lower_in)) = (channel(), channel());
    ([upper_out, lower_out], [upper_in, lower_in])
}

/// One job's hold on the screen. It must arrive at and leave each row of a half in turn.
pub struct Screen<'a> {
    level: Level,
    width: usize,
    height: usize,
    /// What is on screen, if no job has to say.
    known: Option<&'a Image>,
    from: &'a ScreenIn,
    to: &'a ScreenOut,
    held: [Band; 2],
}

impl<'a> Screen<'a> {
    pub fn new(
        level: Level,
        frame: &Image,
        known: Option<&'a Image>,
        from: &'a ScreenIn,
        to: &'a ScreenOut,
    ) -> Self {
        let (width, height) = (frame.width as usize, frame.height as usize);
        Self { level, width, height, known, from, to, held: Default::default() }
    }

    /// Waits for the job before to be done with row `y`. `None` means that it died.
    pub fn arrive_at(&mut self, y: usize) -> Option<()> {
        let (half, rows) = self.band_of(y);
        if y == rows.start {
            self.held[half] = match self.known {
                Some(image) => {
                    Band::of(self.level, &image.pixels[y * self.width..rows.end * self.width])
                }
                None => self.from[half].recv().ok()?,
            };
        }
        Some(())
    }

    /// Row `y` from column `left` on. The last vector runs into the next row.
    pub fn row(&mut self, y: usize, left: usize) -> &mut [[i32; LANES]] {
        let (half, rows) = self.band_of(y);
        self.held[half].0[(y - rows.start) * self.width + left..].as_chunks_mut().0
    }

    pub fn leave(&mut self, y: usize) {
        let (half, rows) = self.band_of(y);
        if y + 1 == rows.end {
            // Nobody listens after the last frame, or before an exact one.
            self.to[half].send(mem::take(&mut self.held[half])).ok();
        }
    }

    /// The half that row `y` is in, and the rows of its band.
    fn band_of(&self, y: usize) -> (usize, Range<usize>) {
        let middle = self.height.div_ceil(2);
        let (half, rows) = if y < middle { (0, 0..middle) } else { (1, middle..self.height) };
        let top = y - (y - rows.start) % BAND_ROWS;
        (half, top..rows.end.min(top + BAND_ROWS))
    }
}

/// Some rows of the screen, as packed tones.
#[derive(Default)]
pub struct Band(Vec<i32>);

impl Band {
    /// The band that shows exactly these pixels.
    fn of(level: Level, pixels: &[Pixel]) -> Self {
        let mut tones = vec![0; pixels.len() + LANES];
        dispatch!(level, _ => for (packed, &pixel) in tones.iter_mut().zip(pixels) {
            *packed = pack(tone(pixel));
        });
        Self(tones)
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn tones(&self) -> impl Iterator<Item = crate::gif::palette::Tone> {
        let axis = |packed: i32, shift: u32| (packed << shift >> 22) as i16;
        let tones = self.0[..self.0.len() - LANES].iter();
        tones.map(move |&tone| [axis(tone, 22), axis(tone, 0), axis(tone, 10), 0])
    }
}
