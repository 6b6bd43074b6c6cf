//! Scales a framebuffer to 8-bit sRGB with blits, which touch far less state than a draw.
//!
//! Every function needs its context to be current, under a [`SavedState`](crate::state::SavedState).

use gifreplay::Filter;
use glow::HasContext;

use crate::{Error, Source, source::Format};

type Size = (u32, u32);

#[derive(Debug, Default)]
pub(crate) struct Scaler {
    stages: Vec<Stage>,
}

#[derive(Debug)]
struct Stage {
    framebuffer: glow::Framebuffer,
    renderbuffer: glow::Renderbuffer,
    shape: (Size, u32),
}

impl Scaler {
    /// Leaves the scaled picture bound for reading.
    pub unsafe fn scale(
        &mut self,
        gl: &glow::Context,
        source: Source,
        format: &Format,
        size: Size,
        filter: Filter,
    ) -> Result<(), Error> {
        let shapes = shapes(source.size, format, size, filter);
        let filter = if filter == Filter::Nearest { glow::NEAREST } else { glow::LINEAR };
        // OpenGL ES always encodes for an sRGB target.
        let must_encode = format.is_float() && !gl.version().is_embedded;
        // SAFETY: the context is current, and no call here takes a pointer.
        unsafe {
            if !self.stages.iter().map(|stage| &stage.shape).eq(&shapes) {
                self.destroy(gl);
                for shape in shapes {
                    self.stages.push(Stage::new(gl, shape)?);
                }
            }
            if must_encode {
                gl.enable(glow::FRAMEBUFFER_SRGB);
            }
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, source.framebuffer);
            let mut from = source.size;
            for &Stage { framebuffer, shape: (to, _), .. } in &self.stages {
                let [w0, h0, w1, h1] = [from.0, from.1, to.0, to.1].map(|side| side as i32);
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(framebuffer));
                gl.blit_framebuffer(0, 0, w0, h0, 0, 0, w1, h1, glow::COLOR_BUFFER_BIT, filter);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(framebuffer));
                from = to;
            }
            if must_encode {
                gl.disable(glow::FRAMEBUFFER_SRGB);
            }
        }
        Ok(())
    }

    pub unsafe fn destroy(&mut self, gl: &glow::Context) {
        for stage in self.stages.drain(..) {
            // SAFETY: the context is current, and these objects are its own.
            unsafe {
                gl.delete_framebuffer(stage.framebuffer);
                gl.delete_renderbuffer(stage.renderbuffer);
            }
        }
    }
}

impl Stage {
    unsafe fn new(gl: &glow::Context, shape: (Size, u32)) -> Result<Self, Error> {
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
}

/// Each blit's target. A blit reads two pixels a side, so a smooth one may at most halve, and one
/// that resolves samples may change neither size nor format.
fn shapes(from: Size, format: &Format, to: Size, filter: Filter) -> Vec<(Size, u32)> {
    let mut shapes = vec![(to, format.eight_bit())];
    let mut size = to;
    while filter != Filter::Nearest && size.0 * 2 < from.0 {
        size = (size.0 * 2, size.1 * 2);
        shapes.push((size, format.eight_bit()));
    }
    shapes.extend(format.is_multisampled.then_some((from, format.internal)));
    shapes.reverse();
    shapes
}
