use fearless_simd::Level;
use proptest::{prelude::*, test_runner::RngSeed};
use weezl::{BitOrder, LzwStatus, decode::Decoder};

use super::*;

/// Decodes with weezl, and insists on an end code with nothing after it.
fn decode(lzw: &[u8], index_bits: u8) -> Vec<u8> {
    let mut indices = Vec::new();
    let result = Decoder::new(BitOrder::Lsb, index_bits).into_vec(&mut indices).decode_all(lzw);
    assert!(matches!(result.status, Ok(LzwStatus::Ok | LzwStatus::Done)), "{:?}", result.status);
    assert_eq!(result.consumed_in, lzw.len());
    indices
}

fn noise(length: usize) -> Vec<u8> {
    let mixed = |n: u32| (n ^ n >> 13).wrapping_mul(0x85EB_CA6B);
    (0..length as u32).map(|n| (mixed(n.wrapping_mul(0x9E37_79B1)) >> 24) as u8).collect()
}

/// Indices in runs of any length, and the bits that they fit in.
fn indices() -> impl Strategy<Value = (u8, Vec<u8>)> {
    let length = prop_oneof![8 => Just(1), 2 => 1..8usize, 1 => 1..60usize];
    (2..=8u8, prop::collection::vec((any::<u8>(), length), 1..6000)).prop_map(|(bits, runs)| {
        let runs = runs.into_iter().map(|(index, length)| vec![index >> (8 - bits); length]);
        (bits, runs.flatten().collect())
    })
}

#[test]
fn a_missing_end_code_is_noticed() {
    let lzw = compress(&mut Tries::default(), Capacity::Small, 8, None, &noise(50));
    let cut =
        Decoder::new(BitOrder::Lsb, 8).into_vec(&mut Vec::new()).decode_all(&lzw[..lzw.len() - 1]);
    assert!(cut.status.is_err());
}

#[test]
fn the_dictionary_may_fill_at_any_pixel() {
    let (mut tries, noise) = (Tries::default(), noise(4100));
    for length in (1..600).chain(3800..4100) {
        assert_eq!(
            decode(&compress(&mut tries, Capacity::Small, 8, None, &noise[..length]), 8),
            noise[..length]
        );
    }
}

#[test]
fn a_busy_image_survives_being_split() {
    for (length, bits) in [(100_000, 8), (100_001, 5), (100_002, 2)] {
        let indices: Vec<u8> = noise(length).iter().map(|index| index >> (8 - bits)).collect();
        assert!(
            decode(
                &compress(&mut Tries::default(), Capacity::Small, bits, Some(0), &indices),
                bits
            ) == indices
        );
    }
}

#[test]
fn a_trie_forgets_everything_however_often_it_is_cleared() {
    let (mut tries, noise) = (Tries::default(), noise(900));
    // Past the 255 clears after which generations repeat. Only the first image has all its strings.
    let first = compress(&mut tries, Capacity::Small, 8, None, &noise);
    for round in 1..600 {
        let indices = if round % 255 == 0 { &noise[..] } else { &noise[..2] };
        let lzw = compress(&mut tries, Capacity::Small, 8, None, indices);
        assert!(decode(&lzw, 8) == indices && (round % 255 != 0 || lzw == first));
    }
}

#[test]
fn a_long_run_takes_few_codes() {
    // Each code is a pixel longer than the last, so 500,500 pixels are a thousand of them.
    let plain = compress(&mut Tries::default(), Capacity::Small, 8, Some(7), &[7; 500_500]);
    let chosen = compress_choices(&mut Tries::default(), 8, Some(7), &vec![[7, 3]; 500_500], true);
    assert!(plain.len() < 1300 && chosen == plain);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_indices_decode_to_themselves((bits, indices) in indices(), run_index: Option<u8>, room in prop_oneof![Just(Capacity::Small), Just(Capacity::Large)]) {
        let lzw = compress(&mut Tries::default(), room, bits, run_index, &indices);
        prop_assert!(decode(&lzw, bits) == indices);
    }

    #[test]
    fn each_pixel_gets_one_of_its_choices((bits, indices) in indices(), looks_ahead: bool) {
        let pixels: Vec<_> = indices.iter().zip(noise(indices.len()))
            .map(|(&index, coin)| [index, if coin < 150 { 0 } else { index }])
            .collect();
        let decoded = decode(&compress_choices(&mut Tries::default(), bits, Some(0), &pixels, looks_ahead), bits);
        prop_assert_eq!(decoded.len(), pixels.len());
        prop_assert!(decoded.iter().zip(&pixels).all(|(index, choices)| choices.contains(index)));
    }

    #[test]
    fn the_search_writes_the_indices_that_it_reports(
        (bits, wanted) in indices(),
        width in 1..700usize,
        split: prop::sample::Index,
        tolerance in prop_oneof![Just(0), 0..400, 0..200_000],
        beam in prop_oneof![Just(Beam::Narrow), Just(Beam::Wide)],
        keeps: bool,
    ) {
        // Greys four apart, and the last index transparent.
        let last = ((1u16 << bits) - 1) as u8;
        let colours: Vec<_> = (0..last).map(|index| [i16::from(index) * 4 - 510, 0, 0, 0]).collect();
        let neighbours: Vec<[u8; 14]> =
            (0..last).map(|index| std::array::from_fn(|n| ((usize::from(index) + n) % colours.len()) as u8)).collect();
        let search = Search::new(Level::new(), beam, &colours, &neighbours, true, bits);
        let mut dictionaries = Default::default();
        let (mut lzw, mut reported) = (SearchLzw::new(&mut dictionaries, &search), [vec![], vec![]]);
        let (first, second) = wanted.split_at(split.index(wanted.len() + 1));
        let mut strips = [first.chunks(width), second.chunks(width)];
        let tolerances = vec![tolerance; width + SPAN];
        while strips.iter().any(|rows| rows.len() > 0) {
            let planes = strips.each_mut().map(|rows| {
                let row = rows.next().unwrap_or_default();
                let padded = || row.iter().copied().chain([0; SPAN]);
                let xy = |index| if keeps && index == last { Targets::KEEP } else { (i32::from(index) * 4 - 510) & 0xFFFF };
                let keep_error: Vec<i32> = padded().map(|index| i32::from(last - index).pow(2) * 16).collect();
                let nearest: Vec<u8> = padded().map(|index| index.min(last - 1)).collect();
                (row.len(), padded().map(xy).collect::<Vec<_>>(), keep_error, nearest)
            });
            let z = &vec![0; width + SPAN];
            let rows = planes.each_ref().map(|(width, xy, keep_error, nearest)| {
                Targets { width: *width, xy, z, keep_error, tolerance: &tolerances, nearest }
            });
            for (reported, chosen) in reported.iter_mut().zip(lzw.code_rows(&rows)) {
                reported.extend_from_slice(chosen);
            }
        }
        let reported = reported.concat();
        prop_assert!(decode(&lzw.finish(), bits) == reported);
        prop_assert!(tolerance > 0 || reported == wanted);
        prop_assert!(!keeps || reported.iter().zip(&wanted).all(|(&got, &index)| index != last || got == last));
    }
}
