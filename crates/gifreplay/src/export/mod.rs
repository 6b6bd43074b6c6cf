//! Frames in, GIF bytes out.

mod comment;
mod encoder;
mod estimate;
mod fit;
mod options;
mod pass;
mod size_cap;
mod steps;
mod stream;
mod summary;
mod timing;
mod workers;

pub use encoder::Encoder;
pub use options::{GifOptions, Loop};
pub use size_cap::SizeCap;
pub use steps::{Export, Step};
pub use summary::Summary;

pub use crate::coding::{Preset, Quantizer};
