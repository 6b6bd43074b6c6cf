//! What the examples, tests and benchmarks rely on.

use std::time::Duration;

use demo_game::{Game, Input, Region};

fn played(seed: u32, seconds: u64) -> Game {
    let mut game = Game::new(seed);
    game.play_for(Duration::from_secs(seconds));
    game
}

#[test]
fn the_same_play_gives_the_same_state_and_pixels() {
    let (first, second) = (played(1, 6), played(1, 6));
    assert_eq!(first.checksum(), second.checksum());
    assert!(first.render(160, 90) == second.render(160, 90));
    assert!(first.render(160, 90) != played(2, 6).render(160, 90));
}

#[test]
fn every_control_changes_the_checksum() {
    let after = |input| {
        let mut game = Game::new(1);
        game.update(input, Duration::from_millis(16));
        game.checksum()
    };
    let idle = Input::default();
    for input in [
        Input { steer_x: 1.0, ..idle },
        Input { steer_y: -1.0, ..idle },
        Input { fire: true, ..idle },
        Input { boost: true, ..idle },
    ] {
        assert_ne!(after(input), after(idle), "{input:?}");
    }
}

#[test]
fn the_autopilot_beats_an_idle_player() {
    let mut idle = Game::new(1);
    idle.update(Input::default(), Duration::from_secs(30));
    assert!(played(1, 30).score() > 5 * idle.score());
}

#[test]
fn a_region_matches_its_part_of_the_whole() {
    let game = played(1, 5);
    let whole = game.render(300, 210);
    let mut part = vec![0; 100 * 70 * 4];
    let region = Region { left: 1.0 / 3.0, top: 1.0 / 3.0, right: 2.0 / 3.0, bottom: 2.0 / 3.0 };
    game.render_into(&mut part, 100, 70, region);
    for (row, pixels) in part.chunks(400).enumerate() {
        assert!(pixels == &whole[((70 + row) * 300 + 100) * 4..][..400], "row {row}");
    }
}

#[test]
fn any_size_is_drawn_opaque() {
    let game = played(1, 5);
    for (width, height) in [(1, 1), (3, 500), (500, 3), (65, 37)] {
        assert!(game.render(width, height).chunks(4).all(|pixel| pixel[3] == 255));
    }
}
