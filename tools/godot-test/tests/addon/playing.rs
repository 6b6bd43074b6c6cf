//! What a player does, in a game that has no code for it.

use std::fs;

use godot_test::{Game, Project, Renderer};
use window_test::{Gif, TEST_CARD, is_near, is_test_card};

use crate::{KEEP_EVERYTHING, WHOLE_CARD, assert_only_card, overlay};

#[test]
fn the_key_opens_the_overlay_and_a_trimmed_gif_is_saved() {
    let project = Project::new(Renderer::ForwardPlus, &KEEP_EVERYTHING);
    let game = project.play(&[]);
    trim_and_save(&game);
    let folder = project.user_folder().join("replays");
    assert!(project.screen().files("gif").iter().all(|gif| gif.parent() == Some(&folder)));
    game.quit_cleanly();
}

#[test]
fn the_usual_keys_work_in_a_project_that_has_emptied_their_actions() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    let game = project.play(&[]);
    game.run("InputMap.action_erase_events('ui_cancel')");
    game.record(15);
    overlay::open(&game);
    game.key("Escape");
    game.wait_for_line("closed");
    game.quit_cleanly();
}

pub fn trim_and_save(game: &Game) {
    game.wait_for_picture("the test card", is_test_card);
    game.run(
        "game.shows_count = true\nInput.mouse_mode = Input.MOUSE_MODE_HIDDEN\nawait game.forget()",
    );
    game.record(15);

    // The game's own Escape must not see the one that closes the overlay.
    let state =
        "[game.get_tree().paused, Input.mouse_mode == Input.MOUSE_MODE_VISIBLE, game.escapes]";
    overlay::open(game);
    assert_eq!(game.value(state), "[true, true, 0]");
    game.key("Escape");
    game.wait_for_line("closed");
    assert_eq!(game.value(state), "[false, false, 0]");

    // The game is recorded on under a toast.
    game.key("F10");
    game.wait_for_picture("a toast over the card", |shown| {
        !is_test_card(shown) && is_near(shown.pixel(10, 530), TEST_CARD[2])
    });
    game.saved_gif();
    game.record(15);
    game.wait_for_picture("the toast's end", is_test_card);

    let controls = overlay::open(game);
    let whole = game.save_all();
    let (start, end) = (controls.start_handle, controls.end_handle);
    game.drag(start, (start.0 + (end.0 - start.0) / 4, start.1));
    game.click(overlay::ready(game).main_button);
    let trimmed = game.saved_gif();

    assert_only_card(&whole, WHOLE_CARD);
    assert_only_card(&trimmed, WHOLE_CARD);
    let (all, kept) = (counts(&whole), counts(&trimmed));
    assert!(all.is_sorted() && all.len() > 15 && all.ends_with(&[30]), "{all:?}");
    assert!(all.ends_with(&kept) && kept.len() < all.len(), "{kept:?} of {all:?}");
    // The handle goes to the nearest frame, which on a slow machine is far.
    let share = trimmed.duration.div_duration_f64(whole.duration);
    assert!((0.6..0.9).contains(&share), "{share} was kept");
}

fn counts(gif: &Gif) -> Vec<u8> {
    gif.frames.iter().map(|frame| frame.pixel(100, WHOLE_CARD.1 / 2)[0]).collect()
}

#[test]
fn a_gamepad_and_a_finger_work_the_overlay() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    project.set(&[
        r#"input/gifreplay_open={"deadzone": 0.5, "events": [Object(InputEventJoypadButton, "device": -1, "button_index": 4)]}"#,
        "gifreplay/overlay/pause_tree=false",
    ]);
    let game = project.play(&[]);
    let tap = |event: &str| {
        for is_down in [true, false] {
            game.order(&format!(
                "var event = {event}\nevent.pressed = {is_down}\nInput.parse_input_event(event)"
            ));
            window_test::wait_for("the order", || {
                (!project.user_folder().join("order.gd").exists()).then_some(())
            });
        }
    };
    let button =
        |name| format!("InputEventJoypadButton.new()\nevent.button_index = JOY_BUTTON_{name}");
    game.record(3);
    game.key("F11");
    game.record(3);
    tap(&button("BACK"));
    game.wait_for_line("opened");
    let (x, y) = overlay::ready(&game).main_button;
    assert_eq!(game.value("game.get_tree().paused"), "false");
    tap(&format!("InputEventScreenTouch.new()\nevent.position = Vector2({x}, {y})"));
    assert_only_card(&game.saved_gif(), WHOLE_CARD);
    tap(&button("B"));
    game.wait_for_line("closed");
    game.quit_cleanly();
}

#[test]
fn quitting_finishes_a_save() {
    let project = Project::new(Renderer::Compatibility, &[]);
    // Too large for pixel art, so it is shrunk.
    let game = project.play(&["--resolution", "1280x720"]);
    game.record(3);
    game.order("GifReplay.save_last(5)\nGifReplay.save_last(5)\ngame.get_tree().quit()");
    assert_eq!(game.complaints_at_exit(), [""; 0]);
    let gifs = project.screen().files("gif");
    assert_eq!(fs::read_dir(project.user_folder().join("replays")).unwrap().count(), 2);
    assert_eq!(gifs.len(), 2);
    gifs.iter().for_each(|path| assert_only_card(&Gif::open(path), (640, 360)));
}
