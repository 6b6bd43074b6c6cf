//! Reversing, ping-pong, blending and crossfades.

use std::time::Duration;

use gifreplay::{Clip, ClipBuilder, Error, GifOptions, Image};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{millis, numbered, numbered_clip, picture, pixel, play, record, recorder};

/// The red and the delay of each frame in the clip's GIF.
fn played(clip: &Clip) -> Vec<(u8, u16)> {
    let shown = play(clip, GifOptions::default());
    shown.iter().map(|(image, delay)| (pixel(image, 0, 0)[0], *delay)).collect()
}

fn reds(clip: &Clip) -> Vec<u8> {
    played(clip).into_iter().map(|(red, _)| red).collect()
}

fn uneven() -> Clip {
    let mut builder = ClipBuilder::default();
    for (number, length) in (0..).zip([100, 50, 300, 20]) {
        builder.push(numbered(number).as_frame(), millis(length)).unwrap();
    }
    builder.finish(50.0).unwrap()
}

#[test]
fn backwards_each_frame_keeps_its_length() {
    assert_eq!(played(&uneven().reverse()), [(3, 2), (2, 30), (1, 5), (0, 10)]);
    assert_eq!(played(&uneven().reverse().reverse()), played(&uneven()));
}

#[test]
fn a_marker_stays_on_its_frame_backwards() {
    let mut recorder = recorder(10.0);
    for number in 0..10 {
        recorder.push(numbered(number).as_frame(), millis(100) * number.into()).unwrap();
        if number == 2 {
            recorder.mark("hit");
        }
    }
    let hit = recorder.clip().reverse().around("hit", Duration::ZERO, millis(200)).unwrap();
    assert_eq!(reds(&hit), [2, 1]);
}

#[test]
fn ping_pong_shows_its_ends_once() {
    assert_eq!(played(&uneven().ping_pong()), [(0, 10), (1, 5), (2, 30), (3, 2), (2, 30), (1, 5)]);
    for count in 0..3 {
        assert_eq!(numbered_clip(10.0, count).ping_pong().frame_count(), count.into());
    }
}

#[test]
fn a_crossfade_leads_from_the_end_into_the_start() {
    let clip = record(10.0, (0..10).map(|n| numbered(n * 20)));
    let faded = clip.crossfade(millis(310)).unwrap();
    // The last three are 3:1, 1:1 and 1:3 of frames 7, 8 and 9 with frames 0, 1 and 2.
    assert_eq!(played(&faded), [60, 80, 100, 120, 105, 90, 75].map(|red| (red, 10)));
    assert_eq!(clip.crossfade(millis(500)).unwrap().frame_count(), 5);
    assert_eq!(played(&clip.crossfade(Duration::ZERO).unwrap()), played(&clip));
    let error = clip.crossfade(millis(600)).unwrap_err().to_string();
    assert!(error.contains("600 ms is more than half of the clip's 1000 ms"), "{error}");
    assert!(matches!(numbered_clip(10.0, 0).crossfade(millis(1)), Err(Error::EmptyClip)));
}

fn blinking() -> Clip {
    let frame = |n: u32| {
        picture(64, 2, |x, y| [if y == 0 { n % 2 * 200 } else { u32::from(x == n) * 255 } as u8; 3])
    };
    record(60.0, (0..60).map(frame))
}

#[test]
fn blending_keeps_a_sprite_that_blinks_between_frames() {
    assert_eq!(reds(&blinking().with_fps(30.0).unwrap()), [0; 30]);
    assert_eq!(reds(&blinking().with_blended_fps(30.0).unwrap()), [100; 30]);
    // A frame that two ticks share counts in each for the time that it shows there.
    assert_eq!(reds(&blinking().with_blended_fps(24.0).unwrap())[..4], [80, 80, 120, 120]);
    let later = blinking().with_blended_fps(60.0).unwrap().with_fps(15.0).unwrap();
    assert_eq!(reds(&later), [100; 15]);
    // At 100 fps a GIF has room for only every second frame.
    let too_fast = blinking().with_blended_fps(60.0).unwrap().with_speed(100.0 / 60.0).unwrap();
    assert_eq!(reds(&too_fast), [100; 30]);
}

/// A scene that packs into long chains of predicted frames.
fn scrolling(n: u32) -> Image {
    picture(96, 64, |x, y| {
        [((x + n) / 4 * 37) as u8, (y / 4 * 53) as u8, if x == y { n as u8 } else { 0 }]
    })
}

#[test]
fn edits_compose_and_read_the_same_in_any_order() {
    let clip = record(60.0, (0..150).map(scrolling));
    let mut back = clip.reverse().into_frames();
    for n in (0..150).rev() {
        assert_eq!(back.next_frame().unwrap().unwrap().0, &scrolling(n));
    }
    let edited = clip.with_blended_fps(25.0).unwrap().crossfade(millis(800)).unwrap();
    let edited = edited.reverse().ping_pong().with_width(48).unwrap();
    let mut frames = edited.clone().into_frames();
    for index in 0..edited.frame_count() {
        assert_eq!(frames.next_frame().unwrap().unwrap().0, edited.reader().frame(index).unwrap());
    }
}

#[test]
fn edited_clips_are_estimated_and_capped() {
    let clip = record(20.0, (0..80).map(scrolling));
    let blended = clip.with_blended_fps(12.0).unwrap();
    for edited in [clip.reverse(), clip.ping_pong(), clip.crossfade(millis(1000)).unwrap(), blended]
    {
        let options = GifOptions::default();
        let bytes = edited.write_gif(Vec::new(), options.clone()).unwrap().bytes();
        let share = edited.estimate_bytes(&options).unwrap() as f64 / bytes as f64;
        assert!((0.7..1.4).contains(&share), "{edited:?}: {share}");
        let capped = edited.write_gif(Vec::new(), options.max_bytes(bytes / 2)).unwrap();
        assert!(capped.bytes() <= bytes / 2);
        assert!(capped.duration().abs_diff(edited.duration()) <= millis(10));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_loop_edits_leave_frames_that_fill_the_duration(
        lengths in prop::collection::vec(prop_oneof![Just(0_u64), 1..80_u64, 500..900_u64], 1..12),
        edits in prop::collection::vec((0..7, 0.0..1.1_f64, 0.0..0.6_f64), 0..6),
    ) {
        let mut builder = ClipBuilder::default();
        for (number, &length) in (0..).zip(&lengths) {
            builder.push(numbered(number % 4 * 60).as_frame(), millis(length)).unwrap();
        }
        let mut clip = builder.finish(30.0).unwrap();
        for (kind, a, b) in edits {
            let (long, short) = (clip.duration().mul_f64(a), clip.duration().mul_f64(b));
            let edited = match kind {
                0 => Ok(clip.range(short..long)),
                1 => Ok(clip.reverse()),
                2 => Ok(clip.ping_pong()),
                3 => clip.crossfade(short),
                4 => clip.with_speed(0.1 + a * 4.0),
                5 => clip.with_blended_fps(0.1 + a * 30.0),
                _ => clip.find_loop(long).and_then(|found| clip.cut_loop(&found, short)),
            };
            clip = edited.unwrap_or(clip);
        }
        let (mut frames, mut total) = (clip.clone().into_frames(), Duration::ZERO);
        while let Some((_, duration)) = frames.next_frame().unwrap() {
            total += duration;
        }
        prop_assert_eq!(total, clip.duration());
    }
}
