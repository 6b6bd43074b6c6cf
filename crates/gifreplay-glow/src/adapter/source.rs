//! The framebuffer to capture.

use super::{
    Error,
    glow::{self, HasContext},
};

/// A framebuffer and its size in pixels. Its current read buffer is captured.
///
/// It may be multisampled, sRGB, 10-bit or float. Floats are taken as linear light and clipped to
/// white, so capture an HDR scene after tone mapping. They need OpenGL 4.4, or OpenGL ES.
///
/// macOS stops at OpenGL 4.1, so capture an 8-bit framebuffer there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) framebuffer: Option<glow::Framebuffer>,
    pub(crate) size: (u32, u32),
}

/// What a source's pixels are like.
pub(crate) struct Format {
    /// The renderbuffer format that matches it.
    pub internal: u32,
    pub is_multisampled: bool,
}

impl Source {
    /// The window's own framebuffer.
    pub fn window(width: u32, height: u32) -> Self {
        Self { framebuffer: None, size: (width, height) }
    }

    /// One of the game's framebuffer objects.
    pub fn framebuffer(framebuffer: glow::Framebuffer, width: u32, height: u32) -> Self {
        Self { framebuffer: Some(framebuffer), size: (width, height) }
    }

    /// Binds the framebuffer and asks after it. `gl` must be current.
    pub(crate) unsafe fn format(&self, gl: &glow::Context) -> Result<Format, Error> {
        // SAFETY: the context is current, and no call here takes a pointer.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, self.framebuffer);
            let status = gl.check_framebuffer_status(glow::FRAMEBUFFER);
            let attachment = match gl.get_parameter_i32(glow::READ_BUFFER) as u32 {
                glow::BACK if !gl.version().is_embedded => glow::BACK_LEFT,
                glow::FRONT => glow::FRONT_LEFT,
                other => other,
            };
            if status != glow::FRAMEBUFFER_COMPLETE || attachment == glow::NONE {
                return Err(Error::Unreadable);
            }
            let get = |name| {
                gl.get_framebuffer_attachment_parameter_i32(glow::FRAMEBUFFER, attachment, name)
                    as u32
            };
            let is_srgb = get(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB;
            let internal = match (
                get(glow::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
                get(glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE),
                get(glow::FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE),
            ) {
                (glow::FLOAT, 11, _) => glow::R11F_G11F_B10F,
                (glow::FLOAT, 32, _) => glow::RGBA32F,
                (glow::FLOAT, ..) => glow::RGBA16F,
                (glow::INT | glow::UNSIGNED_INT, ..) => return Err(Error::Unreadable),
                _ if is_srgb => glow::SRGB8_ALPHA8,
                (_, 10, _) => glow::RGB10_A2,
                (_, 5, 0) => glow::RGB565,
                (_, _, 0) => glow::RGB8,
                _ => glow::RGBA8,
            };
            Ok(Format { internal, is_multisampled: gl.get_parameter_i32(glow::SAMPLE_BUFFERS) > 0 })
        }
    }
}

impl Format {
    pub fn is_float(&self) -> bool {
        matches!(self.internal, glow::R11F_G11F_B10F | glow::RGBA16F | glow::RGBA32F)
    }

    /// The 8-bit format that a blit from this one fills with sRGB bytes.
    pub fn eight_bit(&self) -> u32 {
        let reads_linear = self.is_float() || self.internal == glow::SRGB8_ALPHA8;
        if reads_linear { glow::SRGB8_ALPHA8 } else { glow::RGBA8 }
    }
}
