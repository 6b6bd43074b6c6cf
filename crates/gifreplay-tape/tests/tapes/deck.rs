//! Recording, playing and moving about.

use std::time::Duration;

use gifreplay_tape::{Deck, Error, Mode, Playback, Tape};

use crate::{ms, taped};

/// The axis "frame" counts from 1, and "jump" is held in frames 3 to 5.
fn counting(frames: usize) -> Tape {
    taped(frames, |frame, input| {
        input.set_axis("frame", frame as f32 + 1.0);
        input.set_button("jump", (3..6).contains(&frame));
    })
}

fn next_count(deck: &mut Deck) -> f32 {
    deck.advance(ms(10)).axis("frame")
}

#[test]
fn live_input_shows_each_edge_for_one_frame() {
    let mut deck = Deck::new();
    for down in [true, true, false, true] {
        deck.live().set_button("fire", down);
    }
    let input = deck.advance(ms(7));
    assert_eq!((input.presses("fire"), input.was_released("fire")), (2, true));
    assert_eq!(input.dt(), ms(7));
    let input = deck.advance(ms(7));
    assert!(input.is_down("fire") && !input.was_pressed("fire") && !input.was_released("fire"));
    assert!(deck.tape().is_empty());
}

#[test]
fn no_press_or_release_is_lost_at_any_frame_rate() {
    let tape = taped(300, |frame, input| input.set_button("fire", frame % 7 == 0 || frame == 2));
    for dt in [1, 7, 10, 16, 33, 100, 5000] {
        let mut deck = Deck::playing(tape.clone(), Playback::ByTime);
        let (mut presses, mut releases, mut polled, mut held) = (0, 0, 0, false);
        while !deck.is_finished() {
            let input = deck.advance(ms(dt));
            presses += u32::from(input.was_pressed("fire"));
            releases += u32::from(input.was_released("fire"));
            polled += u32::from(input.is_down("fire") != held);
            held = input.is_down("fire");
        }
        assert_eq!((presses, releases, polled), (44, 44, 88), "at {dt} ms");
    }
}

#[test]
fn playing_by_time_follows_the_timecodes() {
    for (dt, expected) in [(30, [2.0, 5.0, 8.0, 11.0]), (4, [1.0, 1.0, 2.0, 2.0])] {
        let mut deck = Deck::playing(counting(20), Playback::ByTime);
        assert_eq!(expected.map(|_| deck.advance(ms(dt)).axis("frame")), expected);
        assert_eq!((deck.position(), deck.input().dt()), (ms(4 * dt), ms(dt)));
    }
}

#[test]
fn pause_rewind_and_seek() {
    let mut deck = Deck::playing(counting(10), Playback::ByFrame);
    assert_eq!(next_count(&mut deck), 1.0);
    deck.pause();
    assert_eq!((next_count(&mut deck), deck.input().dt()), (1.0, Duration::ZERO));
    deck.resume();
    assert_eq!(next_count(&mut deck), 2.0);

    for time in [40, 45] {
        deck.seek(ms(time));
        assert_eq!(next_count(&mut deck), 5.0);
        assert!(deck.input().is_down("jump") && !deck.input().was_pressed("jump"));
    }
    deck.seek_frame(3);
    assert!(deck.advance(ms(10)).was_pressed("jump"));
    deck.rewind();
    assert_eq!(next_count(&mut deck), 1.0);
    deck.seek(Duration::MAX);
    assert!(deck.is_finished());
    assert_eq!((deck.frame(), deck.position()), (10, ms(100)));
}

#[test]
fn the_end_of_a_tape_lets_go_of_everything() {
    let mut deck = Deck::playing(counting(4), Playback::ByFrame);
    (0..4).for_each(|_| _ = deck.advance(ms(10)));
    assert!(deck.is_finished() && deck.input().is_down("jump"));
    assert_eq!(next_count(&mut deck), 0.0);
    assert!(deck.input().was_released("jump"));
    deck.play(Playback::ByFrame);
    assert_eq!(next_count(&mut deck), 1.0);
}

#[test]
fn decks_share_a_tape_and_swap_it() {
    let tape = counting(10);
    let mut ghosts = [0, 5].map(|frame| {
        let mut ghost = Deck::playing(tape.clone(), Playback::ByFrame);
        ghost.seek_frame(frame);
        ghost
    });
    assert_eq!(ghosts.each_mut().map(next_count), [1.0, 6.0]);
    assert_eq!(ghosts[0].swap(taped(1, |_, input| input.set_axis("frame", 99.0))), tape);
    assert_eq!(ghosts.each_mut().map(next_count), [99.0, 7.0]);
}

#[test]
fn swapping_never_records_over_the_new_tape() {
    let mut deck = Deck::new();
    deck.record();
    deck.swap(counting(10));
    deck.advance(ms(10));
    assert_eq!(deck.tape(), &counting(10));
}

#[test]
fn recording_from_the_middle_replaces_the_rest() {
    let mut deck = Deck::playing(counting(10), Playback::ByFrame);
    deck.seek_frame(4);
    deck.record();
    deck.live().set_axis("frame", 50.0);
    deck.advance(ms(10));
    deck.play(Playback::ByFrame);
    assert_eq!([(); 5].map(|()| next_count(&mut deck)), [1.0, 2.0, 3.0, 4.0, 50.0]);
    assert!(deck.is_finished() && !deck.input().is_down("jump"));
}

#[test]
fn a_button_held_before_recording_is_not_a_press() {
    let mut deck = Deck::new();
    deck.live().set_button("run", true);
    deck.advance(ms(10));
    deck.record();
    deck.advance(ms(10));
    deck.play(Playback::ByFrame);
    let input = deck.advance(ms(10));
    assert!(input.is_down("run") && !input.was_pressed("run"));
}

#[test]
fn each_cue_arrives_once_and_in_order_at_any_rate() -> Result<(), Error> {
    let mut deck = Deck::new();
    deck.record();
    assert!(matches!(deck.add_event("early", &0), Err(Error::NoFrame { .. })));
    for frame in 0..30 {
        deck.advance(ms(10));
        deck.add_event("tick", &frame)?;
        deck.add_sync_point("place", &[frame as f32 / 3.0])?;
    }
    for dt in [3, 10, 47] {
        deck.play(Playback::ByTime);
        let (mut ticks, mut places) = (Vec::<i32>::new(), Vec::<f32>::new());
        while !deck.is_finished() {
            deck.advance(ms(dt));
            deck.add_event("ignored while playing", &())?;
            for (event, point) in deck.events().zip(deck.sync_points()) {
                assert!(deck.position() - event.time() < ms(dt) * 3 / 2);
                ticks.push(event.data()?);
                places.extend(point.data::<[f32; 1]>()?);
            }
        }
        assert_eq!(ticks, Vec::from_iter(0..30));
        assert_eq!(places, Vec::from_iter((0..30).map(|frame| frame as f32 / 3.0)));
    }
    let mistyped = deck.tape().events().next().unwrap().data::<String>().unwrap_err();
    assert!(mistyped.to_string().contains("\"tick\""), "{mistyped}");
    Ok(())
}

#[test]
fn absurd_input_is_survived() {
    let mut deck = Deck::new();
    deck.record();
    deck.live().set_axis("x", f32::NAN);
    deck.live().set_pointer(Some([f32::INFINITY, 2.0]));
    let input = deck.advance(Duration::ZERO);
    assert_eq!((input.axis("x"), input.pointer()), (0.0, Some([0.0, 2.0])));
    deck.advance(Duration::MAX);
    assert_eq!((deck.mode(), deck.tape().frame_count()), (Mode::Live, 1));
    deck.play(Playback::ByTime);
    deck.seek(Duration::ZERO);
    assert_eq!(deck.advance(Duration::MAX).pointer(), Some([0.0, 2.0]));
    assert!(deck.is_finished());
}
