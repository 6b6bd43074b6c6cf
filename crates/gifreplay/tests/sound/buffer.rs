//! Sound in the budget, and its eviction with the frames.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

use gifreplay::{Clip, Error, Frame, SoundInput, SoundReader};

use test_models::game::{Game, Playback, samples_of};

/// At 8000 Hz.
const BYTES_A_SECOND: u64 = 32_000;

fn bytes(game: &Game) -> u64 {
    game.recorder.flush().unwrap();
    game.recorder.stats().bytes()
}

#[test]
fn sound_leaves_the_window_with_its_frames() {
    let mut game = Game::new();
    let mut without = Game::silent(Game::settings());
    for seconds in [30, 5] {
        for game in [&mut game, &mut without] {
            game.recorder.set_seconds(seconds as u32).unwrap();
            game.play(40.0);
        }
        let sound = bytes(&game) - bytes(&without);
        assert!((seconds * BYTES_A_SECOND..(seconds + 1) * 50_000).contains(&sound), "{sound}");
        Playback::of(&game.recorder.clip()).assert_in_sync(0.010, 1);
    }
}

#[test]
fn a_full_budget_evicts_sound_and_frames_together() {
    let mut game = Game::silent(Game::settings().budget_mb(3));
    game.open_device(48_000);
    game.play(20.0);
    let (clip, stats) = (game.recorder.clip(), game.recorder.stats());
    assert!(stats.bytes() + stats.working_bytes() <= 3_000_000 && stats.dropped_frames() == 0);
    assert!((2..12).contains(&clip.duration().as_secs()), "{clip:?}");
    Playback::of(&clip).assert_in_sync(0.010, 1);
}

#[test]
fn a_clip_holds_only_the_sound_that_it_plays() {
    let mut game = Game::new();
    game.play(20.0);
    let reader = game.recorder.clip().last(Duration::from_secs(2)).sound();
    game.recorder.clear();
    let stats = game.recorder.stats();
    assert_eq!(stats.bytes(), 0);
    assert!((60_000..80_000).contains(&stats.clip_bytes()), "{stats:?}");
    drop(reader);
    assert_eq!(game.recorder.stats().clip_bytes(), 0);
    game.play(2.0);
    Playback::of(&game.recorder.clip()).assert_in_sync(0.010, 1);
}

#[test]
fn clips_taken_in_a_long_pause_store_little_of_it() {
    let mut game = Game::new();
    game.play(2.0);
    let before = bytes(&game);
    game.recorder.pause();
    for _ in 0..20 {
        game.play(1.0);
        Playback::of(&game.recorder.clip()).assert_in_sync(0.010, 0);
    }
    assert!(bytes(&game) - before < BYTES_A_SECOND * 11 / 10);
}

#[test]
fn an_input_that_the_budget_cannot_hold_is_refused_and_nothing_changes() {
    let mut game = Game::silent(Game::settings().budget_mb(3));
    game.open_device(8000);
    game.play(2.0);
    let Err(Error::BudgetTooSmall { needed, .. }) = game.recorder.sound_input(384_000, 2) else {
        panic!("its queue takes 6 MB");
    };
    game.play(2.0);
    let playback = Playback::of(&game.recorder.clip());
    playback.assert_in_sync(0.010, 1);
    assert_eq!(playback.frames.len(), 120);
    game.recorder.set_budget_bytes(needed).unwrap();
    game.recorder.sound_input(384_000, 2).unwrap();
}

#[test]
fn samples_are_never_torn_by_a_thread_that_floods_the_queue() {
    let mut recorder = Game::settings().build().unwrap();
    let (mut input, is_done) = (recorder.sound_input(8000, 2).unwrap(), AtomicBool::new(false));
    let ramp: Vec<_> = (i16::MIN..=i16::MAX).flat_map(|sample| [sample, !sample]).collect();
    let (flooded, floods) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                ramp.chunks(999).for_each(|samples| input.push_i16(samples));
                _ = flooded.try_send(());
            }
        });
        for index in 0..5000 {
            let time = Duration::from_millis(50 * index);
            recorder.push(Frame::rgb(&[0; 3], 1, 1).unwrap(), time).unwrap();
            floods.recv().unwrap();
            // For a long while, the flood may overwrite every sample before it is read.
            if index >= 100 && recorder.clip().sound().is_some() {
                break;
            }
        }
        is_done.store(true, Relaxed);
    });
    let samples = samples_of(&recorder.clip());
    assert!(
        samples.as_chunks().0.iter().all(|[left, right]: &[f32; 2]| (left + right).abs() < 1e-3)
    );
}

#[test]
fn the_handles_can_be_shared_between_threads() {
    fn check<T: Send + Sync>() {}
    check::<(SoundInput, SoundReader, Clip)>();
}
