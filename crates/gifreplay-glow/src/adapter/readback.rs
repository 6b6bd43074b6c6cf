//! From a framebuffer to the recorder.

use std::time::Duration;

use gifreplay::Recorder;

use super::{
    Error, Source,
    glow::{self, HasContext},
    ring::Ring,
    scaler::Scaler,
    state::SavedState,
};

/// The largest renderbuffer that common drivers allow. Its bytes still fit an `i32`.
const MAX_SIDE: u32 = 16_384;

/// Carries frames from one context to one [`Recorder`].
///
/// Its GL objects go with the context, or sooner through [`destroy`](Self::destroy).
///
/// It never calls `glGetError`. Mesa's software driver finishes a frame before it lets a blit read it, so there a
/// capture does wait.
#[derive(Debug, Default)]
pub struct Readback {
    scaler: Scaler,
    ring: Ring,
}

impl Readback {
    /// Makes no GL objects until the first capture.
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers the frame that the game drew at `time`. Call it every frame, before the swap.
    ///
    /// Whatever is drawn later, such as a menu, stays out of the recording. If every buffer is
    /// still with the GPU, or the source has no area (a minimised window), the capture passes to a
    /// later frame.
    ///
    /// # Safety
    /// `gl` must be current on this thread, and be the same context in every call.
    pub unsafe fn capture(
        &mut self,
        recorder: &mut Recorder,
        gl: &glow::Context,
        source: Source,
        time: Duration,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise is all that these calls need.
        unsafe {
            self.collect(recorder, gl)?;
            let (width, height) = source.size;
            if !recorder.is_due(time) || self.ring.is_full() || width == 0 || height == 0 {
                return Ok(());
            }
            check_version(gl.version())?;
            if width.max(height) > MAX_SIDE {
                return Err(Error::TooLarge { width, height });
            }
            let _state = SavedState::take(gl);
            let format = source.format(gl)?;
            if format.is_float() {
                check_float_blits(gl.version())?;
            }
            recorder.reads(time, width, height).into_iter().try_for_each(|read| {
                self.ring.send(gl, format.eight_bit(), read, |read, target| {
                    self.scaler.scale(gl, source, &format, read, target)
                })
            })
        }
    }

    /// Moves captures along, and gives the recorder those that have arrived, as `capture` does first.
    ///
    /// To have the very last frames before quitting, call `glFinish` and then this until none is
    /// [in flight](Self::in_flight).
    ///
    /// # Safety
    /// As for [`capture`](Self::capture).
    pub unsafe fn collect(
        &mut self,
        recorder: &mut Recorder,
        gl: &glow::Context,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise is all that these calls need.
        unsafe {
            if self.ring.can_advance(gl) {
                let _state = SavedState::take(gl);
                self.ring.advance(gl, recorder)?;
            }
        }
        Ok(())
    }

    /// How many captures are on their way to the recorder.
    pub fn in_flight(&self) -> usize {
        self.ring.len()
    }

    /// Deletes the GL objects, and the captures on their way.
    ///
    /// # Safety
    /// As for [`capture`](Self::capture).
    pub unsafe fn destroy(mut self, gl: &glow::Context) {
        // SAFETY: the caller's promise is all that these calls need.
        unsafe {
            self.scaler.destroy(gl);
            self.ring.destroy(gl);
        }
    }
}

fn check_version(version: &glow::Version) -> Result<(), Error> {
    let &glow::Version { major, minor, is_embedded, .. } = version;
    let (name, oldest) = if is_embedded { ("OpenGL ES", (3, 0)) } else { ("OpenGL", (3, 2)) };
    if (major, minor) < oldest || cfg!(target_arch = "wasm32") {
        return Err(Error::UnsupportedVersion(format!("{name} {major}.{minor}")));
    }
    Ok(())
}

/// A blit encodes sRGB only from OpenGL 4.2, and decodes it only from 4.4. OpenGL ES always does both.
fn check_float_blits(version: &glow::Version) -> Result<(), Error> {
    let &glow::Version { major, minor, is_embedded, .. } = version;
    if !is_embedded && (major, minor) < (4, 4) {
        return Err(Error::UnsupportedFloatSource(format!("{major}.{minor}")));
    }
    Ok(())
}
