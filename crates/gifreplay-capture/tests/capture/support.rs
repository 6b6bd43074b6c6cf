//! Pictures to record, and ffmpeg as the judge.

use std::{
    collections::HashMap,
    fs,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use gifreplay::{Frame, Image};
use gifreplay_capture::{Recorded, Recording, Result, Sink};

pub fn painted(width: u32, height: u32, paint: impl Fn(u32, u32) -> [u8; 3]) -> Image {
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let rgb: Vec<u8> = places.flat_map(|(x, y)| paint(x, y)).collect();
    Frame::rgb(&rgb, width, height).unwrap().to_image()
}

pub fn pixel(image: &Image, x: u32, y: u32) -> [u8; 3] {
    image.as_frame().row(y).unwrap()[x as usize * 4..][..3].try_into().unwrap()
}

/// The largest difference in any channel.
pub fn distance(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// Hidden ones too.
pub fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

/// The output of a program that must succeed without a complaint.
pub fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().expect("ffmpeg and ffprobe are installed");
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaint.is_empty(), "{command:?}: {complaint}");
    output.stdout
}

/// A file as ffprobe and ffmpeg see it.
pub struct Decoded {
    pub facts: HashMap<String, String>,
    pub frames: Vec<Image>,
}

pub fn decode(path: &Path) -> Decoded {
    let probe = "-v error -show_streams -show_entries format=duration -of default=nw=1";
    let text = String::from_utf8(run(Command::new("ffprobe").args(probe.split(' ')).arg(path)));
    let facts: HashMap<String, String> = (text.unwrap().lines())
        .filter_map(|line| line.split_once('='))
        .map(|(key, value)| (key.into(), value.into()))
        .collect();
    let (width, height): (u32, u32) =
        (facts["width"].parse().unwrap(), facts["height"].parse().unwrap());
    let raw = "-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int \
               -pix_fmt rgb24 -f rawvideo -";
    let mut ffmpeg = Command::new("ffmpeg");
    let rgb = run(ffmpeg.args(["-v", "error", "-i"]).arg(path).args(raw.split_whitespace()));
    let frames = rgb.chunks((width * height * 3) as usize);
    let frames = frames.map(|rgb| Frame::rgb(rgb, width, height).unwrap().to_image()).collect();
    Decoded { facts, frames }
}

/// Blocks of strong colours, and a grey one that tells the frames apart.
pub fn card(width: u32, height: u32, frame: u64) -> Image {
    let colours = [[230, 20, 30], [20, 210, 40], [30, 40, 220], [(frame * 8 % 256) as u8; 3]];
    painted(width, height, |x, y| colours[(x * 2 / width + y * 2 / height * 2) as usize])
}

/// Compares the middle of each block, and the last pixel, where an odd size would go wrong.
#[track_caller]
pub fn assert_is_card(image: &Image, frame: u64, tolerance: u8) {
    let (width, height) = (image.width(), image.height());
    let wanted = card(width, height, frame);
    let middles = [(1, 1), (3, 1), (1, 3), (3, 3)].map(|(x, y)| (width * x / 4, height * y / 4));
    for (x, y) in middles.into_iter().chain([(width - 1, height - 1)]) {
        let (got, wanted) = (pixel(image, x, y), pixel(&wanted, x, y));
        assert!(
            distance(&got, &wanted) <= tolerance,
            "frame {frame} at {x},{y}: {got:?}, not {wanted:?}"
        );
    }
}

pub fn record_cards(
    sink: impl Sink,
    fps: f64,
    (width, height): (u32, u32),
    frames: u64,
) -> Result<Recorded> {
    let mut recording = Recording::builder().fps(fps).queue_frames(2).start(sink)?;
    for frame in 0..frames {
        recording.push(card(width, height, frame).as_frame())?;
    }
    recording.finish().wait()
}

/// Long enough for a slow machine, and short enough to turn a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}
