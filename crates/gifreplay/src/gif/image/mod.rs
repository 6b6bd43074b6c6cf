//! Turns one frame into one GIF image.
//!
//! A GIF image is drawn over the *screen* that the earlier ones left, and its transparent index
//! keeps a pixel as it is. So a frame only has to paint what changed. A frame of at most 256 colours
//! is coded [`exact`]ly, and any other by the [`lossy`] coder.
//!
//! A [`Sequence`] makes a [`Job`] of each frame, and links it to the jobs before it.

mod analysis;
mod dither;
mod exact;
mod global;
#[cfg(any(test, feature = "internals"))]
mod inspect;
mod job;
mod lossy;
mod masking;
mod repair;
mod rows;
mod screen;
mod sequence;
mod source;
#[cfg(test)]
mod tests;
mod tuning;

#[cfg(any(test, feature = "internals"))]
pub use self::inspect::Inspector;
pub use self::{
    global::idle_picture,
    job::{Job, Scratch},
    sequence::{Sequence, Showing},
    source::Source,
    tuning::{DEFAULT_QUALITY, LOOKAHEAD, Preset, Quantizer, Tuning},
};
use crate::gif::blocks::Picture;

impl Job {
    /// `None` means that an earlier job died before it had passed on what this one needs.
    pub fn run(mut self, scratch: &mut Scratch) -> Option<Picture> {
        self.tuning = self.tuning.suited_to(&self.window.frame);
        match self.tuning.exact_colours(&self.window.frame) {
            Some(colours) => exact::code(&self, colours, scratch),
            None => lossy::code(&self, scratch),
        }
    }
}
