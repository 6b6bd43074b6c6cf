//! The game, in OpenGL.

#![allow(unsafe_code, reason = "every OpenGL call is unsafe")]

use std::{collections::VecDeque, time::Duration};

use gifreplay::{Frame, Recorder};
use gifreplay_glow::glow::{self, HasContext};
use gifreplay_glow::{Readback, Source};
use headless_gpu::{Gl, GlApi};

use crate::{Mode, Renderer};

pub struct Game {
    gl: Gl,
    size: (u32, u32),
    pictures: Vec<glow::Framebuffer>,
    target: glow::Framebuffer,
    submitted: VecDeque<glow::Fence>,
    readback: Readback,
    blocking: Vec<u8>,
}

impl Game {
    pub fn new(size: (u32, u32), pictures: &[Vec<u8>]) -> Self {
        let gl = Gl::open(GlApi::Desktop);
        Self {
            size,
            pictures: pictures.iter().map(|rgba| gl.framebuffer_of(size, rgba)).collect(),
            target: gl.framebuffer(size, glow::RGBA8, 0),
            submitted: VecDeque::new(),
            readback: Readback::new(),
            blocking: vec![0; pictures[0].len()],
            gl,
        }
    }
}

impl Renderer for Game {
    const MODES: &[(Mode, &str)] =
        &[(Mode::Off, "off"), (Mode::Capture, "capture"), (Mode::Blocking, "blocking")];

    fn name(&self) -> String {
        // SAFETY: the context is current.
        format!("OpenGL on {}", unsafe { self.gl.get_parameter_string(glow::RENDERER) })
    }

    fn frame(&mut self, picture: usize, mode: Mode, recorder: &mut Recorder, time: Duration) {
        let (gl, (width, height)) = (&*self.gl, self.size);
        let (w, h) = (width as i32, height as i32);
        // SAFETY: the context is current, and `blocking` holds a whole frame.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.pictures[picture]));
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.target));
            gl.blit_framebuffer(0, 0, w, h, 0, h, w, 0, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            match mode {
                Mode::Capture => {
                    let source = Source::framebuffer(self.target, width, height);
                    self.readback.capture(recorder, gl, source, time).unwrap();
                }
                Mode::Blocking if recorder.is_due(time) => {
                    let pixels = glow::PixelPackData::Slice(Some(&mut self.blocking));
                    gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.target));
                    gl.read_pixels(0, 0, w, h, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
                    let frame = Frame::rgba(&self.blocking, width, height).unwrap();
                    recorder.push(frame.bottom_up(), time).unwrap();
                }
                _ => {}
            }
            self.submitted.push_back(gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0).unwrap());
            gl.flush();
        }
    }

    fn present(&mut self) {
        if self.submitted.len() > 1
            && let Some(fence) = self.submitted.pop_front()
        {
            // SAFETY: the context is current, and the fence is its own.
            unsafe {
                self.gl.client_wait_sync(fence, 0, i32::MAX);
                self.gl.delete_sync(fence);
            }
        }
    }

    fn finish(&mut self, recorder: &mut Recorder) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.finish();
            while self.readback.in_flight() > 0 {
                self.readback.collect(recorder, &self.gl).unwrap();
            }
        }
    }
}
