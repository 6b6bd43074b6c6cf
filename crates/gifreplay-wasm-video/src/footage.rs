//! Gives a clip's pictures and sound to the browser's encoders.

use std::time::Duration;

use gifreplay::{
    ClipFrames, FormatOptions, Loan, SoundReader, Summary, VideoCompositor, YuvMatrix,
};
use wasm_bindgen::prelude::*;

use crate::{
    clip::Clip,
    error::Result,
    options::{Options, seconds},
};

/// A clip that is being saved as a video, within its site's limits. It can be read many times.
#[wasm_bindgen]
pub struct Source {
    clip: gifreplay::Clip,
    options: FormatOptions,
    /// The shape before the site's limits.
    asked: Vec<f64>,
    /// Keeps these frames from stopping the recording. Last, so that they are freed first.
    _loan: Loan,
}

#[wasm_bindgen]
impl Source {
    #[wasm_bindgen(constructor)]
    pub fn new(clip: &Clip, options: &Options) -> Result<Self> {
        let (asked, options) = (&clip.clip().for_export(true), options.gif()?.for_format()?);
        let clip = options.within_site_limits(asked)?;
        Ok(Self { _loan: clip.lend(), clip, options, asked: shape(asked) })
    }

    /// Width, height, seconds and frame rate.
    pub fn shape(&self) -> Vec<f64> {
        shape(&self.clip)
    }

    #[wasm_bindgen(js_name = askedShape)]
    pub fn asked_shape(&self) -> Vec<f64> {
        self.asked.clone()
    }

    #[wasm_bindgen(js_name = maxBytes)]
    pub fn max_bytes(&self) -> Option<f64> {
        self.options.max_bytes().map(|bytes| bytes as f64)
    }

    #[wasm_bindgen(js_name = hasSound)]
    pub fn has_sound(&self) -> bool {
        self.clip.sound().is_some()
    }

    pub fn comment(&self, width: u32, height: u32, frames: usize, duration: f64) -> String {
        self.options.comment(&Summary::new(0, (width, height), frames, seconds(duration), None))
    }

    /// A part of the clip, at an even size and a rate that are no higher than its own.
    pub fn footage(
        &self,
        start: f64,
        end: f64,
        width: u32,
        height: u32,
        fps: f64,
        sample_rate: u32,
    ) -> Result<Footage> {
        let mut part = self.clip.range(seconds(start)..seconds(end)).with_fps(fps)?;
        // An odd side is padded rather than scaled, which would blur it.
        if even_size(&part) != (width, height) {
            part = part.with_size(width, height)?;
        }
        Ok(Footage {
            length: vec![part.duration().as_secs_f64(), part.frame_count() as f64],
            sound: part.sound().map(|sound| sound.with_sample_rate(sample_rate)).transpose()?,
            frames: part.into_frames(),
            compositor: self.options.compositor(),
            shown: Duration::ZERO,
        })
    }
}

fn even_size(clip: &gifreplay::Clip) -> (u32, u32) {
    (clip.width().next_multiple_of(2), clip.height().next_multiple_of(2))
}

fn shape(clip: &gifreplay::Clip) -> Vec<f64> {
    let (width, height) = even_size(clip);
    vec![width.into(), height.into(), clip.duration().as_secs_f64(), clip.fps()]
}

/// One reading of a part of a [`Source`].
#[wasm_bindgen]
pub struct Footage {
    length: Vec<f64>,
    frames: ClipFrames,
    compositor: VideoCompositor,
    sound: Option<SoundReader>,
    shown: Duration,
}

#[wasm_bindgen]
impl Footage {
    /// Seconds and frames.
    pub fn length(&self) -> Vec<f64> {
        self.length.clone()
    }

    /// The next picture as I420, with its watermark.
    #[wasm_bindgen(js_name = nextPicture)]
    pub fn next_picture(&mut self) -> Result<Option<Vec<u8>>> {
        let Some((image, shown)) = self.frames.next_frame()? else { return Ok(None) };
        self.shown = shown;
        let picture = self.compositor.picture(image.as_frame())?;
        Ok(Some(picture.to_yuv(YuvMatrix::BT709).concat()))
    }

    /// How long the latest picture shows.
    #[wasm_bindgen(js_name = pictureSeconds)]
    pub fn picture_seconds(&self) -> f64 {
        self.shown.as_secs_f64()
    }

    /// That many interleaved samples, with silence where there are none.
    #[wasm_bindgen(js_name = nextSound)]
    pub fn next_sound(&mut self, count: usize) -> Vec<f32> {
        let mut samples = vec![0.0; count];
        if let Some(sound) = &mut self.sound {
            sound.read(&mut samples);
        }
        samples
    }
}
