//! The memory of sound and of lossy mode.

use gifreplay::Recorder;

use test_models::footage::{noise, offline, take, tick};

use crate::{
    RUNNER_BYTES, accounted,
    counting::{Meter, alone, calls_on_this_thread},
};

#[test]
fn pushing_sound_never_allocates() {
    let _alone = alone();
    let (floats, integers) = (vec![0.25; 48_001], vec![99; 777]);
    for channels in [1, 2, 6] {
        let mut recorder = Recorder::new();
        let mut input = recorder.sound_input(8000, channels).unwrap();
        let mut recorder = Some(recorder);
        // From the first push, many times round the queue, and after the recorder has gone.
        for round in 0..20 {
            recorder.take_if(|_| round == 10);
            let before = calls_on_this_thread();
            input.push(&floats);
            input.push_i16(&integers);
            assert_eq!(calls_on_this_thread(), before);
        }
    }
}

#[cfg(feature = "native")]
#[test]
fn sound_makes_the_games_thread_allocate_nothing() {
    let _alone = alone();
    let (picture, mut recorder) = (noise(32, 18, 0), offline().build().unwrap());
    let mut input = recorder.sound_input(8000, 1).unwrap();
    take(&mut recorder, &picture, tick(0));
    let before = calls_on_this_thread();
    for index in 1..60 {
        input.push(&[0.25; 400]);
        take(&mut recorder, &picture, tick(index));
    }
    assert_eq!(calls_on_this_thread(), before);
    assert!(recorder.clip().sound().is_some());
}

#[test]
fn the_budget_holds_with_sound_and_lossy_frames_through_held_clips_and_new_devices() {
    let _alone = alone();
    let sound = vec![0.25; 4800];
    // The first is nearly all sound, and the second nearly all JPEG.
    for (width, height, budget) in [(8, 8, 4_000_000), (320, 180, 9_000_000)] {
        let pictures = [0, 1, 2].map(|seed| noise(width, height, seed));
        let meter = Meter::start();
        let mut recorder = offline().lossy(true).budget_bytes(budget).build().unwrap();
        let (mut input, mut held) = (recorder.sound_input(48_000, 2).unwrap(), None);
        for index in 0..600 {
            recorder.push(pictures[index % 3].as_frame(), tick(index as u64)).unwrap();
            input.push(&sound);
            match index % 300 {
                100 => input = recorder.sound_input(48_000, 2).unwrap(),
                200 => held = Some(recorder.clip()),
                280 => drop(held.take()),
                _ => {}
            }
            assert!(accounted(&recorder) + RUNNER_BYTES >= meter.live(), "at frame {index}");
        }
        let peak = meter.take_peak();
        assert!(peak <= budget && peak > budget * 3 / 4, "a peak of {peak} in {budget}");
        drop((recorder, input, held));
        assert!(meter.live() <= RUNNER_BYTES);
    }
}
