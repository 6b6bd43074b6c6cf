//! The render thread's time per frame with recording off, on, and with a blocking readback.
//!
//! `cargo run --release --package headless-gpu`

#[cfg(target_os = "linux")]
mod opengl;
mod webgpu;

use std::{
    thread,
    time::{Duration, Instant},
};

use gifreplay::Recorder;

const SIZES: [(u32, u32); 2] = [(1280, 720), (1920, 1080)];
const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The modes take turns, so that a slow spell of the machine's falls on all of them.
const ROUNDS: usize = 3;
const WARM_UP_FRAMES: u32 = 12;
const FRAMES: u32 = 90;
/// The game shows this many pictures in turn.
const PICTURES: usize = 4;

#[derive(Clone, Copy)]
enum Mode {
    Off,
    On,
    /// Reads the whole frame and waits for it, but only when a capture is due.
    Blocking,
}

/// A game that draws one picture a frame.
trait Renderer {
    fn name(&self) -> String;
    /// All that the render thread does for a frame. This is what is timed.
    fn frame(&mut self, picture: usize, mode: Mode, recorder: &mut Recorder, time: Duration);
    /// Waits for the frame before the last, as a double-buffered window does.
    fn present(&mut self);
    /// Waits for every frame and capture.
    fn finish(&mut self, recorder: &mut Recorder);
}

#[derive(Default)]
struct Measured {
    milliseconds: Vec<f64>,
    elapsed: Duration,
    captures: usize,
}

fn main() {
    println!("Render thread, ms a frame. The game aims at 60 fps; 20 fps is captured, 640 wide.");
    for (width, height) in SIZES {
        let pictures: Vec<_> = demo_game::footage(width, height, 20.0).take(PICTURES).collect();
        compare(&mut webgpu::Game::new((width, height), &pictures), width, height);
        #[cfg(target_os = "linux")]
        compare(&mut opengl::Game::new((width, height), &pictures), width, height);
    }
}

fn compare(renderer: &mut impl Renderer, width: u32, height: u32) {
    let modes = [(Mode::Off, "off"), (Mode::On, "recording"), (Mode::Blocking, "blocking")];
    let mut results: [Measured; 3] = Default::default();
    for _ in 0..ROUNDS {
        for ((mode, _), measured) in modes.iter().zip(&mut results) {
            play(renderer, *mode, measured);
        }
    }
    let name = renderer.name();
    let note = if name.contains("llvmpipe") { ": an EMULATED GPU, on the same cores" } else { "" };
    println!("\n{width}x{height}, {name}{note}");
    println!("{:<12}{:>8}{:>8}{:>8}{:>10}", "", "mean", "p99", "fps", "captures");
    let mut means = Vec::new();
    for ((_, name), Measured { mut milliseconds, elapsed, captures }) in modes.iter().zip(results) {
        milliseconds.sort_by(f64::total_cmp);
        let count = milliseconds.len();
        let mean = milliseconds.iter().sum::<f64>() / count as f64;
        let (p99, fps) = (milliseconds[count * 99 / 100], count as f64 / elapsed.as_secs_f64());
        println!("{name:<12}{mean:>8.3}{p99:>8.3}{fps:>8.1}{captures:>10}");
        means.push(mean);
    }
    let share = (means[1] - means[0]) / (means[2] - means[0]);
    println!("recording adds {share:.3} of what blocking adds (target: at most 0.1)");
}

fn play(renderer: &mut impl Renderer, mode: Mode, measured: &mut Measured) {
    let mut recorder = Recorder::new();
    for index in 0..WARM_UP_FRAMES + FRAMES {
        let start = Instant::now();
        renderer.frame(index as usize % PICTURES, mode, &mut recorder, FRAME_TIME * index);
        let busy = start.elapsed();
        renderer.present();
        thread::sleep(FRAME_TIME.saturating_sub(start.elapsed()));
        if index >= WARM_UP_FRAMES {
            measured.milliseconds.push(busy.as_secs_f64() * 1e3);
            measured.elapsed += start.elapsed();
        }
    }
    renderer.finish(&mut recorder);
    measured.captures += recorder.clip().frame_count();
}
