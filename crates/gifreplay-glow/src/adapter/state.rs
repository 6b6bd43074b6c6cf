//! Sets aside the game's GL state, and puts it back.

use super::glow::{self, HasContext};

const PACKING: [(u32, i32); 4] = [
    (glow::PACK_ALIGNMENT, 4),
    (glow::PACK_ROW_LENGTH, 0),
    (glow::PACK_SKIP_ROWS, 0),
    (glow::PACK_SKIP_PIXELS, 0),
];
/// What would change a blit. OpenGL ES lacks the last.
const SWITCHES: [u32; 4] =
    [glow::SCISSOR_TEST, glow::RASTERIZER_DISCARD, glow::DITHER, glow::FRAMEBUFFER_SRGB];

/// All the state that a capture touches. It is neutral while this lives, and restored on drop.
pub(crate) struct SavedState<'a> {
    gl: &'a glow::Context,
    read: Option<glow::Framebuffer>,
    draw: Option<glow::Framebuffer>,
    renderbuffer: Option<glow::Renderbuffer>,
    pack_buffer: Option<glow::Buffer>,
    packing: [i32; PACKING.len()],
    switches: [Option<bool>; SWITCHES.len()],
}

impl<'a> SavedState<'a> {
    /// `gl` must be current until this is dropped.
    pub unsafe fn take(gl: &'a glow::Context) -> Self {
        let exists = |switch| switch != glow::FRAMEBUFFER_SRGB || !gl.version().is_embedded;
        // SAFETY: the context is current, and each query writes one value.
        unsafe {
            let saved = Self {
                gl,
                read: gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING),
                draw: gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING),
                renderbuffer: gl.get_parameter_renderbuffer(glow::RENDERBUFFER_BINDING),
                pack_buffer: gl.get_parameter_buffer(glow::PIXEL_PACK_BUFFER_BINDING),
                packing: PACKING.map(|(name, _)| gl.get_parameter_i32(name)),
                switches: SWITCHES.map(|switch| exists(switch).then(|| gl.is_enabled(switch))),
            };
            for (name, value) in PACKING {
                gl.pixel_store_i32(name, value);
            }
            for switch in SWITCHES.into_iter().filter(|&switch| exists(switch)) {
                gl.disable(switch);
            }
            saved
        }
    }
}

impl Drop for SavedState<'_> {
    fn drop(&mut self) {
        let gl = self.gl;
        // SAFETY: the context is still current, and these are values that it gave.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, self.read);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, self.draw);
            gl.bind_renderbuffer(glow::RENDERBUFFER, self.renderbuffer);
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, self.pack_buffer);
            for ((name, _), value) in PACKING.into_iter().zip(self.packing) {
                gl.pixel_store_i32(name, value);
            }
            for (switch, was_on) in SWITCHES.into_iter().zip(self.switches) {
                match was_on {
                    Some(true) => gl.enable(switch),
                    Some(false) => gl.disable(switch),
                    None => {}
                }
            }
        }
    }
}
