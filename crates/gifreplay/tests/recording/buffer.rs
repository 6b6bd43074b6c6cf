//! Eviction, and what clips do to the budget.

use std::time::Duration;

use gifreplay::{Capture, Error, GifOptions, Recorder, Step};

use test_models::footage::{noise, offline, painted, take, tick};

use crate::shown::{numbered, numbers, pictures, play};

const BUDGET: u64 = 4_000_000;
/// A little more than one frame of [`busy`] takes.
const FRAME_BYTES: u64 = 64 * 36 * 3 + 600;

fn busy(index: u64) -> gifreplay::Image {
    noise(64, 36, index)
}

/// A recorder that has begun to evict by bytes, and the number of its next frame.
fn full() -> (Recorder, u64) {
    let mut recorder = offline().seconds(f64::INFINITY).budget_bytes(BUDGET).build().unwrap();
    (0..600).for_each(|index| take(&mut recorder, &busy(index), tick(index)));
    assert!(recorder.clip().frame_count() < 600);
    (recorder, 600)
}

fn used(recorder: &Recorder) -> u64 {
    recorder.flush().unwrap();
    let stats = recorder.stats();
    stats.bytes() + stats.working_bytes() + stats.clip_bytes()
}

#[test]
fn the_defaults_keep_thirty_seconds_at_twenty_a_second() {
    let recorder = Recorder::new();
    assert_eq!((recorder.fps(), recorder.budget_bytes()), (20.0, 150_000_000));
    assert_eq!(recorder.capture_size(1920, 1080), (640, 360));
    assert_eq!(recorder.capture_size(320, 600), (320, 600));
    assert_eq!(recorder.capture_size(60_000, 1), (60_000, 1));

    let mut recorder = offline().build().unwrap();
    (0..707).for_each(|index| take(&mut recorder, &numbered(index), tick(index)));
    assert_eq!(numbers(&recorder.clip()), Vec::from_iter(107..707));
    let stats = recorder.stats();
    assert_eq!((stats.frames(), stats.duration()), (600, Duration::from_secs(30)));
}

#[test]
fn eviction_loses_at_most_a_second_more_than_it_must() {
    let (mut recorder, next) = full();
    for index in next..next + 100 {
        take(&mut recorder, &busy(index), tick(index));
        let unused = BUDGET - BUDGET / 16 - used(&recorder);
        assert!(unused <= 20 * FRAME_BYTES, "{unused} bytes are free beside the reserve");
    }
    let kept = pictures(&recorder.clip());
    assert!(kept.into_iter().rev().zip((0..next + 100).rev()).all(|(kept, n)| kept == busy(n)));
}

#[test]
fn a_still_screen_is_evicted_a_second_at_a_time_too() {
    let mut recorder = offline().seconds(f64::INFINITY).budget_mb(2).build().unwrap();
    let (still, mut frames, mut evictions) = (busy(0), 0, 0);
    for index in 0..2500 {
        take(&mut recorder, &still, tick(index));
        recorder.flush().unwrap();
        let before = std::mem::replace(&mut frames, recorder.stats().frames());
        assert!(frames + 20 > before);
        evictions += usize::from(frames < before);
    }
    assert!(evictions > 10);
}

#[test]
fn a_save_from_a_full_buffer_drops_nothing_even_at_the_pace_of_the_game() {
    let (mut recorder, mut next) = full();
    let clip = recorder.clip();
    let (frames, mut export) = (clip.frame_count(), clip.export(GifOptions::default()).unwrap());
    drop(clip);
    let (mut gif, mut progress) = (Vec::new(), 0.0);
    while let Step::Working(done) = export.step(&mut gif).unwrap() {
        for _ in 0..((done - progress) * frames as f32).round() as usize {
            take(&mut recorder, &busy(next), tick(next));
            assert!(used(&recorder) <= BUDGET);
            next += 1;
        }
        progress = done;
    }
    assert_eq!(play(&gif).len(), frames);
    let stats = recorder.stats();
    assert_eq!((stats.dropped_frames(), stats.clip_bytes()), (0, 0));
    assert!(next > 600 + frames as u64 / 2 && stats.frames() + 20 >= frames);
}

#[test]
fn a_capped_save_from_a_full_buffer_drops_nothing_however_slow_it_is() {
    let (mut recorder, mut next) = full();
    let (held, options) = (recorder.stats().bytes(), GifOptions::default().max_bytes(300_000));
    let undisturbed = recorder.clip().write_gif(Vec::new(), options.clone()).unwrap();
    let mut export = recorder.clip().export(options).unwrap();
    let summary = loop {
        for _ in 0..3 {
            take(&mut recorder, &busy(next), tick(next));
            next += 1;
        }
        assert!(used(&recorder) <= BUDGET && recorder.stats().export_bytes() <= held);
        if let Step::Done(summary) = export.step(&mut Vec::new()).unwrap() {
            break summary;
        }
        let stats = recorder.stats();
        assert!(stats.bytes() + stats.export_bytes() >= held, "all of the memory is reported");
    };
    assert_eq!(summary, undisturbed);
    let stats = recorder.stats();
    assert_eq!((stats.dropped_frames(), stats.clip_bytes(), stats.export_bytes()), (0, 0, 0));
    assert!((next - 600) * FRAME_BYTES > BUDGET / 2, "the reserve alone would have done");
    assert_eq!(pictures(&recorder.clip()).last(), Some(&busy(next - 1)));
}

#[test]
fn a_frame_that_is_taken_is_never_lost() {
    let mut recorder = Recorder::builder().budget_bytes(BUDGET).build().unwrap();
    for index in 0..600 {
        take(&mut recorder, &busy(index), tick(index));
        recorder.flush().unwrap();
    }
    let _held = recorder.clip();
    let mut dropped = 0;
    for index in 600..900 {
        // A larger window needs more working memory too.
        let picture = if index < 850 { busy(index) } else { noise(200, 100, index) };
        dropped +=
            u64::from(recorder.push(picture.as_frame(), tick(index)).unwrap() == Capture::Dropped);
        if index % 3 == 0 {
            recorder.flush().unwrap();
        }
    }
    recorder.flush().unwrap();
    assert!(dropped > 200);
    assert_eq!(recorder.stats().dropped_frames(), dropped);
}

#[test]
fn frames_are_dropped_only_while_a_held_clip_fills_the_budget() {
    let (mut recorder, next) = full();
    let clip = recorder.clip();
    let before = pictures(&clip);
    for index in next..next + 200 {
        recorder.push(busy(index).as_frame(), tick(index)).unwrap();
        assert!(used(&recorder) <= BUDGET);
    }
    let dropped = recorder.stats().dropped_frames();
    assert!((100..=200 - BUDGET / 16 / FRAME_BYTES).contains(&dropped), "{dropped} dropped");
    assert!(pictures(&clip) == before);
    assert!(recorder.stats().frames() + 20 >= before.len(), "the history is still there");

    drop(clip);
    (next + 200..next + 300).for_each(|index| take(&mut recorder, &busy(index), tick(index)));
    assert_eq!(pictures(&recorder.clip()).last(), Some(&busy(next + 299)));
    assert_eq!(recorder.stats().dropped_frames(), dropped);
}

#[test]
fn a_short_clip_held_for_good_drops_nothing() {
    let (mut recorder, next) = full();
    let clip = recorder.clip().last(Duration::from_secs(5));
    for index in next..next + 600 {
        take(&mut recorder, &busy(index), tick(index));
    }
    assert!(used(&recorder) <= BUDGET && recorder.stats().clip_bytes() > 0);
    assert_eq!((recorder.stats().dropped_frames(), clip.frame_count()), (0, 100));
}

#[test]
fn a_smaller_budget_evicts_at_once_and_one_too_small_changes_nothing() {
    let (mut recorder, next) = full();
    let frames = recorder.stats().frames();
    assert!(matches!(recorder.set_budget_bytes(50_000), Err(Error::BudgetTooSmall { .. })));
    assert_eq!((recorder.budget_bytes(), recorder.stats().frames()), (BUDGET, frames));
    recorder.set_budget_bytes(BUDGET / 2).unwrap();
    assert!(used(&recorder) <= BUDGET / 2);
    take(&mut recorder, &busy(next), tick(next));
    assert!(used(&recorder) <= BUDGET / 2 && recorder.stats().frames() > 50);
}

#[test]
fn a_budget_too_small_for_one_frame_says_what_would_do() {
    assert!(matches!(offline().budget_bytes(0).build(), Err(Error::BudgetTooSmall { .. })));
    let mut recorder = offline().budget_mb(2).build().unwrap();
    take(&mut recorder, &busy(0), tick(0));
    let large = noise(640, 360, 0);
    let Err(Error::BudgetTooSmall { needed, .. }) = recorder.push(large.as_frame(), tick(1)) else {
        panic!("2 MB cannot be enough");
    };
    assert_eq!(pictures(&recorder.clip()), [busy(0)]);

    recorder.set_budget_bytes(needed).unwrap();
    (2..5).for_each(|index| take(&mut recorder, &noise(640, 360, index), tick(index)));
    assert_eq!(pictures(&recorder.clip()).last(), Some(&noise(640, 360, 4)));
    assert_eq!(recorder.stats().dropped_frames(), 0);
}

#[test]
fn the_budget_that_an_error_asks_for_is_enough_for_a_large_window_too() {
    let window = painted(1600, 900, |x, y| [x as u8, y as u8, 0]);
    let mut recorder = offline().budget_mb(2).build().unwrap();
    let Err(Error::BudgetTooSmall { needed, .. }) = recorder.push(window.as_frame(), tick(0))
    else {
        panic!("2 MB cannot be enough");
    };
    recorder.set_budget_bytes(needed).unwrap();
    take(&mut recorder, &window, tick(1));
    assert_eq!(recorder.clip().frame_count(), 1);
}

#[test]
fn markers_cannot_crowd_out_the_frames() {
    let (mut recorder, next) = full();
    let frames = recorder.stats().frames();
    recorder.mark("x".repeat(2_500_000));
    (0..3000).for_each(|number| recorder.mark(format!("{number:3000}")));
    take(&mut recorder, &busy(next), tick(next));
    let clip = recorder.clip();
    assert!(clip.frame_count() + 40 >= frames);
    assert_eq!(clip.markers().last().unwrap().name().trim(), "2999");
}

#[test]
fn compact_mode_holds_more_and_its_error_never_builds_up() {
    let drifting = |index: u64| {
        let grain = noise(64, 36, index);
        painted(64, 36, |x, y| {
            let grain = grain.rgba()[(y * 64 + x) as usize * 4] / 64;
            [x * 2, y * 3, x + y].map(|value| value as u8 + index as u8 + grain)
        })
    };
    let [lossless, compact] = [false, true].map(|compact| {
        let mut recorder = offline().compact(compact).build().unwrap();
        (0..100).for_each(|index| take(&mut recorder, &drifting(index), tick(index)));
        let mut worst = 0;
        for (index, kept) in (0..).zip(pictures(&recorder.clip())) {
            let source = drifting(index);
            let errors = kept.rgba().iter().zip(source.rgba()).map(|(a, b)| a.abs_diff(*b));
            worst = errors.fold(worst, u8::max);
        }
        assert_eq!(worst, if compact { test_models::model::COMPACT_MAX_ERROR } else { 0 });
        recorder.stats().bytes()
    });
    assert!(compact < lossless, "{compact} bytes against {lossless}");
}

#[test]
fn an_export_outlives_its_recorder() {
    let mut recorder = offline().build().unwrap();
    (0..40).for_each(|index| take(&mut recorder, &numbered(index), tick(index)));
    let (mut export, mut gif) =
        (recorder.clip().export(GifOptions::default()).unwrap(), Vec::new());
    export.step(&mut gif).unwrap();
    // This one is still queued, or being packed.
    assert_eq!(recorder.push(noise(640, 360, 0).as_frame(), tick(40)).unwrap(), Capture::Taken);
    drop(recorder);
    while let Step::Working(_) = export.step(&mut gif).unwrap() {}
    assert_eq!(play(&gif), Vec::from_iter((0..40).map(|index| (numbered(index), 5))));
}

#[cfg(feature = "native")]
#[test]
fn a_background_save_outlives_its_recorder() {
    let (recorder, folder) = (full().0, tempfile::tempdir().unwrap());
    let clip = recorder.clip().last(Duration::from_secs(5));
    let saving = clip.save(folder.path().join("boss.gif"), GifOptions::default());
    drop((clip, recorder));
    assert_eq!(play(&std::fs::read(saving.wait().unwrap().path()).unwrap()).len(), 100);
}

#[test]
fn a_recorder_and_its_tickets_can_live_in_any_engine() {
    fn shareable<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let mut recorder = shareable(Recorder::new());
    let ticket = shareable(recorder.ticket(Duration::ZERO).unwrap());
    let elsewhere = std::thread::spawn(move || {
        recorder.submit(ticket, numbered(3).as_frame()).unwrap();
        shareable(recorder.clip())
    });
    assert_eq!(numbers(&elsewhere.join().unwrap()), [3]);
}

#[test]
fn a_save_that_stalls_costs_no_history() {
    let (mut recorder, next) = full();
    let before = recorder.stats();
    let _export = recorder.clip().export(GifOptions::default()).unwrap();
    (next..next + 700).for_each(|index| take(&mut recorder, &busy(index), tick(index)));
    assert!(used(&recorder) <= BUDGET);
    let after = recorder.stats();
    assert!(after.dropped_frames() == 0 && after.frames() + 20 >= before.frames(), "{after:?}");
    assert!(after.export_bytes() <= before.bytes() + 20 * FRAME_BYTES);
}
