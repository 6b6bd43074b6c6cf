//! Whatever a viewer's messages hold, the game's input stays in range, every press arrives, and a
//! release lets go of everything.

use std::{collections::BTreeSet, time::Duration};

use gifreplay_tape::{Deck, Tape};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::{Controls, Event, View, parse};

const VIEW: View = View { stream: [640, 360], frame: [301, 777] };
const DT: Duration = Duration::from_millis(16);

fn message() -> impl Strategy<Value = String> {
    let name = "Space|KeyA|PadLeftX|PadRightTrigger|[a-z]{0,3}";
    let number = "-?(0|1|2|0\\.[0-9]{1,3}|1e38|3e40)";
    let event = prop_oneof![
        (name, any::<bool>()).prop_map(|(name, down)| format!(r#"{{"button":["{name}",{down}]}}"#)),
        (name, number).prop_map(|(name, value)| format!(r#"{{"axis":["{name}",{value}]}}"#)),
        (number, number).prop_map(|(x, y)| format!(r#"{{"pointer":[{x},{y}]}}"#)),
        r#""release"|\{"pointer":null\}|\{"ping":[0-2]\}|.{0,3}"#,
    ];
    vec(event, 0..8).prop_map(|events| format!("[{}]", events.join(",")))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_messages_give_sound_input(messages in vec(message(), 0..20)) {
        play(&messages);
    }
}

fn play(messages: &[String]) {
    let (mut controls, mut deck, mut names) = (Controls::default(), Deck::new(), BTreeSet::new());
    let mut is_space_down = false;
    deck.record();
    for events in messages.iter().filter_map(|text| parse(text.as_bytes())) {
        let (mut space_presses, was_pinged) =
            (0, events.iter().any(|e| matches!(e, Event::Ping(1..))));
        for event in events {
            controls.apply(&event);
            match event {
                Event::Button(name, is_down) if name == "Space" => {
                    space_presses += u32::from(is_down && !is_space_down);
                    is_space_down = is_down;
                }
                Event::Button(name, _) | Event::Axis(name, _) => _ = names.insert(name),
                Event::Release => is_space_down = false,
                Event::Pointer(_) | Event::Ping(_) => {}
            }
        }
        // Some frames have no picture yet.
        controls.drain_into(deck.live(), Some(VIEW).filter(|_| !was_pinged));
        let input = deck.advance(DT);
        assert_eq!(
            (input.presses("Space"), input.is_down("Space")),
            (space_presses, is_space_down)
        );
        assert!(names.iter().all(|name| input.axis(name).abs() <= 1.0));
        assert!(
            input
                .pointer()
                .is_none_or(|[x, y]| (0.0..301.0).contains(&x) && (0.0..777.0).contains(&y))
        );
    }

    controls.release();
    controls.drain_into(deck.live(), Some(VIEW));
    let input = deck.advance(DT);
    assert!(names.iter().all(|name| !input.is_down(name) && input.axis(name) == 0.0));
    assert!(!input.is_down("Space") && input.pointer().is_none());
    assert_eq!(&Tape::from_bytes(&deck.tape().to_bytes()).unwrap(), deck.tape());
}
