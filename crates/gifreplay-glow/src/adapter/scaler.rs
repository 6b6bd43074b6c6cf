//! Scales a framebuffer to 8-bit sRGB with blits, which touch far less state than a draw.
//!
//! Every function needs its context to be current, under a [`SavedState`](super::state::SavedState).

use gifreplay::{Filter, adapter::GpuRead};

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
        read: &GpuRead,
        target: &Stage,
    ) -> Result<(), Error> {
        let [x, y, width, height] = read.area();
        let mut shapes = halvings((width, height), format, read.size(), read.filter());
        // A blit that resolves samples may change neither place, size nor format.
        if format.is_multisampled {
            shapes.insert(0, (source.size, format.internal));
        }
        // OpenGL counts rows from the bottom.
        let part = [x, source.size.1 - y - height, x + width, source.size.1 - y];
        let filter = if read.filter() == Filter::Nearest { glow::NEAREST } else { glow::LINEAR };
        // OpenGL ES always encodes for an sRGB target.
        let must_encode = format.is_float() && !gl.version().is_embedded;
        // SAFETY: the context is current, and no call here takes a pointer.
        unsafe {
            // A probe needs only the first of a capture's stages, if any.
            if !self.stages.iter().map(|stage| &stage.shape).take(shapes.len()).eq(&shapes) {
                self.destroy(gl);
                for &shape in &shapes {
                    self.stages.push(Stage::new(gl, shape)?);
                }
            }
            if must_encode {
                gl.enable(glow::FRAMEBUFFER_SRGB);
            }
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, source.framebuffer);
            let mut from = part;
            for (index, stage) in self.stages[..shapes.len()].iter().chain([target]).enumerate() {
                let resolves = index == 0 && format.is_multisampled;
                let to = if resolves { part } else { [0, 0, stage.shape.0.0, stage.shape.0.1] };
                let [[a, b, c, d], [e, f, g, h]] = [from, to].map(|it| it.map(|at| at as i32));
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(stage.framebuffer));
                gl.blit_framebuffer(a, b, c, d, e, f, g, h, glow::COLOR_BUFFER_BIT, filter);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(stage.framebuffer));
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

/// The stages on the way. A blit reads two pixels a side, so a smooth one may at most halve.
fn halvings(from: Size, format: &Format, to: Size, filter: Filter) -> Vec<Shape> {
    let doubled = |side: u32, from: u32| if side * 2 < from { side * 2 } else { side };
    let larger = |&(width, height): &Size| {
        let size = (doubled(width, from.0), doubled(height, from.1));
        (filter != Filter::Nearest && size != (width, height)).then_some(size)
    };
    let sizes = std::iter::successors(larger(&to), larger);
    let mut shapes: Vec<_> = sizes.map(|size| (size, format.eight_bit())).collect();
    shapes.reverse();
    shapes
}
