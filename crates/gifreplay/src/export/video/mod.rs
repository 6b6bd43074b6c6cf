//! Saves a clip as a video, in a format that another crate or a browser supplies.
//!
//! The core brings the clip within its site's limits, finishes each picture, and chooses what a size
//! cap gives up. The format only encodes.

mod compositor;
mod ladder;
mod search;
mod site;
mod steps;

pub use self::{
    compositor::VideoCompositor,
    ladder::{MAX_QP, QP_SLOPE},
    search::{Attempt, AttemptKind, Verdict, VideoSearch},
    steps::VideoExport,
};
use super::options::FormatOptions;
use crate::{
    clip::Clip,
    error::{Error, Result},
};

impl FormatOptions {
    /// Starts to finish the pictures of one file.
    pub fn compositor(&self) -> VideoCompositor {
        VideoCompositor::new(&self.0)
    }

    /// The clip as it was asked for: cropped and scaled, if the cap's site wants a size. One of a length
    /// that the site does not take is refused.
    pub fn framed(&self, clip: &Clip) -> Result<Clip> {
        self.0.framed(clip, true)
    }

    /// That clip at a size and a frame rate that the site takes of a video. An empty clip is refused.
    pub fn within_site_limits(&self, clip: &Clip) -> Result<Clip> {
        match self.0.site {
            _ if clip.is_empty() => Err(Error::EmptyClip),
            Some(site) => site::limit(clip, site, &self.0),
            None => Ok(clip.clone()),
        }
    }
}
