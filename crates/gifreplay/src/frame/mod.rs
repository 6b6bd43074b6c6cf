//! Pixels as games have them, and as the rest of the crate wants them.

mod blender;
mod image;
mod layout;
mod lines;
mod pixel;
mod probes;
mod scale;
mod scaler;
mod scanlines;
mod size;
mod taps;
mod view;
#[cfg(feature = "video")]
mod yuv;

pub use blender::Blender;
pub use image::Image;
pub use layout::FrameLayout;
pub(crate) use lines::{Direction, Lines, spread};
pub(crate) use pixel::Pixel;
pub use pixel::{Alpha, PixelFormat};
pub(crate) use probes::{Change, ProbeSet, Probes};
pub(crate) use scaler::Scaler;
pub(crate) use scanlines::moire_period;
pub(crate) use size::{Area, Size, area};
pub use size::{MAX_SIDE, Shape, check_size, even_size, scaled_side};
pub use taps::Filter;
pub(crate) use taps::{Axis, Kernel};
pub use view::Frame;
#[cfg(feature = "video")]
pub use yuv::YuvMatrix;
