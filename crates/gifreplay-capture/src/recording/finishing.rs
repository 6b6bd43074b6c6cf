//! The end of a recording.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::queue::Queue;
use crate::{Result, job::Job};

/// A sink that is writing its last frames. If this is dropped the sink goes on, for as long as the
/// process does.
#[derive(Debug)]
#[must_use = "only `wait` tells whether the recording worked"]
pub struct Finishing {
    pub(super) queue: Arc<Queue>,
    pub(super) job: Result<Job<Recorded>>,
}

impl Finishing {
    /// The frames that the sink has yet to take. At zero it may still be completing its file.
    pub fn waiting(&self) -> u64 {
        self.queue.waiting()
    }

    /// Asks the sink to stop, without waiting for it. Unless the output was already complete,
    /// [`wait`](Self::wait) gives [`Error::Cancelled`](crate::Error::Cancelled) and no file is left.
    pub fn cancel(&self) {
        self.queue.cancel();
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.job.as_ref().map_or(true, Job::is_finished)
    }

    /// Blocks until the sink has ended, and gives its result.
    pub fn wait(self) -> Result<Recorded> {
        self.job?.wait()
    }
}

/// What a sink was given. A GIF may keep fewer frames, and ffmpeg's video rounds odd sizes up.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub(super) path: Option<PathBuf>,
    pub(super) size: (u32, u32),
    pub(super) fps: f64,
    pub(super) frames: u64,
    pub(super) dropped_frames: u64,
}

impl Recorded {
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
