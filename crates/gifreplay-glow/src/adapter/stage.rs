//! A framebuffer of this crate's own. Every function needs its context to be current.

use super::{
    Error,
    glow::{self, HasContext},
};

pub(crate) type Size = (u32, u32);
/// A size and a renderbuffer format.
pub(crate) type Shape = (Size, u32);

#[derive(Debug)]
pub(crate) struct Stage {
    pub framebuffer: glow::Framebuffer,
    pub shape: Shape,
    renderbuffer: glow::Renderbuffer,
}

impl Stage {
    /// Binds, so it needs a [`SavedState`](super::state::SavedState).
    pub unsafe fn new(gl: &glow::Context, shape: Shape) -> Result<Self, Error> {
        let ((width, height), format) = shape;
        // SAFETY: the context is current, and no call here takes a pointer.
        unsafe {
            let framebuffer = gl.create_framebuffer().map_err(Error::Driver)?;
            let renderbuffer = gl.create_renderbuffer().map_err(Error::Driver)?;
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(renderbuffer));
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, width as i32, height as i32);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_renderbuffer(
                glow::DRAW_FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::RENDERBUFFER,
                Some(renderbuffer),
            );
            Ok(Self { framebuffer, renderbuffer, shape })
        }
    }

    pub unsafe fn destroy(self, gl: &glow::Context) {
        // SAFETY: the context is current, and these objects are its own.
        unsafe {
            gl.delete_framebuffer(self.framebuffer);
            gl.delete_renderbuffer(self.renderbuffer);
        }
    }
}
