//! Scales a framebuffer to 8-bit sRGB with blits, which touch far less state than a draw.
//!
//! Every function needs its context to be current, under a [`SavedState`](super::state::SavedState).

use gifreplay::Filter;

use super::{
    Error, Source,
    glow::{self, HasContext},
    source::Format,
    stage::{Shape, Size, Stage},
};

#[derive(Debug, Default)]
pub(crate) struct Scaler {
    stages: Vec<Stage>,
}

impl Scaler {
    pub unsafe fn scale(
        &mut self,
        gl: &glow::Context,
        source: Source,
        format: &Format,
        target: &Stage,
        filter: Filter,
    ) -> Result<(), Error> {
        let shapes = shapes(source.size, format, target.shape.0, filter);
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
            for &Stage { framebuffer, shape: (to, _), .. } in self.stages.iter().chain([target]) {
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
            unsafe { stage.destroy(gl) };
        }
    }
}

/// The stages on the way. A blit reads two pixels a side, so a smooth one may at most halve, and one
/// that resolves samples may change neither size nor format.
fn shapes(from: Size, format: &Format, to: Size, filter: Filter) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let mut size = to;
    while filter != Filter::Nearest && size.0 * 2 < from.0 {
        size = (size.0 * 2, size.1 * 2);
        shapes.push((size, format.eight_bit()));
    }
    shapes.extend(format.is_multisampled.then_some((from, format.internal)));
    shapes.reverse();
    shapes
}
