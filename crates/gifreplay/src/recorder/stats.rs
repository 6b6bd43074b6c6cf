//! What a recorder tells its caller.

use std::time::Duration;

/// What became of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capture {
    /// The recorder took it, and has room for it.
    Taken,
    /// It was not wanted: no capture was due, or the recorder was paused or has been cleared.
    Skipped,
    /// It was wanted but lost, and counts in [`Stats::dropped_frames`].
    Dropped,
}

/// A recorder's state at one moment. Frames that are still queued are not in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub(super) bytes: u64,
    pub(super) working_bytes: u64,
    pub(super) clip_bytes: u64,
    pub(super) export_bytes: u64,
    pub(super) frames: usize,
    pub(super) duration: Duration,
    pub(super) dropped_frames: u64,
    pub(super) shed_frames: u64,
}

impl Stats {
    /// The memory that the buffer's packed frames take, with their sound.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The memory set aside for the queue, scaling, packing, markers and incoming sound.
    pub fn working_bytes(&self) -> u64 {
        self.working_bytes
    }

    /// The memory of frames that have left the buffer but that clips still hold. With
    /// [`bytes`](Self::bytes) and [`working_bytes`](Self::working_bytes), it stays within the budget.
    pub fn clip_bytes(&self) -> u64 {
        self.clip_bytes
    }

    /// The memory of frames that have left the buffer but that an export with a size cap still needs.
    /// Like the rest of an export's memory, it is outside the budget, and freed when the export ends.
    pub fn export_bytes(&self) -> u64 {
        self.export_bytes
    }

    /// The frames in the buffer.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// How long those frames last.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// Every frame that was due and was lost: shed, refused while clips held the whole budget, or
    /// submitted after a later one.
    pub fn dropped_frames(&self) -> u64 {
        self.dropped_frames
    }

    /// Those of the dropped frames that were lost because the machine could not pack fast enough.
    pub fn shed_frames(&self) -> u64 {
        self.shed_frames
    }
}
