//! What a real game has and a demo has not: dialogs, polling, pauses, bindings and odd devices.

use std::{fs, time::Duration};

use godot_test::{Project, Renderer};
use window_test::{is_near, is_test_card};

use crate::{KEEP_EVERYTHING, WHOLE_CARD, assert_only_card, overlay};

#[test]
fn the_overlay_works_over_a_dialog_and_a_popup() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    let game = project.play(&[]);
    for kind in ["AcceptDialog", "PopupPanel"] {
        game.record(15);
        game.run(&format!(
            "var window = {kind}.new()\ngame.add_child(window)\nwindow.popup_centered_ratio(0.9)"
        ));
        game.key("F10");
        game.saved_gif();
        game.click(overlay::open(&game).main_button);
        game.saved_gif();
        game.key("Escape");
        game.wait_for_line("closed");
        assert_eq!(game.value("game.get_child(-1).visible"), "true", "{kind}");
        game.key("Escape");
        game.run("while game.get_child(-1).visible: await game.wait(1)");
    }
    game.quit_cleanly();
}

#[test]
fn a_game_that_polls_sees_none_of_the_overlays_presses() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    let game = project.play(&[]);
    game.record(15);
    game.hold_key("Right");
    game.run("while not Input.is_action_pressed('ui_right'): await game.wait(1)");
    let controls = overlay::open(&game);
    game.release_key("Right");
    let press_all = || {
        game.hold_key("Left");
        game.press((controls.main_button.0, 4));
        game.run("await game.press_button(JOY_BUTTON_DPAD_LEFT, true)\nawait game.wait(4)");
        game.run("await game.press_button(JOY_BUTTON_DPAD_LEFT, false)");
        game.release();
        game.release_key("Left");
    };
    press_all();
    game.key("Escape");
    game.wait_for_line("closed");
    assert_eq!(game.value("[game.polled, Input.is_action_pressed('ui_right')]"), "[{  }, false]");
    press_all();
    assert_eq!(game.value("game.polled.has_all(['ui_left', 'key', 'mouse', 'button'])"), "true");
    game.quit_cleanly();
}

#[test]
fn at_a_fixed_rate_the_game_times_the_take_and_only_a_long_pause_is_left_out() {
    take_at_20_fps(&["--fixed-fps", "20"]);
}

#[test]
fn the_movie_writer_times_the_take_too() {
    take_at_20_fps(&["--write-movie", "take.avi"]);
}

fn take_at_20_fps(arguments: &[&str]) {
    let settings = ["gifreplay/recording/fps=20.0", "editor/movie_writer/fps=20"];
    let project = Project::new(Renderer::Compatibility, &settings);
    let game = project.play(arguments);
    // A pause is white. Each frame takes far longer than the 50 ms that it counts for, or far less.
    game.order(
        "await game.forget()
        game.shows_count = true
        for frame in 68:
        ~game.count = frame
        ~game.is_flashing = (frame >= 10 and frame < 14) or (frame >= 20 and frame < 60)
        ~game.get_tree().paused = game.is_flashing
        ~Engine.time_scale = 0.1 if frame > 4 else 1.0
        ~OS.delay_msec(150 if frame < 10 else 0)
        ~await game.wait(1)
        GifReplay.pause()
        await game.wait(15)
        GifReplay.save()",
    );
    let gif = game.saved_gif();
    let counts: Vec<_> = gif.frames.iter().map(|it| it.pixel(100, WHOLE_CARD.1 / 2)[0]).collect();
    assert_eq!(counts, Vec::from_iter((0..20).chain(60..68)));
    assert_eq!(gif.duration, Duration::from_millis(50 * 28));
    game.quit_cleanly();
}

#[test]
fn a_save_from_the_pause_menu_shows_the_game() {
    let project = Project::new(Renderer::ForwardPlus, &KEEP_EVERYTHING);
    let game = project.play(&[]);
    game.record(10);
    game.run("game.get_tree().paused = true\ngame.is_flashing = true\nawait game.wait(40)");
    game.wait_for_picture("the menu", |shown| is_near(shown.pixel(9, 9), [255; 3]));
    game.key("F10");
    assert_only_card(&game.saved_gif(), WHOLE_CARD);
    game.quit_cleanly();
}

#[test]
fn both_sticks_open_the_overlay_and_a_wheels_button_is_ignored_or_bound() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    project.set(&[
        r#"input/gifreplay_quick_save={"deadzone": 0.5, "events": [Object(InputEventJoypadButton, "device": -1, "button_index": 40)]}"#,
    ]);
    let game = project.play(&[]);
    game.record(5);
    let chord = "for is_down in [true, false]:
        ~for button in [JOY_BUTTON_LEFT_STICK, JOY_BUTTON_RIGHT_STICK, 22, 127]:
        ~~await game.press_button(button, is_down)
        return GifReplay.is_open()";
    assert_eq!([game.run(chord), game.run(chord)], ["true", "false"]);
    game.order("await game.press_button(40, true)");
    assert_only_card(&game.saved_gif(), WHOLE_CARD);
    game.quit_cleanly();
}

#[test]
fn the_game_keeps_a_key_that_it_has_bound_and_macos_keeps_f11() {
    let project = Project::new(Renderer::Compatibility, &[]);
    project.set(&[r#"input/fullscreen={"deadzone": 0.5, "events": [Object(InputEventKey, "physical_keycode": 4194342)]}"#]);
    let game = project.play(&[]);
    game.record(3);
    game.key("F11");
    game.record(3);
    game.key("F9");
    game.wait_for_line("opened");
    let on_macos = game.run(
        "InputMap.erase_action('fullscreen')
        InputMap.erase_action('gifreplay_open')
        var actions: Array[StringName] = [&'gifreplay_open']
        load('res://addons/gifreplay/hotkeys.gd').settle(actions, 'macOS')
        return InputMap.action_get_events('gifreplay_open').map(func(key): return key.as_text())",
    );
    assert_eq!(on_macos, r#"["F9"]"#);
    let told = game.quit();
    assert!(matches!(&told[..], [only] if only.contains("gifreplay_open has F9")), "{told:?}");
}

#[test]
fn the_editor_leaves_a_key_that_a_script_tests_for() {
    let project = Project::new(Renderer::Compatibility, &[]);
    let fresh = concat!(env!("CARGO_MANIFEST_DIR"), "/game/project.godot");
    fs::copy(fresh, project.folder().join("project.godot")).unwrap();
    fs::write(project.folder().join("keys.gd"), "const FULLSCREEN = KEY_F11\n").unwrap();
    let told = project.edit(&["--import"]);
    assert!(told.contains("the game uses F11, so gifreplay_open has F9"), "{told}");
    let game = project.play(&["--rendering-method", "gl_compatibility"]);
    game.record(3);
    game.key("F9");
    game.wait_for_line("opened");
}

#[test]
fn linear_light_that_only_the_server_knows_of_has_the_right_colours() {
    let project = Project::new(Renderer::ForwardPlus, &KEEP_EVERYTHING);
    let game = project.play(&[]);
    // This is what Godot 4.7's HDR output does.
    game.run(
        "RenderingServer.viewport_set_use_hdr_2d(game.get_viewport().get_viewport_rid(), true)
        await game.forget()",
    );
    game.record(5);
    game.wait_for_picture("the test card", is_test_card);
    assert_only_card(&game.save_all(), WHOLE_CARD);
    game.quit_cleanly();
}

#[test]
fn a_save_takes_the_other_libraries_options() {
    let project = Project::new(Renderer::Compatibility, &["gifreplay/recording/fps=20.0"]);
    let game = project.play(&["--fixed-fps", "20"]);
    game.run(
        "game.shows_count = true
        await game.record(20)
        GifReplay.mark('Boss')
        await game.record(20)
        GifReplay.pause()",
    );
    game.order(
        "GifReplay.save({marker = 'Boss', before = 0.5, after = 0.5, speed = 2, fps = 10, plays = 2, \
        crop = Rect2i(0, 0, 480, 540), width = 240, quality = 50, size_cap = 'x', path = 'user://boss'})",
    );
    let gif = game.saved_gif();
    assert_eq!((gif.frames[0].width, gif.frames[0].height), (240, 270));
    assert_eq!(gif.duration, Duration::from_millis(500));
    assert!(is_near(gif.frames[0].pixel(230, 10), [255, 0, 0]));
    let bytes = fs::read(project.user_folder().join("boss.gif")).unwrap();
    assert!(bytes.windows(15).any(|it| it == b"NETSCAPE2.0\x03\x01\x01\x00"));

    game.order(
        "GifReplay.save({start = 0.2, end = 0.6, crop = '1.5:1.5', height = 100, path = 'a/b.gif'})",
    );
    let gif = game.saved_gif();
    assert_eq!((gif.frames[0].width, gif.duration), (100, Duration::from_millis(400)));
    assert!(project.user_folder().join("replays/a/b.gif").exists());

    for (options, cause) in [
        ("widht = 9", r#""widht" is not an option"#),
        ("width = 'wide'", "width cannot be wide"),
        ("marker = 'Bos', after = 1", "Bos"),
        ("path = 'clip.webm'", "clip.webm does not end in .gif"),
        ("path = 'clip.mp4'", "video is not enabled"),
        ("max_bytes = 20", "20 bytes"),
    ] {
        game.order(&format!("GifReplay.save({{{options}}})"));
        let told = game.wait_for_line("failed");
        assert!(told.contains(cause), "{options}: {told}");
    }
    game.quit_cleanly();
}
