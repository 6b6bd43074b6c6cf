//! Tells a caller what an export will come to, before it is run.

use gifreplay::{
    Clip, Result, Step,
    format::{FormatOptions, FormatSteps},
};

use super::fit::Fit;
use crate::aac::SoundBudget;

pub fn estimate(clip: Clip, options: FormatOptions) -> Result<FormatSteps> {
    let budget = |sound| SoundBudget::new(&sound, clip.duration(), options.max_bytes());
    let (sound, cap) = (clip.sound().map(budget), options.max_bytes().unwrap_or(u64::MAX));
    let sound_bytes = sound.map_or(0.0, |sound| sound.bytes(sound.reserved));
    let mut fit = Fit::new(&clip, sound_bytes, options)?;
    Ok(Box::new(move |_| {
        if !fit.sample(false)? {
            return Ok(Step::Working(0.0));
        }
        let expected = fit.search.expected();
        let spare = cap as f64 - expected.bytes() as f64;
        let better_sound =
            sound.map_or(0.0, |sound| sound.bytes(sound.raised(spare) - sound.reserved));
        Ok(Step::Done(expected.clone().with_bytes(expected.bytes() + better_sound as u64)))
    }))
}
