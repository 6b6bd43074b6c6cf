//! The size of ten minutes of the demo game at about 60 fps, with a sync point each second.

use std::time::Duration;

use demo_game::{Game, Input, Pose};
use gifreplay_tape::Deck;

use crate::Result;

/// Each name, the nanoseconds by which a frame may be early or late, and the clock's resolution.
const CLOCKS: [(&str, u64, u64); 3] = [
    ("Fixed step", 0, 1),
    ("±1 ms, in microseconds", 1_000_000, 1000),
    ("±1 ms, in nanoseconds", 1_000_000, 1),
];

pub fn size() -> Result {
    println!("\n| Frame times | A checksum each second, KB | In every frame, KB |\n|---|--:|--:|");
    for (name, jitter, resolution) in CLOCKS {
        let kilobytes = |every| bytes(jitter, resolution, every).map(|bytes| bytes as f64 / 1000.0);
        println!("| {name} | {:.0} | {:.0} |", kilobytes(60)?, kilobytes(1)?);
    }
    Ok(())
}

fn bytes(jitter: u64, resolution: u64, checksum_every: usize) -> Result<usize> {
    let (mut game, mut deck, mut noise) = (Game::new(1), Deck::new(), 1_u64);
    deck.record();
    while deck.position().as_secs() < 600 {
        let controls @ Input { steer_x, steer_y, fire, boost } = game.autopilot();
        deck.live().set_axis("x", steer_x);
        deck.live().set_axis("y", steer_y);
        deck.live().set_button("fire", fire);
        deck.live().set_button("boost", boost);
        noise = noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let nanoseconds = 16_666_667 - jitter + (noise >> 33) % (2 * jitter + 1);
        let dt = Duration::from_nanos(nanoseconds / resolution * resolution);
        game.update(controls, deck.advance(dt).dt());
        if deck.frame().is_multiple_of(checksum_every) {
            deck.checksum(game.checksum());
        }
        if deck.frame().is_multiple_of(60) {
            let Pose { x, y, distance } = game.pose();
            deck.add_sync_point("ship", &[x, y, distance])?;
        }
    }
    Ok(deck.tape().to_bytes().len())
}
