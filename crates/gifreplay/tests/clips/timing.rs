use std::time::Duration;

use gifreplay::{Clip, Error, GifOptions};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{millis, numbered, numbered_clip, pixel, play, recorder};

/// The number and the delay of each frame in the clip's GIF.
fn played(clip: &Clip) -> Vec<(u8, u16)> {
    let shown = play(clip, GifOptions::default());
    shown.iter().map(|(image, delay)| (pixel(image, 0, 0)[0], *delay)).collect()
}

fn each_lasting(numbers: impl Iterator<Item = u8>, delay: u16) -> Vec<(u8, u16)> {
    numbers.map(|number| (number, delay)).collect()
}

#[test]
fn the_last_three_seconds_are_the_last_sixty_frames() {
    let clip = numbered_clip(20.0, 100);
    assert_eq!(clip.duration(), millis(5000));
    assert_eq!(played(&clip.last(millis(3000))), each_lasting(40..100, 5));
    assert_eq!(clip.last(Duration::MAX).frame_count(), 100);
}

#[test]
fn rounded_timestamps_leave_no_sliver_of_a_frame() {
    for count in 91..100 {
        let clip = numbered_clip(30.0, count);
        assert_eq!(clip.last(millis(3000)).frame_count(), 90);
        assert_eq!(clip.range(millis(1000)..millis(2000)).frame_count(), 30);
    }
}

#[test]
fn a_range_keeps_what_is_left_of_the_frames_that_it_cuts() {
    let clip = numbered_clip(10.0, 10).range(millis(170)..millis(440));
    assert_eq!(played(&clip), [(1, 3), (2, 10), (3, 10), (4, 4)]);
}

#[test]
fn an_empty_range_is_an_empty_clip() {
    let clip = numbered_clip(10.0, 10);
    let backwards = clip.range(millis(500)..millis(200));
    for empty in [backwards, clip.range(millis(1000)..), clip.last(Duration::ZERO)] {
        assert_eq!((empty.frame_count(), empty.duration()), (0, Duration::ZERO));
        assert!(matches!(empty.reader().frame(0), Err(Error::EmptyClip)));
        assert!(matches!(empty.with_width(4), Err(Error::EmptyClip)));
        let written = empty.write_gif(Vec::new(), GifOptions::default());
        assert!(matches!(written, Err(Error::EmptyClip)));
    }
}

#[test]
fn half_the_rate_is_half_the_frames_in_the_same_time() {
    let clip = numbered_clip(20.0, 100).with_fps(10.0).unwrap();
    assert_eq!(played(&clip), each_lasting((0..100).step_by(2), 10));
    assert_eq!(clip.with_fps(60.0).unwrap().fps(), 10.0);
}

#[test]
fn a_lower_rate_is_even_under_jitter_and_keeps_a_held_picture() {
    let mut recorder = recorder(20.0);
    for (number, time) in (0..).zip([0, 52, 102, 148, 198, 251, 2000, 2050]) {
        recorder.push(numbered(number).as_frame(), millis(time)).unwrap();
    }
    let clip = recorder.clip().with_fps(10.0).unwrap();
    assert_eq!(played(&clip), [(0, 10), (2, 10), (4, 10), (5, 170), (6, 10)]);
}

#[test]
fn speed_scales_every_time() {
    let clip = numbered_clip(10.0, 10);
    assert_eq!(played(&clip.with_speed(2.0).unwrap()), each_lasting(0..10, 5));
    let slow_ending = clip.with_speed(0.5).unwrap().last(millis(400));
    assert_eq!(played(&slow_ending), each_lasting(8..10, 20));
}

#[test]
fn bad_rates_and_speeds_are_errors() {
    let clip = numbered_clip(10.0, 2);
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(clip.with_fps(bad), Err(Error::InvalidOption { name: "fps", .. })));
        assert!(matches!(clip.with_speed(bad), Err(Error::InvalidOption { name: "speed", .. })));
    }
    assert_eq!(played(&clip.with_fps(f64::MIN_POSITIVE).unwrap()), [(0, 20)]);
}

#[test]
fn around_finds_the_latest_marker_of_a_name() {
    let mut recorder = recorder(10.0);
    for number in 0..50 {
        recorder.push(numbered(number).as_frame(), millis(100) * number.into()).unwrap();
        if matches!(number, 10 | 30) {
            recorder.mark("hit");
        }
    }
    let clip = recorder.clip();
    let hit = clip.around("hit", millis(500), millis(200)).unwrap();
    assert_eq!(played(&hit), each_lasting(25..32, 10));
    let fast = hit.with_speed(2.0).unwrap();
    let markers: Vec<_> = fast.markers().iter().map(|m| (m.name(), m.time())).collect();
    assert_eq!(markers, [("hit", millis(250))]);
    assert_eq!(clip.around("hit", Duration::MAX, Duration::MAX).unwrap().frame_count(), 50);
    assert_eq!(
        clip.around("boss", millis(1), millis(1)).unwrap_err().to_string(),
        r#"the clip has no marker named "boss"; it has: hit"#
    );
}

#[test]
fn frames_can_be_read_in_any_order() {
    let mut reader = numbered_clip(20.0, 100).range(millis(500)..).with_width(4).unwrap().reader();
    for index in [89, 0, 45, 45, 44, 46] {
        assert_eq!(pixel(reader.frame(index).unwrap(), 3, 3)[0], index as u8 + 10);
    }
    assert_eq!(pixel(reader.frame_at(millis(149)).unwrap(), 0, 0)[0], 12);
    assert_eq!(pixel(reader.frame_at(Duration::MAX).unwrap(), 0, 0)[0], 99);
    assert!(reader.frame(90).unwrap_err().to_string().contains("past the last one, 89"));
}

#[test]
fn a_clip_is_untouched_by_later_recording() {
    let mut recorder = recorder(10.0);
    recorder.push(numbered(1).as_frame(), millis(0)).unwrap();
    let clip = recorder.clip();
    recorder.push(numbered(2).as_frame(), millis(100)).unwrap();
    recorder.clear();
    assert_eq!(played(&clip), [(1, 10)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_edits_leave_frames_in_order_that_fill_the_duration(
        edits in prop::collection::vec((0..4, 0.0..1.2_f64, 0.0..1.2_f64), 0..6),
    ) {
        let mut clip = numbered_clip(30.0, 40);
        for (kind, a, b) in edits {
            let whole = clip.duration();
            clip = match kind {
                0 => clip.range(whole.mul_f64(a * b)..whole.mul_f64(b)),
                1 => clip.last(whole.mul_f64(a)),
                2 => clip.with_speed(0.1 + a * 4.0).unwrap(),
                _ => clip.with_fps(0.1 + a * 30.0).unwrap(),
            };
        }
        let (mut frames, mut total, mut last) = (clip.clone().into_frames(), Duration::ZERO, None);
        while let Some((image, duration)) = frames.next_frame().unwrap() {
            let number = Some(pixel(image, 0, 0)[0]);
            prop_assert!(number > last && !duration.is_zero());
            (total, last) = (total + duration, number);
        }
        prop_assert_eq!(total, clip.duration());
    }
}
