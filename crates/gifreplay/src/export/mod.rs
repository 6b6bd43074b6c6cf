//! Frames in, GIF bytes out.

mod aim;
mod comment;
mod course;
mod encoder;
mod estimate;
mod fit;
mod ladder;
mod options;
mod pass;
mod probe;
mod quality;
mod size_cap;
mod steps;
mod stream;
mod summary;
mod timing;
mod workers;

pub use encoder::Encoder;
pub use estimate::Estimate;
pub use options::{GifOptions, Loop};
pub use size_cap::SizeCap;
pub use steps::{Export, Step};
pub use summary::Summary;

pub use crate::coding::{Preset, Quantizer};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/size-and-quality.md")]
struct Manual;
