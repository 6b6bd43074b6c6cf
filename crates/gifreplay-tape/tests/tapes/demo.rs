//! Whole runs of the demo game.

use std::time::Duration;

use demo_game::{Game, Pose};
use gifreplay_tape::{Deck, Input, Playback, Tape};

const STEP: Duration = Duration::from_nanos(16_666_667);

fn update(game: &mut Game, input: &Input) {
    let (steer_x, steer_y) = (input.axis("x"), input.axis("y"));
    let (fire, boost) = (input.is_down("fire"), input.is_down("boost"));
    game.update(demo_game::Input { steer_x, steer_y, fire, boost }, input.dt());
}

fn run(seconds: u64, jitter: u64, sync_every: usize) -> (Tape, Game) {
    run_checked(seconds, jitter, sync_every, 1)
}

/// The autopilot at about 60 fps, give or take `jitter` nanoseconds.
fn run_checked(seconds: u64, jitter: u64, sync_every: usize, check_every: usize) -> (Tape, Game) {
    let (mut game, mut deck) = (Game::new(1), Deck::new());
    let mut noise = 1_u64;
    deck.record();
    while deck.position().as_secs() < seconds {
        let controls = game.autopilot();
        deck.live().set_axis("x", controls.steer_x);
        deck.live().set_axis("y", controls.steer_y);
        deck.live().set_button("fire", controls.fire);
        deck.live().set_button("boost", controls.boost);
        noise = noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let late = Duration::from_nanos((noise >> 33) % (2 * jitter + 1));
        update(&mut game, deck.advance(STEP - Duration::from_nanos(jitter) + late));
        if deck.frame().is_multiple_of(check_every) {
            deck.checksum(game.checksum());
        }
        if deck.frame().is_multiple_of(sync_every) {
            let Pose { x, y, distance } = game.pose();
            deck.add_sync_point("ship", &[x, y, distance]).unwrap();
        }
    }
    (Tape::from_bytes(&deck.tape().to_bytes()).unwrap(), game)
}

fn replay(deck: &mut Deck, dt: Duration, mut meddle: impl FnMut(&Deck, &mut Game)) -> Game {
    let mut game = Game::new(1);
    while !deck.is_finished() {
        update(&mut game, deck.advance(dt));
        meddle(deck, &mut game);
        deck.checksum(game.checksum());
    }
    game
}

#[test]
fn an_uneven_run_repeats_exactly_by_frame() {
    let (tape, original) = run(20, 9_000_000, 60);
    let mut deck = Deck::playing(tape, Playback::ByFrame);
    assert_eq!(replay(&mut deck, STEP, |_, _| {}).checksum(), original.checksum());
    assert_eq!(deck.divergence(), None);
}

#[test]
fn a_fixed_step_run_repeats_exactly_by_time() {
    let (tape, original) = run(20, 0, 60);
    let mut deck = Deck::playing(tape, Playback::ByTime);
    assert_eq!(replay(&mut deck, STEP, |_, _| {}).checksum(), original.checksum());
    assert_eq!(deck.divergence(), None);
}

#[test]
fn the_first_frame_that_diverges_is_reported() {
    for playback in [Playback::ByFrame, Playback::ByTime] {
        let mut deck = Deck::playing(run(5, 0, 60).0, playback);
        replay(&mut deck, STEP, |deck, game| {
            if deck.frame() == 124 {
                game.set_pose(Pose { x: game.pose().x + 0.001, ..game.pose() });
            }
        });
        assert_eq!(deck.divergence(), Some(123));
        deck.rewind();
        assert_eq!(deck.divergence(), None);
    }
}

#[test]
fn sync_points_correct_drift_unless_declined() {
    let (tape, original) = run(10, 9_000_000, 10);
    let drift = |accept: bool| {
        let mut deck = Deck::playing(tape.clone(), Playback::ByTime);
        let game = replay(&mut deck, Duration::from_millis(5), |deck, game| {
            // A rule that has changed since the tape was made.
            game.set_pose(Pose { distance: game.pose().distance + 0.1, ..game.pose() });
            for point in deck.sync_points().filter(|_| accept) {
                let [x, y, distance] = point.data().unwrap();
                game.set_pose(Pose { x, y, distance });
            }
        });
        (game.pose().distance - original.pose().distance).abs()
    };
    assert!(drift(true) < 20.0 && drift(false) > 100.0, "{} and {}", drift(true), drift(false));
}

#[test]
fn ten_minutes_take_under_200_kb() {
    // Nanosecond jitter and a checksum in every frame together are 166 KB of pure noise, and with
    // the input they pass 200 KB. The manual says so.
    for (jitter, checksum_every) in [(0, 1), (1_000_000, 60)] {
        let bytes = run_checked(600, jitter, 60, checksum_every).0.to_bytes().len();
        assert!(bytes < 200_000, "{bytes} bytes with {jitter} ns of jitter");
    }
}
