//! The framebuffers and pixel buffers that carry captures from the GPU, oldest first.
//!
//! A picture is read only once it has been scaled, since some drivers make `glReadPixels` wait for
//! its drawing even when it reads into a pixel buffer.
//!
//! Every function needs its context to be current. Those that bind need a
//! [`SavedState`](super::state::SavedState) too.

use std::{collections::VecDeque, slice};

use gifreplay::{
    Frame, Recorder,
    adapter::{GpuRead, ReadKind},
};

use super::{
    Error,
    glow::{self, HasContext, PIXEL_PACK_BUFFER},
    stage::{Shape, Stage},
};

/// For each of the two steps, the frames that a GPU usually runs behind.
const SLOTS: usize = 6;

#[derive(Debug, Default)]
pub(crate) struct Ring {
    scaling: VecDeque<Transfer>,
    reading: VecDeque<Transfer>,
    spare: Vec<Slot>,
}

#[derive(Debug)]
struct Transfer {
    slot: Slot,
    fence: glow::Fence,
    read: GpuRead,
}

#[derive(Debug)]
struct Slot {
    kind: ReadKind,
    picture: Stage,
    buffer: glow::Buffer,
}

impl Ring {
    pub fn len(&self) -> usize {
        let transfers = self.scaling.iter().chain(&self.reading);
        transfers.filter(|transfer| transfer.read.kind() == ReadKind::Capture).count()
    }

    pub fn is_full(&self) -> bool {
        self.len() == SLOTS
    }

    /// Whether a transfer is ready for its next step.
    pub unsafe fn can_advance(&self, gl: &glow::Context) -> bool {
        // SAFETY: the context is current.
        unsafe { is_ready(gl, &self.reading) || is_ready(gl, &self.scaling) }
    }

    /// Starts a transfer of the picture that `draw` makes.
    pub unsafe fn send(
        &mut self,
        gl: &glow::Context,
        format: u32,
        read: GpuRead,
        draw: impl FnOnce(&GpuRead, &Stage) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (kind, shape) = (read.kind(), (read.size(), format));
        let is_outdated = |slot: &mut Slot| slot.kind == kind && slot.picture.shape != shape;
        // SAFETY: the context is current.
        unsafe {
            for slot in self.spare.extract_if(.., is_outdated) {
                slot.destroy(gl);
            }
            let spare = self.spare.extract_if(.., |slot| slot.kind == kind).next();
            let slot = spare.map_or_else(|| Slot::new(gl, kind, shape), Ok)?;
            match draw(&read, &slot.picture).and_then(|()| fence(gl)) {
                Ok(fence) => self.scaling.push_back(Transfer { slot, fence, read }),
                Err(error) => return Err(self.abandon(slot, error)),
            }
        }
        Ok(())
    }

    /// Gives the recorder the pictures that have been read, and reads those that have been scaled.
    pub unsafe fn advance(
        &mut self,
        gl: &glow::Context,
        recorder: &mut Recorder,
    ) -> Result<(), Error> {
        // SAFETY: the context is current.
        unsafe {
            while let Some((slot, read)) = take_ready(gl, &mut self.reading) {
                let result = slot.submit(gl, recorder, read);
                self.spare.push(slot);
                result?;
            }
            while let Some((slot, read)) = take_ready(gl, &mut self.scaling) {
                slot.read(gl);
                match fence(gl) {
                    Ok(fence) => self.reading.push_back(Transfer { slot, fence, read }),
                    Err(error) => return Err(self.abandon(slot, error)),
                }
            }
        }
        Ok(())
    }

    pub unsafe fn destroy(self, gl: &glow::Context) {
        // SAFETY: the context is current, and these objects are its own.
        unsafe {
            for Transfer { slot, fence, .. } in self.scaling.into_iter().chain(self.reading) {
                gl.delete_sync(fence);
                slot.destroy(gl);
            }
            for slot in self.spare {
                slot.destroy(gl);
            }
        }
    }

    fn abandon(&mut self, slot: Slot, error: Error) -> Error {
        self.spare.push(slot);
        error
    }
}

unsafe fn fence(gl: &glow::Context) -> Result<glow::Fence, Error> {
    // SAFETY: the context is current.
    unsafe { gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }.map_err(Error::Driver)
}

unsafe fn is_ready(gl: &glow::Context, queue: &VecDeque<Transfer>) -> bool {
    // SAFETY: the context is current and the fence is its own. With no timeout this only asks.
    let ask = |fence| unsafe { gl.client_wait_sync(fence, glow::SYNC_FLUSH_COMMANDS_BIT, 0) };
    queue.front().is_some_and(|transfer| ask(transfer.fence) != glow::TIMEOUT_EXPIRED)
}

unsafe fn take_ready(
    gl: &glow::Context,
    queue: &mut VecDeque<Transfer>,
) -> Option<(Slot, GpuRead)> {
    // SAFETY: the context is current, and the fence is its own.
    unsafe {
        let Transfer { slot, fence, read } = is_ready(gl, queue).then(|| queue.pop_front())??;
        gl.delete_sync(fence);
        Some((slot, read))
    }
}

impl Slot {
    unsafe fn new(gl: &glow::Context, kind: ReadKind, shape: Shape) -> Result<Self, Error> {
        // SAFETY: the context is current, and no call here takes a pointer.
        unsafe {
            let picture = Stage::new(gl, shape)?;
            let slot = Self { kind, picture, buffer: gl.create_buffer().map_err(Error::Driver)? };
            gl.bind_buffer(PIXEL_PACK_BUFFER, Some(slot.buffer));
            gl.buffer_data_size(PIXEL_PACK_BUFFER, slot.bytes(), glow::STREAM_READ);
            Ok(slot)
        }
    }

    /// `Readback` refuses any size whose bytes would overflow.
    fn bytes(&self) -> i32 {
        let ((width, height), _) = self.picture.shape;
        (width * height * 4) as i32
    }

    unsafe fn read(&self, gl: &glow::Context) {
        let ((width, height), _) = self.picture.shape;
        let (width, height) = (width as i32, height as i32);
        // SAFETY: the context is current. With a pack buffer bound, the read goes to that buffer,
        // whose bounds the driver checks.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.picture.framebuffer));
            gl.bind_buffer(PIXEL_PACK_BUFFER, Some(self.buffer));
            let destination = glow::PixelPackData::BufferOffset(0);
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, destination);
        }
    }

    unsafe fn submit(
        &self,
        gl: &glow::Context,
        recorder: &mut Recorder,
        read: GpuRead,
    ) -> Result<(), Error> {
        let ((width, height), _) = self.picture.shape;
        // SAFETY: the context is current. A mapping that is not null is as long as was asked, and
        // the slice is gone before it is unmapped.
        unsafe {
            gl.bind_buffer(PIXEL_PACK_BUFFER, Some(self.buffer));
            let start = gl.map_buffer_range(PIXEL_PACK_BUFFER, 0, self.bytes(), glow::MAP_READ_BIT);
            if start.is_null() {
                return Err(Error::Driver("a pixel buffer cannot be mapped".into()));
            }
            let pixels = slice::from_raw_parts(start, self.bytes() as usize);
            let result = Frame::rgba(pixels, width, height)
                .and_then(|frame| recorder.submit_read(read, frame.bottom_up()));
            gl.unmap_buffer(PIXEL_PACK_BUFFER);
            result?;
        }
        Ok(())
    }

    unsafe fn destroy(self, gl: &glow::Context) {
        // SAFETY: the context is current, and these objects are its own.
        unsafe {
            gl.delete_buffer(self.buffer);
            self.picture.destroy(gl);
        }
    }
}
