//! The game, in wgpu.

use std::{collections::VecDeque, time::Duration};

use gifreplay::{Frame, Recorder};
use gifreplay_wgpu::Readback;
use headless_gpu::Gpu;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, util::TextureBlitter};

use crate::{Mode, Renderer};

const FORMAT: TextureFormat = TextureFormat::Bgra8Unorm;

pub struct Game {
    gpu: Gpu,
    pictures: Vec<wgpu::TextureView>,
    blitter: TextureBlitter,
    target: wgpu::TextureView,
    submitted: VecDeque<wgpu::SubmissionIndex>,
    readback: Readback,
    blocking: wgpu::Buffer,
}

impl Game {
    pub fn new(size: (u32, u32), pictures: &[Vec<u8>]) -> Self {
        let gpu = Gpu::open(wgpu::Backends::PRIMARY);
        let (device, sampled) = (&gpu.device, TextureUsages::TEXTURE_BINDING);
        let view = |texture: wgpu::Texture| texture.create_view(&Default::default());
        let upload = |rgba: &Vec<u8>| gpu.texture(size, TextureFormat::Rgba8Unorm, sampled, rgba);
        let usage = sampled | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        Self {
            pictures: pictures.iter().map(upload).map(view).collect(),
            blitter: TextureBlitter::new(device, FORMAT),
            target: view(device.create_texture(&Gpu::descriptor(size, FORMAT, usage))),
            submitted: VecDeque::new(),
            readback: Readback::new(device),
            blocking: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: (size.0 * size.1 * 4).into(),
                usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
                mapped_at_creation: false,
            }),
            gpu,
        }
    }

    fn read_and_wait(&self, recorder: &mut Recorder, time: Duration) {
        let (texture, buffer) = (self.target.texture(), &self.blocking);
        let bytes_per_row = Some(texture.width() * 4);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.wait();
        Frame::bgra(&buffer.get_mapped_range(..).unwrap(), texture.width(), texture.height())
            .and_then(|frame| recorder.push(frame, time))
            .unwrap();
        buffer.unmap();
    }
}

impl Renderer for Game {
    const MODES: &[(Mode, &str)] = &[
        (Mode::Off, "off"),
        (Mode::Encode, "encode"),
        (Mode::Capture, "capture"),
        (Mode::Blocking, "blocking"),
    ];

    fn name(&self) -> String {
        format!("wgpu ({}) on {}", self.gpu.info.backend, self.gpu.info.name)
    }

    fn frame(&mut self, picture: usize, mode: Mode, recorder: &mut Recorder, time: Duration) {
        let Gpu { device, queue, .. } = &self.gpu;
        let mut encoder = device.create_command_encoder(&Default::default());
        self.blitter.copy(device, &mut encoder, &self.pictures[picture], &self.target);
        if let Mode::Encode = mode {
            self.readback.encode(recorder, &mut encoder, self.target.texture(), time).unwrap();
        }
        self.submitted.extend(queue.submit([encoder.finish()]));
        match mode {
            Mode::Capture => {
                self.readback.capture(recorder, queue, self.target.texture(), time).unwrap()
            }
            Mode::Blocking if recorder.is_due(time) => self.read_and_wait(recorder, time),
            _ => {}
        }
    }

    fn present(&mut self) {
        if self.submitted.len() > 1 {
            let submission_index = self.submitted.pop_front();
            self.gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).unwrap();
        }
    }

    fn finish(&mut self, recorder: &mut Recorder) {
        self.gpu.wait();
        self.readback.collect(recorder).unwrap();
    }
}
