//! The way in for sound.

use wasm_bindgen::prelude::*;

use crate::{error::Result, recorder::Recorder};

#[wasm_bindgen]
pub struct SoundInput(gifreplay::SoundInput);

#[wasm_bindgen]
impl Recorder {
    #[wasm_bindgen(js_name = soundInput)]
    pub fn sound_input(&mut self, sample_rate: u32, channels: u16) -> Result<SoundInput> {
        Ok(SoundInput(self.recorder.sound_input(sample_rate, channels)?))
    }
}

#[wasm_bindgen]
impl SoundInput {
    pub fn push(&mut self, samples: &[f32]) {
        self.0.push(samples);
    }
}
