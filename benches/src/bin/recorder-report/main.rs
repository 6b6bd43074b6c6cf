//! Prints what recording costs, beside `memcpy` and C zstd, in one run.
//!
//! `recorder-report push`, `recorder-report hour`, or `recorder-report packing [CLIP.rgba ...]`, where
//! each clip is raw RGBA at 640x360 and 20 fps. With no clips it uses drawn scenes.

mod hour;
mod packing;
mod push;

use std::{env, error::Error, fs, path::Path, time::Instant};

use gifreplay::{Frame, Image};
use gifreplay_benches::{
    images,
    scenes::{SIZE, scenes},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    match env::args().nth(1).as_deref() {
        Some("push") => push::report(),
        Some("hour") => hour::report(),
        Some("packing") => report_packing(&Vec::from_iter(env::args().skip(2))),
        _ => Err("say `push`, `hour` or `packing [CLIP.rgba ...]`".into()),
    }
}

fn report_packing(paths: &[String]) -> Result<()> {
    let rows: Result<Vec<_>> = if paths.is_empty() {
        scenes(40).map(|(name, frames)| packing::measure(name, &images(&frames))).collect()
    } else {
        paths.iter().map(|path| packing::measure(&clip_name(path), &read_clip(path)?)).collect()
    };
    packing::report(&rows?);
    Ok(())
}

/// The file's name, or its folder's if the file is just called `clip`.
fn clip_name(path: &str) -> String {
    let path = Path::new(path).with_extension("");
    let name = path.iter().rev().find(|&part| part != "clip");
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn read_clip(path: &str) -> Result<Vec<Image>> {
    let bytes = fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let frame_len = SIZE.0 as usize * SIZE.1 as usize * 4;
    if bytes.is_empty() || bytes.len() % frame_len != 0 {
        return Err(format!("{path} is not a whole number of 640x360 RGBA frames").into());
    }
    bytes.chunks(frame_len).map(|rgba| Ok(Frame::rgba(rgba, SIZE.0, SIZE.1)?.to_image())).collect()
}

/// What `work` returns, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (std::hint::black_box(work()), start.elapsed().as_secs_f64())
}
