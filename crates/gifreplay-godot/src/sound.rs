//! The game's sound, from `addon/sound_tap.gd`.

use godot::prelude::*;

use crate::library::{GifReplayLibrary, error_text};

/// Godot mixes this many stereo frames at a time. With surround sound, an `AudioEffectCapture` gets
/// one such block for each pair of speakers in turn.
const BLOCK: usize = 512;

#[godot_api(secondary)]
impl GifReplayLibrary {
    /// Takes sound at this rate from now on, and keeps what came before.
    #[func]
    fn start_sound(&mut self, sample_rate: u32) -> String {
        self.with(|it| {
            error_text(|| {
                // If the rate is refused, its sound must not be taken for the last device's.
                it.sound = None;
                it.sound = Some(it.replay.recorder_mut().sound_input(sample_rate, 2)?);
                Ok(())
            })
        })
    }

    /// How many of the `available` frames make up whole blocks for every pair.
    #[func]
    fn whole_sound_frames(&self, available: u32, speaker_pairs: u32) -> u32 {
        available - available % (BLOCK as u32 * speaker_pairs.max(1))
    }

    /// Takes such frames, and mixes them down to stereo.
    #[func]
    fn push_sound(&mut self, frames: PackedVector2Array, speaker_pairs: u32) {
        let Some(input) = self.running.as_mut().and_then(|it| it.sound.as_mut()) else { return };
        for blocks in frames.as_slice().chunks_exact(BLOCK * speaker_pairs.max(1) as usize) {
            let mut stereo = [[0.0; 2]; BLOCK];
            for (index, frame) in blocks.iter().enumerate() {
                let [left, right] = &mut stereo[index % BLOCK];
                (*left, *right) = (*left + frame.x, *right + frame.y);
            }
            input.push(stereo.as_flattened());
        }
    }
}
