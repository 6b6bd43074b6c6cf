//! The output file, and the only code that knows its format.

mod export;
mod sink;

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
    sound::{self, Soundtrack},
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

/// What writes the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    Gif,
    /// `gifreplay-video`, which takes most of a GIF's options.
    Mp4,
    /// One of `gifreplay-capture`'s sinks, which may run ffmpeg.
    Sink,
}

impl OutputArgs {
    pub fn kind(&self) -> OutputKind {
        let ends_in = |extensions: &[&str]| has_extension(&self.path, extensions);
        if ends_in(&["mp4"]) && self.encoder.is_none() {
            OutputKind::Mp4
        } else if ends_in(&BY_FFMPEG) || ends_in(&BY_OURSELVES) {
            OutputKind::Sink
        } else {
            OutputKind::Gif
        }
    }

    /// Whether the file can hold sound.
    pub fn has_sound(&self) -> bool {
        has_extension(&self.path, &BY_FFMPEG)
    }
}

/// Refuses an output that cannot work, before any input is read and lost.
pub fn check(args: &CommonArgs) -> Result<()> {
    let CommonArgs { output, input, gif, picture, .. } = args;
    let (path, name, kind) = (&output.path, output.path.display(), output.kind());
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
    if let (OutputKind::Sink, Some(flag)) = (kind, export_flag(gif)) {
        bail!("{flag} is for a GIF, or an MP4 without --encoder, and {name} is neither");
    }
    ensure!(
        output.has_sound() || input.audio.as_ref().is_none_or(|audio| audio.as_os_str() == "none"),
        "--audio is for .mp4, .mov, .mkv and .webm, and {name} is none of them"
    );
    ensure!(
        kind == OutputKind::Gif || gif.looping == Loop::default(),
        "--loop is for a GIF, and {name} is not one"
    );
    ensure!(
        kind == OutputKind::Gif || picture.alpha != Some(Alpha::Keep),
        "--alpha keep is for a GIF, and {name} is not one: give --alpha a colour instead"
    );
    ensure!(
        output.encoder.is_none() || has_extension(path, &BY_FFMPEG),
        "--encoder is for .mp4, .mov, .mkv and .webm, and {name} is none of them"
    );
    sound::check(args)?;
    sink::check_encoder(output)
}

/// A flag that a sink would have to ignore.
fn export_flag(args: &GifArgs) -> Option<&'static str> {
    let flags = [
        ("--preset", args.preset != Preset::default()),
        ("--quality", args.quality.is_some()),
        ("--max-size", args.max_size.is_some()),
        ("--max-memory", args.max_memory.is_some()),
        ("--comment", args.comment.is_some()),
    ];
    flags.into_iter().find_map(|(flag, is_set)| is_set.then_some(flag))
}

/// A file in the making. Dropping it removes the file, even while another thread is writing.
pub struct Output(Writer);

impl Output {
    pub fn create(args: &OutputArgs) -> Result<Self> {
        Ok(Self(match args.kind() {
            OutputKind::Sink => Writer::Sink(sink::Writer::create(args)?),
            _ => Writer::Export(export::Writer::create(args)?),
        }))
    }

    pub fn writer(&self) -> Writer {
        self.0.clone()
    }

    /// Completes a file that has been filled.
    pub fn commit(self) -> Result<Saved> {
        match &self.0 {
            Writer::Export(export) => export.commit(),
            Writer::Sink(sink) => sink.commit(),
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        match &self.0 {
            Writer::Export(export) => export.abandon(),
            Writer::Sink(sink) => sink.abandon(),
        }
    }
}

/// Fills an [`Output`], from any thread.
#[derive(Clone)]
pub enum Writer {
    Export(export::Writer),
    Sink(sink::Writer),
}

impl Writer {
    /// For frames that arrive one by one, at about `fps`.
    pub fn stream(self, options: Options, fps: f64) -> Result<FrameStream> {
        Ok(match self {
            Self::Export(export) => FrameStream::Export(export.stream(options.gif, fps)?),
            Self::Sink(sink) => FrameStream::Sink(sink.stream(options.watermark, fps)?),
        })
    }

    /// Takes the clip, so that its frames are freed as they are passed.
    pub fn clip(self, clip: Clip, options: Options, progress: &Progress) -> Result<()> {
        match self {
            Self::Export(export) => export.clip(clip, options.gif, progress),
            Self::Sink(sink) => sink.clip(clip, options.watermark, progress),
        }
    }
}

pub enum FrameStream {
    Export(export::Stream),
    Sink(sink::Stream),
}

impl FrameStream {
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        match self {
            Self::Export(export) => export.push(frame, duration),
            Self::Sink(sink) => sink.push(frame, duration),
        }
    }

    pub fn finish(self, sound: Option<&Soundtrack>) -> Result<()> {
        match self {
            Self::Export(export) => export.finish(sound),
            Self::Sink(sink) => sink.finish(sound),
        }
    }
}
