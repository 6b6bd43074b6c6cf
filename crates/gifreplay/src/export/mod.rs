//! Frames in, GIF bytes out.

mod comment;
mod encoder;
mod options;
mod pass;
#[cfg(feature = "native")]
mod pool;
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
pub use options::{GifOptions, Loop};
pub use size::Estimate;
pub use size_cap::SizeCap;
pub use steps::{Export, Step};
pub use summary::Summary;

pub use crate::gif::image::{Preset, Quantizer};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/size-and-quality.md")]
struct Manual;
