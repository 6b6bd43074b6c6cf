//! The game's sound, from its audio thread.

use std::ffi::c_int;

pub use gifreplay::SoundInput as Sound;

use crate::{
    Out, Replay,
    argument::{array, create, required, unsigned},
    status::{Status, destroy, guard},
};

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_sound_create(
    replay: Option<&mut Replay>,
    sample_rate: c_int,
    channels: c_int,
    out: Out<Option<Box<Sound>>>,
) -> Status {
    create(out, || {
        let recorder = required(replay, "replay")?.instant.recorder_mut();
        Ok(recorder
            .sound_input(unsigned(sample_rate, "sample rate")?, unsigned(channels, "channels")?)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_sound_push(
    sound: Option<&mut Sound>,
    samples: *const f32,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rule for samples.
        required(sound, "sound")?.push(unsafe { array(samples, count, "samples") }?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn gifreplay_sound_push_i16(
    sound: Option<&mut Sound>,
    samples: *const i16,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the header's rule for samples.
        required(sound, "sound")?.push_i16(unsafe { array(samples, count, "samples") }?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_sound_destroy(sound: Option<Box<Sound>>) {
    destroy(sound);
}
