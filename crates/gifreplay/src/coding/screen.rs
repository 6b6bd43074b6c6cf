//! Passes what is on screen from each frame's job to the next, a band of rows at a time.
//!
//! A lossy frame depends on the one before, but each of its rows only on the same row. So a job can
//! follow one band behind the previous job, and many frames are coded at once with nothing lost.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::frame::Pixel;

pub const BAND_ROWS: usize = 16;

pub type ScreenIn = Receiver<Vec<Pixel>>;
pub type ScreenOut = Sender<Vec<Pixel>>;

pub fn screen_channel() -> (ScreenOut, ScreenIn) {
    channel()
}
