//! Each sink's cost to the game, and the rate that it keeps up.

use std::{
    hint::black_box,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use gifreplay::{Frame, Image};
use gifreplay_capture::{Ffmpeg, FixedStep, LiveSink, Recording, file_sink};

use crate::{HEIGHT, Result, WIDTH, spread};

const PUSHES: usize = 60;
const WARM_UP: usize = 5;

fn start(sink: &str, folder: &Path) -> Result<Recording> {
    Ok(match sink {
        "live" => Recording::builder().start(LiveSink::new(&Ffmpeg::new(), drop)?)?,
        extension => {
            Recording::builder().start(file_sink(folder.join("take").with_extension(extension))?)?
        }
    })
}

/// Copies and pushes take turns, a 60th of a second apart, so both meet the same caches and load.
pub fn push_cost(footage: &[Image]) -> Result {
    println!(
        "\n| Sink | Copy, ms | Push, ms | Ratio | Copy p95 | Push p95 |\n|---|--:|--:|--:|--:|--:|"
    );
    for sink in ["gif", "png", "y4m", "avi", "mp4", "webm", "live"] {
        let folder = tempfile::tempdir()?;
        let mut recording = start(sink, folder.path())?;
        let (mut screen, mut copy) = (footage[0].rgba().to_vec(), footage[0].rgba().to_vec());
        let (mut copies, mut pushes) = (Vec::new(), Vec::new());
        let mut step = FixedStep::new(60.0)?.paced(true);
        for (turn, image) in footage.iter().cycle().take(WARM_UP + PUSHES).enumerate() {
            for is_push in [false, true] {
                // The measure is of a queue with room.
                while recording.waiting() > 0 {
                    thread::sleep(Duration::from_millis(1));
                }
                step.advance();
                screen.copy_from_slice(image.rgba());
                let started = Instant::now();
                if is_push {
                    recording.push(Frame::rgba(&screen, WIDTH, HEIGHT)?)?;
                } else {
                    black_box(&mut copy).copy_from_slice(black_box(&screen));
                }
                if turn >= WARM_UP {
                    if is_push { &mut pushes } else { &mut copies }.push(started.elapsed());
                }
            }
        }
        _ = recording.cancel().wait();
        let ((copy, copy_p95), (push, push_p95)) = (spread(copies), spread(pushes));
        let ratio = push / copy;
        println!("| {sink} | {copy:.3} | {push:.3} | {ratio:.2} | {copy_p95:.3} | {push_p95:.3} |");
    }
    Ok(())
}

/// From the first push to the finished file.
pub fn rate(footage: &[Image]) -> Result {
    println!("\n| Sink | Frames a second |\n|---|--:|");
    for (sink, frames) in [("png", 300), ("y4m", 300), ("avi", 300), ("mp4", 60), ("gif", 30)] {
        let folder = tempfile::tempdir()?;
        let mut recording = start(sink, folder.path())?;
        let started = Instant::now();
        for image in footage.iter().cycle().take(frames) {
            recording.push(image.as_frame())?;
        }
        recording.finish().wait()?;
        println!("| {sink} | {:.0} |", frames as f64 / started.elapsed().as_secs_f64());
    }
    Ok(())
}
