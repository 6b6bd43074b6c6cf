//! Frames from raw pixels, Y4M, picture files or a video, each with its span of time.

mod ffmpeg;
mod memory;
mod pictures;
mod pixels;
mod powershell;
mod raw;
mod sound;
mod source;
mod video;
mod y4m;
mod yuv;

use std::{
    fs::File,
    io::{self, BufReader, Cursor, IsTerminal, Read},
    ops::Range,
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use gifreplay::Frame;

pub use self::{
    memory::Memory,
    pictures::read_picture,
    powershell::Reencoded,
    sound::{SoundSource, SoundTracks, open_sound},
};
use self::{
    pictures::{Format, PictureFiles},
    raw::RawFrames,
    source::{DEFAULT_FPS, Source},
    video::Video,
    y4m::Y4mFrames,
};
use crate::args::{InputArgs, Size};

/// The bytes that tell the formats apart.
const SIGNATURE_BYTES: u64 = 12;

pub struct Input {
    source: Box<dyn Source>,
    name: String,
    fps: f64,
    /// Whether frames keep their own lengths, which `--input-fps` overrides.
    keeps_delays: bool,
    flip: bool,
    /// A size that was given for input which has its own.
    claimed_size: Option<Size>,
    is_pipe: bool,
    seek_to: Option<f64>,
    span: Range<f64>,
    frame_number: u64,
}

impl Input {
    /// Waits for the first bytes of a pipe, which say what it carries.
    pub fn open(args: &InputArgs, memory: &Memory) -> Result<Self> {
        let (name, is_pipe, source): (_, _, Box<dyn Source>) = match args.paths.as_slice() {
            [path] if !path.is_dir() && Format::of_name(path).is_none() => {
                let name = display_name(path);
                let (source, is_pipe) = open_stream(path, args, memory)
                    .with_context(|| format!("cannot read {name}"))?;
                (name, is_pipe, source)
            }
            paths => {
                let files = PictureFiles::find(paths, args.keep_order, memory)?;
                ("the pictures".into(), false, Box::new(files))
            }
        };
        let fps = args.input_fps.or(source.fps()).unwrap_or(DEFAULT_FPS);
        ensure!(
            (0.001..=1000.0).contains(&fps),
            "{name} claims {fps} frames a second; give the true rate with --input-fps"
        );
        Ok(Self {
            source,
            name,
            fps,
            keeps_delays: args.input_fps.is_none(),
            flip: args.flip,
            claimed_size: args.size,
            is_pipe,
            seek_to: None,
            span: 0.0..0.0,
            frame_number: 0,
        })
    }

    /// Another reader of input that has not been started, for looking ahead. A stream has none.
    pub fn restarted(&self) -> Option<Self> {
        let (source, name, span) = (self.source.restarted()?, self.name.clone(), self.span());
        Some(Self { source, name, span, ..*self })
    }

    /// The frame rate. Where frames differ in length, it is the rate of the short ones.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The number of frames, where that is known before reading them. A video's is an estimate.
    pub fn frame_count(&self) -> Option<u64> {
        self.source.frame_count()
    }

    /// The current frame's number, from 1. After a seek it is an estimate.
    pub fn frame_number(&self) -> u64 {
        self.frame_number
    }

    /// When the current frame starts and ends, in seconds from the input's start.
    pub fn span(&self) -> Range<f64> {
        self.span.clone()
    }

    /// Whether what has been read cannot be read again.
    pub fn is_pipe(&self) -> bool {
        self.is_pipe
    }

    /// Whether a frame's fourth channel is opacity. In raw pixels it is often junk.
    pub fn has_alpha(&self) -> bool {
        self.source.has_alpha()
    }

    /// Its own sound, if it has any.
    pub fn sound(&self) -> Option<SoundTracks> {
        self.source.sound()
    }

    /// Says, before the first frame, that nothing earlier than `seconds` is wanted. The input may
    /// still give earlier frames.
    pub fn seek(&mut self, seconds: f64) {
        // With --input-fps, the time is on a clock that the file does not know.
        self.seek_to = self.keeps_delays.then_some(seconds);
    }

    /// Moves to the next frame, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.next_span().with_context(|| format!("cannot read {}", self.name))
    }

    fn next_span(&mut self) -> Result<bool> {
        if let Some(seconds) = self.seek_to.take() {
            let start = self.source.seek(seconds)?;
            (self.span, self.frame_number) = (start..start, (start * self.fps).round() as u64);
        }
        if !self.source.advance()? {
            return Ok(false);
        }
        self.frame_number += 1;
        let start = self.span.end;
        self.span = match self.source.delay().filter(|_| self.keeps_delays) {
            Some(delay) => start..start + delay,
            // One division, so that no error builds up over hours of frames.
            None => start..self.frame_number as f64 / self.fps,
        };
        Ok(true)
    }

    /// The current frame, upright.
    pub fn frame(&mut self) -> Result<Frame<'_>> {
        let frame = self.source.frame()?;
        let size = Size { width: frame.width(), height: frame.height() };
        if let Some(claimed) = self.claimed_size.take().filter(|&claimed| claimed != size) {
            bail!("the input is {size}, not {claimed}: --size describes raw input, --width scales");
        }
        Ok(if self.flip { frame.bottom_up() } else { frame })
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn display_name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// The frames of one file or pipe, and whether it is a pipe.
fn open_stream(path: &Path, args: &InputArgs, memory: &Memory) -> Result<(Box<dyn Source>, bool)> {
    let (mut reader, file): (Box<dyn Read>, _) = if is_stdin(path) {
        ensure!(!io::stdin().is_terminal(), "it is a terminal; pipe frames into it");
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path)?;
        (Box::new(file.try_clone()?), file.metadata()?.is_file().then_some(file))
    };
    let length = file.as_ref().map(File::metadata).transpose()?.map(|file| file.len());
    let is_pipe = length.is_none();

    let mut head = Vec::new();
    reader.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut head)?;
    ensure!(!head.is_empty(), "it is empty");
    ensure!(!powershell::starts_reencoded_y4m(&head), Reencoded);
    let is_y4m = head.starts_with(y4m::MAGIC);
    // JPEG's signature is only three bytes, which could be a raw frame's first pixel.
    let picture = Format::of_bytes(&head).filter(|&it| it != Format::Jpeg || args.size.is_none());
    let stream = Box::new(BufReader::new(Cursor::new(head).chain(reader)));

    let source: Box<dyn Source> = match (picture, args.size) {
        _ if is_y4m => Box::new(Y4mFrames::new(stream, length, args.yuv_matrix, memory)?),
        (Some(format), _) if is_pipe => bail!("{format}s cannot be piped; name their files"),
        (Some(_), _) => Box::new(PictureFiles::new(vec![path.into()], memory)),
        (None, Some(size)) if !video::has_video_name(path) => {
            Box::new(RawFrames::new(stream, file, size, args.pixel_format, memory)?)
        }
        _ if is_pipe => bail!(
            "it is not Y4M. Raw pixels need --size WxH, and a video cannot be piped: name its file"
        ),
        _ => Box::new(Video::open(path, args.yuv_matrix, memory)?),
    };
    Ok((source, is_pipe))
}
