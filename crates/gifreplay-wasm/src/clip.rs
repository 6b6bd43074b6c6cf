//! Snapshots, and their exports.

use std::mem;

use gifreplay::{ClipReader, Filter, Step, Summary, scaled_side};
use wasm_bindgen::{Clamped, prelude::*};

use crate::{error::Result, options::Options, seconds};

#[wasm_bindgen]
pub struct Clip {
    reader: ClipReader,
    filter: Filter,
}

impl Clip {
    pub fn new(clip: &gifreplay::Clip, filter: Filter) -> Self {
        Self { reader: clip.reader(), filter }
    }

    fn clip(&self) -> &gifreplay::Clip {
        self.reader.clip()
    }
}

#[wasm_bindgen]
impl Clip {
    /// Width, height, seconds and frame rate.
    pub fn shape(&self) -> Vec<f64> {
        let clip = self.clip();
        vec![clip.width().into(), clip.height().into(), clip.duration().as_secs_f64(), clip.fps()]
    }

    #[wasm_bindgen(js_name = frameTimes)]
    pub fn frame_times(&self) -> Vec<f64> {
        let clip = self.clip();
        (0..clip.frame_count()).map(|index| clip.frame_start(index).as_secs_f64()).collect()
    }

    #[wasm_bindgen(js_name = markerNames)]
    pub fn marker_names(&self) -> Vec<String> {
        self.clip().markers().iter().map(|marker| marker.name().to_owned()).collect()
    }

    #[wasm_bindgen(js_name = markerTimes)]
    pub fn marker_times(&self) -> Vec<f64> {
        self.clip().markers().iter().map(|marker| marker.time().as_secs_f64()).collect()
    }

    #[wasm_bindgen(js_name = frameAt)]
    pub fn frame_at(&mut self, time: f64, width: u32) -> Result<Clamped<Vec<u8>>> {
        let frame = self.reader.frame_at(seconds(time))?.as_frame();
        let height = scaled_side(frame.height(), width, frame.width());
        Ok(Clamped(frame.resized(width, height, self.filter)?.into_rgba()))
    }

    pub fn estimate(&self, edits: &Options, options: &Options) -> Result<Estimate> {
        Ok(Estimate(edits.edit(self.clip())?.estimate(&options.gif()?)?))
    }

    pub fn export(&self, edits: &Options, options: &Options) -> Result<Export> {
        let export = edits.edit(self.clip())?.export(options.gif()?)?;
        Ok(Export { export, written: Vec::new(), summary: None })
    }
}

#[wasm_bindgen]
pub struct Estimate(gifreplay::Estimate);

#[wasm_bindgen]
impl Estimate {
    /// Codes a few frames. Once done, it returns the bytes, and then the width, height, frame rate
    /// and quality, each of which is zero unless the cap lowers it.
    pub fn step(&mut self) -> Result<Option<Vec<f64>>> {
        self.0.step()?;
        Ok(self.0.forecast().map(|forecast| {
            let (width, height) = forecast.lowered_size().unwrap_or_default();
            let fps = forecast.lowered_fps().unwrap_or(0.0);
            let quality = forecast.lowered_quality().unwrap_or(0);
            vec![forecast.bytes() as f64, width.into(), height.into(), fps, quality.into()]
        }))
    }
}

#[wasm_bindgen]
pub struct Export {
    export: gifreplay::Export,
    written: Vec<u8>,
    summary: Option<Summary>,
}

#[wasm_bindgen]
impl Export {
    /// Encodes about a frame, and returns the progress.
    pub fn step(&mut self) -> Result<f32> {
        Ok(match self.export.step(&mut self.written)? {
            Step::Working(progress) => progress,
            Step::Done(summary) => {
                self.summary = Some(summary);
                1.0
            }
        })
    }

    /// The bytes written since the last call. Wasm memory never shrinks, so they must not pile up.
    pub fn take(&mut self) -> Vec<u8> {
        mem::take(&mut self.written)
    }

    /// Once done: width, height, frames, seconds, frame rate, and the quality or zero.
    pub fn summary(&self) -> Option<Vec<f64>> {
        let summary = self.summary.as_ref()?;
        Some(vec![
            summary.width().into(),
            summary.height().into(),
            summary.frames() as f64,
            summary.duration().as_secs_f64(),
            summary.fps(),
            summary.quality().unwrap_or(0).into(),
        ])
    }
}
