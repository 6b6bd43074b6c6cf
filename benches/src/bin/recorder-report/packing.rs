//! The packer's size and speed on each clip, beside C zstd.

use std::time::Duration;

use gifreplay::{
    Image, Recorder, WhenBusy,
    internals::{Packer, Unpacker},
};
use gifreplay_benches::ZstdBaseline;

use crate::{Result, timed};

/// Each frame's time is its best of this many passes, for us and for the baseline.
const PASSES: usize = 2;
/// History is measured up to this many seconds.
const LONGEST_HISTORY: u64 = 60;

/// Means for one frame.
#[derive(Default)]
struct Figures {
    bytes: f64,
    pack: f64,
    unpack: f64,
}

pub struct Row {
    name: String,
    baseline: Figures,
    lossless: Figures,
    compact: Figures,
    slowest_seek: f64,
    history: String,
}

pub fn measure(name: &str, images: &[Image]) -> Result<Row> {
    // For each frame: the baseline's time, then packing and unpacking in each mode, then seeking.
    let mut best = vec![[f64::MAX; 6]; images.len()];
    let mut bytes = [0.0; 3];
    for _ in 0..PASSES {
        bytes = [0.0; 3];
        let mut baseline = ZstdBaseline::default();
        let mut modes = [false, true].map(|compact| (Packer::new(compact), Unpacker::default()));
        let mut lossless = Vec::new();
        // Interleaved, so that a change in the machine's speed touches every method alike.
        for (image, best) in images.iter().zip(&mut best) {
            let rgb = ZstdBaseline::rgb(image);
            let (len, time) = timed(|| baseline.pack(&rgb));
            (bytes[0], best[0]) = (bytes[0] + len as f64, best[0].min(time));
            for (mode, (packer, unpacker)) in modes.iter_mut().enumerate() {
                let (frame, pack) = timed(|| packer.pack(image));
                let (unpacked, unpack) = timed(|| unpacker.unpack(&frame));
                if mode == 0 && unpacked? != image {
                    return Err(format!("a frame of {name} did not round-trip").into());
                }
                bytes[1 + mode] += frame.bytes() as f64;
                best[1 + 2 * mode] = best[1 + 2 * mode].min(pack);
                best[2 + 2 * mode] = best[2 + 2 * mode].min(unpack);
                lossless.extend((mode == 0).then_some(frame));
            }
        }
        // The last frame of a chain is the slowest to reach, and going backwards reuses nothing.
        let unpacker = &mut modes[0].1;
        unpacker.unpack(&lossless[0])?;
        for (index, frame) in lossless.iter().enumerate().rev() {
            let is_last = lossless.get(index + 1).is_none_or(|next| next.is_key());
            let seek = if is_last { timed(|| unpacker.unpack(frame).is_ok()).1 } else { 0.0 };
            best[index][5] = best[index][5].min(seek);
        }
    }
    let count = images.len() as f64;
    let mean = |column: usize| best.iter().map(|times| times[column]).sum::<f64>() / count;
    let mode = |at: usize| Figures {
        bytes: bytes[at] / count,
        pack: mean(2 * at - 1),
        unpack: mean(2 * at),
    };
    Ok(Row {
        name: name.into(),
        baseline: Figures { bytes: bytes[0] / count, pack: mean(0), ..Figures::default() },
        lossless: mode(1),
        compact: mode(2),
        slowest_seek: best.iter().map(|times| times[5]).fold(0.0, f64::max),
        history: history(images, bytes[2] / count)?,
    })
}

/// The least that a full compact recorder of 150 MB holds, with the clip on a loop.
fn history(images: &[Image], frame_bytes: f64) -> Result<String> {
    let frames = 20 * LONGEST_HISTORY;
    if frame_bytes * (frames as f64) < 120e6 {
        return Ok(format!("> {LONGEST_HISTORY}"));
    }
    let builder = Recorder::builder().compact(true).seconds(f64::INFINITY);
    let mut recorder = builder.when_busy(WhenBusy::Wait).build()?;
    let mut least = None::<Duration>;
    for (index, image) in (0..frames).zip(images.iter().cycle()) {
        recorder.push(image.as_frame(), Duration::from_millis(50 * index))?;
        recorder.flush()?;
        let stats = recorder.stats();
        if (stats.frames() as u64) <= index {
            least = Some(least.unwrap_or(Duration::MAX).min(stats.duration()));
        }
    }
    Ok(least.map_or(format!("> {LONGEST_HISTORY}"), |least| format!("{:.1}", least.as_secs_f64())))
}

pub fn report(rows: &[Row]) {
    println!(
        "| Clip | zstd KB / ms | Lossless KB | Pack / unpack ms | Compact KB | Pack / unpack ms | Slowest seek ms | Compact s in 150 MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for Row { name, baseline, lossless, compact, slowest_seek, history } in rows {
        print!("| {name} | {:.1} / {:.2} ", baseline.bytes / 1e3, baseline.pack * 1e3);
        for Figures { bytes, pack, unpack } in [lossless, compact] {
            let gain = baseline.bytes / bytes;
            print!("| {:.1} ({gain:.2}x) | {:.2} / {:.2} ", bytes / 1e3, pack * 1e3, unpack * 1e3);
        }
        println!("| {:.1} | {history} |", slowest_seek * 1e3);
    }

    let all = |ratio: fn(&Row) -> f64| rows.iter().map(ratio).collect::<Vec<_>>();
    let mut gains = all(|row| row.baseline.bytes / row.lossless.bytes);
    gains.sort_by(f64::total_cmp);
    let mean = |ratios: &[f64]| {
        (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
    };
    println!("\n| Against zstd level 3, geometric mean | Ratio | Target |\n|---|--:|--:|");
    for (measure, ratio, target) in [
        ("Packing time", mean(&all(|row| row.lossless.pack / row.baseline.pack)), "≤ 0.5"),
        ("Unpacking time", mean(&all(|row| row.lossless.unpack / row.baseline.pack)), "less"),
        ("Packing time, compact", mean(&all(|row| row.compact.pack / row.baseline.pack)), "≤ 0.5"),
        ("Frames per byte", mean(&gains), "≥ 1.9"),
        ("The same without the best clip", mean(&gains[..(gains.len() - 1).max(1)]), "≥ 1.25"),
        ("The same on the worst clip", gains[0], "≥ 1"),
        (
            "Frames per byte, compact",
            mean(&all(|row| row.baseline.bytes / row.compact.bytes)),
            "≥ 2.5",
        ),
    ] {
        println!("| {measure} | {ratio:.2} | {target} |");
    }
}
