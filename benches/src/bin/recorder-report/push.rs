//! What the game's thread pays, in real time and with the packing thread at work.

use std::{hint::black_box, thread, time::Duration};

use gifreplay::{Capture, Filter, Frame, FrameLayout, Image, PixelFormat, Recorder};
use gifreplay_benches::{images, scenes::scenes};

use crate::{Result, timed};

const WARM_UP: usize = 5;
const SAMPLES: usize = 200;
/// The pause before each sample. A round has a copy, a push and a hand-over.
const PAUSE: Duration = Duration::from_millis(8);

pub fn report() -> Result<()> {
    let (_, frames) = scenes(1).last().ok_or("there are no scenes")?;
    let picture = &images(&frames)[0];
    println!(
        "| Source | memcpy µs, median / p99 | `push` µs | Ratio of medians | `hand_over` µs | Not due ns | Shed | Scaling ms |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (width, height) in [(640, 360), (1920, 1080)] {
        let drawn = picture.as_frame().resized(width, height, Filter::Smooth)?.into_rgba();
        let layout = FrameLayout::new(PixelFormat::Rgba, width, height);
        let (mut pixels, mut copy) = (drawn.clone(), drawn.clone());
        let mut recorder = Recorder::builder().fps(50.0).build()?;
        let mut samples = [(); 3].map(|()| Vec::new());
        let mut clock = Duration::ZERO;
        for method in (0..3).cycle().take(3 * (WARM_UP + SAMPLES)) {
            thread::sleep(PAUSE * if method == 0 { 1 } else { 2 });
            // Each method finds the frame as a game leaves it: just written.
            pixels.copy_from_slice(&drawn);
            clock += Duration::from_millis(20);
            let (capture, time) = timed(|| match method {
                0 => {
                    black_box(&mut copy).copy_from_slice(&pixels);
                    Ok(Capture::Taken)
                }
                1 => recorder.push(layout.frame(&pixels)?, clock),
                _ => recorder.hand_over(&mut pixels, layout, clock),
            });
            // A shed frame is not copied, and would flatter the figures.
            samples[method].extend((capture? == Capture::Taken).then_some(time * 1e6));
        }
        let [copy, push, hand_over] = samples.map(|mut times| {
            let times = &mut times[WARM_UP..];
            times.sort_by(f64::total_cmp);
            (times[times.len() / 2], times[times.len() * 99 / 100 - 1])
        });

        let frame = Frame::rgba(&drawn, width, height)?;
        recorder.push(frame, clock)?;
        let not_due =
            |_: &u32| black_box(&mut recorder).push(frame, black_box(clock + PAUSE)).is_ok();
        let not_due = timed(|| (0..1_000_000).filter(not_due).count()).1 * 1e3;
        let scaling = (0..9).map(|_| timed(|| frame.resized(640, 360, Filter::Smooth)).1);
        let both = |(median, p99): (f64, f64)| format!("{median:.1} / {p99:.1}");
        println!(
            "| {width}x{height} | {} | {} | {:.2} | {} | {not_due:.1} | {} | {:.2} |",
            both(copy),
            both(push),
            push.0 / copy.0,
            both(hand_over),
            recorder.stats().shed_frames(),
            scaling.fold(f64::MAX, f64::min) * 1e3,
        );
    }
    println!();
    report_large_windows(picture)
}

/// These are too large for the default queue, so the game's thread scales them.
fn report_large_windows(picture: &Image) -> Result<()> {
    println!("| Source | memcpy ms | `push` ms, scaling included, median / p90 |\n|---|--:|--:|");
    for (width, height) in [(3840, 2160), (7680, 4320)] {
        let window = picture.as_frame().resized(width, height, Filter::Nearest)?;
        let (mut copy, mut recorder) = (window.rgba().to_vec(), Recorder::new());
        let (mut copies, mut pushes) = ([0.0; 40], [0.0; 40]);
        for (index, (copying, pushing)) in (0..).zip(copies.iter_mut().zip(&mut pushes)) {
            *copying = timed(|| black_box(&mut copy).copy_from_slice(window.rgba())).1 * 1e3;
            let (capture, time) =
                timed(|| recorder.push(window.as_frame(), Duration::from_millis(50 * index)));
            *pushing = capture.map(|_| time * 1e3)?;
            recorder.flush()?;
        }
        copies.sort_by(f64::total_cmp);
        pushes.sort_by(f64::total_cmp);
        println!(
            "| {width}x{height} | {:.1} | {:.1} / {:.1} |",
            copies[20], pushes[20], pushes[36]
        );
    }
    Ok(())
}
