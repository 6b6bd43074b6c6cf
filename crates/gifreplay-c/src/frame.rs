//! A picture as C describes it.

use std::ffi::{c_int, c_void};

use gifreplay::{Alpha, PixelFormat};

use crate::{
    argument::{array, given, required, unknown, unsigned},
    status::Result,
};

pub const GIFREPLAY_RGBA: c_int = 0;
pub const GIFREPLAY_BGRA: c_int = 1;
pub const GIFREPLAY_RGB: c_int = 2;

#[repr(C)]
pub struct Frame {
    pub pixels: *const c_void,
    pub bytes: usize,
    pub width: c_int,
    pub height: c_int,
    pub format: c_int,
    pub stride: c_int,
    pub bottom_up: bool,
    pub keep_alpha: bool,
}

/// # Safety
/// Unless it is null, the frame's `pixels` must point to its `bytes`.
pub(crate) unsafe fn view(frame: Option<&Frame>) -> Result<gifreplay::Frame<'_>> {
    let frame = required(frame, "frame")?;
    let format = match frame.format {
        GIFREPLAY_RGBA => PixelFormat::Rgba,
        GIFREPLAY_BGRA => PixelFormat::Bgra,
        GIFREPLAY_RGB => PixelFormat::Rgb,
        other => return Err(unknown(other, "format")),
    };
    // SAFETY: the caller's promise.
    let pixels = unsafe { array(frame.pixels.cast(), frame.bytes, "pixels") }?;
    let (width, height) = (unsigned(frame.width, "width")?, unsigned(frame.height, "height")?);
    let mut view = gifreplay::Frame::new(pixels, format, width, height)?;
    if let Some(stride) = given(frame.stride) {
        view = view.with_stride(unsigned(stride, "stride")?)?;
    }
    if frame.bottom_up {
        view = view.bottom_up();
    }
    Ok(if frame.keep_alpha { view.with_alpha(Alpha::Keep) } else { view })
}
