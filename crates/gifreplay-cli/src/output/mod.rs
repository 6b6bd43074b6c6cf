//! The output file, and the only code that knows its format.

mod gif;
mod video;

use std::{
    fs,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use gifreplay::{Alpha, Clip, Frame, Loop, Preset};

use crate::{
    args::{CommonArgs, GifArgs, OutputArgs},
    options::Options,
    progress::Progress,
    report::Saved,
};

const BY_FFMPEG: [&str; 4] = ["mkv", "mov", "mp4", "webm"];
const BY_OURSELVES: [&str; 3] = ["avi", "png", "y4m"];
/// Any other name gets a GIF, but under one of these it would be a lie.
const UNSUPPORTED: [&str; 12] =
    ["apng", "avif", "bmp", "flv", "jpeg", "jpg", "m4v", "mpeg", "mpg", "ogv", "webp", "wmv"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn is_video(path: &Path) -> bool {
    has_extension(path, &BY_FFMPEG) || has_extension(path, &BY_OURSELVES)
}

/// Refuses an output that cannot work, before any input is read and lost.
pub fn check(CommonArgs { output, input, gif, picture, .. }: &CommonArgs) -> Result<()> {
    let (path, name) = (&output.path, output.path.display());
    ensure!(
        !output.is_stdout() || !io::stdout().is_terminal(),
        "standard output is a terminal; pipe the GIF somewhere, or name a file"
    );
    if let (true, Ok(existing)) = (output.force, fs::canonicalize(path)) {
        let is_input = |input: &PathBuf| fs::canonicalize(input).is_ok_and(|it| it == existing);
        ensure!(!input.paths.iter().any(is_input), "cannot save {name}: it is also the input");
    }
    ensure!(
        !has_extension(path, &UNSUPPORTED),
        "cannot save {name}: end its name in .gif, .png, .y4m, .avi, .mp4, .mov, .mkv or .webm"
    );
    if let (true, Some(flag)) = (is_video(path), gif_flag(gif)) {
        bail!("{flag} is for a GIF, and {name} is not one");
    }
    ensure!(
        !is_video(path) || picture.alpha != Some(Alpha::Keep),
        "--alpha keep is for a GIF, and {name} is not one: give --alpha a colour instead"
    );
    ensure!(
        output.encoder.is_none() || has_extension(path, &BY_FFMPEG),
        "--encoder is for .mp4, .mov, .mkv and .webm, and {name} is none of them"
    );
    video::check_encoder(output)
}

/// A flag that a video would have to ignore.
fn gif_flag(args: &GifArgs) -> Option<&'static str> {
    let flags = [
        ("--preset", args.preset != Preset::default()),
        ("--quality", args.quality.is_some()),
        ("--max-size", args.max_size.is_some()),
        ("--max-memory", args.max_memory.is_some()),
        ("--loop", args.looping != Loop::default()),
        ("--comment", args.comment.is_some()),
    ];
    flags.into_iter().find_map(|(flag, is_set)| is_set.then_some(flag))
}

/// A file in the making. Dropping it removes the file, even while another thread is writing.
pub struct Output(Writer);

impl Output {
    pub fn create(args: &OutputArgs) -> Result<Self> {
        Ok(Self(if is_video(&args.path) {
            Writer::Video(video::Writer::create(args)?)
        } else {
            Writer::Gif(gif::Writer::create(args)?)
        }))
    }

    pub fn writer(&self) -> Writer {
        self.0.clone()
    }

    /// Completes a file that has been filled.
    pub fn commit(self) -> Result<Saved> {
        match &self.0 {
            Writer::Gif(gif) => gif.commit(),
            Writer::Video(video) => video.commit(),
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        match &self.0 {
            Writer::Gif(gif) => gif.abandon(),
            Writer::Video(video) => video.abandon(),
        }
    }
}

/// Fills an [`Output`], from any thread.
#[derive(Clone)]
pub enum Writer {
    Gif(gif::Writer),
    Video(video::Writer),
}

impl Writer {
    /// For frames that arrive one by one, at about `fps`.
    pub fn stream(self, options: Options, fps: f64) -> Result<FrameStream> {
        Ok(match self {
            Self::Gif(gif) => FrameStream::Gif(gif.stream(options.gif)?),
            Self::Video(video) => FrameStream::Video(video.stream(options.watermark, fps)?),
        })
    }

    /// Takes the clip, so that its frames are freed as they are passed.
    pub fn clip(self, clip: Clip, options: Options, progress: &Progress) -> Result<()> {
        match self {
            Self::Gif(gif) => gif.clip(clip, options.gif, progress),
            Self::Video(video) => video.clip(clip, options.watermark, progress),
        }
    }
}

pub enum FrameStream {
    Gif(gif::Stream),
    Video(video::Stream),
}

impl FrameStream {
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        match self {
            Self::Gif(gif) => gif.push(frame, duration),
            Self::Video(video) => video.push(frame, duration),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::Gif(gif) => gif.finish(),
            Self::Video(video) => video.finish(),
        }
    }
}
