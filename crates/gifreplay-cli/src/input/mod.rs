//! Frames from raw pixels, Y4M or PNGs.

mod png_files;
mod raw;
mod y4m;
mod yuv;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, IsTerminal, Read},
    ops::Range,
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use gifreplay::Frame;

pub use self::png_files::PngPicture;
use self::{png_files::PngFiles, raw::RawFrames, y4m::Y4mFrames};
use crate::args::{InputArgs, Size};

const DEFAULT_FPS: f64 = 20.0;

type Stream = Box<dyn BufRead + Send>;

trait Source: Send {
    /// Moves to the next frame, if there is one.
    fn advance(&mut self) -> Result<bool>;

    /// Decodes the current frame. A frame that is skipped is never decoded.
    fn frame(&mut self) -> Result<Frame<'_>>;

    fn fps(&self) -> Option<f64> {
        None
    }

    fn frame_count(&self) -> Option<u64>;

    fn has_alpha(&self) -> bool {
        false
    }
}

/// Frames at a constant rate.
pub struct Input {
    source: Box<dyn Source>,
    name: String,
    fps: f64,
    flip: bool,
    /// A size that was given for input which has its own.
    claimed_size: Option<Size>,
    is_pipe: bool,
    frames_read: u64,
}

impl Input {
    /// Waits for the first bytes of a pipe, which say what it carries.
    pub fn open(args: &InputArgs) -> Result<Self> {
        let (name, is_pipe, source): (_, _, Box<dyn Source>) = match args.paths.as_slice() {
            [path] if !path.is_dir() && !png_files::is_png_name(path) => {
                let name = display_name(path);
                let (source, is_pipe) =
                    open_stream(path, args).with_context(|| format!("cannot read {name}"))?;
                (name, is_pipe, source)
            }
            paths => ("the PNGs".into(), false, Box::new(PngFiles::find(paths)?)),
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
            flip: args.flip,
            claimed_size: args.size,
            is_pipe,
            frames_read: 0,
        })
    }

    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The number of frames, where that is known before reading them.
    pub fn frame_count(&self) -> Option<u64> {
        self.source.frame_count()
    }

    /// Whether what has been read cannot be read again.
    pub fn is_pipe(&self) -> bool {
        self.is_pipe
    }

    /// Moves to the next frame, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let has_frame =
            self.source.advance().with_context(|| format!("cannot read {}", self.name))?;
        self.frames_read += u64::from(has_frame);
        Ok(has_frame)
    }

    /// When the current frame starts and ends, in seconds on the input's own clock.
    pub fn span(&self) -> Range<f64> {
        self.frames_read.saturating_sub(1) as f64 / self.fps..self.frames_read as f64 / self.fps
    }

    /// Says which seconds are wanted, before the first frame. An input that can seek starts there.
    pub fn seek(&mut self, _start: f64, _end: f64) {}

    /// The length in seconds, where that is known before reading the frames.
    #[allow(dead_code)]
    pub fn duration(&self) -> Option<f64> {
        Some(self.frame_count()? as f64 / self.fps)
    }

    /// Whether the current frame's fourth channel is opacity. In raw pixels it is often junk.
    pub fn has_alpha(&self) -> bool {
        self.source.has_alpha()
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
fn open_stream(path: &Path, args: &InputArgs) -> Result<(Box<dyn Source>, bool)> {
    let (mut reader, file): (Box<dyn Read + Send>, _) = if is_stdin(path) {
        ensure!(!io::stdin().is_terminal(), "it is a terminal; pipe frames into it");
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path)?;
        (Box::new(file.try_clone()?), file.metadata()?.is_file().then_some(file))
    };
    let length = file.as_ref().map(File::metadata).transpose()?.map(|file| file.len());

    let mut head = Vec::new();
    reader.by_ref().take(y4m::MAGIC.len() as u64).read_to_end(&mut head)?;
    ensure!(!head.is_empty(), "it is empty");
    let (is_y4m, is_png) = (head == y4m::MAGIC, head.starts_with(png_files::MAGIC));
    let stream = Box::new(BufReader::new(Cursor::new(head).chain(reader)));

    let source: Box<dyn Source> = match args.size {
        _ if is_y4m => Box::new(Y4mFrames::new(stream, length, args.yuv_matrix)?),
        _ if is_png && length.is_some() => Box::new(PngFiles::new(vec![path.into()])),
        _ if is_png => bail!("PNGs cannot be piped; name their files or their folder"),
        Some(size) => Box::new(RawFrames::new(stream, file, size, args.pixel_format)?),
        None => bail!(
            "it is not Y4M or PNG. Raw pixels need --size WxH, and a video needs decoding first: \
             ffmpeg -i VIDEO -pix_fmt yuv444p -f yuv4mpegpipe - | gifreplay encode - -o OUT.gif"
        ),
    };
    Ok((source, length.is_none()))
}

/// Empties `buffer` and makes room in it, with an error and not an abort if memory is short.
fn reserve(buffer: &mut Vec<u8>, bytes: usize) -> Result<()> {
    buffer.clear();
    let reserved = buffer.try_reserve_exact(bytes).ok();
    reserved.with_context(|| format!("there is not enough memory for a frame of {bytes} bytes"))
}

/// Reads frame `number` (from 1) into `buffer`. Memory is touched only as bytes arrive.
fn read_frame(stream: &mut Stream, buffer: &mut Vec<u8>, bytes: usize, number: u64) -> Result<()> {
    reserve(buffer, bytes)?;
    let read = stream.take(bytes as u64).read_to_end(buffer)?;
    ensure!(read == bytes, "frame {number} is truncated: it has {read} of its {bytes} bytes");
    Ok(())
}
