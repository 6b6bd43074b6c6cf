//! What the overlay costs a game's frame at 1080p: `cargo bench -p gifreplay-ui`.
//!
//! Each figure covers `InstantReplay::update`, unpacking the preview, the layout and the painting.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use gifreplay::{
    Frame, InstantReplay, Recorder, ReplayOptions, WhenBusy,
    front_end::{Choice, EditorControl, EditorPage},
};
use gifreplay_ui::{PixelPainter, Ui, Window};

const WINDOW: (u32, u32) = (1920, 1080);
const FRAMES: usize = 600;

fn main() -> gifreplay::Result<()> {
    let home = tempfile::tempdir().expect("a temporary folder");
    let options = ReplayOptions::default()
        .settings_file(home.path().join("settings.toml"))
        .recorder(Recorder::builder().when_busy(WhenBusy::Wait));
    let mut replay = InstantReplay::new(options)?;
    for (index, pixels) in (0..160).zip(demo_game::footage(640, 360, 20.0)) {
        let time = Duration::from_millis(50) * index;
        replay.recorder_mut().push(Frame::rgba(&pixels, 640, 360)?, time)?;
    }
    let (mut ui, mut painter) = (Ui::new(), PixelPainter::new());
    let window = Window::new(WINDOW.0, WINDOW.1);
    let mut frame = |replay: &mut InstantReplay, fps: u32| {
        replay.update(Duration::from_secs(1) / fps);
        black_box(painter.paint(&mut ui, replay, window));
    };

    println!("{:<48}{:>12}{:>12}{:>12}", "milliseconds a frame", "mean", "median", "95%");
    report("closed", || frame(&mut replay, 60));
    replay.open();
    // The estimate runs on a thread of its own, and would be timed too on a small machine.
    while replay.editor().is_some_and(|editor| editor.estimate().is_none()) {
        frame(&mut replay, 60);
    }
    report("open, in a game at 60 fps", || frame(&mut replay, 60));
    report("open, with a new preview in every frame", || frame(&mut replay, 20));
    replay.activate(EditorControl::Page(EditorPage::Options));
    replay.choose(Choice::Shape, 2);
    report("the same, with the options and a crop", || frame(&mut replay, 20));

    let mut screen = vec![255; (WINDOW.0 * WINDOW.1 * 4) as usize];
    let layer = painter.paint(&mut ui, &mut replay, window).expect("the overlay is open");
    report("`Layer::blend_onto`, for a framebuffer", || {
        layer.blend_onto(black_box(&mut screen), WINDOW.0)
    });
    Ok(())
}

fn report(name: &str, mut frame: impl FnMut()) {
    let time = |_| {
        let started = Instant::now();
        frame();
        started.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..FRAMES).map(time).collect();
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / FRAMES as f64;
    println!("{name:<48}{mean:>12.5}{:>12.5}{:>12.5}", times[FRAMES / 2], times[FRAMES * 95 / 100]);
}
