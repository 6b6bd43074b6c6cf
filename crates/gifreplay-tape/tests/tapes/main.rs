//! Tapes as a game uses them.

mod deck;
mod demo;
mod formats;

use std::time::Duration;

use gifreplay_tape::{Deck, Input, Tape};

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Records frames of 10 ms, whose input `script` sets.
fn taped(frames: usize, script: impl Fn(usize, &mut Input)) -> Tape {
    let mut deck = Deck::new();
    deck.record();
    for frame in 0..frames {
        script(frame, deck.live());
        deck.advance(ms(10));
    }
    deck.tape().clone()
}
