//! The sound stays with its picture, whatever the clocks and the device do.

use std::time::Duration;

use test_models::game::{Game, Playback, samples_of};

/// What is promised, and what steady sound achieves.
const PROMISED: f64 = 0.030;
const STEADY: f64 = 0.010;

fn playback(game: &Game) -> Playback {
    Playback::of(&game.recorder.clip())
}

#[test]
fn a_drifting_clock_is_followed_for_ten_minutes_without_a_cut() {
    for speed in [0.995, 0.9999, 1.001, 1.005] {
        let mut game = Game::silent(Game::settings().seconds(601));
        game.open_device(8000);
        game.device().speed = speed;
        game.play(600.0);
        // The last half minute, which the drift alone would put up to 3 s off.
        let clip = game.recorder.clip();
        assert_eq!(clip.duration().as_secs_f64().round(), 600.0);
        let end = clip.last(Duration::from_secs(30));
        Playback::of(&end).assert_in_sync(0.020, 1);
        let samples = samples_of(&end);
        let frames = &samples.as_chunks::<2>().0[100..8000 * 29];
        assert!(frames.iter().all(|[left, right]| (left.hypot(*right) - 0.5).abs() < 0.001));
    }
}

#[test]
fn bursts_and_late_deliveries_make_no_gap() {
    for (burst, jitter) in [(0.003, 0.0), (0.0427, 0.0), (0.1, 0.0), (0.5, 0.0), (0.02, 0.08)] {
        let mut game = Game::new();
        (game.device().burst, game.device().jitter) = (burst, jitter);
        game.play(20.0);
        let playback = playback(&game);
        playback.assert_within(PROMISED);
        let silent = playback.silent();
        assert!(silent.iter().all(|&time| time > 19.9 - burst - jitter), "{burst}: {silent:?}");
    }
}

#[test]
fn sound_that_is_held_up_and_then_arrives_keeps_its_place() {
    let mut game = Game::new();
    game.play(3.0);
    game.device().burst = 2.0;
    game.play(2.1);
    game.device().burst = 0.01;
    game.play(3.0);
    playback(&game).assert_in_sync(STEADY, 1);
}

#[test]
fn a_pause_is_left_out_whether_or_not_the_sound_goes_on() {
    for (seconds, is_running) in [(0.1, true), (2.0, true), (20.0, true), (2.0, false)] {
        let mut game = Game::new();
        for _ in 0..3 {
            game.play(2.0);
            game.recorder.flush().unwrap();
            game.recorder.pause();
            game.device().is_running = is_running;
            game.play(seconds);
            game.device().is_running = true;
            game.recorder.resume();
        }
        game.play(2.0);
        assert_eq!(game.recorder.clip().duration().as_secs_f64().round(), 8.0);
        playback(&game).assert_in_sync(0.015, 1);
    }
}

#[test]
fn a_stall_keeps_its_sound_and_a_gap_loses_it() {
    for (seconds, duration) in [(2.0, 6.0), (3.5, 4.0), (30.0, 4.0)] {
        let mut game = Game::new();
        game.play(2.0);
        game.wait(seconds);
        game.play(2.0);
        assert_eq!(game.recorder.clip().duration().as_secs_f64().round(), duration);
        playback(&game).assert_in_sync(STEADY, 2);
    }
}

#[test]
fn a_stall_between_the_timestamp_and_the_push_moves_nothing() {
    let mut game = Game::new();
    game.play(2.0);
    game.draw(0.3);
    game.play(2.0);
    playback(&game).assert_in_sync(STEADY, 1);
}

#[test]
fn a_game_clock_that_jumps_or_loses_time_takes_the_sound_along() {
    let mut game = Game::new();
    game.play(2.0);
    game.clock_offset -= 500.0;
    game.play(2.0);
    // An engine that limits each frame's step loses the rest of a stall.
    game.wait(0.7);
    game.clock_offset -= 0.7;
    game.play(2.0);
    game.clock_offset += 100.0;
    game.play(2.0);
    playback(&game).assert_in_sync(STEADY, 3);
}

#[test]
fn shed_frames_lose_no_sound() {
    let mut game = Game::new();
    for keeps_one_in in [1, 2, 7, 40, 1, 120, 1] {
        game.keeps_one_in = keeps_one_in;
        game.play(4.2);
    }
    playback(&game).assert_in_sync(STEADY, 1);
}

#[test]
fn a_device_that_starts_late_and_stops_leaves_silence_there() {
    let mut game = Game::silent(Game::settings());
    game.play(1.0);
    assert!(game.recorder.clip().sound().is_none());
    game.open_device(8000);
    let spans = [(false, 1.0), (true, 2.0), (false, 0.1), (true, 0.4), (false, 3.0), (true, 0.2)];
    let mut stops = Vec::from([(0.0, 1.0)]);
    for (is_running, seconds) in spans.into_iter().chain([(false, 1.0)]) {
        stops.extend((!is_running).then_some((game.now, game.now + seconds)));
        game.device().is_running = is_running;
        game.play(seconds);
    }
    let playback = playback(&game);
    playback.assert_within(STEADY);
    for (time, error) in playback.frames {
        let is_stopped = stops.iter().any(|&(from, to)| (from - 0.01..to - 0.01).contains(&time));
        assert_eq!(error.is_none(), is_stopped, "at {time} s");
    }
    let start = game.recorder.clip().range(..Duration::from_millis(1990));
    assert!(samples_of(&start).iter().all(|&sample| sample == 0.0));
}

#[test]
fn a_device_that_stops_and_starts_between_two_frames_gets_no_click_beyond_its_own() {
    let mut game = Game::new();
    game.play(1.0);
    game.wait(0.1);
    game.device().is_running = false;
    game.wait(2.0);
    game.device().is_running = true;
    game.play(2.0);
    let clip = game.recorder.clip();
    let (steepest, own) = (Playback::of(&clip).steepest, game.own_click(&clip));
    assert!(own > 3.0 && steepest < own * 1.05, "{steepest} against {own}");
    Playback::of(&clip.last(Duration::from_millis(1900))).assert_in_sync(STEADY, 1);
}

#[test]
fn frames_that_are_drawn_behind_the_game_keep_their_sound_if_the_delay_is_given() {
    let worst_error = |is_given| {
        let mut game = Game::new();
        for frame in 0..120 {
            let delay = [0.05, 0.09, 0.07][frame % 3];
            if is_given {
                game.recorder.set_render_delay(Duration::from_secs_f64(delay));
            }
            game.draw(delay);
        }
        let Playback { frames, steepest } = playback(&game);
        assert!(steepest < 1.5 && frames.iter().filter(|(_, error)| error.is_none()).count() <= 1);
        frames.iter().filter_map(|&(_, error)| error).map(f64::abs).fold(0.0, f64::max)
    };
    assert!(worst_error(false) > 0.05);
    assert!(worst_error(true) < STEADY);
}

#[test]
fn a_false_render_delay_is_forgotten_within_two_seconds() {
    for delay in [Duration::from_secs(3), Duration::MAX] {
        let mut game = Game::new();
        game.recorder.set_render_delay(delay);
        game.play(2.0);
        game.recorder.set_render_delay(Duration::ZERO);
        game.play(4.0);
        Playback::of(&game.recorder.clip().last(Duration::from_secs(2))).assert_in_sync(STEADY, 1);
    }
}

#[test]
fn a_change_of_device_keeps_both_sounds_at_the_higher_rate() {
    let mut game = Game::new();
    game.play(2.0);
    game.open_device(22_050);
    game.play(2.0);
    let mut replaced = game.recorder.sound_input(8000, 1).unwrap();
    game.open_device(11_025);
    replaced.push(&[1.0; 8000]);
    game.play(2.0);
    assert_eq!(game.recorder.clip().sound().unwrap().sample_rate(), 22_050);
    playback(&game).assert_in_sync(STEADY, 3);
}

#[test]
fn a_slow_game_and_a_low_rate_are_in_sync() {
    for (fps, frame_time) in [(30, 0.11), (1, 1.0 / 60.0), (240, 1.0 / 240.0)] {
        let mut game = Game::silent(Game::settings().fps(fps));
        game.open_device(8000);
        game.frame_time = frame_time;
        game.play(10.0);
        playback(&game).assert_in_sync(STEADY, 3);
    }
}
