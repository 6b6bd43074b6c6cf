//! Any indices at any code size, decoded by weezl.

#![no_main]

use arbitrary::Arbitrary;
use gifreplay::internals::{Capacity, Tries, compress, compress_choices};
use libfuzzer_sys::fuzz_target;
use weezl::{BitOrder, decode::Decoder};

#[derive(Arbitrary, Debug)]
struct Case<'a> {
    bits: u8,
    run_index: Option<u8>,
    /// Which pixels may also be index 0, as a repeating mask, and whether the coder looks ahead.
    choices: Option<(u32, bool)>,
    /// The input is repeated, shifted each time, since a dictionary takes thousands of codes to fill.
    repeats: u8,
    shift: u8,
    indices: &'a [u8],
}

fuzz_target!(|case: Case<'_>| {
    let bits = 2 + case.bits % 7;
    let rounds = (0..=case.repeats).map(|round| round.wrapping_mul(case.shift) | 1);
    let indices: Vec<u8> = rounds
        .flat_map(|factor| {
            case.indices.iter().map(move |index| index.wrapping_mul(factor) >> (8 - bits))
        })
        .take(50_000)
        .collect();
    let (mask, looks_ahead) = case.choices.unwrap_or_default();
    let choice =
        |(at, &index): (usize, &u8)| [index, if mask >> (at % 32) & 1 == 1 { 0 } else { index }];
    let pixels: Vec<[u8; 2]> = indices.iter().enumerate().map(choice).collect();
    let room = if case.bits < 128 { Capacity::Small } else { Capacity::Large };
    let lzw = match case.choices {
        None => compress(&mut Tries::default(), room, bits, case.run_index, &indices),
        Some(_) => {
            compress_choices(&mut Tries::default(), bits, case.run_index, &pixels, looks_ahead)
        }
    };

    let mut decoded = Vec::new();
    // `decode_all` fails without an end code.
    let result = Decoder::new(BitOrder::Lsb, bits).into_vec(&mut decoded).decode_all(&lzw);
    result.status.unwrap();
    assert_eq!((result.consumed_in, decoded.len()), (lzw.len(), pixels.len()));
    assert!(decoded.iter().zip(&pixels).all(|(index, choices)| choices.contains(index)));
});
