//! Saves a clip as a video, in a format that another crate supplies.
//!
//! The core brings the clip within its site's limits, finishes each picture, and saves the file. The
//! format encodes, and chooses what a size cap gives up, since that depends on the codec.

mod compositor;
mod options;
mod site;
mod tasks;

use std::{fmt::Debug, io::Write};

pub use self::{
    compositor::VideoCompositor,
    options::FormatOptions,
    tasks::{VideoEstimate, VideoExport},
};
use super::Step;
use crate::{clip::Clip, error::Result};

/// A kind of video file, for [`GifOptions::format`](crate::GifOptions::format). The crate
/// `gifreplay-video` supplies MP4.
///
/// A clip that reaches these methods has frames, and is within the site's limits on pixels and rate.
pub trait Format: Debug + Send + Sync + 'static {
    /// The extension of its files' names, without the dot.
    fn extension(&self) -> &'static str;

    /// Starts to write the clip and its sound.
    ///
    /// If nothing fits [`max_bytes`](FormatOptions::max_bytes), the task writes nothing, and ends
    /// with the summary of its smallest file. The caller gets [`Error::CannotFit`](crate::Error::CannotFit).
    fn export(&self, clip: Clip, options: FormatOptions) -> Result<Box<dyn FormatTask>>;

    /// Starts a task that writes nothing, and ends with the summary that it expects of an export.
    fn estimate(&self, clip: Clip, options: FormatOptions) -> Result<Box<dyn FormatTask>>;
}

/// A [`Format`]'s export or estimate, which is cancelled by dropping it.
pub trait FormatTask: Send {
    /// Does about a frame's work. It is not called again after [`Step::Done`] or an error.
    fn step(&mut self, writer: &mut dyn Write) -> Result<Step>;
}
