//! From the game's timestamps to the GIF's delays.

use std::time::Duration;

use gifreplay::{Capture, Error, Recorder};

use test_models::footage::{offline, take, tick};

use crate::shown::{centiseconds, delays, numbered, numbers};

const SECOND: Duration = Duration::from_secs(1);

/// Offers one numbered picture at each time.
fn offered(mut recorder: Recorder, times: impl IntoIterator<Item = Duration>) -> Recorder {
    for (index, time) in (0..).zip(times) {
        recorder.push(numbered(index).as_frame(), time).unwrap();
    }
    recorder
}

fn at_milliseconds(times: &[u64]) -> Recorder {
    offered(offline().build().unwrap(), times.iter().map(|&ms| Duration::from_millis(ms)))
}

#[test]
fn a_hundred_frames_last_five_seconds_and_the_last_three_are_sixty() {
    let clip = offered(offline().build().unwrap(), (0..100).map(tick)).clip();
    assert_eq!((clip.duration(), delays(&clip)), (5 * SECOND, vec![5; 100]));
    assert_eq!(numbers(&clip.last(3 * SECOND)), Vec::from_iter(40..100));
    assert_eq!(delays(&clip.with_fps(10.0).unwrap()), [10; 50]);
}

#[test]
fn sixty_frames_in_a_second_last_a_second_with_no_delay_too_short() {
    for (fps, frames) in [(20, 20), (60, 60)] {
        let times = (0..60).map(|index| SECOND * index / 60);
        let clip = offered(offline().fps(fps).build().unwrap(), times).clip();
        assert_eq!((clip.frame_count(), centiseconds(&clip)), (frames, 100));
        assert!(delays(&clip).iter().all(|&delay| delay >= 2));
    }
}

#[test]
fn a_minute_of_jittered_timestamps_keeps_its_rate_and_duration() {
    for hertz in [30, 60, 144] {
        let jitter = |index: u32| Duration::from_micros((index * 7919 % 3001).into());
        let times: Vec<_> = (0..60 * hertz).map(|n| SECOND * n / hertz + jitter(n)).collect();
        let clip = offered(offline().fps(20).seconds(70).build().unwrap(), times.clone()).clip();
        assert_eq!(clip.frame_count(), 1200, "at {hertz} Hz");
        let last = times[*numbers(&clip).last().unwrap() as usize];
        assert_eq!(clip.duration(), last + tick(1));
        assert!((centiseconds(&clip) as f64 - clip.duration().as_secs_f64() * 100.0).abs() <= 1.0);
    }
}

#[test]
fn a_pause_is_left_out() {
    let mut recorder = offered(offline().build().unwrap(), (0..20).map(tick));
    recorder.pause();
    assert!(recorder.is_paused() && !recorder.is_due(30 * SECOND));
    assert_eq!(recorder.push(numbered(99).as_frame(), 30 * SECOND).unwrap(), Capture::Skipped);
    recorder.resume();
    let recorder = offered(recorder, (0..20).map(|index| 61 * SECOND + tick(index)));
    assert_eq!(delays(&recorder.clip()), [5; 40]);
    assert_eq!(recorder.stats().dropped_frames(), 0);
}

#[test]
fn a_stall_keeps_its_time_up_to_the_limit_and_past_it_becomes_one_interval() {
    assert_eq!(delays(&at_milliseconds(&[0, 1000, 4000, 7001]).clip()), [100, 300, 5, 5]);
    let patient = offline().max_gap(Duration::MAX).seconds(f64::INFINITY).build().unwrap();
    assert_eq!(delays(&offered(patient, [Duration::ZERO, 90 * SECOND]).clip()), [9000, 5]);
}

#[test]
fn a_clock_that_jumps_back_costs_one_interval() {
    assert_eq!(delays(&at_milliseconds(&[9000, 9100, 0, 70]).clip()), [10, 5, 7, 5]);
    let extremes = [Duration::MAX, Duration::MAX, Duration::ZERO, Duration::MAX];
    assert_eq!(numbers(&offered(offline().build().unwrap(), extremes).clip()), [0, 2, 3]);
}

#[test]
fn a_clock_that_often_steps_back_a_little_keeps_its_duration() {
    for back in [1, 20].map(Duration::from_millis) {
        let times = (0..600).map(|n| SECOND + SECOND * n / 60).flat_map(|time| [time, time - back]);
        let clip = offered(offline().build().unwrap(), times).clip();
        assert_eq!((clip.frame_count(), clip.duration()), (200, 10 * SECOND));
    }
}

#[test]
fn a_clip_has_the_rate_of_its_frames_whatever_the_recorder_has_now() {
    let mut recorder =
        offered(offline().fps(30).build().unwrap(), (0..300).map(|n| SECOND * n / 30));
    for fps in [60, 10] {
        recorder.set_fps(fps).unwrap();
        let (clip, thinned) = (recorder.clip(), recorder.clip().with_fps(15.0).unwrap());
        assert_eq!((clip.fps(), thinned.fps(), thinned.frame_count()), (30.0, 15.0, 150));
    }
    let clip = offered(recorder, (101..151).map(|n| SECOND * n / 10)).clip();
    assert_eq!((clip.fps(), clip.last(2 * SECOND).fps()), (30.0, 10.0));
    assert_eq!(clip.with_fps(15.0).unwrap().frame_count(), 151 + 50);
}

#[test]
fn a_recording_that_shed_frames_keeps_nearly_all_of_them_at_a_rate_above_its_own() {
    let mut state = 1_u32;
    let is_kept = |_: &u64| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) % 100 < 69
    };
    let clip = offered(offline().build().unwrap(), (0..600).filter(is_kept).map(tick)).clip();
    let rate_at =
        |fps| clip.with_fps(fps).unwrap().frame_count() as f64 / clip.duration().as_secs_f64();
    let own = rate_at(20.0);
    assert!((14.0..14.8).contains(&own), "{own}");
    assert!(rate_at(15.0) > own * 0.96, "{} of {own}", rate_at(15.0));
    assert!((11.7..12.04).contains(&rate_at(12.0)), "{}", rate_at(12.0));
}

#[test]
fn a_stall_is_not_followed_by_a_burst() {
    let times: Vec<_> = [0].into_iter().chain((2000..2200).step_by(4)).collect();
    assert!(at_milliseconds(&times).clip().frame_count() <= 6);
}

#[test]
fn a_late_readback_keeps_the_time_of_its_ticket() {
    let mut recorder = offline().build().unwrap();
    let tickets = [0, 70, 200].map(|ms| recorder.ticket(Duration::from_millis(ms)).unwrap());
    assert!(recorder.ticket(Duration::from_millis(201)).is_none());
    for (index, ticket) in (0..).zip(tickets) {
        assert_eq!(recorder.submit(ticket, numbered(index).as_frame()).unwrap(), Capture::Taken);
    }
    assert_eq!(delays(&recorder.clip()), [7, 13, 5]);
}

#[test]
fn an_overtaken_ticket_is_dropped_and_one_from_before_a_clear_is_skipped() {
    let mut recorder = offline().build().unwrap();
    let [first, second, third] = [0, 1, 2].map(|index| recorder.ticket(tick(index)).unwrap());
    let picture = numbered(0);
    assert_eq!(recorder.submit(second, picture.as_frame()).unwrap(), Capture::Taken);
    assert_eq!(recorder.submit(first, picture.as_frame()).unwrap(), Capture::Dropped);
    recorder.clear();
    assert_eq!(recorder.submit(third, picture.as_frame()).unwrap(), Capture::Skipped);
    let stats = recorder.stats();
    assert_eq!((stats.frames(), stats.bytes(), stats.working_bytes()), (0, 0, 0));
    assert_eq!((stats.dropped_frames(), stats.shed_frames()), (1, 0));
    take(&mut recorder, &numbered(7), tick(2));
    assert_eq!(numbers(&recorder.clip()), [7]);
}

#[test]
fn the_rate_changes_while_running() {
    let mut recorder = offered(offline().build().unwrap(), (0..3).map(tick));
    recorder.set_fps(10).unwrap();
    assert!(matches!(recorder.set_fps(0), Err(Error::InvalidOption { name: "fps", .. })));
    let recorder = offered(recorder, (3..9).map(tick));
    assert_eq!(numbers(&recorder.clip()), [0, 1, 2, 1, 3, 5]);
    assert_eq!(delays(&recorder.clip()), [5, 5, 10, 10, 10, 10]);
}

#[test]
fn a_marker_stays_on_its_frame_and_leaves_with_it() {
    let mut recorder = offered(offline().seconds(2).build().unwrap(), (0..31).map(tick));
    recorder.mark("boss");
    (31..60).for_each(|index| take(&mut recorder, &numbered(index), tick(index)));
    assert_eq!(numbers(&recorder.clip().around("boss", tick(1), tick(2)).unwrap()), [29, 30, 31]);
    (60..71).for_each(|index| take(&mut recorder, &numbered(index), tick(index)));
    assert_eq!(recorder.clip().markers(), []);
}

#[test]
fn settings_out_of_range_are_named() {
    for (builder, setting) in [
        (offline().fps(f64::NAN), "fps"),
        (offline().fps(1001), "fps"),
        (offline().seconds(-1), "seconds"),
        (offline().seconds(f64::NAN), "seconds"),
        (offline().max_width(0), "max_width"),
    ] {
        assert!(
            matches!(builder.build(), Err(Error::InvalidOption { name, .. }) if name == setting)
        );
    }
}

#[test]
fn the_default_rate_divides_the_games_own_and_a_set_one_is_kept() {
    let record = |settings: gifreplay::RecorderBuilder, hertz: u64| {
        let mut recorder = settings.build().unwrap();
        for frame in 0..hertz * 4 {
            let jitter = Duration::from_micros(frame * frame % 7 * 200);
            let time = Duration::from_secs(frame) / hertz as u32 + jitter;
            recorder.push(numbered(frame).as_frame(), time).unwrap();
        }
        recorder.clip()
    };
    for (hertz, step, fps) in
        [(24, 1, 24.0), (30, 2, 15.0), (50, 3, 16.67), (60, 3, 20.0), (75, 4, 18.75)]
    {
        let clip = record(offline(), hertz);
        assert!(numbers(&clip)[4..].windows(2).all(|pair| pair[1] - pair[0] == step), "{hertz} Hz");
        assert_eq!(clip.fps(), fps);
        assert_eq!(record(offline().fps(20), hertz).frame_count(), 80);
    }
}
