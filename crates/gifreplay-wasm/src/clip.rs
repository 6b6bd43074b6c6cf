//! Snapshots, and their exports.

use std::mem;

use gifreplay::{
    Alpha, ClipReader, Filter, Forecast, FoundLoop, GifOptions, LoopFinder, SegmentCache, Step,
    Summary,
    front_end::{self, Framing, Loan},
    scaled_side,
};
use wasm_bindgen::{Clamped, prelude::*};

use crate::{
    error::{Failure, Result},
    options::{Options, seconds},
};

#[wasm_bindgen]
pub struct Clip {
    reader: ClipReader,
    filter: Filter,
    /// Where its loop lay before it was cut, if it was searched for.
    found: Option<FoundLoop>,
    loan: Option<Loan>,
    /// Its edits share it.
    cache: SegmentCache,
}

impl Clip {
    pub fn new(clip: &gifreplay::Clip, filter: Filter) -> Self {
        let cache = SegmentCache::for_trims_of(clip);
        Self { reader: clip.reader(), filter, found: None, loan: None, cache }
    }

    pub fn clip(&self) -> &gifreplay::Clip {
        self.reader.clip()
    }

    /// Refuses to keep alpha that was never recorded, which would quietly give an opaque GIF.
    fn gif(&self, options: &Options) -> Result<GifOptions> {
        let clip = self.clip();
        if options.is_video() {
            let reason = "invalid format: a video needs a recorder from \"gifreplay/video\"";
            return Err(Failure::invalid_option(reason));
        }
        if options.alpha() == Some(Alpha::Keep) && !clip.has_alpha() && !clip.is_empty() {
            let reason = "invalid alpha: to keep it, give createRecorder the same option";
            return Err(Failure::invalid_option(reason));
        }
        let gif = options.gif()?;
        Ok(if options.is_set("keepsSegments") { gif.cache(&self.cache) } else { gif })
    }
}

#[wasm_bindgen]
impl Clip {
    /// Width, height, seconds and frame rate.
    pub fn shape(&self) -> Vec<f64> {
        let clip = self.clip();
        vec![clip.width().into(), clip.height().into(), clip.duration().as_secs_f64(), clip.fps()]
    }

    /// For the overlay: the art's multiple and the set width, or zeros, and whether it is for video.
    pub fn framing(&self) -> Vec<u32> {
        let Framing { art_multiple, max_width, is_for_video, .. } = self.clip().framing();
        let [multiple, max_width] = [art_multiple, max_width].map(Option::unwrap_or_default);
        vec![multiple, max_width, is_for_video.into()]
    }

    /// The start, end and similarity of the loop that was found, or nothing.
    #[wasm_bindgen(js_name = foundLoop)]
    pub fn found_loop(&self) -> Option<Vec<f64>> {
        let found = self.found?;
        Some(vec![
            found.start().as_secs_f64(),
            found.end().as_secs_f64(),
            found.similarity().into(),
        ])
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

    /// One picture as it is saved: with the edits and the watermark.
    pub fn still(&self, time: f64, options: &Options) -> Result<Clamped<Vec<u8>>> {
        let mut image = options.edit(self.clip())?.reader().frame_at(seconds(time))?.clone();
        if let Some(watermark) = options.watermark()? {
            watermark.apply(&mut image)?;
        }
        Ok(Clamped(image.into_rgba()))
    }

    /// Keeps its frames from costing the recording any history, while it waits to be saved.
    pub fn lend(&mut self) {
        self.loan = Some(self.clip().lend());
    }

    pub fn edit(&self, edits: &Options) -> Result<Editing> {
        let clip = edits.edit(self.clip())?;
        let (filter, cache) = (self.filter, self.cache.clone());
        Ok(Editing { finder: edits.loop_finder(&clip)?, clip, filter, cache })
    }

    pub fn estimate(&self, options: &Options) -> Result<Estimate> {
        Ok(Estimate(self.clip().estimate(&self.gif(options)?)?))
    }

    pub fn export(&self, options: &Options) -> Result<Export> {
        let export = self.clip().export(self.gif(options)?)?;
        Ok(Export { export, written: Vec::new(), summary: None, lent: 0 })
    }
}

/// Edits under way. Only the search for a loop takes more than one step.
#[wasm_bindgen]
pub struct Editing {
    clip: gifreplay::Clip,
    filter: Filter,
    cache: SegmentCache,
    finder: Option<LoopFinder>,
}

#[wasm_bindgen]
impl Editing {
    /// Looks at about a frame, and returns the edited clip once it is known.
    pub fn step(&mut self, edits: &Options) -> Result<Option<Clip>> {
        let found = self.finder.as_mut().map(LoopFinder::step).transpose()?;
        if found == Some(None) {
            return Ok(None);
        }
        let (found, cache) = (found.flatten(), self.cache.clone());
        Ok(Some(Clip {
            found,
            cache,
            ..Clip::new(&edits.edit_loop(&self.clip, found)?, self.filter)
        }))
    }
}

#[wasm_bindgen]
pub struct Estimate(gifreplay::Estimate);

#[wasm_bindgen]
impl Estimate {
    /// Codes a few frames. Once done, it returns the forecast.
    pub fn step(&mut self) -> Result<Option<Vec<f64>>> {
        self.0.step()?;
        Ok(self.0.forecast().map(forecast_numbers))
    }
}

/// The bytes, and then the width, height, frame rate and quality, each zero unless the cap lowers it.
pub fn forecast_numbers(forecast: Forecast) -> Vec<f64> {
    let (width, height) = forecast.lowered_size().unwrap_or_default();
    let fps = forecast.lowered_fps().unwrap_or(0.0);
    let quality = forecast.lowered_quality().unwrap_or(0);
    vec![forecast.bytes() as f64, width.into(), height.into(), fps, quality.into()]
}

#[wasm_bindgen]
pub struct Export {
    export: gifreplay::Export,
    written: Vec<u8>,
    summary: Option<Summary>,
    lent: usize,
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

    /// A segment for another worker, if there is one to spare.
    pub fn lend(&mut self) -> Result<Option<Vec<u8>>> {
        let (number, parcel) = self.export.lend_segment()?.unzip();
        self.lent = number.unwrap_or_default();
        Ok(parcel)
    }

    /// The number of the segment that was lent last.
    pub fn lent(&self) -> usize {
        self.lent
    }

    /// Takes a lent segment's images. With none, it is coded here after all.
    #[wasm_bindgen(js_name = takeBack)]
    pub fn take_back(&mut self, number: usize, coded: &[u8]) {
        self.export.take_segment(number, coded);
    }

    #[wasm_bindgen(js_name = isWaiting)]
    pub fn is_waiting(&mut self) -> bool {
        self.export.is_waiting()
    }

    /// Once done: width, height, frames, seconds, frame rate, the quality or zero, and the forecast.
    pub fn summary(&self) -> Option<Vec<f64>> {
        let summary = self.summary.as_ref()?;
        let mut numbers = vec![
            summary.width().into(),
            summary.height().into(),
            summary.frames() as f64,
            summary.duration().as_secs_f64(),
            summary.fps(),
            summary.quality().unwrap_or(0).into(),
        ];
        numbers.extend(forecast_numbers(summary.forecast()));
        Some(numbers)
    }
}

/// Codes a segment that another worker's export has lent.
#[wasm_bindgen(js_name = codeSegment)]
pub fn code_segment(parcel: &[u8], options: &Options) -> Result<Vec<u8>> {
    Ok(front_end::code_segment(parcel, &options.gif()?)?)
}
