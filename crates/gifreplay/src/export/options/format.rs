//! How another crate supplies a video format, and the caller's options as it reads them.

use std::io::Write;

use super::GifOptions;
use crate::{
    clip::Clip,
    error::Result,
    export::{Preset, SizeCap, Step, Summary, comment::Comment, segment::thread_count},
};

/// A kind of video file, for [`GifOptions::format`](crate::GifOptions::format). The crate
/// `gifreplay-video` supplies MP4.
///
/// A clip that reaches its functions has frames, and is within the site's limits on pixels and rate.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The extension of its files' names, without the dot.
    pub extension: &'static str,
    /// Starts to write the clip and its sound.
    ///
    /// If nothing fits [`max_bytes`](FormatOptions::max_bytes), the steps write nothing, and end
    /// with the summary of the smallest file. The caller gets [`Error::CannotFit`](crate::Error::CannotFit).
    pub export: fn(Clip, FormatOptions) -> Result<FormatSteps>,
    /// Starts steps that write nothing, and end with the summary that is expected of an export.
    pub estimate: fn(Clip, FormatOptions) -> Result<FormatSteps>,
}

/// Does about a frame's work at each call. It is not called again after [`Step::Done`] or an error.
pub type FormatSteps = Box<dyn FnMut(&mut dyn Write) -> Result<Step> + Send>;

/// What [`GifOptions`] ask of a video. It comes from [`GifOptions::for_format`].
#[derive(Clone, Debug)]
pub struct FormatOptions(pub(in crate::export) GifOptions);

impl GifOptions {
    /// Checks the options, and gives them as a video's encoder reads them.
    pub fn for_format(&self) -> Result<FormatOptions> {
        self.validate().map(|()| FormatOptions(self.clone()))
    }
}

impl FormatOptions {
    /// How to trade encoding time for size.
    pub fn preset(&self) -> Preset {
        self.0.style.preset
    }

    /// The quality from 1 to 100, if the caller set one.
    pub fn quality(&self) -> Option<u8> {
        self.0.quality
    }

    /// The size cap. A site's is its limit for video.
    pub fn max_bytes(&self) -> Option<u64> {
        self.0.site.map(SizeCap::video_bytes).or(self.0.max_bytes)
    }

    /// Whether a cap is forbidden to lower the picture's size.
    pub fn keeps_size(&self) -> bool {
        self.0.keeps_size()
    }

    /// Whether a cap is forbidden to lower the frame rate.
    pub fn keeps_rate(&self) -> bool {
        self.0.keeps_rate
    }

    /// Where coded frames may wait. With none, they stay in memory.
    pub fn scratch_folder(&self) -> Option<&std::path::Path> {
        self.0.scratch_folder.as_deref()
    }

    /// How many threads may encode: at least one.
    pub fn threads(&self) -> usize {
        thread_count(self.0.threads)
    }

    /// The comment for the file that `summary` describes. It is empty if there is none.
    pub fn comment(&self, summary: &Summary) -> String {
        let comment = Comment::new(&self.0.comment, &self.0.variables);
        comment.map(|comment| comment.text(summary)).unwrap_or_default()
    }

    /// Refuses an export that needs more memory than the caller allows, or the system will give.
    pub fn require_memory(&self, bytes: u64) -> Result<()> {
        self.0.require_memory(bytes, 0)
    }
}
