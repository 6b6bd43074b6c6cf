//! Turns frames into the bytes of a GIF.
//!
//! There are two ways in. An [`Encoder`] takes frames as the caller makes them, and an [`Export`]
//! takes them from a clip. Both feed a *stream* (`stream.rs`), which writes one file and hands each
//! frame to the workers to be coded. One run of a whole clip through a stream is a *pass*. Under a
//! size cap, `size/` chooses the settings of each pass, and may run more than one.
//!
//! A *frame* is a picture of the input, and an *image* is what the file stores. Identical frames in
//! a row become one image.
//!
//! A video takes another way: `format/` hands the clip to the crate that encodes it.

mod comment;
mod compositor;
mod encoder;
#[cfg(feature = "video")]
mod format;
mod memory;
mod options;
mod pass;
mod probe;
mod quality;
mod size;
mod size_cap;
mod steps;
mod stream;
mod summary;
mod timing;
mod workers;

pub use encoder::Encoder;
#[cfg(feature = "video")]
pub use format::{Format, FormatOptions, FormatTask, VideoCompositor};
pub use options::{GifOptions, Loop};
pub use size::{Estimate, Forecast};
pub use size_cap::{Keep, SizeCap};
pub use steps::Export;
pub use summary::{Step, Summary};

pub use crate::gif::image::{Preset, Quantizer};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/size-and-quality.md")]
struct Manual;
