//! Reading a clip's pictures back.

use std::{collections::VecDeque, fmt, time::Duration};

use super::{Clip, Geometry, TimedFrame};
use crate::{
    buffer::Unpacker,
    error::{Error, Result},
    frame::Image,
};

/// Reads a clip's frames in any order, with its edits applied. In order is fastest.
pub struct ClipReader {
    clip: Clip,
    unpacker: Unpacker,
    /// The frame last asked for, and its picture if edits changed it. A preview asks for one frame
    /// many times.
    shown: Option<usize>,
    edited: Option<Image>,
}

impl ClipReader {
    pub(super) fn new(clip: Clip) -> Self {
        Self { clip, unpacker: Unpacker::default(), shown: None, edited: None }
    }

    /// The clip that it reads.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// The picture of frame `index`.
    pub fn frame(&mut self, index: usize) -> Result<&Image> {
        let last = self.clip.frames.len().checked_sub(1).ok_or(Error::EmptyClip)?;
        let frame = self.clip.frames.get(index).ok_or_else(|| {
            Error::invalid("frame index", format_args!("{index} is past the last one, {last}"))
        })?;
        let recorded = self.unpacker.unpack(&frame.packed)?;
        if self.shown != Some(index) {
            self.edited = self.clip.geometry.render(recorded)?;
            self.shown = Some(index);
        }
        Ok(self.edited.as_ref().unwrap_or(recorded))
    }

    /// The picture that shows at `time`. Past the end, this is the last one.
    pub fn frame_at(&mut self, time: Duration) -> Result<&Image> {
        self.frame(self.clip.frame_index(time))
    }
}

/// Reads a clip's frames once, in order. Each frame that it has passed goes back to the recorder's
/// budget, unless the buffer or another clip still holds it.
pub struct ClipFrames {
    frames: VecDeque<TimedFrame>,
    end: Duration,
    geometry: Geometry,
    unpacker: Unpacker,
    edited: Option<Image>,
}

impl ClipFrames {
    pub(super) fn new(clip: Clip) -> Self {
        let Clip { frames, duration: end, geometry, .. } = clip;
        Self { frames: frames.into(), end, geometry, unpacker: Unpacker::default(), edited: None }
    }

    /// Goes on with another clip's frames, at the same crop and size.
    pub(crate) fn replace_rest(&mut self, rest: Clip) {
        (self.frames, self.end) = (rest.frames.into(), rest.duration);
    }

    /// The next picture and how long it shows, or `None` after the last.
    pub fn next_frame(&mut self) -> Result<Option<(&Image, Duration)>> {
        let Some(frame) = self.frames.pop_front() else {
            // The unpacker may hold the last frames.
            self.unpacker = Unpacker::default();
            return Ok(None);
        };
        let end = self.frames.front().map_or(self.end, |next| next.start);
        let recorded = self.unpacker.unpack(&frame.packed)?;
        self.edited = self.geometry.render(recorded)?;
        Ok(Some((self.edited.as_ref().unwrap_or(recorded), end.saturating_sub(frame.start))))
    }
}

impl fmt::Debug for ClipReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ClipReader").field(&self.clip).finish()
    }
}

impl fmt::Debug for ClipFrames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ClipFrames({} left)", self.frames.len())
    }
}
