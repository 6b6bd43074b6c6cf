//! What each edit does to the sound.

use std::time::Duration;

use gifreplay::Clip;

use test_models::game::{Game, Playback, samples_of};

use crate::samples::{blank, distortion, tone};

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Six seconds, with a pause in the middle.
fn recorded() -> Clip {
    let mut game = Game::new();
    game.play(3.0);
    game.recorder.mark("middle");
    game.recorder.pause();
    game.play(1.5);
    game.recorder.resume();
    game.play(3.1);
    game.recorder.clip().range(..ms(6000))
}

#[test]
fn trims_and_lower_rates_keep_it_in_place() {
    let clip = recorded();
    for edited in [
        clip.last(ms(4000)),
        clip.range(ms(1000)..ms(5000)).range(ms(500)..ms(3000)),
        clip.around("middle", ms(1000), ms(1000)).unwrap(),
        clip.with_fps(10.0).unwrap().crop(0, 0, 1, 1).unwrap(),
    ] {
        Playback::of(&edited).assert_in_sync(0.010, 0);
    }
    assert!(samples_of(&clip.range(ms(9000)..)).is_empty());
}

#[test]
fn backwards_and_other_speeds_keep_it_with_its_frames() {
    let clip = recorded();
    Playback::of(&clip.reverse()).assert_in_sync(0.010, 0);
    Playback::of(&clip.ping_pong()).assert_in_sync(0.010, 0);
    for speed in [0.25, 0.7, 2.0, 4.0] {
        let edited = clip.with_speed(speed).unwrap();
        Playback::at_speed(&edited, speed).assert_in_sync(0.010, 0);
        Playback::at_speed(&edited.ping_pong().reverse(), speed).assert_in_sync(0.010, 0);
    }
}

#[test]
fn reverse_and_ping_pong_mirror_the_samples() {
    let ramp: Vec<_> = (0..8000).map(|index| index as f32 / 32768.0).collect();
    let clip = blank(10).with_sound(&ramp, 8000, 1).unwrap();
    let backwards: Vec<_> = ramp.iter().rev().copied().collect();
    assert_eq!(samples_of(&clip.reverse())[32..7968], backwards[32..7968]);
    // The way back leaves out the frames at the ends, of 800 samples each.
    let both = samples_of(&clip.ping_pong());
    assert_eq!(both[32..7968], ramp[32..7968]);
    assert_eq!(both[8032..both.len() - 32], backwards[832..7168]);
}

#[test]
fn speed_changes_the_pitch_and_extremes_are_silent() {
    let clip = blank(10).with_sound(&tone(1000.0, 48_000, 1.0), 48_000, 1).unwrap();
    for speed in [0.5, 1.5, 3.0] {
        let samples = samples_of(&clip.with_speed(speed).unwrap());
        assert!(distortion(&samples, 1000.0 * speed, 48_000) < -60.0);
    }
    for speed in [0.2, 5.0, 1000.0] {
        assert!(samples_of(&clip.with_speed(speed).unwrap()).iter().all(|&sample| sample == 0.0));
    }
    let there_and_back = clip.with_speed(10.0).unwrap().with_speed(0.1).unwrap();
    assert!(distortion(&samples_of(&there_and_back), 1000.0, 48_000) < -80.0);
}

#[test]
fn a_crossfade_mixes_the_end_into_the_start_at_an_even_power() {
    // The first half second is on the left alone, and the rest on the right.
    let sound = [[0.5, 0.0].repeat(4000), [0.0, 0.5].repeat(12_000)].concat();
    let clip = blank(20).with_sound(&sound, 8000, 2).unwrap().crossfade(ms(500)).unwrap();
    let samples = samples_of(&clip);
    let frames = samples.as_chunks::<2>().0;
    assert_eq!((frames.len(), frames[7990]), (12_000, [0.0, 0.5]));
    let fade = &frames[8040..11_960];
    assert!(fade.windows(2).all(|pair| pair[1][0] >= pair[0][0] && pair[1][1] <= pair[0][1]));
    assert!(fade.iter().all(|[left, right]| (left.hypot(*right) - 0.5).abs() < 0.02));
    assert!(fade[0][0] < 0.01 && fade[fade.len() - 1][1] < 0.01);

    let faded = recorded().crossfade(ms(1000)).unwrap();
    assert!(Playback::of(&faded).steepest < 1.2);
    Playback::of(&faded.range(..ms(4000))).assert_in_sync(0.010, 0);
}
