//! The render thread's time per frame with recording off, on, and with a blocking readback.
//!
//! `cargo run --release --package headless-gpu [CASE [FPS]]`, where a case is such as `wgpu-720`.
//! A lower rate gives an emulated GPU the time to keep up; every third frame is still captured.

#[cfg(target_os = "linux")]
mod opengl;
mod webgpu;

use std::{
    env, fs, thread,
    time::{Duration, Instant},
};

use gifreplay::Recorder;

const SIZES: [(u32, u32); 2] = [(1280, 720), (1920, 1080)];
const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The modes take turns, so that a slow spell of the machine's falls on all of them.
const ROUNDS: usize = 3;
const WARM_UP_FRAMES: u32 = 9;
const FRAMES: u32 = 60;
/// The game shows this many pictures in turn.
const PICTURES: usize = 4;

#[derive(Clone, Copy)]
enum Mode {
    Off,
    /// Records among the game's own commands, in wgpu.
    Encode,
    /// Records after the game's commands have been submitted.
    Capture,
    /// Reads the whole frame and waits for it, but only when a capture is due.
    Blocking,
}

/// A game that draws one picture a frame.
trait Renderer {
    /// First `Off`, and last `Blocking`.
    const MODES: &[(Mode, &str)];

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
    /// The same, less the time in which other threads, such as an emulated GPU's, had the core.
    unshared: Vec<f64>,
    elapsed: Duration,
    captures: usize,
}

fn main() {
    let fps: u32 = env::args().nth(2).map_or(60, |fps| fps.parse().expect("FPS is a number"));
    let pace = Duration::from_secs(1) / fps;
    println!("Render thread, ms a frame, at {fps} fps. Every third frame is captured, 640 wide.");
    println!("A mode's share is what it adds, over what blocking adds. The target is at most 0.1.");
    println!(
        "\"unshared\" leaves out the time in which other threads had the render thread's core."
    );
    let wanted = env::args().nth(1).unwrap_or_default();
    for (width, height) in SIZES {
        let is_wanted = |api| format!("{api}-{height}").contains(&wanted);
        let pictures: Vec<_> = demo_game::footage(width, height, 20.0).take(PICTURES).collect();
        if is_wanted("wgpu") {
            compare(&mut webgpu::Game::new((width, height), &pictures), width, height, pace);
        }
        #[cfg(target_os = "linux")]
        if is_wanted("opengl") {
            compare(&mut opengl::Game::new((width, height), &pictures), width, height, pace);
        }
    }
}

fn compare<R: Renderer>(renderer: &mut R, width: u32, height: u32, pace: Duration) {
    let mut results: Vec<_> = R::MODES.iter().map(|_| Measured::default()).collect();
    for _ in 0..ROUNDS {
        for (&(mode, _), measured) in R::MODES.iter().zip(&mut results) {
            play(renderer, mode, pace, measured);
        }
    }
    let name = renderer.name();
    let note = if name.contains("llvmpipe") { ": an EMULATED GPU, on the same cores" } else { "" };
    println!("\n{width}x{height}, {name}{note}");
    println!("                mean   share     p99   unshared   share     fps  captures");
    let means = |m: &Measured| [mean(&m.milliseconds), mean(&m.unshared)];
    let (off, blocking) = (means(&results[0]), means(&results[results.len() - 1]));
    for ((_, name), mut measured) in R::MODES.iter().zip(results) {
        let own = means(&measured);
        let [share, unshared_share] = [0, 1].map(|n| (own[n] - off[n]) / (blocking[n] - off[n]));
        let ([mean, unshared], count) = (own, measured.milliseconds.len());
        measured.milliseconds.sort_by(f64::total_cmp);
        let p99 = measured.milliseconds[count * 99 / 100];
        let (fps, captures) = (count as f64 / measured.elapsed.as_secs_f64(), measured.captures);
        print!("{name:<12}{mean:>8.3}{share:>8.3}{p99:>8.3}");
        println!("{unshared:>11.3}{unshared_share:>8.3}{fps:>8.1}{captures:>10}");
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The milliseconds that this thread has spent ready to run but without a core. NaN outside Linux.
fn waited_for_a_core() -> f64 {
    let figures = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    figures.split(' ').nth(1).and_then(|wait| wait.parse().ok()).unwrap_or(f64::NAN) / 1e6
}

fn play(renderer: &mut impl Renderer, mode: Mode, pace: Duration, measured: &mut Measured) {
    let mut recorder = Recorder::new();
    for index in 0..WARM_UP_FRAMES + FRAMES {
        let (start, waited) = (Instant::now(), waited_for_a_core());
        renderer.frame(index as usize % PICTURES, mode, &mut recorder, FRAME_TIME * index);
        let waited = waited_for_a_core() - waited;
        let busy = start.elapsed().as_secs_f64() * 1e3;
        renderer.present();
        thread::sleep(pace.saturating_sub(start.elapsed()));
        if index >= WARM_UP_FRAMES {
            measured.milliseconds.push(busy);
            measured.unshared.push(busy - waited);
            measured.elapsed += start.elapsed();
        }
    }
    renderer.finish(&mut recorder);
    measured.captures += recorder.clip().frame_count();
}
