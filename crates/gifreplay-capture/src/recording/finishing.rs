//! The end of a recording.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use gifreplay::task::Task;

use crate::{Error, Take};

/// A sink that is writing its last frames. If this is dropped the sink goes on, for as long as the
/// process does.
pub type Finishing = Task<Recorded, Error>;

/// What a sink was given. A GIF may keep fewer frames, and ffmpeg's video rounds odd sizes up.
#[derive(Clone, Debug)]
pub struct Recorded {
    path: Option<PathBuf>,
    size: (u32, u32),
    fps: f64,
    frames: u64,
    dropped_frames: u64,
}

impl Recorded {
    pub(super) fn new(path: Option<PathBuf>, take: &Take, dropped_frames: u64) -> Self {
        Self { path, size: take.size(), fps: take.fps(), frames: take.written(), dropped_frames }
    }

    /// The file or folder, with the number that it was given if its name was taken. A live sink
    /// has none.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.size.0
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.size.1
    }

    /// The rate at which the frames play.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The frames that reached the sink.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The frames that a live sink had no time for.
    pub fn dropped_frames(&self) -> u64 {
        self.dropped_frames
    }

    /// How long the frames that reached the sink play.
    pub fn duration(&self) -> Duration {
        Duration::from_secs_f64(self.frames as f64 / self.fps)
    }
}
