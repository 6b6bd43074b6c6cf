//! Where a recording's frames go.

mod avi;
mod gif;
mod png;
mod y4m;

use std::{path::PathBuf, time::Duration};

use gifreplay::{Destination, GifOptions, Image, SoundReader, task::Progress};

pub use self::{avi::AviSink, gif::GifSink, png::PngSink, y4m::Y4mSink};
use crate::{Error, Ffmpeg, FfmpegSink, Result, ffmpeg::container_of};

/// Takes a [`Recording`](crate::Recording)'s frames, on the recording's own thread.
///
/// After an error or a cancel, a sink is dropped without [`finish`](Self::finish), and should then
/// remove what it wrote.
pub trait Sink: Send + 'static {
    /// Takes the next frame. Every frame has the first one's size, and the watermark.
    fn write(&mut self, image: &Image, take: &Take) -> Result<()>;

    /// Completes the output, after at least one frame. Returns its file or folder, if it has one.
    fn finish(self: Box<Self>, take: &Take) -> Result<Option<PathBuf>>;

    /// Whether it is watched as it goes. The game then never waits for it: frames are dropped if the
    /// queue is full, or if they come faster than [`Take::fps`] in real time and another follows.
    fn is_live(&self) -> bool {
        false
    }
}

impl Sink for Box<dyn Sink> {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        (**self).write(image, take)
    }

    fn finish(self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        (*self).finish(take)
    }

    fn is_live(&self) -> bool {
        (**self).is_live()
    }
}

/// What a [`Sink`] is told about its recording, and about the latest frame.
#[derive(Debug)]
pub struct Take {
    pub(crate) fps: f64,
    pub(crate) frame: u64,
    pub(crate) elapsed: Duration,
    pub(crate) sound: Option<SoundReader>,
    pub(crate) progress: Progress,
}

impl Take {
    /// The rate at which the frames are to be played.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The frame's number, from zero. Frames that a live sink dropped leave gaps.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The real time from the first frame's `push` to this one's. In a clip, the frame's own time.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Whether the recording was cancelled, for a sink that has to wait for something.
    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }

    /// The sound from the first frame on, if there is any. It is known by [`Sink::finish`].
    pub fn sound(&self) -> Option<SoundReader> {
        self.sound.clone()
    }

    /// The rate as frames in a number of seconds, such as 30000 in 1001.
    pub(crate) fn rate(&self) -> (u32, u32) {
        let frames_in = |seconds: u32| self.fps * f64::from(seconds);
        let is_whole = |frames: f64| (frames - frames.round()).abs() < 1e-6;
        let seconds = (1..=1001).find(|&seconds| is_whole(frames_in(seconds))).unwrap_or(1_000_000);
        (frames_in(seconds).round() as u32, seconds)
    }
}

/// The sink that a file's extension names, in any letter case, with its default settings.
///
/// `.gif`, `.avi` and `.y4m` are written here, and `.mp4`, `.mov`, `.mkv` and `.webm` by ffmpeg.
/// `run.png` is a [`PngSink`] in the folder `run`.
pub fn file_sink(destination: impl Into<Destination>) -> Result<Box<dyn Sink>> {
    let destination = destination.into();
    let path = destination.path();
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gif") => Box::new(GifSink::new(destination, GifOptions::default())?),
        Some("avi") => Box::new(AviSink::new(destination)?),
        Some("y4m") => Box::new(Y4mSink::new(destination)?),
        Some("png") => Box::new(PngSink::new(path.with_extension(""))?),
        _ if container_of(path).is_ok() => Box::new(FfmpegSink::new(destination, &Ffmpeg::new())?),
        _ => {
            let known = ".gif, .png, .y4m, .avi, .mp4, .mov, .mkv or .webm";
            let reason = format!("{} does not end in {known}", path.display());
            return Err(Error::invalid("file name", reason));
        }
    })
}
