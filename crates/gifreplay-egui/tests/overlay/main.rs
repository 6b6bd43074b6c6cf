//! The overlay, used as a player uses it.

mod rig;

use std::fs;

use egui::{Key, Pos2, Rect, pos2, vec2};
use gifreplay::{
    Choice, EditorControl, EditorPhase, Label, ReplayEvent, Strings, TrimHandle::Start,
};
use gifreplay_egui::{GamepadButton, Overlay};
use rig::{Rig, STEP, key_event, options};
use tempfile::tempdir;
use window_test::assert_test_card;

#[test]
fn the_keyboard_trims_chooses_and_saves() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    rig.key(Key::F11);
    rig.wait_for_text("About ");
    rig.wait_for_text("Boss");
    rig.focus(EditorControl::Handle(Start), |rig| rig.key(Key::ArrowUp));
    for key in [Key::PageDown, Key::ArrowRight, Key::ArrowRight] {
        rig.key(key);
    }
    rig.focus(EditorControl::Choice(Choice::Size), |rig| rig.key(Key::Tab));
    rig.key(Key::ArrowRight);
    rig.focus(EditorControl::Save, |rig| rig.key(Key::ArrowDown));
    rig.key(Key::Enter);
    let gif = rig.saved();
    assert_eq!((gif.duration, gif.frames[0].width), (STEP * 28, 320));
    assert_test_card(&gif.frames[0]);
    assert!(rig.text("Open folder").is_some());
    rig.key(Key::Escape);
    assert!(matches!(
        rig.events[..],
        [ReplayEvent::Opened, ReplayEvent::Saved(_), ReplayEvent::Closed]
    ));
}

#[test]
fn a_gamepad_trims_and_saves() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    rig.button(GamepadButton::Select);
    rig.wait_for_text("D-pad");
    rig.focus(EditorControl::Handle(Start), |rig| rig.button(GamepadButton::Up));

    rig.overlay.gamepad_button(GamepadButton::Right, true);
    rig.idle(25);
    rig.overlay.gamepad_button(GamepadButton::Right, false);
    let held_to = rig.editor().range().start;
    rig.idle(10);
    assert!(held_to > STEP * 10 && rig.editor().range().start == held_to);

    rig.button(GamepadButton::LeftShoulder);
    rig.focus(EditorControl::Save, |rig| rig.button(GamepadButton::Down));
    rig.button(GamepadButton::South);
    assert_eq!(rig.saved().duration, STEP * 30);
    rig.button(GamepadButton::East);
    assert!(!rig.replay.is_open());
}

#[test]
fn a_trembling_stick_presses_once() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    rig.button(GamepadButton::Select);
    for y in [0.1, 0.5, 0.7, 0.55, 0.65, 1.0, 0.0, f32::NAN] {
        rig.overlay.gamepad_stick(0.2, y);
        rig.idle(1);
    }
    assert_eq!(rig.editor().focus(), EditorControl::Choice(Choice::Cap));
}

#[test]
fn the_mouse_changes_a_setting_which_outlasts_a_restart() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    rig.key(Key::F11);
    let (_, value) = rig.wait_for_text("150 MB");
    rig.click(value.center() - vec2(64.0, 0.0));
    assert_eq!(rig.replay.recorder().budget_bytes(), 100_000_000);

    let mut rig = Rig::empty(options(&home));
    rig.key(Key::F11);
    rig.wait_for_text("100 MB");
    assert!(rig.text("Nothing has been recorded").is_some());
}

#[test]
fn a_cancelled_save_leaves_no_file() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    rig.key(Key::F11);
    rig.frame([key_event(Key::Enter, true), key_event(Key::Escape, true)]);
    rig.replay.finish();
    assert_eq!(rig.editor().phase(), &EditorPhase::Editing);
    assert_eq!(fs::read_dir(home.path().join("replays")).into_iter().flatten().count(), 0);
}

#[test]
fn a_held_enter_saves_once() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    rig.key(Key::F11);
    rig.frame([key_event(Key::Enter, true), key_event(Key::Enter, true)]);
    assert_ne!(rig.editor().phase(), &EditorPhase::Editing);
    assert_eq!(rig.saved().duration, STEP * 40);
}

#[test]
fn a_failed_save_shows_its_cause_and_keeps_the_clip() {
    let home = tempdir().unwrap();
    let obstacle = home.path().join("replays");
    fs::write(&obstacle, "").unwrap();
    let mut rig = Rig::new(options(&home));
    rig.key(Key::F11);
    rig.click_text("Save GIF");
    let (message, _) = rig.wait_for_text("Could not save");
    assert!(message.contains(obstacle.to_str().unwrap()), "{message}");

    fs::remove_file(obstacle).unwrap();
    rig.click_text("Save GIF");
    assert_eq!(rig.saved().duration, STEP * 40);
}

#[test]
fn the_keys_can_be_changed_and_a_quick_save_shows_only_a_toast() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home).quick_save(STEP * 20));
    rig.overlay = Overlay::new().open_key(Key::R).quick_save_key(Key::G);
    for key in [Key::F11, Key::F10] {
        rig.key(key);
    }
    assert!(rig.texts.is_empty() && !rig.replay.is_saving());
    rig.key(Key::G);
    assert_eq!(rig.saved().duration, STEP * 20);
    assert_eq!(rig.texts.len(), 1);

    rig.overlay = Overlay::new().open_key(Key::R).toasts(false);
    rig.idle(1);
    assert!(rig.texts.is_empty() && rig.replay.notice().is_some());
    rig.key(Key::R);
    assert!(rig.replay.is_open());
}

#[test]
fn the_games_widgets_get_no_input_while_it_is_open() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    for (toggles, inputs) in [(0, 2), (1, 2), (1, 4)] {
        (0..toggles).for_each(|_| rig.key(Key::F11));
        rig.idle(2);
        rig.key(Key::W);
        rig.click(pos2(5.0, 5.0));
        assert_eq!(rig.game_inputs, inputs);
    }
}

#[test]
fn the_recorder_is_paused_in_the_last_frame_that_shows_the_overlay() {
    let home = tempdir().unwrap();
    let mut rig = Rig::new(options(&home));
    rig.key(Key::F11);
    rig.click_text("Close");
    assert!(!rig.texts.is_empty() && rig.replay.recorder().is_paused());
    rig.idle(1);
    assert!(rig.texts.is_empty() && !rig.replay.recorder().is_paused());
}

#[test]
fn long_translations_stay_apart_and_inside_any_window() {
    let home = tempdir().unwrap();
    let long = |label| format!("{label:?} {}", "Wiederholungsspeicher ".repeat(9));
    let strings = Label::ALL.iter().fold(Strings::default(), |all, &one| all.with(one, long(one)));
    let mut rig = Rig::new(options(&home).strings(strings));
    rig.key(Key::F11);
    for window in [vec2(640.0, 360.0), vec2(720.0, 1280.0), vec2(3840.0, 2160.0)] {
        rig.window = window;
        rig.idle(2);
        assert!(rig.text("Title Wieder").is_some() && rig.text("Instant replay").is_none());
        for (text, area) in &rig.texts {
            assert!(Rect::from_min_size(Pos2::ZERO, window).contains_rect(*area), "{text}");
            let overlaps = |(other, at): &&(String, Rect)| other != text && at.intersects(*area);
            assert_eq!(rig.texts.iter().find(overlaps), None, "{text} in {window}");
        }
    }
    rig.window = vec2(1.0, 1.0);
    rig.idle(2);
}
