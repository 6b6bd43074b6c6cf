//! The game's loop, which is the same whether its input is live or taped.

use std::time::Duration;

use demo_game::{Game, Pose};
use gifreplay_tape::{Deck, Result, Tape};

pub fn new_game() -> Game {
    let mut game = Game::new(1);
    // A trailer opens in the thick of it.
    game.play_for(Duration::from_secs(4));
    game
}

pub fn update(game: &mut Game, deck: &mut Deck, dt: Duration) -> Result<()> {
    let input = deck.advance(dt);
    let (steer_x, steer_y) = (input.axis("x"), input.axis("y"));
    let (fire, boost) = (input.is_down("fire"), input.is_down("boost"));
    game.update(demo_game::Input { steer_x, steer_y, fire, boost }, input.dt());

    // At another frame rate the ship drifts. A point may be most of a frame old, so a small
    // difference is no reason to jolt the picture.
    for point in deck.sync_points() {
        let ([x, y], pose) = (point.data::<[f32; 2]>()?, game.pose());
        if (x - pose.x).hypot(y - pose.y) > 6.0 {
            game.set_pose(Pose { x, y, ..pose });
        }
    }
    if deck.frame().is_multiple_of(15) {
        deck.add_sync_point("ship", &[game.pose().x, game.pose().y])?;
    }
    Ok(())
}

/// The autopilot plays on a struggling machine, where a frame takes from 7 to 43 ms.
pub fn tape_a_run(length: Duration) -> Result<Tape> {
    let (mut game, mut deck) = (new_game(), Deck::new());
    deck.record();
    while deck.position() < length {
        let controls = game.autopilot();
        deck.live().set_axis("x", controls.steer_x);
        deck.live().set_axis("y", controls.steer_y);
        deck.live().set_button("fire", controls.fire);
        deck.live().set_button("boost", controls.boost);
        let dt = Duration::from_millis(7 + (deck.frame() as u64).pow(2) % 37);
        let dt = dt.min(length - deck.position());
        update(&mut game, &mut deck, dt)?;
    }
    Ok(deck.tape().clone())
}
