//! The one way in which frames become a file or a stream.

mod take;

use std::{path::PathBuf, time::Duration};

use gifreplay::{Clip, Frame, Image};

pub use self::take::Take;
pub(crate) use self::take::{Look, MAX_FPS, MIN_FPS};
use crate::Result;

/// Writes frames in one format.
///
/// A format needs only [`write`](Self::write) and [`finish`](Self::finish), which is all that a
/// [`Recording`](crate::Recording) calls. A program that can wait for the sink calls [`push`](Self::push)
/// or [`write_clip`](Self::write_clip) itself.
///
/// After an error or a cancel, a sink is dropped without `finish`, and should then remove what it wrote.
pub trait Sink: Send + 'static {
    /// Takes the next frame, which plays for 1/[`fps`](Take::fps). Every frame has the first one's
    /// size, and the watermark.
    fn write(&mut self, image: &Image, take: &Take) -> Result<()>;

    /// Completes the output, after at least one frame. Returns its file or folder, if it has one.
    fn finish(self: Box<Self>, take: &Take) -> Result<Option<PathBuf>>;

    /// Takes a frame that plays for `duration`. It is repeated or left out to suit the take's rate,
    /// unless the format gives each frame a length of its own.
    fn push(&mut self, frame: Frame<'_>, duration: Duration, take: &mut Take) -> Result<()> {
        take.push(self, frame, duration)
    }

    /// Writes a whole clip and its sound, and finishes. A format with a size cap may read it twice.
    fn write_clip(self: Box<Self>, clip: Clip, take: &mut Take) -> Result<Option<PathBuf>> {
        take.write_clip(self, clip)
    }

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

    fn push(&mut self, frame: Frame<'_>, duration: Duration, take: &mut Take) -> Result<()> {
        (**self).push(frame, duration, take)
    }

    fn write_clip(self: Box<Self>, clip: Clip, take: &mut Take) -> Result<Option<PathBuf>> {
        (*self).write_clip(clip, take)
    }

    fn is_live(&self) -> bool {
        (**self).is_live()
    }
}
