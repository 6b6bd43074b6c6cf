//! What the player has asked for.

use std::{ops::Range, time::Duration};

use crate::{GifOptions, SizeCap, clip::Clip, error::Result};

/// The part of a clip to save, and how.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Selection {
    pub(super) range: Range<Duration>,
    pub(super) width: Option<u32>,
    pub(super) fps: Option<f64>,
    pub(super) cap: Option<SizeCap>,
}

impl Selection {
    /// The edited clip, and the game's options with the player's cap: ready to save or estimate.
    pub fn apply(&self, clip: &Clip, options: GifOptions) -> Result<(Clip, GifOptions)> {
        let mut clip = clip.range(self.range.clone());
        // The window may have been smaller during this part.
        if let Some(width) = self.width.filter(|&width| width < clip.width()) {
            clip = clip.with_width(width)?;
        }
        if let Some(fps) = self.fps {
            clip = clip.with_fps(fps)?;
        }
        Ok((clip, self.cap.into_iter().fold(options, GifOptions::size_cap)))
    }
}
