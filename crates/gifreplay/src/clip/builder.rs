//! A clip from frames that no recorder took.

use std::{fmt, mem, time::Duration};

use super::Clip;
use crate::{
    buffer::{PackedFrame, Packer},
    error::{Error, Result},
    frame::{Filter, Frame, Image},
};

/// Keeps an endless input from taking all the memory.
const MAX_BYTES: u64 = 2_000_000_000;
/// What a frame costs that shares the pixels of the one before: its place in each copy of the clip.
const REPEAT_BYTES: u64 = 384;

/// Makes a [`Clip`] from frames and their durations, so that footage from anywhere can be edited.
/// It keeps every frame, compressed without loss, up to 2 GB.
///
/// ```
/// use std::time::Duration;
/// use gifreplay::{ClipBuilder, Frame};
///
/// let mut builder = ClipBuilder::default();
/// for grey in [0, 128, 255] {
///     builder.push(Frame::rgb(&[grey; 3], 1, 1)?, Duration::from_millis(100))?;
/// }
/// assert_eq!(builder.finish(10.0)?.ping_pong().frame_count(), 4);
/// # Ok::<(), gifreplay::Error>(())
/// ```
pub struct ClipBuilder {
    packer: Packer,
    frames: Vec<(Duration, PackedFrame)>,
    latest: Option<Image>,
    end: Duration,
    bytes: u64,
}

impl Default for ClipBuilder {
    fn default() -> Self {
        Self::with_packer(Packer::new(false))
    }
}

impl ClipBuilder {
    pub(crate) fn with_packer(packer: Packer) -> Self {
        Self { packer, frames: Vec::new(), latest: None, end: Duration::ZERO, bytes: 0 }
    }

    /// The memory of the frames so far, in bytes.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Adds a frame that shows for `duration`. One of another size than the first is letterboxed.
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        if self.bytes > MAX_BYTES {
            let reason =
                "to be edited or fitted to a cap, the frames must fit in 2 GB once compressed";
            return Err(Error::invalid("input", reason));
        }
        let image = self.latest.get_or_insert_with(|| frame.to_image());
        image.fit_from(frame, Filter::Smooth)?;
        let packed = self.packer.pack(image);
        let is_shared = self.frames.last().is_some_and(|(_, last)| last.is(&packed));
        self.bytes += if is_shared { REPEAT_BYTES } else { packed.bytes() };
        let end = self.end.saturating_add(duration);
        self.frames.push((mem::replace(&mut self.end, end), packed));
        Ok(())
    }

    /// The clip, whose [`fps`](Clip::fps) is the rate of its frames, or the highest if that varies.
    pub fn finish(self, fps: f64) -> Result<Clip> {
        super::timing::check_fps(fps)?;
        Ok(Clip::new(self.frames, self.end, fps, Vec::new()))
    }
}

impl fmt::Debug for ClipBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ClipBuilder({} frames)", self.frames.len())
    }
}
