//! The pixel buffers that carry captures from the GPU, oldest first.
//!
//! Every function needs its context to be current. Those that bind need a
//! [`SavedState`](crate::state::SavedState) too.

use std::{collections::VecDeque, slice};

use gifreplay::{Frame, Recorder, Ticket};
use glow::{HasContext, PIXEL_PACK_BUFFER};

use crate::Error;

/// One more than the frames that a GPU usually runs behind.
const SLOTS: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Ring {
    in_flight: VecDeque<(Slot, glow::Fence, Ticket)>,
    spare: Vec<Slot>,
}

#[derive(Debug)]
struct Slot {
    buffer: glow::Buffer,
    width: u32,
    height: u32,
}

impl Ring {
    pub fn len(&self) -> usize {
        self.in_flight.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() == SLOTS
    }

    /// Whether the oldest transfer is over.
    pub unsafe fn has_arrival(&self, gl: &glow::Context) -> bool {
        // SAFETY: the context is current and the fence is its own. With no timeout this only asks.
        let ask = |fence| unsafe { gl.client_wait_sync(fence, glow::SYNC_FLUSH_COMMANDS_BIT, 0) };
        self.in_flight.front().is_some_and(|&(_, fence, _)| ask(fence) != glow::TIMEOUT_EXPIRED)
    }

    /// Starts reading the framebuffer that is bound.
    pub unsafe fn send(
        &mut self,
        gl: &glow::Context,
        (width, height): (u32, u32),
        ticket: Ticket,
    ) -> Result<(), Error> {
        // SAFETY: the context is current. With a pack buffer bound, the read goes to that buffer,
        // whose bounds the driver checks.
        unsafe {
            let old = self.spare.pop();
            let buffer = match &old {
                Some(slot) => slot.buffer,
                None => gl.create_buffer().map_err(Error::Driver)?,
            };
            let slot = Slot { buffer, width, height };
            gl.bind_buffer(PIXEL_PACK_BUFFER, Some(buffer));
            if old.is_none_or(|old| old.bytes() != slot.bytes()) {
                gl.buffer_data_size(PIXEL_PACK_BUFFER, slot.bytes(), glow::STREAM_READ);
            }
            let (width, height) = (width as i32, height as i32);
            let destination = glow::PixelPackData::BufferOffset(0);
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, destination);
            match gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) {
                Ok(fence) => self.in_flight.push_back((slot, fence, ticket)),
                Err(cause) => {
                    self.spare.push(slot);
                    return Err(Error::Driver(cause));
                }
            }
        }
        Ok(())
    }

    /// Gives the recorder every transfer that is over.
    pub unsafe fn deliver(
        &mut self,
        gl: &glow::Context,
        recorder: &mut Recorder,
    ) -> Result<(), Error> {
        // SAFETY: the context is current, and the fence and the buffer are its own.
        unsafe {
            while self.has_arrival(gl)
                && let Some((slot, fence, ticket)) = self.in_flight.pop_front()
            {
                gl.delete_sync(fence);
                let result = slot.submit(gl, recorder, ticket);
                self.spare.push(slot);
                result?;
            }
        }
        Ok(())
    }

    pub unsafe fn destroy(&mut self, gl: &glow::Context) {
        // SAFETY: the context is current, and these objects are its own.
        unsafe {
            for (slot, fence, _) in self.in_flight.drain(..) {
                gl.delete_sync(fence);
                self.spare.push(slot);
            }
            for slot in self.spare.drain(..) {
                gl.delete_buffer(slot.buffer);
            }
        }
    }
}

impl Slot {
    /// `Readback` refuses any size whose bytes would overflow.
    fn bytes(&self) -> i32 {
        (self.width * self.height * 4) as i32
    }

    unsafe fn submit(
        &self,
        gl: &glow::Context,
        recorder: &mut Recorder,
        ticket: Ticket,
    ) -> Result<(), Error> {
        // SAFETY: the context is current. A mapping that is not null is as long as was asked, and
        // the slice is gone before it is unmapped.
        unsafe {
            gl.bind_buffer(PIXEL_PACK_BUFFER, Some(self.buffer));
            let start = gl.map_buffer_range(PIXEL_PACK_BUFFER, 0, self.bytes(), glow::MAP_READ_BIT);
            if start.is_null() {
                return Err(Error::Driver("a pixel buffer cannot be mapped".into()));
            }
            let pixels = slice::from_raw_parts(start, self.bytes() as usize);
            let result = Frame::rgba(pixels, self.width, self.height)
                .and_then(|frame| recorder.submit(ticket, frame.bottom_up()));
            gl.unmap_buffer(PIXEL_PACK_BUFFER);
            result?;
        }
        Ok(())
    }
}
