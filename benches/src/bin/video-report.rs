//! Prints what recording for video costs: pushing sound, the history that busy footage gets, and
//! saving all of that history.
//!
//! Usage: `video-report [CLIP.rgba WIDTH HEIGHT]...`, where each clip is raw RGBA.

use std::{
    env,
    error::Error,
    fs,
    hint::black_box,
    io,
    path::Path,
    time::{Duration, Instant},
};

use fast_ssim2::{PixelDescriptor, PixelSlice, compute_ssimulacra2};
use gifreplay::{
    Clip, ClipBuilder, Filter, Frame, GifOptions, Image, Preset, Recorder, WhenBusy,
    internals::{Packer, Unpacker},
};
use gifreplay_benches::ZstdBaseline;
use gifreplay_video::Mp4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Enough to fill the buffer, and to evict the exact frames with which a busy scene starts.
const FRAMES: u32 = 32 * 30;
/// Each frame's time is its best of this many passes.
const PASSES: usize = 3;
/// At most this many frames of a clip are scored.
const SCORED: usize = 10;
/// As in `gifscore`.
const FLICKER_STEP: u8 = 4;

fn main() -> Result<()> {
    report_sound()?;
    println!(
        "\n| Clip | Size | Held s | MB in all | KB a frame | ssim2, worst | Pack / unpack ms | Flicker | GIF size | Saving s, fast / balanced |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for clip in Vec::from_iter(env::args().skip(1)).chunks(3) {
        let [path, width, height] = clip else { return Err("say CLIP.rgba WIDTH HEIGHT".into()) };
        report_history(path, width.parse()?, height.parse()?)?;
    }
    Ok(())
}

fn report_sound() -> Result<()> {
    let mut input = Recorder::new().sound_input(48_000, 2)?;
    let floats: Vec<_> = (0..960).map(|index| (index as f32 / 20.0).sin()).collect();
    let integers: Vec<_> = floats.iter().map(|sample| (sample * 32767.0) as i16).collect();
    println!("| Pushing 10 ms of stereo at 48 kHz | Median µs | p99 µs |\n|---|--:|--:|");
    for format in ["f32", "i16"] {
        let mut push = || match format {
            "f32" => input.push(black_box(&floats)),
            _ => input.push_i16(black_box(&integers)),
        };
        let mut times: Vec<_> = (0..10_000).map(|_| timed(&mut push).1 * 1e6).collect();
        times.sort_by(f64::total_cmp);
        println!("| {format} | {:.2} | {:.2} |", times[5000], times[9900]);
    }
    Ok(())
}

/// Records the clip on a loop, with sound, and measures what the full buffer gives back.
fn report_history(path: &str, width: u32, height: u32) -> Result<()> {
    let bytes = fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let frames = bytes.chunks(width as usize * height as usize * 4);
    let frames: Vec<_> =
        frames.map(|rgba| Frame::rgba(rgba, width, height)).collect::<gifreplay::Result<_>>()?;
    let mut recorder = Recorder::builder().for_video().when_busy(WhenBusy::Wait).build()?;
    let mut input = recorder.sound_input(48_000, 2)?;
    let count = FRAMES.next_multiple_of(frames.len() as u32);
    for (index, &frame) in (0..count).zip(frames.iter().cycle()) {
        recorder.push(frame, Duration::from_secs(index.into()) / 30)?;
        input.push(&[0.25; 3200]);
    }
    let (clip, stats) = (recorder.clip(), recorder.stats());
    let save = |preset| {
        let options = GifOptions::default().format(Mp4).preset(preset);
        let (saved, seconds) = timed(|| clip.write_gif(io::sink(), options));
        saved.map(|_| seconds)
    };
    let (fast, balanced) = (save(Preset::Fast)?, save(Preset::Balanced)?);
    let clip = clip.range(clip.frame_start(clip.frame_count() - frames.len())..);
    let (width, height) = (clip.width(), clip.height());
    let scaled = frames.iter().map(|frame| frame.resized(width, height, Filter::Smooth));
    let sources: Vec<_> = scaled.collect::<gifreplay::Result<_>>()?;
    let mut reader = clip.reader();
    let kept = (0..sources.len()).map(|index| reader.frame(index).cloned());
    let kept: Vec<_> = kept.collect::<gifreplay::Result<_>>()?;

    let pairs = sources.iter().zip(&kept).step_by(sources.len().div_ceil(SCORED));
    let scores: Vec<_> = pairs.map(|(source, kept)| ssim2(source, kept)).collect::<Result<_>>()?;
    let (frame_bytes, [pack, unpack]) = time_packing(&sources, sources == kept)?;
    println!(
        "| {} | {width}x{height} | {:.1} | {:.0} | {:.0} | {:.1}, {:.1} | {pack:.1} / {unpack:.1} | {:.2}% | {:.2} | {fast:.1} / {balanced:.1} |",
        Path::new(path).file_stem().unwrap_or_default().display(),
        stats.duration().as_secs_f64(),
        (stats.bytes() + stats.working_bytes()) as f64 / 1e6,
        frame_bytes / 1e3,
        scores.iter().sum::<f64>() / scores.len() as f64,
        scores.iter().copied().fold(100.0, f64::min),
        flicker(&sources, &kept) * 100.0,
        gif_bytes(&clip)? / gif_bytes(&exact_clip(&sources)?)?,
    );
    Ok(())
}

/// A frame's mean bytes, and its milliseconds to pack and to unpack, in the form that the recorder chose.
fn time_packing(images: &[Image], is_exact: bool) -> Result<(f64, [f64; 2])> {
    let mut packer = Packer::lossy(if is_exact { u64::MAX } else { 0 });
    let (mut unpacker, mut best) = (Unpacker::default(), vec![[f64::MAX; 2]; images.len()]);
    let mut bytes = 0;
    // The first pass lets lossy mode settle.
    for pass in 0..=PASSES {
        bytes = 0;
        for (image, best) in images.iter().zip(&mut best) {
            let (frame, pack) = timed(|| packer.pack(image));
            let (unpacked, unpack) = timed(|| unpacker.unpack(&frame).map(drop));
            unpacked?;
            bytes += frame.bytes();
            if pass > 0 {
                *best = [best[0].min(pack), best[1].min(unpack)];
            }
        }
    }
    let count = images.len() as f64;
    let mean = |column: usize| best.iter().map(|times| times[column]).sum::<f64>() / count * 1e3;
    Ok((bytes as f64 / count, [mean(0), mean(1)]))
}

fn ssim2(source: &Image, kept: &Image) -> Result<f64> {
    let (width, height) = (source.width(), source.height());
    let [source, kept] = [source, kept].map(ZstdBaseline::rgb);
    let view =
        |rgb| PixelSlice::new(rgb, width, height, width as usize * 3, PixelDescriptor::RGB8_SRGB);
    Ok(compute_ssimulacra2(&view(&source)?, &view(&kept)?)?)
}

/// Of the pixels that the source holds still, the share that visibly change.
fn flicker(sources: &[Image], kept: &[Image]) -> f64 {
    let steps = |images: &[Image]| -> Vec<u8> {
        let pairs = images
            .windows(2)
            .flat_map(|pair| pair[0].rgba().chunks(4).zip(pair[1].rgba().chunks(4)));
        pairs.map(|(a, b)| (0..3).map(|at| a[at].abs_diff(b[at])).fold(0, u8::max)).collect()
    };
    let still = steps(sources).into_iter().zip(steps(kept)).filter(|&(source, _)| source == 0);
    let (count, changed) = still.fold((0u32, 0u32), |(count, changed), (_, step)| {
        (count + 1, changed + u32::from(step > FLICKER_STEP))
    });
    f64::from(changed) / f64::from(count.max(1))
}

fn exact_clip(images: &[Image]) -> Result<Clip> {
    let mut builder = ClipBuilder::default();
    for image in images {
        builder.push(image.as_frame(), Duration::from_secs(1) / 30)?;
    }
    Ok(builder.finish(30.0)?)
}

fn gif_bytes(clip: &Clip) -> Result<f64> {
    let mut gif = Vec::new();
    clip.write_gif(&mut gif, GifOptions::default())?;
    Ok(gif.len() as f64)
}

/// What `work` returns, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}
