use std::{ops::Range, time::Duration};

use proptest::prelude::*;

use super::{
    EditorControl as Control, EditorInput as Input, EditorRequest as Request, TrimHandle::*, *,
};
use crate::{Forecast, SizeCap, front_end::Framing};

const FRAME: Duration = Duration::from_millis(50);
const REACH: f64 = 0.02;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn smooth(size: (u32, u32)) -> Framing {
    Framing { size, uncropped: size, ..Framing::default() }
}

/// 640x360 at 20 fps, with markers at 2 and 7 seconds.
fn editor_of(frames: u32) -> Editor {
    let edges = (0..=frames).map(|index| FRAME * index).collect();
    Editor::new(
        ClipOutline::new(smooth((640, 360)), 20.0, edges, vec![ms(2000), ms(7000)]).unwrap(),
    )
}

fn ten_seconds() -> Editor {
    editor_of(200)
}

fn forecast(bytes: u64) -> Forecast {
    Forecast::new(bytes, None, None, None)
}

fn pick(editor: &mut Editor, choice: Choice, value: ChoiceValue) {
    let index = editor.options(choice).iter().position(|&option| option == value);
    editor.choose(choice, index.unwrap());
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
    editor.press(0, 0.99, REACH);
    assert_eq!(range_ms(&editor), 0..10_000);
    editor.drag(0, 0.49);
    editor.tick(ms(5000));
    assert_eq!((range_ms(&editor), editor.preview_frame()), (0..5000, 99));
    editor.drag(0, -3.0);
    assert_eq!(range_ms(&editor), 0..50);
}

#[test]
fn a_press_scrubs_between_the_handles_and_fetches_one_outside_them() {
    let mut editor = ten_seconds().with_last(ms(5000));
    editor.press(0, 0.75, REACH);
    assert_eq!((range_ms(&editor), editor.playhead()), (5000..10_000, ms(7500)));
    editor.release();
    editor.press(0, 0.1, REACH);
    assert_eq!((range_ms(&editor), editor.focus()), (1000..10_000, Control::Handle(Start)));
}

#[test]
fn a_gamepad_trims_chooses_and_saves() {
    let mut editor = ten_seconds();
    let mut press = |inputs: &[Input]| inputs.iter().map(|&i| editor.input(i)).last().flatten();
    press(&[Input::Previous, Input::Previous, Input::PreviousMarker, Input::Left]);
    press(&[Input::Previous, Input::NextMarker]);
    press(&[Input::Next, Input::Next, Input::Confirm]);
    press(&[Input::Next, Input::Next, Input::Next, Input::Right]);
    press(&[Input::Next, Input::Next, Input::Right, Input::Back, Input::Next]);
    assert_eq!(press(&[Input::Confirm]), Some(Request::Save));
    let cap = SizeCap::ALL.first().copied();
    let (range, cap) = (ms(2000)..ms(6950), Some(ChoiceValue::Cap(cap)));
    let wanted = Selection { range, width: Some(480), cap, ..ten_seconds().selection() };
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
    let earlier = editor.revision();
    editor.choose(Choice::Cap, 1);
    editor.set_forecast(earlier, forecast(1), false);
    assert_eq!((editor.estimate(), editor.tick(FRAME)), (None, None));
    assert_eq!(editor.tick(ms(300)), Some(Request::Estimate));
    editor.set_forecast(editor.revision(), forecast(2), false);
    assert_eq!(editor.estimate(), Some(2));
}

#[test]
fn what_a_cap_or_a_slow_machine_will_lower_is_known_before_the_save() {
    let mut editor = ten_seconds().with_outputs(false, &[(500, None)], SizeCap::ALL);
    editor.choose(Choice::Cap, 1);
    assert_eq!(
        editor.selection().cap,
        Some(ChoiceValue::GameCap { index: 0, bytes: 500, size: None })
    );
    let size = Some((320, 180));
    for (forecast, caveat) in [
        (forecast(500), None),
        (forecast(501), Some(Caveat::OverCap)),
        (Forecast::new(9, size, None, None), Some(Caveat::CapLowers { size, fps: None })),
    ] {
        editor.set_forecast(editor.revision(), forecast, false);
        assert_eq!(editor.caveats().next(), caveat);
    }

    let edges = (0..=10).map(|index| ms(100) * index).collect();
    let mut slow = Editor::new(ClipOutline::new(smooth((640, 360)), 20.0, edges, vec![]).unwrap());
    assert_eq!(slow.caveats().next(), Some(Caveat::FewFrames { fps: 10.0 }));
    pick(&mut slow, Choice::Rate, ChoiceValue::Fps(10.0));
    assert_eq!(slow.caveats().next(), None);
}

#[test]
fn a_double_click_or_the_games_own_key_acts_once_or_not_at_all() {
    let mut editor = ten_seconds();
    let wait = |editor: &mut Editor| (0..8).for_each(|_| _ = editor.tick(FRAME));
    editor.tick(ms(5000));
    assert_eq!(editor.click(Control::Save), None, "one long frame is not time to react");
    wait(&mut editor);
    assert_eq!(
        [Control::Save, Control::Cancel].map(|it| editor.click(it)),
        [Some(Request::Save), None]
    );
    wait(&mut editor);
    editor.finish_save(Ok(()));
    assert_eq!(editor.click(Control::Reveal), None, "that click was meant for Cancel");
    wait(&mut editor);
    assert_eq!([(); 2].map(|()| editor.click(Control::Reveal)), [Some(Request::Reveal), None]);
    assert_eq!(editor.click(Control::Close), Some(Request::Close));
}

#[test]
fn each_finger_moves_its_own_handle_and_a_third_moves_nothing() {
    let mut editor = ten_seconds();
    let taken = [(1, 0.0), (2, 1.0), (3, 0.5)].map(|(id, at)| editor.press(id, at, REACH));
    assert_eq!(taken, [Some(Start), Some(End), None]);
    [(1, 0.2), (2, 0.7), (3, 0.3)].into_iter().for_each(|(id, at)| editor.drag(id, at));
    editor.lift(1);
    [(1, 0.0), (2, 0.6)].into_iter().for_each(|(id, at)| editor.drag(id, at));
    assert_eq!(range_ms(&editor), 2000..6000);
}

#[test]
fn a_marker_is_reached_exactly_and_a_second_is_a_second_at_any_rate() {
    let mut editor = ten_seconds().with_last(ms(5000));
    editor.go_to_marker(1);
    assert_eq!((range_ms(&editor), editor.playhead()), (5000..10_000, ms(7000)));
    editor.go_to_marker(0);
    assert_eq!((range_ms(&editor), editor.playhead()), (2000..10_000, ms(2000)));

    let edges = (0..=40).map(|index| ms(250) * index).collect();
    let mut slow = Editor::new(ClipOutline::new(smooth((640, 360)), 20.0, edges, vec![]).unwrap());
    slow.set_focus(Control::Handle(End));
    let ends = [Input::SecondBack, Input::First, Input::SecondForward, Input::Last].map(|input| {
        slow.input(input);
        range_ms(&slow).end
    });
    assert_eq!(ends, [9000, 250, 1250, 10_000]);
}

#[test]
fn a_shape_crops_the_middle_and_the_crop_slides_within_the_picture() {
    let mut editor = ten_seconds();
    pick(&mut editor, Choice::Shape, ChoiceValue::Shape(Some((1, 1))));
    assert_eq!(editor.crop(), Some(Crop { x: 140, y: 0, width: 360, height: 360 }));
    let sizes = [360, 270, 180].map(|side| ChoiceValue::Size(side, side));
    assert_eq!(editor.options(Choice::Size), sizes);
    let left = |editor: &Editor| editor.crop().unwrap().x;
    editor.press_crop(0.25, 0.5);
    assert_eq!(left(&editor), 140, "it does not jump to the pointer");
    editor.drag_crop(0.125, 0.9);
    assert_eq!(left(&editor), 60);
    editor.drag_crop(7.0, 0.0);
    editor.release();
    editor.drag_crop(0.0, 0.0);
    assert_eq!(left(&editor), 280);
    editor.input(Input::Left);
    assert!(left(&editor).abs_diff(280 - 14) <= 1);
    pick(&mut editor, Choice::Shape, ChoiceValue::Shape(Some((9, 16))));
    assert_eq!(editor.output_size(), (360, 640));
}

#[test]
fn the_preview_has_the_speed_the_rate_and_the_way_back() {
    let mut editor = editor_of(10);
    let frames = |editor: &mut Editor, count| -> Vec<_> {
        editor.nudge(Start, 0);
        editor.release();
        editor.tick(ms(1));
        (0..count).map(|_| (editor.preview_frame(), editor.tick(FRAME)).0).collect()
    };
    pick(&mut editor, Choice::Rate, ChoiceValue::Fps(10.0));
    assert_eq!(frames(&mut editor, 5), [0, 0, 2, 2, 4]);
    editor.choose(Choice::Rate, 0);
    pick(&mut editor, Choice::Speed, ChoiceValue::Speed(2.0));
    assert_eq!(frames(&mut editor, 7), [0, 2, 4, 6, 8, 0, 2]);
    assert_eq!(editor.options(Choice::Rate)[0], ChoiceValue::Fps(40.0));
    pick(&mut editor, Choice::Loop, ChoiceValue::Loop(LoopStyle::PingPong));
    assert_eq!(frames(&mut editor, 12), [0, 2, 4, 6, 8, 9, 7, 5, 3, 1, 0, 2]);
    assert_eq!(editor.output_duration(), ms(18 * 25));
}

#[test]
fn a_loop_is_looked_for_between_the_handles_and_again_when_one_moves() {
    let mut editor = ten_seconds();
    pick(&mut editor, Choice::Loop, ChoiceValue::Loop(LoopStyle::Find));
    assert_eq!([(); 2].map(|()| editor.tick(ms(300))), [Some(Request::FindLoop), None]);
    assert_eq!(editor.click(Control::Save), None, "the save would miss the loop");
    editor.set_loop(editor.revision(), Some((ms(1001)..ms(2999), 0.9)));
    assert_eq!(editor.tick(ms(2500)), Some(Request::Estimate));
    assert_eq!((range_ms(&editor), editor.playhead()), (0..10_000, ms(1500)));
    pick(&mut editor, Choice::Speed, ChoiceValue::Speed(0.5));
    assert_eq!(
        (editor.selection().range, editor.output_duration()),
        (ms(1000)..ms(3000), ms(4000))
    );

    editor.nudge(End, -1);
    assert_eq!(editor.tick(ms(300)), Some(Request::FindLoop));
    editor.set_loop(editor.revision(), None);
    assert_eq!(
        (editor.caveats().next(), editor.selection().range),
        (Some(Caveat::NoLoop), editor.range())
    );
    assert_eq!(editor.click(Control::Save), Some(Request::Save));
}

#[test]
fn pixel_art_is_offered_at_whole_multiples_and_for_video_at_even_ones() {
    let offered = |art: (u32, u32), format, window| {
        let framing = Framing { art_multiple: Some(1), ..smooth(art) };
        let outline = ClipOutline::new(framing, 20.0, vec![ms(0), FRAME], vec![]).unwrap();
        let mut editor =
            Editor::new(outline).with_outputs(true, &[], SizeCap::ALL).with_window((window, 0));
        pick(&mut editor, Choice::Format, format);
        (editor.options(Choice::Size).to_vec(), editor.output_size().0 / art.0)
    };
    for (art, format, window, multiples, default) in [
        ((320, 180), ChoiceValue::Gif, 0, &[1, 2, 3, 4][..], 2),
        ((320, 180), ChoiceValue::Video, 0, &[2, 4, 6], 2),
        ((64, 64), ChoiceValue::Gif, 0, &[1, 2, 3, 7], 7),
        ((960, 540), ChoiceValue::Gif, 0, &[1, 2], 1),
        ((960, 540), ChoiceValue::Video, 3840, &[2, 4], 2),
    ] {
        let options = multiples.iter().copied().map(ChoiceValue::Scale).collect();
        assert_eq!(offered(art, format, window), (options, default));
    }
}

#[test]
fn a_gif_and_a_video_each_keep_their_own_picks() {
    let mut editor = ten_seconds().with_outputs(true, &[], SizeCap::ALL);
    let picks =
        |editor: &Editor| Vec::from_iter(Choice::EXPORT.iter().map(|&row| editor.chosen(row)));
    Choice::EXPORT.iter().for_each(|&row| _ = editor.choose(row, 2));
    pick(&mut editor, Choice::Format, ChoiceValue::Video);
    assert_eq!(picks(&editor), [0, 0, 0]);
    editor.choose(Choice::Rate, 1);
    let mut later =
        ten_seconds().with_choices(editor.choices()).with_outputs(true, &[], SizeCap::ALL);
    assert_eq!(picks(&later), [0, 1, 0]);
    pick(&mut later, Choice::Format, ChoiceValue::Gif);
    assert_eq!(picks(&later), [2, 2, 2]);
}

#[test]
fn a_later_opening_has_the_choices_but_the_recorders_settings() {
    let mut editor = ten_seconds();
    for &choice in [Choice::EDITS, Choice::EXPORT, Choice::SETTINGS].concat().iter() {
        editor.choose(choice, editor.options(choice).len() - 1);
    }
    editor.press_crop(0.0, 0.0);
    let later = ten_seconds().with_choices(editor.choices());
    assert_eq!(
        (later.selection(), later.settings()),
        (editor.selection(), ten_seconds().settings())
    );
}

#[test]
fn video_is_offered_only_if_enabled_and_keeps_the_recordings_size_and_rate() {
    let format = Control::Choice(Choice::Format);
    let edges = (0..=120).map(|index| ms(1000) * index / 60).collect();
    let framing = Framing { is_for_video: true, ..smooth((1280, 720)) };
    let gif_only = Editor::new(ClipOutline::new(framing, 60.0, edges, vec![]).unwrap());
    assert!(!gif_only.controls().contains(&format));

    let result = |editor: &Editor| {
        (editor.selection().is_video, editor.output_size(), editor.number(Choice::Rate))
    };
    let mut editor = gif_only.clone().with_outputs(true, &[], SizeCap::ALL);
    assert_eq!(result(&editor), (false, (640, 360), 50.0));
    let revision = editor.revision();
    editor.activate(format);
    assert_eq!(result(&editor), (true, (1280, 720), 60.0));
    assert_ne!(editor.revision(), revision, "the estimate is for the other format");

    let reopened = gif_only.with_choices(editor.choices());
    assert!(
        !reopened.selection().is_video
            && reopened.with_outputs(true, &[], SizeCap::ALL).selection().is_video
    );
}

#[test]
fn the_first_page_has_no_rows_and_back_leaves_a_page_before_it_closes() {
    let mut editor = ten_seconds();
    editor.set_page(EditorPage::Trim);
    assert!(!editor.controls().iter().any(|control| matches!(control, Control::Choice(_))));
    editor.input(Input::Previous);
    editor.input(Input::Confirm);
    assert_eq!(
        (editor.page(), editor.focus()),
        (Some(EditorPage::Options), Control::Choice(Choice::Shape))
    );
    assert_eq!([(); 2].map(|()| editor.input(Input::Back)), [None, Some(Request::Close)]);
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
    let settings =
        PlayerSettings { enabled: false, fps: 25.0, budget_bytes: 1_000_000, seconds: Some(20.0) };
    let mut editor = editor_of(0).with_settings(settings);
    editor.set_page(EditorPage::Trim);
    assert_eq!((editor.settings(), editor.chosen(Choice::CaptureRate)), (settings, 3));
    assert_eq!((editor.activate(Control::Save), editor.tick(FRAME)), (None, None));
    editor.input(Input::Next);
    assert_eq!(editor.input(Input::Confirm), Some(Request::ApplySettings));
    assert!(editor.settings().enabled);
}

#[test]
fn edges_out_of_order_are_refused() {
    for edges in [vec![], vec![FRAME], vec![ms(0), ms(2), ms(1)]] {
        assert!(ClipOutline::new(smooth((1, 1)), 20.0, edges, vec![]).is_err());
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
        steps in prop::collection::vec((0..22usize, prop::num::f64::ANY, -1.0..2.0f64), 0..60),
    ) {
        let keys = [Input::Previous, Input::Next, Input::Left, Input::Right, Input::Confirm,
            Input::Back, Input::PreviousMarker, Input::NextMarker, Input::SecondBack,
            Input::SecondForward, Input::First, Input::Last];
        let mut editor = editor_of(frames);
        let rows: Vec<_> = EditorPage::Options.rows().collect();
        for (kind, wild, position) in steps {
            match kind {
                13 => _ = editor.activate(Control::Choice(rows[wild.to_bits() as usize % rows.len()])),
                14 => editor.press_crop(position, wild),
                15 => editor.drag_crop(wild, wild),
                16 => editor.set_page(EditorPage::Options),
                17 => editor.go_to_marker(0),
                18 => _ = editor.press(0, position, wild),
                19 => editor.drag(0, wild),
                20 => editor.release(),
                21 => editor.nudge(End, wild as isize),
                12 => _ = editor.tick(Duration::try_from_secs_f64(wild).unwrap_or(Duration::MAX)),
                key => _ = editor.input(keys[key]),
            }
            let range = editor.range();
            prop_assert!(range.end <= editor.duration());
            prop_assert!(frames == 0 || range.contains(&editor.playhead()));
            prop_assert!(editor.crop().is_none_or(|crop| crop.x + crop.width <= 640));
            prop_assert!(editor.preview_frame() < frames.max(1) as usize);
            prop_assert!(editor.output_duration() <= editor.duration() * 4);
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

fn for_site(editor: &mut Editor, site: SizeCap) {
    pick(editor, Choice::Cap, ChoiceValue::Cap(Some(site)));
}

#[test]
fn a_site_sets_the_format_the_shape_and_the_size_and_the_crop_still_moves() {
    let is_offered =
        |editor: &Editor, site| editor.options(Choice::Cap).contains(&ChoiceValue::Cap(Some(site)));
    assert!(!is_offered(&ten_seconds(), SizeCap::Shorts));
    assert!(!is_offered(&ten_seconds().with_outputs(true, &[], &[SizeCap::X]), SizeCap::Steam));
    let mut editor = ten_seconds().with_outputs(true, &[], SizeCap::ALL);
    for (site, is_video, size, kept) in [
        (SizeCap::Shorts, true, (1080, 1920), Some(203)),
        (SizeCap::Steam, true, (1170, 658), None),
        (SizeCap::ItchCover, false, (630, 500), Some(454)),
        (SizeCap::Discord, false, (640, 360), None),
    ] {
        for_site(&mut editor, site);
        let got =
            (editor.selection().is_video, editor.output_size(), editor.crop().map(|it| it.width));
        assert_eq!(got, (is_video, size, kept), "{site}");
        assert_eq!(editor.selection().cap, Some(ChoiceValue::Cap(Some(site))));
    }
    for_site(&mut editor, SizeCap::ItchCover);
    editor.press_crop(0.0, 0.5);
    assert_eq!(editor.crop().unwrap().x, 0);
}

#[test]
fn the_handles_stay_as_near_as_a_site_needs() {
    let mut editor = editor_of(600);
    for_site(&mut editor, SizeCap::Steam);
    assert_eq!(editor.range(), ms(18_000)..ms(30_000));
    editor.nudge(Start, -100);
    assert_eq!(editor.range(), ms(13_000)..ms(25_000));
    pick(&mut editor, Choice::Speed, ChoiceValue::Speed(0.5));
    assert_eq!(editor.output_duration(), ms(12_000));
}

#[test]
fn a_rate_is_kept_by_its_value() {
    let mut editor = ten_seconds();
    pick(&mut editor, Choice::Rate, ChoiceValue::Fps(15.0));
    for (speed, fps) in [(1.5, Some(15.0)), (0.5, None), (2.0, Some(15.0)), (1.0, Some(15.0))] {
        pick(&mut editor, Choice::Speed, ChoiceValue::Speed(speed));
        assert_eq!(editor.selection().fps, fps, "at {speed}");
    }
}

#[test]
fn a_slow_recording_gives_its_own_rate_beside_a_loops_result() {
    let edges = (0..=50).map(|index| FRAME * 2 * index).collect();
    let mut editor =
        Editor::new(ClipOutline::new(smooth((640, 360)), 20.0, edges, Vec::new()).unwrap());
    pick(&mut editor, Choice::Speed, ChoiceValue::Speed(2.0));
    pick(&mut editor, Choice::Loop, ChoiceValue::Loop(LoopStyle::Find));
    editor.set_loop(editor.revision(), None);
    assert_eq!(Vec::from_iter(editor.caveats()), [Caveat::FewFrames { fps: 10.0 }, Caveat::NoLoop]);
}

#[test]
fn a_video_is_announced_at_its_even_size_and_a_result_shows_after_a_pause() {
    let outline = ClipOutline::new(smooth((361, 361)), 20.0, vec![ms(0), ms(50)], Vec::new());
    let mut editor = Editor::new(outline.unwrap()).with_outputs(true, &[], &[]);
    pick(&mut editor, Choice::Format, ChoiceValue::Video);
    pick(&mut editor, Choice::Shape, ChoiceValue::Shape(Some((9, 16))));
    assert_eq!(editor.output_size(), (204, 362));
    editor.activate(Control::Play);
    editor.activate(Control::Save);
    editor.finish_save(Ok(()));
    assert!(editor.is_playing());
}
