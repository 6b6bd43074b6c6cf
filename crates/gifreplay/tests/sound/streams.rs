//! Sound that is read from its source as it plays.

use std::{io, time::Duration};

use gifreplay::{Clip, SoundChunks};

use test_models::game::samples_of;

use crate::samples::{blank, tone};

fn chunks(samples: &[f32]) -> impl Iterator<Item = io::Result<Vec<f32>>> + use<> {
    Vec::from_iter(samples.chunks(700).map(|chunk| Ok(chunk.to_vec()))).into_iter()
}

#[test]
fn it_plays_as_held_sound_does_through_every_edit() {
    let samples = tone(441.3, 8000, 6.0);
    let held = blank(30).with_sound(&samples, 8000, 2).unwrap();
    let open = move || Ok(Box::new(chunks(&samples)) as SoundChunks);
    let streamed = blank(30).with_streamed_sound(open, 8000, 2).unwrap();
    let edits: [fn(&Clip) -> Clip; 6] = [
        Clip::clone,
        Clip::reverse,
        Clip::ping_pong,
        |clip| clip.last(Duration::from_millis(1250)),
        |clip| clip.with_speed(1.7).unwrap(),
        |clip| clip.crossfade(Duration::from_millis(500)).unwrap().reverse(),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        assert!(samples_of(&edit(&streamed)) == samples_of(&edit(&held)), "edit {index}");
    }
}

#[test]
fn a_source_that_fails_gives_its_error() {
    let open = || {
        let failure = Err(io::Error::other("the disk is gone"));
        Ok(Box::new(chunks(&[0.5; 4000]).chain([failure])) as SoundChunks)
    };
    let mut sound = blank(10).with_streamed_sound(open, 8000, 1).unwrap().sound().unwrap();
    let error = sound.try_read(&mut [0.0; 8000]).unwrap_err();
    assert!(error.to_string().contains("the disk is gone"), "{error}");
}
