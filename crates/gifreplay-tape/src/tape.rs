//! A recording: when each frame ended, and what changed in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use serde_json::value::RawValue;

use crate::cue::{Cue, Kind};
use crate::input::Change;

// What each part counts towards `MAX_MEMORY`. Fixed, so a tape that fits here fits anywhere.
const FRAME_BYTES: usize = 24;
const CHANGE_BYTES: usize = 40;
const CUE_BYTES: usize = 80;

/// A recording of input. Clones are cheap, so one tape can play in several decks at once.
#[derive(Clone, Default, PartialEq)]
pub struct Tape(Arc<Tracks>);

#[derive(Clone, Default, PartialEq)]
struct Tracks {
    frames: Vec<Frame>,
    /// Both in the order of their frames.
    changes: Vec<(usize, Change)>,
    cues: Vec<Cue>,
    cue_bytes: usize,
}

#[derive(Clone, PartialEq)]
struct Frame {
    end: Duration,
    checksum: Option<u16>,
}

/// Why a tape does not take a frame or a cue.
#[derive(Debug)]
pub(crate) enum Refusal {
    TooLarge,
    NoFrame { name: String },
}

impl Tape {
    /// The longest tape: a week.
    pub(crate) const MAX_DURATION: Duration = Duration::from_secs(7 * 24 * 3600);
    /// The most memory that a tape's contents take, in bytes. At 60 fps with four controls
    /// moving in every frame, it lasts over six hours.
    pub(crate) const MAX_MEMORY: u64 = 256_000_000;

    /// A blank tape.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.0.frames.len()
    }

    /// Whether it has no frames.
    pub fn is_empty(&self) -> bool {
        self.0.frames.is_empty()
    }

    /// The sum of its frames' durations.
    pub fn duration(&self) -> Duration {
        self.frame_start(self.frame_count())
    }

    /// The timecode at which a frame starts. Past the last frame, it is the tape's duration.
    pub fn frame_start(&self, frame: usize) -> Duration {
        let before = &self.0.frames[..frame.min(self.frame_count())];
        before.last().map_or(Duration::ZERO, |frame| frame.end)
    }

    /// Every sync point, in order.
    pub fn sync_points(&self) -> impl Iterator<Item = &Cue> {
        self.cues(Kind::SyncPoint, 0..self.frame_count())
    }

    /// Every event, in order.
    pub fn events(&self) -> impl Iterator<Item = &Cue> {
        self.cues(Kind::Event, 0..self.frame_count())
    }

    pub(crate) fn frame_duration(&self, frame: usize) -> Duration {
        self.frame_start(frame + 1) - self.frame_start(frame)
    }

    pub(crate) fn frames_ended_by(&self, time: Duration) -> usize {
        self.0.frames.partition_point(|frame| frame.end <= time)
    }

    pub(crate) fn checksum(&self, frame: usize) -> Option<u16> {
        self.0.frames.get(frame)?.checksum
    }

    pub(crate) fn changes(&self, frames: Range<usize>) -> &[(usize, Change)] {
        within(&self.0.changes, frames, |change| change.0)
    }

    pub(crate) fn cues(&self, kind: Kind, frames: Range<usize>) -> impl Iterator<Item = &Cue> {
        within(&self.0.cues, frames, |cue| cue.frame).iter().filter(move |cue| cue.kind == kind)
    }

    /// How many more bytes the tape may take.
    pub(crate) fn room(&self) -> usize {
        let Tracks { frames, changes, cue_bytes, .. } = &*self.0;
        let used = frames.len() * FRAME_BYTES + changes.len() * CHANGE_BYTES + cue_bytes;
        Self::MAX_MEMORY as usize - used
    }

    pub(crate) fn room_for_changes(&self) -> usize {
        self.room() / CHANGE_BYTES
    }

    pub(crate) fn push_frame(
        &mut self,
        dt: Duration,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<(), Refusal> {
        let end = self.duration().saturating_add(dt);
        let room = self.room().checked_sub(FRAME_BYTES).filter(|_| end <= Self::MAX_DURATION);
        let (room, mut changes) = (room.ok_or(Refusal::TooLarge)?, changes.into_iter());
        let tracks = Arc::make_mut(&mut self.0);
        let (frame, earlier) = (tracks.frames.len(), tracks.changes.len());
        let fitting = changes.by_ref().take(room / CHANGE_BYTES);
        tracks.changes.extend(fitting.map(|change| (frame, change)));
        if changes.next().is_some() {
            tracks.changes.truncate(earlier);
            return Err(Refusal::TooLarge);
        }
        tracks.frames.push(Frame { end, checksum: None });
        Ok(())
    }

    /// Sets the last frame's checksum.
    pub(crate) fn set_checksum(&mut self, checksum: Option<u16>) {
        if let Some(frame) = Arc::make_mut(&mut self.0).frames.last_mut() {
            frame.checksum = checksum;
        }
    }

    /// Adds a cue to the last frame.
    pub(crate) fn push_cue(
        &mut self,
        kind: Kind,
        name: String,
        json: Box<RawValue>,
    ) -> Result<(), Refusal> {
        let Some(frame) = self.frame_count().checked_sub(1) else {
            return Err(Refusal::NoFrame { name });
        };
        let cue = Cue { kind, frame, time: self.duration(), name, json };
        if bytes_of(&cue) > self.room() {
            return Err(Refusal::TooLarge);
        }
        let tracks = Arc::make_mut(&mut self.0);
        tracks.cue_bytes += bytes_of(&cue);
        // The formats keep a frame's sync points before its events.
        let place = tracks.cues.partition_point(|old| (old.frame, old.kind) <= (frame, kind));
        tracks.cues.insert(place, cue);
        Ok(())
    }

    /// Keeps the first `frames` frames.
    pub(crate) fn truncate(&mut self, frames: usize) {
        if frames < self.frame_count() {
            let tracks = Arc::make_mut(&mut self.0);
            tracks.frames.truncate(frames);
            tracks.changes.retain(|change| change.0 < frames);
            tracks.cues.retain(|cue| cue.frame < frames);
            tracks.cue_bytes = tracks.cues.iter().map(bytes_of).sum();
        }
    }
}

fn bytes_of(cue: &Cue) -> usize {
    CUE_BYTES + cue.name.len() + cue.json.get().len()
}

fn within<T>(items: &[T], frames: Range<usize>, frame_of: impl Fn(&T) -> usize) -> &[T] {
    let first_from = |frame| items.partition_point(|item| frame_of(item) < frame);
    &items[first_from(frames.start)..first_from(frames.end)]
}

impl fmt::Debug for Tape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tape({} frames, {:?})", self.frame_count(), self.duration())
    }
}
