//! Plays each example in a real window, and decodes what it saves.

#![cfg(target_os = "linux")]

use std::{process::Command, time::Duration};

use window_test::{App, Gif, Screen, TEST_CARD, assert_test_card, is_near, is_test_card};

/// The colour of the trim handles and the Save button.
const ACCENT: [u8; 3] = [255, 197, 61];
/// Save, and then Copy: a point beside its text.
const MAIN_BUTTON: (u32, u32) = (1068, 643);

#[test]
fn wgpu_with_egui() {
    trim_and_save(Command::new(env!("CARGO_BIN_EXE_winit-wgpu")).env("WGPU_BACKEND", "vulkan"));
}

#[test]
fn wgpu_on_a_surface_that_cannot_be_read() {
    quick_save(Command::new(env!("CARGO_BIN_EXE_winit-wgpu")).env("WGPU_BACKEND", "gl"));
}

#[test]
fn opengl_with_egui() {
    trim_and_save(&mut Command::new(env!("CARGO_BIN_EXE_winit-opengl")));
}

#[test]
fn macroquad() {
    trim_and_save(&mut Command::new(env!("CARGO_BIN_EXE_macroquad-game")));
}

#[test]
fn software_framebuffer() {
    trim_and_save(&mut Command::new(env!("CARGO_BIN_EXE_framebuffer")));
}

fn quick_save(example: &mut Command) {
    let screen = Screen::start();
    let app = launch(&screen, example);
    play(&app, 19);
    app.key("F10");
    assert_holds(&saved(&app), 0..20);
    let folder = screen.home().join(".local/share/Dusk Runner/replays");
    assert_eq!(screen.files("gif")[0].parent(), Some(&*folder));
}

fn trim_and_save(example: &mut Command) {
    let screen = Screen::start();
    let app = launch(&screen, example);
    play(&app, 19);

    // The game plays on under the overlay, and then under a toast. Neither may be recorded.
    open_overlay(&app);
    play(&app, 5);
    app.key("Escape");
    app.wait_for_line("resumed");
    play(&app, 0);
    app.key("F10");
    let before = saved(&app);
    play(&app, 19);

    open_overlay(&app);
    // A game that polls the mouse sees only where it is in each frame.
    app.press(strip(0.0));
    play(&app, 0);
    app.move_to(strip(0.25));
    app.release();
    play(&app, 0);
    app.click(MAIN_BUTTON);
    let path = app.wait_for_line("saved");
    wait_for_main_button(&app);
    app.key("Return");
    assert_eq!(screen.paste_files(), format!("file://{}", path.replace(' ', "%20")));
    let gif = Gif::open(path);
    assert_holds(&before, (0..20).chain([24]));
    assert_holds(&gif, (10..20).chain(24..44));

    app.key("F11");
    app.wait_for_line("resumed");
    app.resize(800, 600);
    app.wait_for_picture("the resized card", |shown| shown.width == 800 && is_test_card(shown));
    play(&app, 3);
    app.key("F10");
    let last = saved(&app).frames.pop().unwrap();
    // Between black bars, rather than stretched.
    let wanted = [(70, 90, [0; 3]), (90, 90, TEST_CARD[0]), (550, 270, TEST_CARD[3])];
    for (x, y, color) in wanted {
        assert!(is_near(last.pixel(x, y), color), "{x},{y} is {:?}", last.pixel(x, y));
    }
}

fn launch<'a>(screen: &'a Screen, example: &mut Command) -> App<'a> {
    let app = screen.launch(example.arg("--test-card"));
    app.wait_for_picture("the test card", is_test_card);
    app
}

fn play(app: &App, frames: u32) {
    app.send_line(&frames.to_string());
    app.wait_for_line("played");
}

fn saved(app: &App) -> Gif {
    Gif::open(app.wait_for_line("saved"))
}

/// Checks the size, colours and orientation, that nothing is drawn over the card, and the timing.
#[track_caller]
fn assert_holds(gif: &Gif, frames: impl IntoIterator<Item = u8>) {
    for frame in &gif.frames {
        assert_eq!((frame.width, frame.height), (640, 360));
        assert_test_card(frame);
    }
    let wanted: Vec<_> = frames.into_iter().collect();
    let numbers: Vec<_> = gif.frames.iter().map(|frame| frame.pixel(100, 180)[1] / 2).collect();
    assert_eq!(numbers, wanted);
    assert_eq!(gif.duration, Duration::from_millis(50) * wanted.len() as u32);
}

/// A point on the filmstrip, from 0 at its left to 1 at its right.
fn strip(position: f64) -> (u32, u32) {
    (271 + (794.0 * position) as u32, 550)
}

fn open_overlay(app: &App) {
    app.key("F11");
    app.wait_for_line("paused");
    wait_for_main_button(app);
}

/// The button is dim for as long as it ignores a press.
fn wait_for_main_button(app: &App) {
    // The mouse would light it up.
    app.move_to((5, 5));
    play(app, 0);
    app.wait_for_picture("the main button", |shown| {
        is_near(shown.pixel(MAIN_BUTTON.0, MAIN_BUTTON.1), ACCENT)
    });
}
