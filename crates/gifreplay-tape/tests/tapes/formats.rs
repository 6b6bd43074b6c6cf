//! The stored forms, whole and damaged.

use std::time::Duration;

use gifreplay_tape::{Deck, Error, Input, Playback, Tape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{ms, taped};

const VERSION_1: &[u8] = include_bytes!("version1.tape");
const VERSION_1_JSON: &str = include_str!("version1.json");

fn busy() -> Tape {
    taped(300, |frame, input| {
        input.set_button("fire", frame % 5 == 0);
        input.set_axis("x", (frame % 41) as f32 / 127.0);
    })
}

#[test]
fn the_manuals_json_is_a_tape() {
    let manual = include_str!("../../../../docs/rust/tapes.md");
    let json = manual.split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    let tape = Tape::from_json(json).unwrap();
    assert_eq!((tape.frame_count(), tape.duration(), tape.events().count()), (2, ms(40), 1));
}

fn intact_part(result: Result<Tape, Error>) -> Tape {
    match result {
        Err(Error::Damaged { intact, .. }) => intact,
        Err(_) => Tape::new(),
        Ok(tape) => panic!("the damage went unnoticed in {tape:?}"),
    }
}

fn assert_starts(whole: &Tape, part: &Tape) {
    let lines = |tape: &Tape| -> Vec<String> {
        let json = tape.to_json();
        let frames = json.lines().skip(1).take(part.frame_count());
        frames.map(|line| line.trim_end_matches(',').into()).collect()
    };
    assert_eq!(lines(whole), lines(part));
}

#[test]
fn version_1_files_still_open() -> Result<(), Error> {
    let tape = Tape::from_bytes(VERSION_1)?;
    assert_eq!(tape, Tape::from_json(VERSION_1_JSON)?);
    let mut deck = Deck::playing(tape, Playback::ByFrame);

    let input = deck.advance(ms(1));
    assert_eq!(input.dt(), Duration::from_nanos(16_666_667));
    assert!(input.is_down("run") && !input.was_pressed("run"));
    assert_eq!((input.axis("x"), input.pointer()), (64.0 / 127.0, Some([320.0, 180.5])));
    deck.checksum(42);
    assert_eq!(deck.divergence(), None);

    assert_eq!(deck.advance(ms(1)).presses("jump"), 2);
    assert_eq!(deck.sync_points().next().unwrap().data::<[f32; 2]>()?, [1.5, -2.0]);
    assert_eq!(deck.advance(ms(1)).pointer(), None);
    assert_eq!(deck.events().next().unwrap().data::<String>()?, "cavé");
    deck.checksum(42);
    assert_eq!(deck.divergence(), Some(2));
    Ok(())
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut bytes = busy().to_bytes();
    bytes[6] = 7;
    let json = r#"{"format": "gifreplay-tape", "version": 7, "frames": {"new": "layout"}}"#;
    for error in [Tape::from_bytes(&bytes).unwrap_err(), Tape::from_json(json).unwrap_err()] {
        assert!(matches!(error, Error::NewerVersion { version: 7, .. }));
        assert!(error.to_string().contains("version 7"));
    }
}

#[test]
fn other_files_are_not_tapes() {
    for bytes in [&b""[..], b"GIF89a\xFF", b"{}", b"[1]", br#"{"format":"other"}"#] {
        assert!(matches!(Tape::from_bytes(bytes), Err(Error::NotATape)), "{bytes:?}");
    }
}

#[test]
fn a_cut_anywhere_gives_the_frames_before_it() {
    let (tape, bytes) = (busy(), busy().to_bytes());
    let mut counts = Vec::new();
    for length in 0..bytes.len() {
        let intact = intact_part(Tape::from_bytes(&bytes[..length]));
        assert_starts(&tape, &intact);
        counts.push(intact.frame_count());
    }
    counts.dedup();
    assert_eq!(counts, [0, 64, 128, 256, 300]);
}

#[test]
fn a_flipped_bit_anywhere_is_noticed() {
    let (tape, bytes) = (busy(), busy().to_bytes());
    for index in 0..bytes.len() {
        let mut bytes = bytes.clone();
        bytes[index] ^= 1 << (index % 8);
        assert_starts(&tape, &intact_part(Tape::from_bytes(&bytes)));
    }
}

#[test]
fn nonsense_with_a_right_crc_is_an_error_or_a_playable_tape() {
    let length = u32::from_le_bytes(VERSION_1[8..12].try_into().unwrap()) as usize;
    let mut refused = 0;
    for index in 16..16 + length {
        for byte in [0, 1, 9, 0x7F, 0x80, 0xFF] {
            let mut bytes = VERSION_1.to_vec();
            bytes[index] = byte;
            let crc = crc32fast::hash(&bytes[16..16 + length]);
            bytes[12..16].copy_from_slice(&crc.to_le_bytes());
            match Tape::from_bytes(&bytes) {
                Ok(tape) => assert!(Tape::from_json(&tape.to_json()).is_ok()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > length);
}

#[test]
fn json_saved_on_windows_reads_the_same() {
    let saved = format!("\u{FEFF}{}", busy().to_json().replace('\n', "\r\n"));
    assert_eq!(Tape::from_bytes(saved.as_bytes()).unwrap(), busy());
}

#[test]
fn a_bad_edit_names_its_frame_and_its_cause() {
    for (frame, cause) in [
        (r#"{"end": 0.5}"#, "backwards"),
        (r#"{"end": 2, "butons": {}}"#, "butons"),
        (r#"{"end": 2, "buttons": {"a": ["hold"]}}"#, "hold"),
        (r#"{"axes": {}}"#, "`end`"),
    ] {
        let json =
            format!(r#"{{"format":"gifreplay-tape","version":1,"frames":[{{"end":1}},{frame}]}}"#);
        let message = Tape::from_json(&json).unwrap_err().to_string();
        assert!(message.contains("after 1 frames") && message.contains(cause), "{message}");
    }
    let cut = Tape::from_json(&VERSION_1_JSON[..90]).unwrap_err();
    assert!(matches!(cut, Error::Damaged { .. }) && cut.to_string().contains("EOF"), "{cut}");
    let endless = r#"{"format":"gifreplay-tape","version":1,"frames":[{"end":1e9}]}"#;
    assert!(matches!(Tape::from_json(endless), Err(Error::TooLarge)));
}

#[derive(Clone, Debug)]
enum Action {
    Button(&'static str, bool),
    Axis(&'static str, f32),
    Pointer(Option<[f32; 2]>),
    Frame { nanoseconds: u64, taped: bool },
}

fn action() -> impl Strategy<Value = Action> {
    let name = || prop::sample::select(&NAMES[..]);
    let value = || {
        let on_a_grid = (-127..128).prop_map(|step| step as f32 / 127.0);
        prop_oneof![on_a_grid, any::<u32>().prop_map(f32::from_bits)]
    };
    let nanoseconds = prop_oneof![Just(0), Just(16_666_667), 0..400_000_000_000_u64];
    prop_oneof![
        (name(), any::<bool>()).prop_map(|(name, down)| Action::Button(name, down)),
        (name(), value()).prop_map(|(name, value)| Action::Axis(name, value)),
        prop::option::of([value(), value()]).prop_map(Action::Pointer),
        (nanoseconds, prop::bool::weighted(0.9))
            .prop_map(|(nanoseconds, taped)| Action::Frame { nanoseconds, taped }),
    ]
}

const NAMES: [&str; 3] = ["a", "", "\"é\n"];

/// Everything that a game can learn from a frame.
fn observed(input: &Input) -> String {
    let controls = NAMES.map(|name| {
        (input.is_down(name), input.presses(name), input.was_released(name), input.axis(name))
    });
    format!("{controls:?} {:?} {:?}", input.pointer(), input.dt())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_forms_play_back_what_the_game_saw(actions in prop::collection::vec(action(), 0..900)) {
        let mut deck = Deck::new();
        let mut seen = Vec::new();
        deck.record();
        for (index, action) in actions.into_iter().enumerate() {
            match action {
                Action::Button(name, down) => deck.live().set_button(name, down),
                Action::Axis(name, value) => deck.live().set_axis(name, value),
                Action::Pointer(position) => deck.live().set_pointer(position),
                Action::Frame { nanoseconds, taped } => {
                    if taped { deck.resume() } else { deck.pause() }
                    let input = deck.advance(Duration::from_nanos(nanoseconds));
                    seen.extend(taped.then(|| observed(input)));
                    if index % 3 == 0 {
                        deck.checksum(nanoseconds);
                        deck.add_event("event", &index)?;
                        deck.add_sync_point("point", &(nanoseconds as f64 / 7.0))?;
                    }
                }
            }
        }
        for stored in [deck.tape().to_bytes(), deck.tape().to_json().into_bytes()] {
            let tape = Tape::from_bytes(&stored)?;
            prop_assert_eq!(&tape, deck.tape());
            let mut player = Deck::playing(tape, Playback::ByFrame);
            for expected in &seen {
                prop_assert_eq!(&observed(player.advance(ms(1))), expected);
            }
            prop_assert!(player.is_finished());
        }
    }
}
