//! What the game's thread pays for a frame, beside a plain copy of it.
//!
//! Frames come back to back here, with the caches as the packer left them. `recorder-report` measures
//! at a game's pace.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use criterion::Criterion;
use gifreplay::{Capture, Filter, Frame, FrameLayout, PixelFormat, Recorder};

/// The time of `count` captures, without the packing between them.
fn time_captures(
    count: u64,
    mut capture: impl FnMut(&mut Recorder, Duration) -> Capture,
) -> Duration {
    let mut recorder = Recorder::new();
    let times = (0..=count).map(|index| {
        let start = Instant::now();
        assert_eq!(capture(&mut recorder, Duration::from_millis(50 * index)), Capture::Taken);
        let elapsed = start.elapsed();
        recorder.flush().unwrap();
        elapsed
    });
    // The first capture starts the thread and allocates.
    times.skip(1).sum()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (width, height) in [(640, 360), (1920, 1080)] {
        let pixels = vec![90; width as usize * height as usize * 4];
        let frame = Frame::rgba(&pixels, width, height).unwrap();
        let mut spare = pixels.clone();
        let mut group = criterion.benchmark_group(format!("push/{width}x{height}"));

        group.bench_function("memcpy", |bencher| {
            bencher.iter(|| black_box(&mut spare).copy_from_slice(&pixels));
        });
        group.bench_function("due", |bencher| {
            bencher.iter_custom(|count| {
                time_captures(count, |recorder, time| recorder.push(frame, time).unwrap())
            });
        });
        group.bench_function("hand-over", |bencher| {
            let layout = FrameLayout::new(PixelFormat::Rgba, width, height);
            bencher.iter_custom(|count| {
                time_captures(count, |recorder, time| {
                    recorder.hand_over(&mut spare, layout, time).unwrap()
                })
            });
        });
        group.bench_function("not-due", |bencher| {
            let mut recorder = Recorder::new();
            recorder.push(frame, Duration::ZERO).unwrap();
            bencher.iter(|| {
                black_box(&mut recorder).push(frame, black_box(Duration::from_millis(9))).is_ok()
            });
        });
        group.bench_function("halve", |bencher| {
            bencher.iter(|| frame.resized(width / 2, height / 2, Filter::Smooth));
        });
    }
    criterion.final_summary();
}
