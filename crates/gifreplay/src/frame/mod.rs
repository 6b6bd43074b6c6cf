//! Pixels as games have them, and as the rest of the crate wants them.

mod blender;
mod image;
mod layout;
mod pixel;
mod scale;
mod scaler;
mod size;
mod taps;
mod view;

pub use blender::Blender;
pub use image::Image;
pub use layout::FrameLayout;
pub(crate) use pixel::Pixel;
pub use pixel::{Alpha, PixelFormat};
pub(crate) use scaler::Scaler;
pub use size::{MAX_SIDE, Shape, check_size, scaled_side};
pub use taps::Filter;
pub use view::Frame;
