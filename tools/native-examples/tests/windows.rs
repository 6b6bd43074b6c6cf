//! Plays each example in a real window, and decodes what it saves.

#![cfg(target_os = "linux")]

use std::{ops::Range, process::Command, time::Duration};

use window_test::{App, Gif, Picture, Screen, TEST_CARD, assert_test_card, is_near, is_test_card};

/// The colour of the trim handles and the Save button.
const ACCENT: [u8; 3] = [255, 184, 56];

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
    quick_save(&mut Command::new(env!("CARGO_BIN_EXE_macroquad-game")));
}

#[test]
fn software_framebuffer() {
    quick_save(&mut Command::new(env!("CARGO_BIN_EXE_framebuffer")));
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

    let Layout { strip, middle, save } = open_overlay(&app);
    app.drag((strip.start + 6, middle), (strip.start + strip.len() as u32 / 4, middle));
    app.click(save);
    let gif = saved(&app);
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

/// Where the overlay's parts are in the window.
struct Layout {
    /// From the left handle's outer edge to the right one's.
    strip: Range<u32>,
    /// Halfway down the filmstrip.
    middle: u32,
    save: (u32, u32),
}

fn open_overlay(app: &App) -> Layout {
    app.key("F11");
    app.wait_for_line("paused");
    // Between the filmstrip and the buttons.
    let split = 790;
    let shown = app.wait_for_picture("the overlay", |shown| accent(shown, split..1280).is_some());
    let [strip, rows] = accent(&shown, 0..split).expect("the handles are showing");
    let [save_x, save_y] = accent(&shown, split..1280).unwrap();
    let centre = |range: Range<u32>| range.start.midpoint(range.end);
    Layout { strip, middle: centre(rows), save: (centre(save_x), centre(save_y)) }
}

/// The columns and rows that the accent colour spans, within `columns`.
fn accent(picture: &Picture, columns: Range<u32>) -> Option<[Range<u32>; 2]> {
    let points =
        columns.step_by(2).flat_map(|x| (0..picture.height).step_by(2).map(move |y| (x, y)));
    let (xs, ys): (Vec<_>, Vec<_>) =
        points.filter(|&(x, y)| is_near(picture.pixel(x, y), ACCENT)).unzip();
    let span = |values: Vec<u32>| Some(*values.iter().min()?..*values.iter().max()?);
    Some([span(xs)?, span(ys)?])
}
