//! Turns a frame into the picture that a video shows.

use std::{fmt, mem};

use crate::{
    error::Result,
    export::{GifOptions, compositor::Compositor},
    frame::{Alpha, Frame, Image},
};

const ON_BLACK: Alpha = Alpha::Over([0; 3]);

/// Finishes the pictures of one video. It comes from
/// [`FormatOptions::compositor`](crate::format::FormatOptions::compositor).
pub struct VideoCompositor {
    compositor: Compositor,
    /// Overrides what each frame says of its own alpha.
    alpha: Option<Alpha>,
    picture: Image,
}

impl VideoCompositor {
    pub(super) fn new(options: &GifOptions) -> Self {
        let compositor = Compositor::new(None, options.style.watermark.clone());
        Self { compositor, alpha: options.style.alpha, picture: Image::empty() }
    }

    /// The frame at the first one's size, opaque and with the watermark. An odd side gains a copy
    /// of its last row or column.
    pub fn picture(&mut self, frame: Frame<'_>) -> Result<&Image> {
        let alpha = self.alpha.unwrap_or(frame.alpha);
        let frame = frame.with_alpha(if alpha == Alpha::Keep { ON_BLACK } else { alpha });
        self.compositor.copy(frame, &mut self.picture)?;
        self.compositor.finish(&mut self.picture);
        self.picture = mem::replace(&mut self.picture, Image::empty()).padded_to_even();
        Ok(&self.picture)
    }
}

impl fmt::Debug for VideoCompositor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VideoCompositor").finish_non_exhaustive()
    }
}
