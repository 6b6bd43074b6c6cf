//! Passes what is on screen from each frame's job to the next, a *band* of rows at a time.
//!
//! A frame depends on the one before, but each of its rows only on the same row. So a job can
//! follow one band behind the previous job, and several frames are coded at once with nothing lost.
//! The screen's upper and lower halves travel apart, since a job may work down both at once.

use crate::{
    channel::{Receiver, Sender, channel},
    frame::{Image, Pixel},
    gif::palette::LANES,
};

const BAND_ROWS: usize = 24;

/// Some rows of the screen, then [`LANES`] spare pixels. A pixel that no image has painted is clear.
pub type Band = Vec<Pixel>;
pub type ScreenIn = [Receiver<Band>; 2];
pub type ScreenOut = [Sender<Band>; 2];

/// A row's number, and its pixels. Those after it follow, so that its last vector may run past its end.
pub type ScreenRow<'a> = (usize, &'a mut [Pixel]);

pub fn screen_channel() -> (ScreenOut, ScreenIn) {
    let ((upper_out, upper_in), (lower_out, lower_in)) = (channel(), channel());
    ([upper_out, lower_out], [upper_in, lower_in])
}

/// One job's link to the screen.
pub struct Screen {
    /// What the previous job leaves, or `None` if the screen is empty.
    pub from: Option<ScreenIn>,
    pub to: ScreenOut,
}

impl Screen {
    /// Has `paint` work on each row, once the previous job is done with it. `None` means that that job
    /// died. It gets one row at a time from the top down, or one of each half if the frame `is_split`.
    pub fn paint(
        &self,
        frame: &Image,
        is_split: bool,
        paint: &mut dyn FnMut(&mut [ScreenRow<'_>]),
    ) -> Option<()> {
        let (width, height) = (frame.width as usize, frame.height as usize);
        let ends = [0, height.div_ceil(2), height];
        for halves in [0, 1].chunks(if is_split { 2 } else { 1 }) {
            for offset in (0..ends[1]).step_by(BAND_ROWS) {
                let mut bands = Vec::new();
                for &half in halves {
                    let top = ends[half] + offset;
                    let rows = top..ends[half + 1].min(top + BAND_ROWS);
                    let band = match &self.from {
                        Some(from) => from[half].recv().ok()?,
                        None => vec![[0; 4]; rows.len() * width + LANES],
                    };
                    bands.push((rows, band));
                }
                for n in 0..bands[0].0.len() {
                    let reached = bands.iter_mut().filter(|(rows, _)| n < rows.len());
                    paint(
                        &mut reached
                            .map(|(rows, band)| (rows.start + n, &mut band[n * width..]))
                            .collect::<Vec<_>>(),
                    );
                }
                for (&half, (_, band)) in halves.iter().zip(bands) {
                    // Nobody listens after the last frame, or after one that is erased.
                    self.to[half].send(band).ok();
                }
            }
        }
        Some(())
    }
}
