//! Finding the best loop.

use std::{f32::consts::TAU, time::Duration};

use gifreplay::{Clip, FoundLoop, Image};

use crate::{Rgb, millis, numbered_clip, picture, record};

const SECOND: Duration = Duration::from_secs(1);
const FPS: f64 = 20.0;

fn noise(seed: u32) -> u8 {
    let mixed = seed.wrapping_mul(0x9E37_79B1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as u8
}

fn wall(x: u32, y: u32) -> Rgb {
    [0, 1, 2].map(|channel| noise(x / 8 * 977 + y / 8 * 31 + channel * 7919) / 2)
}

/// A small sprite on a still wall, with a display at the top that changes with `timer`.
fn sprite_at((left, top): (f32, f32), timer: u32) -> Image {
    picture(160, 96, |x, y| {
        let inside = |at: u32, from: f32| (from..from + 8.0).contains(&(at as f32));
        match (x, y) {
            (4..44, 4..16) => [noise(timer * 4099 + x / 3 * 61 + y / 3) & 128; 3],
            _ if inside(x, left) && inside(y, top) => [255, 240, 200],
            _ => wall(x, y),
        }
    })
}

fn orbit(frame: u32, period: u32) -> (f32, f32) {
    let angle = (frame % period) as f32 / period as f32 * TAU;
    (76.0 + 30.0 * angle.cos(), 48.0 + 16.0 * angle.sin())
}

/// A camera that never comes back.
fn panning(frame: u32) -> Image {
    picture(160, 96, |x, y| wall(x + 1000 + frame * 3, y))
}

/// The loop, with its first frame and its number of frames.
fn search(clip: &Clip, shortest: Duration) -> (FoundLoop, usize, usize) {
    let found = clip.find_loop(shortest).unwrap();
    let frames = clip.cut_loop(&found, Duration::ZERO).unwrap().frame_count();
    (found, clip.frame_index(found.start()), frames)
}

#[test]
fn one_round_of_a_motion_is_found_between_other_scenes() {
    let rounds = (0..90).map(|n| sprite_at(orbit(n, 27), 0));
    let clip = record(FPS, (0..30).map(panning).chain(rounds).chain((30..60).map(panning)));
    let (found, first, frames) = search(&clip, SECOND);
    assert_eq!((frames, found.similarity(), found.is_seamless()), (27, 1.0, true));
    assert!((30..=93).contains(&first), "{first}");
    assert_eq!(search(&clip, 2 * SECOND).2, 54);
}

#[test]
fn a_ticking_timer_neither_spoils_a_loop_nor_counts_as_movement() {
    let still = (0..50).map(|n| sprite_at((20.0, 50.0), n));
    let clip = record(FPS, still.chain((50..150).map(|n| sprite_at(orbit(n, 31), n))));
    let (found, first, frames) = search(&clip, SECOND);
    assert!(first >= 50 && frames == 31 && found.is_seamless(), "{found:?}");
}

#[test]
fn a_rough_loop_with_movement_beats_a_perfect_still_one() {
    let drifting =
        (0..60).map(|n| sprite_at((orbit(n, 25).0 + n as f32 / 20.0, orbit(n, 25).1), 0));
    let clip = record(FPS, (0..60).map(|_| panning(0)).chain(drifting));
    let (found, first, frames) = search(&clip, SECOND);
    assert!(first >= 60 && frames == 25 && found.similarity() < 1.0, "{found:?}");
}

#[test]
fn a_swing_is_not_cut_where_it_passes_the_same_place_the_other_way() {
    let clip = record(FPS, (0..70).map(|n| sprite_at((orbit(n, 50).0, 48.0), 0)));
    assert_eq!(search(&clip, SECOND).2, 50);
}

#[test]
fn frames_that_an_animation_holds_are_all_kept() {
    let clip = record(60.0, (0..150).map(|n| sprite_at(orbit(n / 6, 12), 0)));
    assert_eq!(search(&clip, SECOND).2, 72);
}

#[test]
fn a_clip_that_is_one_round_already_stays_whole() {
    for count in [40, 41] {
        let clip = record(FPS, (0..count).map(|n| sprite_at(orbit(n, 40), 0)));
        let (found, _, frames) = search(&clip, SECOND);
        assert!(frames == 40 && found.is_seamless(), "{found:?}");
    }
}

#[test]
fn footage_that_never_repeats_says_so() {
    let (found, _, frames) = search(&record(FPS, (0..60).map(panning)), SECOND);
    assert!(frames >= 20 && found.similarity() < 0.3 && !found.is_seamless(), "{found:?}");
}

#[test]
fn a_crossfade_keeps_a_found_loop_whole() {
    let clip = record(FPS, (0..50).map(|n| sprite_at(orbit(n, 30), 0)));
    let found = clip.find_loop(SECOND).unwrap();
    // The second is more than the clip has to spare.
    for fade in [500, 1400] {
        let mut faded = clip.cut_loop(&found, millis(fade)).unwrap().reader();
        assert_eq!(faded.clip().frame_count(), 30);
        let round: Vec<_> = (0..30).map(|n| sprite_at(orbit(n, 30), 0)).collect();
        let first = round.iter().position(|image| image == faded.frame(0).unwrap()).unwrap();
        assert!((0..30).all(|n| faded.frame(n).unwrap() == &round[(first + n) % 30]));
    }
    assert!(clip.cut_loop(&found, 2 * SECOND).unwrap_err().to_string().contains("loop's 1500 ms"));
}

#[test]
fn the_search_takes_a_frame_a_step_and_copes_with_the_shortest_clips() {
    let mut search = numbered_clip(FPS, 40).loop_finder(SECOND).unwrap();
    let steps = std::iter::repeat_with(|| search.step().unwrap()).take_while(Option::is_none);
    assert!(steps.count() >= 40 && search.progress() == 1.0);
    for count in 1..5 {
        let clip = numbered_clip(FPS, count);
        assert_eq!(clip.find_loop(clip.duration()).unwrap().end(), clip.duration());
        assert!(clip.find_loop(Duration::ZERO).is_ok());
        assert!(clip.find_loop(SECOND).unwrap_err().to_string().contains("lasts only"));
    }
}
