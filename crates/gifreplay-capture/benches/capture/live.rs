//! From `push` to the callback, with one encoder and with one for each frame.

use std::{
    sync::mpsc::{self, Receiver},
    time::Instant,
};

use gifreplay::Image;
use gifreplay_capture::{Ffmpeg, FixedStep, LiveSink, Recording};

use crate::{Result, spread};

const FRAMES: usize = 300;
/// The first frames wait for ffmpeg to start.
const WARM_UP: usize = 60;
const PROCESSES: usize = 20;

/// A stream, and each frame's number with the moment that it came out.
fn start() -> Result<(Recording, Receiver<(usize, Instant)>)> {
    let (arrive, arrivals) = mpsc::channel();
    let sink = LiveSink::new(&Ffmpeg::new(), move |unit| {
        _ = arrive.send((unit.frame() as usize, Instant::now()));
    })?;
    Ok((Recording::builder().start(sink)?, arrivals))
}

pub fn latency(footage: &[Image]) -> Result {
    let (mut recording, arrivals) = start()?;
    let (mut step, mut pushed) = (FixedStep::new(60.0)?.paced(true), Vec::new());
    for image in footage.iter().cycle().take(WARM_UP + FRAMES) {
        step.advance();
        pushed.push(Instant::now());
        recording.push(image.as_frame())?;
    }
    recording.finish().wait()?;
    let settled = arrivals.iter().filter(|&(frame, _)| frame >= WARM_UP);
    let streamed: Vec<_> = settled.map(|(frame, arrived)| arrived - pushed[frame]).collect();
    let dropped = FRAMES - streamed.len();

    let mut restarted = Vec::new();
    for image in footage.iter().cycle().take(PROCESSES) {
        let started = Instant::now();
        let (mut recording, arrivals) = start()?;
        recording.push(image.as_frame())?;
        recording.finish().wait()?;
        restarted.push(arrivals.recv()?.1 - started);
    }

    let (streamed, restarted) = (spread(streamed), spread(restarted));
    println!("\n| Frame in to access unit out | Median, ms | p95, ms |\n|---|--:|--:|");
    println!("| The live sink at 60 fps | {:.1} | {:.1} |", streamed.0, streamed.1);
    println!("| A process for each frame | {:.1} | {:.1} |", restarted.0, restarted.1);
    println!("\n{:.1}x lower; {dropped} of {FRAMES} frames dropped", restarted.0 / streamed.0);
    Ok(())
}
