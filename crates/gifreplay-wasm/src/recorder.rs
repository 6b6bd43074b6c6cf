//! The core's recorder.

use std::time::Duration;

use gifreplay::{Alpha, Filter, Frame};
use wasm_bindgen::prelude::*;
use web_sys::{ImageBitmap, OffscreenCanvasRenderingContext2d};

use crate::{
    canvas::{self, Reading},
    clip::Clip,
    error::Result,
    options::{Options, megabytes, rgb, seconds},
};

#[wasm_bindgen]
pub struct Recorder {
    pub(crate) recorder: gifreplay::Recorder,
    filter: Option<Filter>,
    alpha: Alpha,
    last_snapshot: Reading,
}

fn timestamp(milliseconds: f64) -> Duration {
    seconds(milliseconds / 1000.0)
}

#[wasm_bindgen]
impl Recorder {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            recorder: options.recorder()?,
            filter: options.chosen_filter(),
            alpha: options.alpha().unwrap_or_default(),
            last_snapshot: Reading::Transparent,
        })
    }

    /// Moves the timeline past a frame without keeping it, and says whether it was due.
    pub fn pass(&mut self, time_ms: f64) -> bool {
        self.recorder.ticket(timestamp(time_ms)).is_some()
    }

    pub fn hold(&mut self, time_ms: f64) {
        self.recorder.hold(timestamp(time_ms));
    }

    pub fn push(&mut self, rgba: &[u8], width: u32, height: u32, time_ms: f64) -> Result<()> {
        self.recorder
            .push(Frame::rgba(rgba, width, height)?.with_alpha(self.alpha), timestamp(time_ms))?;
        Ok(())
    }

    #[wasm_bindgen(js_name = pushBitmap)]
    pub fn push_bitmap(
        &mut self,
        bitmap: &ImageBitmap,
        scratch: &OffscreenCanvasRenderingContext2d,
        background: u32,
        time_ms: f64,
    ) -> Result<Reading> {
        let mut reading = Reading::Picture;
        for read in self.recorder.reads(timestamp(time_ms), bitmap.width(), bitmap.height()) {
            let (mut rgba, (width, height)) = canvas::read(scratch, bitmap, &read)?;
            reading = canvas::composite(&mut rgba, self.ground(background), false);
            // Firefox gives one empty snapshot of a canvas that a worker draws, so it takes two to count.
            let is_doubtful =
                matches!((self.last_snapshot, reading), (Reading::Picture, Reading::Transparent));
            if !is_doubtful || self.alpha == Alpha::Keep {
                let frame = Frame::rgba(&rgba, width, height)?.with_alpha(self.alpha);
                self.recorder.submit_read(read, frame)?;
            }
        }
        self.last_snapshot = reading;
        Ok(reading)
    }

    /// Takes rows from the bottom up, as WebGL reads them.
    #[wasm_bindgen(js_name = pushDrawingBuffer)]
    pub fn push_drawing_buffer(
        &mut self,
        mut rgba: Vec<u8>,
        width: u32,
        height: u32,
        premultiplied: bool,
        background: u32,
        time_ms: f64,
    ) -> Result<Reading> {
        let reading = canvas::composite(&mut rgba, self.ground(background), premultiplied);
        self.recorder.push(
            Frame::rgba(&rgba, width, height)?.with_alpha(self.alpha).bottom_up(),
            timestamp(time_ms),
        )?;
        Ok(reading)
    }

    #[wasm_bindgen(js_name = setArtScale)]
    pub fn set_art_scale(&mut self, scale: f64) {
        self.recorder.set_art_scale(Some(scale));
    }

    pub fn pause(&mut self) {
        self.recorder.pause();
    }

    pub fn resume(&mut self) {
        self.recorder.resume();
    }

    pub fn clear(&mut self) {
        self.recorder.clear();
    }

    pub fn mark(&mut self, name: &str) {
        self.recorder.mark(name);
    }

    /// The frame rate, the budget in megabytes, and the seconds that are kept.
    pub fn settings(&self) -> Vec<f64> {
        let recorder = &self.recorder;
        vec![recorder.fps(), recorder.budget_bytes() as f64 / 1e6, recorder.seconds()]
    }

    #[wasm_bindgen(js_name = setFps)]
    pub fn set_fps(&mut self, fps: f64) -> Result<()> {
        Ok(self.recorder.set_fps(fps)?)
    }

    #[wasm_bindgen(js_name = setSeconds)]
    pub fn set_seconds(&mut self, seconds: f64) -> Result<()> {
        Ok(self.recorder.set_seconds(seconds)?)
    }

    #[wasm_bindgen(js_name = setBudgetMb)]
    pub fn set_budget_mb(&mut self, budget: f64) -> Result<()> {
        Ok(self.recorder.set_budget_bytes(megabytes(budget))?)
    }

    /// Bytes, working bytes, clips' bytes, frames, seconds and dropped frames.
    pub fn stats(&self) -> Vec<f64> {
        let stats = self.recorder.stats();
        vec![
            stats.bytes() as f64,
            stats.working_bytes() as f64,
            stats.clip_bytes() as f64,
            stats.frames() as f64,
            stats.duration().as_secs_f64(),
            stats.dropped_frames() as f64,
        ]
    }

    pub fn clip(&self) -> Clip {
        let clip = self.recorder.clip();
        let filtered = self.filter.map(|filter| clip.with_filter(filter));
        Clip::new(&filtered.unwrap_or(clip), self.filter.unwrap_or_default())
    }

    /// What to lay a canvas on, unless it stays transparent.
    fn ground(&self, background: u32) -> Option<[u8; 3]> {
        (self.alpha != Alpha::Keep).then_some(rgb(background))
    }
}
