//! What a frame costs at each stage of a long recording.

use std::{io, time::Duration};

use gifreplay::{Filter, GifOptions, Recorder, WhenBusy};
use gifreplay_benches::{images, scenes::scenes};

use crate::{Result, timed};

const TICK: Duration = Duration::from_millis(50);

/// Records a simulated hour at 160x90, with a resize and a pause every 20 s and a save every minute.
pub fn report() -> Result<()> {
    let (_, frames) = scenes(20).last().ok_or("there are no scenes")?;
    let images = images(&frames);
    let windows = [(160, 90), (320, 180), (120, 120)].map(|(width, height)| {
        let resized =
            images.iter().map(|image| image.as_frame().resized(width, height, Filter::Smooth));
        resized.collect::<gifreplay::Result<Vec<_>>>().expect("a valid size")
    });
    let builder = Recorder::builder().max_width(160).budget_mb(8);
    let (mut recorder, mut clock) = (builder.when_busy(WhenBusy::Wait).build()?, Duration::ZERO);
    println!("| Minutes | µs a frame | Memory KB |\n|---|--:|--:|");
    for from in (0..60).step_by(10) {
        let mut seconds = 0.0;
        for _minute in 0..10 {
            for window in &windows {
                for image in window.iter().cycle().take(400) {
                    clock += TICK;
                    let (capture, time) = timed(|| recorder.push(image.as_frame(), clock));
                    seconds += capture.map(|_| time)?;
                }
                recorder.pause();
                recorder.resume();
            }
            recorder.clip().last(10 * TICK).write_gif(io::sink(), GifOptions::default())?;
        }
        let stats = recorder.stats();
        let memory = (stats.bytes() + stats.working_bytes() + stats.clip_bytes()) / 1000;
        println!("| {from} to {} | {:.0} | {memory} |", from + 10, seconds * 1e6 / 12_000.0);
    }
    Ok(())
}
