//! Runs any bytes as a game and the edits of its clip. The fuzzer shares this.

use std::time::Duration;

use gifreplay::Clip;

use crate::game::{Game, Playback, samples_of};

const BUDGET: u64 = 3_000_000;

/// Whatever happens first, the budget holds, no click is added, and steady play comes back into sync.
pub fn check(script: &[u8]) {
    let steps = script.as_chunks().0;
    let mut game = Game::silent(Game::settings().seconds(6).budget_bytes(BUDGET));
    game.open_device(8000);
    let mut held = None;
    for &[action, amount] in steps {
        act(&mut game, &mut held, action, amount);
        let stats = game.recorder.stats();
        assert!(stats.bytes() + stats.working_bytes() + stats.clip_bytes() <= BUDGET);
    }
    drop(held);
    game.recorder.resume();
    game.recorder.set_fps(30).unwrap();
    game.recorder.set_render_delay(Duration::ZERO);
    (game.frame_time, game.keeps_one_in) = (1.0 / 60.0, 1);
    let device = game.device();
    (device.is_running, device.speed, device.burst, device.jitter) = (true, 1.0, 0.01, 0.0);
    game.play(3.0);

    let clip = game.recorder.clip();
    Playback::of(&clip.last(Duration::from_secs(1))).assert_in_sync(0.030, 1);
    // Up to three runs may fade at once, where the device changed or a correction overlaps.
    // A stop that no frame saw cannot be placed, so the step that it leaves in the game's sound stays.
    let steepest = Playback::of(&clip).steepest - game.own_click(&clip);
    assert!(steepest < 3.0, "a click {steepest} times as steep as a fade");
    let edited =
        steps.iter().take(6).fold(clip, |clip, &[action, amount]| edit(&clip, action, amount));
    assert!(samples_of(&edited).iter().all(|sample| (-1.0..=1.0).contains(sample)));
}

fn act(game: &mut Game, held: &mut Option<Clip>, action: u8, amount: u8) {
    let share = f64::from(amount) / 255.0;
    match action % 20 {
        0 => game.recorder.pause(),
        1 => game.recorder.resume(),
        2 => game.wait(share * share * 6.0),
        3 => game.draw(share),
        4 => game.clock_offset += (share - 0.5).powi(3) * 40.0,
        5 => game.device().is_running ^= true,
        6 => game.device().speed = 0.9 + share / 5.0,
        7 => game.device().burst = 0.001 + share * share,
        8 => game.device().jitter = share / 4.0,
        9 => game.open_device(8000 + u32::from(amount) * 10),
        10 => game.frame_time = 0.002 + share / 5.0,
        11 => game.keeps_one_in = 1 + u64::from(amount / 8),
        12 => game.recorder.set_fps(0.2 + share * 100.0).unwrap(),
        13 => *held = Some(game.recorder.clip().last(Duration::from_secs_f64(share))),
        14 if amount < 32 => game.recorder.clear(),
        15 if amount == 255 => game.recorder.set_render_delay(Duration::MAX),
        15 => game.recorder.set_render_delay(Duration::from_secs_f64(share.powi(3) * 5.0)),
        _ => game.play(share),
    }
}

fn edit(clip: &Clip, action: u8, amount: u8) -> Clip {
    let part = clip.duration() * amount.into() / 255;
    let edited = match action / 32 {
        0 => Ok(clip.last(part)),
        1 => Ok(clip.range(..part)),
        2 => Ok(clip.reverse()),
        3 => Ok(clip.ping_pong()),
        4 => clip.crossfade(part / 2),
        5 => clip.with_fps(amount.into()),
        _ => clip.with_speed(0.2 + f64::from(amount) / 50.0),
    };
    let edited = edited.unwrap_or_else(|_| clip.clone());
    edited.range(..Duration::from_secs(8))
}
