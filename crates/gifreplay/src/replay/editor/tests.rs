use std::{ops::Range, time::Duration};

use proptest::prelude::*;

use super::{
    EditorControl as Control, EditorInput as Input, EditorRequest as Request, TrimHandle::*, *,
};
use crate::SizeCap;

const FRAME: Duration = Duration::from_millis(50);
const REACH: f64 = 0.02;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// 640x360 at 20 fps, with markers at 2 and 7 seconds.
fn editor_of(frames: u32) -> Editor {
    let edges = (0..=frames).map(|index| FRAME * index).collect();
    Editor::new(ClipOutline::new((640, 360), 20.0, edges, vec![ms(2000), ms(7000)]).unwrap())
}

fn ten_seconds() -> Editor {
    editor_of(200)
}

fn range_ms(editor: &Editor) -> Range<u128> {
    editor.range().start.as_millis()..editor.range().end.as_millis()
}

#[test]
fn opens_on_the_last_seconds_and_loops_between_the_handles() {
    let mut editor = ten_seconds().with_last(ms(3000));
    assert_eq!((range_ms(&editor), editor.preview_frame()), (7000..10_000, 140));
    editor.tick(ms(3500));
    assert_eq!(editor.playhead(), ms(7500));
    editor.activate(Control::Play);
    editor.tick(ms(1000));
    assert_eq!(editor.playhead(), ms(7500));
    assert_eq!(range_ms(&ten_seconds().with_last(Duration::MAX)), 0..10_000);
}

#[test]
fn a_dragged_handle_does_not_jump_and_the_preview_shows_its_frame() {
    let mut editor = ten_seconds();
    editor.press(0.99, REACH);
    assert_eq!(range_ms(&editor), 0..10_000);
    editor.drag(0.49);
    editor.tick(ms(5000));
    assert_eq!((range_ms(&editor), editor.preview_frame()), (0..5000, 99));
    editor.drag(-3.0);
    assert_eq!(range_ms(&editor), 0..50);
}

#[test]
fn a_press_scrubs_between_the_handles_and_fetches_one_outside_them() {
    let mut editor = ten_seconds().with_last(ms(5000));
    editor.press(0.75, REACH);
    assert_eq!((range_ms(&editor), editor.playhead()), (5000..10_000, ms(7500)));
    editor.release();
    editor.press(0.1, REACH);
    assert_eq!((range_ms(&editor), editor.focus()), (1000..10_000, Control::Handle(Start)));
}

#[test]
fn a_gamepad_trims_chooses_and_saves() {
    let mut editor = ten_seconds();
    let mut press = |inputs: &[Input]| inputs.iter().map(|&i| editor.input(i)).last().flatten();
    press(&[Input::Previous, Input::Right, Input::Previous, Input::Previous, Input::Right]);
    press(&[Input::Previous, Input::PreviousMarker, Input::Left]);
    press(&[Input::Previous, Input::NextMarker]);
    press(&[Input::Next; 5]);
    assert_eq!(press(&[Input::Confirm]), Some(Request::Save));
    let cap = SizeCap::ALL.first().copied();
    let wanted = Selection { range: ms(2000)..ms(6950), width: Some(480), fps: None, cap };
    assert_eq!(editor.selection(), wanted);
    assert_eq!(editor.input(Input::Back), Some(Request::Cancel));
    assert_eq!(editor.input(Input::Back), Some(Request::Close));
}

#[test]
fn a_held_direction_waits_then_repeats_and_speeds_up() {
    let mut editor = ten_seconds();
    editor.set_focus(Control::Handle(Start));
    let mut hold = |ticks: u32| {
        for _ in 0..ticks {
            editor.hold(Some(Input::Right));
            editor.tick(FRAME);
        }
        editor.range().start.as_millis() / 50
    };
    assert_eq!([hold(6), hold(20), hold(2)], [0, 20, 30]);
}

#[test]
fn an_estimate_is_asked_for_once_settled_and_a_stale_one_is_ignored() {
    let mut editor = ten_seconds();
    assert_eq!([editor.tick(FRAME), editor.tick(FRAME)], [Some(Request::Estimate), None]);
    let earlier = editor.selection();
    editor.choose(Choice::Cap, 1);
    editor.set_estimate(&earlier, 1);
    assert_eq!((editor.estimate(), editor.tick(FRAME)), (None, None));
    assert_eq!(editor.tick(ms(300)), Some(Request::Estimate));
    editor.set_estimate(&editor.selection(), u64::MAX);
    assert_eq!(editor.estimate(), Some(SizeCap::ALL[0].bytes()));
}

#[test]
fn a_save_locks_edits_and_a_failure_keeps_the_selection() {
    let mut editor = ten_seconds();
    editor.activate(Control::Save);
    editor.nudge(Start, 5);
    editor.set_progress(0.5);
    editor.set_progress(f32::NAN);
    assert_eq!((range_ms(&editor), editor.phase()), (0..10_000, &EditorPhase::Saving(0.5)));
    editor.finish_save(Err("the disk is full".into()));
    assert_eq!(editor.phase(), &EditorPhase::Failed("the disk is full".into()));

    assert_eq!(editor.input(Input::Confirm), Some(Request::Save));
    editor.finish_save(Ok(()));
    assert_eq!(editor.input(Input::Confirm), Some(Request::Reveal));
    editor.nudge(Start, 5);
    assert_eq!((editor.phase(), editor.focus()), (&EditorPhase::Editing, Control::Save));
}

#[test]
fn export_options_never_exceed_the_clip() {
    let editor = ten_seconds();
    let sizes = [(640, 360), (480, 270), (320, 180)].map(|(w, h)| ChoiceValue::Size(w, h));
    assert_eq!(editor.options(Choice::Size), sizes);
    assert_eq!(editor.options(Choice::Rate), [20.0, 15.0, 10.0].map(ChoiceValue::Fps));
    assert_eq!(editor.filmstrip(4).collect::<Vec<_>>(), [25, 75, 125, 175]);
}

#[test]
fn an_empty_clip_still_offers_the_settings_with_the_games_own_values() {
    let settings = PlayerSettings::new(false, 25.0, 150_000_000);
    let mut editor = editor_of(0).with_settings(settings);
    assert_eq!((editor.settings(), editor.chosen(Choice::CaptureRate)), (settings, 3));
    assert_eq!((editor.activate(Control::Save), editor.tick(FRAME)), (None, None));
    editor.input(Input::Next);
    assert_eq!(editor.input(Input::Confirm), Some(Request::ApplySettings));
    assert!(editor.settings().enabled);
}

#[test]
fn edges_out_of_order_are_refused() {
    for edges in [vec![], vec![FRAME], vec![ms(0), ms(2), ms(1)]] {
        assert!(ClipOutline::new((1, 1), 20.0, edges, vec![]).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_input_breaks_the_handles_the_playhead_or_the_focus(
        frames in 0..12u32,
        steps in prop::collection::vec((0..13usize, prop::num::f64::ANY, -1.0..2.0f64), 0..60),
    ) {
        let keys = [Input::Previous, Input::Next, Input::Left, Input::Right, Input::Confirm,
            Input::Back, Input::PreviousMarker, Input::NextMarker];
        let mut editor = editor_of(frames);
        for (kind, wild, position) in steps {
            match kind {
                8 => editor.press(position, wild),
                9 => editor.drag(wild),
                10 => editor.release(),
                11 => editor.nudge(End, wild as isize),
                12 => _ = editor.tick(Duration::try_from_secs_f64(wild).unwrap_or(Duration::MAX)),
                key => _ = editor.input(keys[key]),
            }
            let range = editor.range();
            prop_assert!(range.end <= editor.duration());
            prop_assert!(frames == 0 || range.contains(&editor.playhead()));
            prop_assert!(editor.controls().contains(&editor.focus()));
        }
    }
}

#[test]
fn a_stick_keeps_its_direction_until_it_is_let_go() {
    let mut way = None;
    for (x, y, expected) in [
        (0.5, 0.0, None),
        (0.7, 0.65, Some(Input::Right)),
        (0.5, 0.8, Some(Input::Right)),
        (0.3, 0.8, Some(Input::Previous)),
        (0.0, -1.0, Some(Input::Next)),
        (-0.7, 0.0, Some(Input::Left)),
        (f32::NAN, 0.0, None),
    ] {
        way = Input::from_stick(x, y, way);
        assert_eq!(way, expected, "at {x}, {y}");
    }
}
