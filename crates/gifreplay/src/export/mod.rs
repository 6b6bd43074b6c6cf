//! Turns frames into the bytes of a GIF.
//!
//! There are two ways in. An [`Encoder`] takes frames as the caller makes them, and an [`Export`]
//! takes them from a clip. Both cut the frames into *segments*, which `segment/` codes on every thread,
//! and `file.rs` writes. The encoder does so in a *stream*, and an export in a *pass*. Under a size cap,
//! `size/` chooses the settings of each pass, and may run more than one.
//!
//! A *frame* is a picture of the input, and an *image* is what the file stores. Identical frames in
//! a row become one image.
//!
//! A video takes another way: `video/` hands the clip to the crate that encodes it.

mod comment;
mod compositor;
#[cfg(any(feature = "native", feature = "instant-replay"))]
mod draft;
mod encoder;
mod estimate;
mod file;
mod memory;
mod options;
mod pass;
mod plan;
mod segment;
mod sites;
mod size;
mod size_cap;
mod steps;
#[cfg(feature = "instant-replay")]
mod still;
mod stream;
mod summary;
mod timing;
#[cfg(feature = "video")]
mod video;

#[cfg(any(feature = "native", feature = "instant-replay"))]
pub(crate) use draft::Draft;
pub use encoder::Encoder;
pub use estimate::Estimate;
#[cfg(feature = "video")]
pub use options::{Format, FormatOptions, FormatSteps};
pub use options::{GifOptions, Loop};
#[cfg(feature = "workers")]
pub use pass::code_segment;
pub use segment::SegmentCache;
pub use size_cap::{Keep, SizeCap};
pub use steps::Export;
pub use summary::{Forecast, Step, Summary};
pub use timing::MAX_GIF_FPS;
#[cfg(feature = "video")]
pub use video::{Attempt, AttemptKind, MAX_QP, QP_SLOPE, Verdict, VideoCompositor, VideoSearch};

pub use crate::gif::image::{Preset, Quantizer};
