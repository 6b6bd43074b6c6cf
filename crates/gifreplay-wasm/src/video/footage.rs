//! Gives a clip's pictures and sound to the browser's encoders.

use std::time::Duration;

use gifreplay::{
    Clip, ClipFrames, SoundReader,
    format::{FormatOptions, VideoCompositor, YuvMatrix},
};
use wasm_bindgen::prelude::*;

use crate::error::Result;

/// One reading of a part of a clip.
#[wasm_bindgen]
pub struct Footage {
    length: Vec<f64>,
    frames: ClipFrames,
    compositor: VideoCompositor,
    sound: Option<SoundReader>,
    shown: Duration,
}

impl Footage {
    pub fn new(part: Clip, options: &FormatOptions, sample_rate: u32) -> Result<Self> {
        Ok(Self {
            length: vec![part.duration().as_secs_f64(), part.frame_count() as f64],
            sound: part.sound().map(|sound| sound.with_sample_rate(sample_rate)).transpose()?,
            frames: part.into_frames(),
            compositor: options.compositor(),
            shown: Duration::ZERO,
        })
    }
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
