//! Tapes: whatever is read, whole or in part, survives both stored forms and plays.

use std::time::Duration;

use gifreplay_tape::{Deck, Error, Playback, Tape};

const HEADER_BYTES: usize = 8;
/// A few bytes can hold millions of idle frames, which would only slow the search.
const MAX_FRAMES: usize = 2000;

pub fn check(bytes: &[u8]) {
    let (Ok(tape) | Err(Error::Damaged { intact: tape, .. })) = Tape::from_bytes(&signed(bytes))
    else {
        return;
    };
    if tape.frame_count() > MAX_FRAMES {
        return;
    }
    assert_eq!(Tape::from_bytes(&tape.to_bytes()).unwrap(), tape);
    assert_eq!(Tape::from_json(&tape.to_json()).unwrap(), tape);

    let mut deck = Deck::new();
    deck.swap(tape.clone());
    deck.play(Playback::ByFrame);
    for _ in 0..=tape.frame_count() {
        deck.advance(Duration::from_millis(16));
    }
}

/// Corrects the compact form's checksums, so that a mutation reaches the code behind them.
fn signed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let mut rest = bytes.get_mut(HEADER_BYTES..).unwrap_or_default();
    while let Some((length, after)) = rest.split_first_chunk_mut()
        && let Some((crc, after)) = after.split_first_chunk_mut()
        && let Some((body, after)) = after.split_at_mut_checked(u32::from_le_bytes(*length) as _)
    {
        *crc = crc32fast::hash(body).to_le_bytes();
        rest = after;
    }
    bytes
}
