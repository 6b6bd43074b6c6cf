//! Scores a GIF against the frames it was made from, as a viewer sees it over time.
//!
//! Usage: `gifscore SOURCE.rgba FPS OUT.gif`, where SOURCE is raw RGBA at the GIF's size. In
//! place of the GIF, `SHOWN.rgba WIDTH HEIGHT` gives the frames that a video was decoded to.
//! Prints one JSON object; `docs/topics/performance.md` explains its fields.

use std::{collections::HashSet, env, error::Error, fs, io::BufReader};

use fast_ssim2::{PixelDescriptor, PixelSlice, compute_ssimulacra2};
use rayon::prelude::*;

/// SSIMULACRA2 is slow, so it sees one frame in this many; the other figures see them all.
const PERCEPTUAL_STRIDE: usize = 5;
/// Side of the square whose mean colour shows ghosts and lost sprites.
const BLOCK: usize = 8;
/// A channel change above this, on a pixel that the source holds still, is flicker
/// unless it brings the pixel closer to its source.
const FLICKER_STEP: u8 = 4;
/// A pixel that the source has held for this many frames has had time to come right.
const SETTLED_FRAMES: usize = 6;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A decoded GIF: each composited RGB picture with the centisecond at which it ends.
struct Playback {
    width: usize,
    height: usize,
    pictures: Vec<(u64, Vec<u8>)>,
}

impl Playback {
    fn open(path: &str) -> Result<Self> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::Indexed);
        options.check_frame_consistency(true);
        let mut decoder = options.read_info(BufReader::new(fs::File::open(path)?))?;
        let (width, height) = (decoder.width().into(), decoder.height().into());
        let mut screen = gif_dispose::Screen::new_decoder(&decoder);
        let mut pictures = Vec::new();
        let mut clock = 0;
        while let Some(frame) = decoder.read_next_frame()? {
            // Browsers play delays of 0 and 1 as 10.
            clock += if frame.delay < 2 { 10 } else { u64::from(frame.delay) };
            screen.blit_frame(frame)?;
            if screen.pixels_rgba().pixels().any(|p| p.a == 0) {
                return Err(format!("frame {} leaves transparent holes", pictures.len()).into());
            }
            let rgb = screen.pixels_rgba().pixels().flat_map(|p| [p.r, p.g, p.b]).collect();
            pictures.push((clock, rgb));
        }
        if pictures.is_empty() {
            return Err("the GIF has no frames".into());
        }
        Ok(Self { width, height, pictures })
    }

    fn of_raw(path: &str, width: usize, height: usize, fps: f64) -> Result<Self> {
        let ends = (1_u32..).map(|count| (f64::from(count) * 100.0 / fps).round() as u64);
        Ok(Self { width, height, pictures: ends.zip(read_rgb(path, width, height)?).collect() })
    }

    fn shown_at(&self, seconds: f64) -> &[u8] {
        let index = self.pictures.partition_point(|(end, _)| *end as f64 <= seconds * 100.0);
        &self.pictures[index.min(self.pictures.len() - 1)].1
    }
}

fn read_rgb(path: &str, width: usize, height: usize) -> Result<Vec<Vec<u8>>> {
    let raw = fs::read(path)?;
    if raw.is_empty() || raw.len() % (width * height * 4) != 0 {
        return Err(format!("{path} is not whole {width}x{height} RGBA frames").into());
    }
    let rgb = |frame: &[u8]| frame.chunks_exact(4).flat_map(|p| [p[0], p[1], p[2]]).collect();
    Ok(raw.chunks_exact(width * height * 4).map(rgb).collect())
}

fn ssimulacra2(source: &[u8], shown: &[u8], width: usize, height: usize) -> Result<f64> {
    let view = |rgb| {
        PixelSlice::new(rgb, width as u32, height as u32, width * 3, PixelDescriptor::RGB8_SRGB)
    };
    Ok(compute_ssimulacra2(&view(source)?, &view(shown)?)?)
}

fn fits_one_palette(rgb: &[u8]) -> bool {
    let mut colours = HashSet::new();
    rgb.chunks_exact(3).all(|pixel| !colours.insert(pixel) || colours.len() <= 256)
}

fn squared_error(source: &[u8], shown: &[u8]) -> u64 {
    source.iter().zip(shown).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum()
}

/// The largest error in any channel of any block's mean colour. Dither averages out; a ghost does not.
fn worst_block(source: &[u8], shown: &[u8], width: usize) -> f64 {
    let band = width * 3 * BLOCK;
    let mut worst = 0;
    for (source, shown) in source.chunks_exact(band).zip(shown.chunks_exact(band)) {
        let mut sums = vec![[0i32; 3]; width.div_ceil(BLOCK)];
        for (at, (a, b)) in source.iter().zip(shown).enumerate() {
            sums[at / 3 % width / BLOCK][at % 3] += i32::from(*a) - i32::from(*b);
        }
        worst = sums.iter().flatten().map(|sum| sum.abs()).fold(worst, i32::max);
    }
    f64::from(worst) / (BLOCK * BLOCK) as f64
}

/// Counts the pixels that the source holds still, and those among them that change on screen.
fn still_and_flickering(source: &[Vec<u8>], shown: &[&[u8]]) -> (u64, u64) {
    let (mut still, mut flickering) = (0, 0);
    for at in (0..source[0].len()).step_by(3) {
        if source[0][at..at + 3] == source[1][at..at + 3] {
            still += 1;
            let moved = (at..at + 3).any(|c| shown[0][c].abs_diff(shown[1][c]) > FLICKER_STEP);
            let error = |n: usize| squared_error(&source[1][at..at + 3], &shown[n][at..at + 3]);
            flickering += u64::from(moved && error(1) >= error(0));
        }
    }
    (still, flickering)
}

/// The largest error in any channel of a pixel that the source has held for a while.
fn stuck_error(source: &[Vec<u8>], shown: &[&[u8]]) -> u8 {
    let mut held = vec![0; source[0].len() / 3];
    let mut worst = 0;
    for (pair, shown) in source.windows(2).zip(&shown[1..]) {
        let pixels =
            pair[0].chunks_exact(3).zip(pair[1].chunks_exact(3)).zip(shown.chunks_exact(3));
        for (held, ((before, now), shown)) in held.iter_mut().zip(pixels) {
            *held = if before == now { *held + 1 } else { 0 };
            if *held >= SETTLED_FRAMES {
                worst = now.iter().zip(shown).map(|(a, b)| a.abs_diff(*b)).fold(worst, u8::max);
            }
        }
    }
    worst
}

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [source_path, fps, shown_path, size @ ..] = args.as_slice() else {
        return Err("usage: gifscore SOURCE.rgba FPS (OUT.gif | SHOWN.rgba WIDTH HEIGHT)".into());
    };
    let fps: f64 = fps.parse()?;
    let playback = match size {
        [width, height] => Playback::of_raw(shown_path, width.parse()?, height.parse()?, fps)?,
        _ => Playback::open(shown_path)?,
    };
    let (width, height) = (playback.width, playback.height);
    let source = read_rgb(source_path, width, height)?;
    let seconds = playback.pictures.last().map_or(0, |(end, _)| *end) as f64 / 100.0;
    let expected = source.len() as f64 / fps;
    if (seconds - expected).abs() > 0.0101 {
        return Err(format!("the GIF lasts {seconds} s, the source {expected} s").into());
    }
    let shown: Vec<&[u8]> =
        (0..source.len()).map(|n| playback.shown_at((n as f64 + 0.5) / fps)).collect();
    let pairs = || source.par_iter().zip(&shown);

    let scores: Vec<f64> = (0..source.len().div_ceil(PERCEPTUAL_STRIDE))
        .into_par_iter()
        // An irregular offset, so that no periodic refresh lines up with the sample.
        .map(|k| k * PERCEPTUAL_STRIDE + (k * k * 31 + k * 17 + 3) % 101 % PERCEPTUAL_STRIDE)
        .map(|n| n.min(source.len() - 1))
        .map(|n| ssimulacra2(&source[n], shown[n], width, height))
        .collect::<Result<_>>()?;
    let error: u64 = pairs().map(|(a, b)| squared_error(a, b)).sum();
    let mean_error = error as f64 / (source.len() * width * height * 3) as f64;
    let blocks: f64 = pairs().map(|(a, b)| worst_block(a, b, width)).sum();
    let (still, flickering) = source
        .par_windows(2)
        .zip(shown.par_windows(2))
        .map(|(a, b)| still_and_flickering(a, b))
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));

    println!(
        r#"{{"bytes":{},"frames":{},"seconds":{:.2},"palettised":{},"exact":{},"ssim2":{:.2},"ssim2_worst":{:.2},"psnr":{:.2},"block_error":{:.1},"flicker_percent":{:.2},"stuck_error":{}}}"#,
        fs::metadata(shown_path)?.len(),
        playback.pictures.len(),
        seconds,
        source.par_iter().all(|frame| fits_one_palette(frame)),
        error == 0,
        scores.iter().sum::<f64>() / scores.len() as f64,
        scores.iter().copied().fold(f64::INFINITY, f64::min),
        (10.0 * (255.0f64.powi(2) / mean_error).log10()).min(99.0),
        blocks / source.len() as f64,
        100.0 * flickering as f64 / still.max(1) as f64,
        stuck_error(&source, &shown),
    );
    Ok(())
}
