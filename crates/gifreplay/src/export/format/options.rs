//! The caller's options, as a video format reads them.

use super::{VideoCompositor, site};
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{GifOptions, Preset, SizeCap, Summary, comment::Comment, workers::thread_count},
};

/// What [`GifOptions`] ask of a video. It comes from [`GifOptions::for_format`].
#[derive(Clone, Debug)]
pub struct FormatOptions(GifOptions);

impl GifOptions {
    /// Checks the options, and gives them as a video's encoder reads them.
    pub fn for_format(&self) -> Result<FormatOptions> {
        self.validate().map(|()| FormatOptions(self.clone()))
    }
}

impl FormatOptions {
    /// How to trade encoding time for size.
    pub fn preset(&self) -> Preset {
        self.0.preset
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
        self.0.keeps_size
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

    /// Starts to finish the pictures of one file.
    pub fn compositor(&self) -> VideoCompositor {
        VideoCompositor::new(&self.0)
    }

    /// Refuses an export that needs more memory than the caller allows, or the system will give.
    pub fn require_memory(&self, bytes: u64) -> Result<()> {
        self.0.require_memory(bytes, 0)
    }

    /// The clip at a size and a frame rate that the cap's site takes of a video. An empty clip is
    /// refused, and so is one of a length that the site does not take.
    pub fn within_site_limits(&self, clip: &Clip) -> Result<Clip> {
        match self.0.site {
            _ if clip.is_empty() => Err(Error::EmptyClip),
            Some(site) => site::limit(clip, site, &self.0),
            None => Ok(clip.clone()),
        }
    }
}
