//! Durations become delays.

use std::time::Duration;

use gifreplay::{Encoder, Error, GifOptions};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    player::{TICK, centiseconds, delays, encode_timed, play},
    scenes::{blinks, random},
};

fn blinking(durations: impl IntoIterator<Item = Duration>) -> Vec<u8> {
    encode_timed(blinks().iter().cycle().zip(durations), GifOptions::default().threads(1)).0
}

#[test]
fn sixty_frames_last_a_second_with_no_delay_under_two() {
    let gif = blinking([Duration::from_secs(1) / 60; 60]);
    assert_eq!(centiseconds(&gif), 100);
    assert!(delays(&gif).iter().all(|&delay| delay >= 2));
}

#[test]
fn thirty_frames_a_second_mix_threes_and_fours() {
    assert_eq!(delays(&blinking([Duration::from_secs(1) / 30; 6])), [3, 4, 3, 3, 4, 3]);
}

#[test]
fn a_jittered_minute_keeps_its_length() {
    for rate in [30, 144] {
        let jittered = |n| Duration::from_secs(1) / rate * (128 + random(n, rate)) / 256;
        let total: Duration = (0..rate * 60).map(jittered).sum();
        let played =
            Duration::from_millis(centiseconds(&blinking((0..rate * 60).map(jittered))) * 10);
        assert!(played.abs_diff(total) <= Duration::from_millis(10), "{played:?} for {total:?}");
    }
}

#[test]
fn uneven_frames_each_keep_their_time() {
    let gif = blinking([1000, 2555, 33, 299].map(Duration::from_millis));
    assert_eq!(delays(&gif), [100, 256, 3, 30]);
}

#[test]
fn identical_frames_become_one() {
    let image = &blinks()[0];
    let (gif, summary) = encode_timed([(image, TICK); 100], GifOptions::default());
    assert_eq!(delays(&gif), [500]);
    assert_eq!((summary.frames(), summary.fps()), (1, 20.0));
}

#[test]
fn a_picture_held_for_twenty_minutes_keeps_its_time() {
    let gif = blinking([TICK, Duration::from_secs(1200)]);
    assert_eq!(centiseconds(&gif), 120_005);
    assert!(play(&gif)[1..].iter().all(|shown| shown.at(0, 0) == [255; 3]));
}

#[test]
fn frames_without_duration_still_make_a_picture() {
    assert_eq!(delays(&blinking([Duration::ZERO; 3])), [2]);
}

#[test]
fn an_endless_duration_is_refused() {
    for options in [GifOptions::default(), GifOptions::default().max_bytes(1000)] {
        let mut encoder = Encoder::new(Vec::new(), options).unwrap();
        let error = encoder.push(blinks()[0].as_frame(), Duration::MAX).unwrap_err();
        assert!(matches!(error, Error::InvalidOption { name: "duration", .. }), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_durations_add_up(micros in prop::collection::vec(0..45_000u64, 1..30)) {
        let gif = blinking(micros.iter().map(|&micros| Duration::from_micros(micros)));
        let total = micros.iter().sum::<u64>().max(20_000);
        prop_assert!((centiseconds(&gif) * 10_000).abs_diff(total) <= 10_000);
        prop_assert!(delays(&gif).iter().all(|&delay| delay >= 2));
    }
}
