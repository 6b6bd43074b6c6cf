//! What capture costs, at 1280x720.
//!
//! `cargo bench -p gifreplay-capture -- [push] [rate] [live] [tape] [VIDEO]`
//!
//! With no names it runs every part. A video file replaces the demo game's frames.

mod live;
mod sinks;
mod tape;

use std::{env, error::Error, process::Command, time::Duration};

use gifreplay::{Frame, Image};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const FOOTAGE_FRAMES: usize = 30;
const PARTS: [&str; 4] = ["push", "rate", "live", "tape"];

fn main() -> Result {
    let args = env::args().skip(1).filter(|arg| arg != "--bench");
    let (parts, videos): (Vec<_>, Vec<_>) = args.partition(|arg| PARTS.contains(&arg.as_str()));
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|named| named == part);
    let footage = videos.first().map_or_else(demo_footage, |video| decode(video))?;
    println!("Footage: {}", videos.first().map_or("the demo game", String::as_str));
    if wanted("push") {
        sinks::push_cost(&footage)?;
    }
    if wanted("rate") {
        sinks::rate(&footage)?;
    }
    if wanted("live") {
        live::latency(&footage)?;
    }
    if wanted("tape") {
        tape::size()?;
    }
    Ok(())
}

fn image(rgba: &[u8]) -> Result<Image> {
    Ok(Frame::rgba(rgba, WIDTH, HEIGHT)?.to_image())
}

fn demo_footage() -> Result<Vec<Image>> {
    demo_game::footage(WIDTH, HEIGHT, 60.0).take(FOOTAGE_FRAMES).map(|rgba| image(&rgba)).collect()
}

fn decode(video: &str) -> Result<Vec<Image>> {
    let raw = format!("-frames:v {FOOTAGE_FRAMES} -s {WIDTH}x{HEIGHT} -pix_fmt rgba -f rawvideo -");
    let mut ffmpeg = Command::new("ffmpeg");
    let output = ffmpeg.args(["-v", "error", "-i", video]).args(raw.split(' ')).output()?;
    if output.stdout.is_empty() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().into());
    }
    output.stdout.chunks((WIDTH * HEIGHT * 4) as usize).map(image).collect()
}

/// The median and the 95th percentile, in milliseconds.
fn spread(mut times: Vec<Duration>) -> (f64, f64) {
    times.sort();
    let at = |percent: usize| times[times.len() * percent / 100].as_secs_f64() * 1000.0;
    (at(50), at(95))
}
