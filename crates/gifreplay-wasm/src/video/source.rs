//! A clip that is being saved as a video, and the search for its size.

use gifreplay::{
    Summary,
    format::{AttemptKind, FormatOptions, VideoSearch, even_size},
    front_end::Loan,
};
use wasm_bindgen::prelude::*;

use super::footage::Footage;
use crate::{
    clip::{Clip, forecast_numbers},
    error::Result,
    options::{Options, seconds},
};

/// Hardware encoders refuse much less.
const LEAST_SIDE: u32 = 64;

/// It has the shape of the search's next attempt, and can be read many times.
#[wasm_bindgen]
pub struct Source {
    search: VideoSearch,
    options: FormatOptions,
    /// Before the site's limits.
    asked: gifreplay::Clip,
    /// Keeps these frames from stopping the recording. Last, so that they are freed first.
    _loan: Loan,
}

#[wasm_bindgen]
impl Source {
    #[wasm_bindgen(constructor)]
    pub fn new(clip: &Clip, options: &Options) -> Result<Self> {
        let options = options.gif()?.for_format()?;
        let asked = options.framed(clip.clip())?;
        let search =
            VideoSearch::new(&options.within_site_limits(&asked)?, 0.0, LEAST_SIDE, &options)?;
        Ok(Self { _loan: asked.lend(), search, options, asked })
    }

    /// Starts the search again, now that the sound's bitrate is known.
    pub fn reserve(&mut self, sound_bytes: f64) -> Result<()> {
        self.search = VideoSearch::new(self.clip(), sound_bytes, LEAST_SIDE, &self.options)?;
        Ok(())
    }

    /// Width, height, seconds and frame rate.
    pub fn shape(&self) -> Vec<f64> {
        let clip = self.clip();
        let (width, height) = even_size(clip.width(), clip.height());
        vec![width.into(), height.into(), clip.duration().as_secs_f64(), clip.fps()]
    }

    /// The attempt's size over that of the video that was asked for, and its quality or zero.
    pub fn coarseness(&self) -> Vec<f64> {
        let attempt = self.search.attempt();
        vec![attempt.share, self.options.lowered_quality(attempt.qp).unwrap_or(0).into()]
    }

    #[wasm_bindgen(js_name = wantsSample)]
    pub fn wants_sample(&self) -> bool {
        self.search.attempt().kind == AttemptKind::Sample
    }

    pub fn sampled(&mut self, bytes: f64) {
        self.search.sampled(bytes);
    }

    #[wasm_bindgen(js_name = tryPlain)]
    pub fn try_plain(&mut self, bytes: f64) {
        self.search.try_plain(bytes);
    }

    /// Whether to keep this pass's file, and whether the search is over.
    pub fn passed(&mut self, bytes: f64) -> Vec<f64> {
        let verdict = self.search.passed(bytes, self.search.attempt().qp);
        vec![verdict.keeps.into(), verdict.is_over.into()]
    }

    pub fn forecast(&self) -> Vec<f64> {
        forecast_numbers(self.options.forecast(&self.asked, &self.search.expected()))
    }

    /// The same for a finished file. A quality of zero is the one that was asked for.
    pub fn lowered(
        &self,
        width: u32,
        height: u32,
        frames: usize,
        duration: f64,
        quality: u8,
    ) -> Vec<f64> {
        let quality = (quality > 0).then_some(quality);
        let file = Summary::new(0, (width, height), frames, seconds(duration), quality);
        forecast_numbers(self.options.forecast(&self.asked, &file))
    }

    #[wasm_bindgen(js_name = maxBytes)]
    pub fn max_bytes(&self) -> Option<f64> {
        self.options.max_bytes().map(|bytes| bytes as f64)
    }

    #[wasm_bindgen(js_name = hasSound)]
    pub fn has_sound(&self) -> bool {
        self.asked.sound().is_some()
    }

    pub fn comment(&self, width: u32, height: u32, frames: usize, duration: f64) -> String {
        self.options.comment(&Summary::new(0, (width, height), frames, seconds(duration), None))
    }

    pub fn footage(&self, start: f64, end: f64, sample_rate: u32) -> Result<Footage> {
        Footage::new(self.clip().range(seconds(start)..seconds(end)), &self.options, sample_rate)
    }

    fn clip(&self) -> &gifreplay::Clip {
        self.search.attempt().clip
    }
}
