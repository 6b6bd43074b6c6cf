//! The buffers that carry captures from the GPU, oldest first.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use gifreplay::{
    Frame, Recorder,
    adapter::{GpuRead, ReadKind},
};

use super::wgpu;

/// One more than the frames that a GPU usually runs behind.
const SLOTS: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Ring {
    in_flight: VecDeque<Transfer>,
    spare: Vec<(ReadKind, wgpu::Buffer)>,
}

#[derive(Debug)]
struct Transfer {
    buffer: wgpu::Buffer,
    size: wgpu::Extent3d,
    read: GpuRead,
    /// Whether the mapping succeeded, once wgpu has said.
    mapped: Arc<OnceLock<bool>>,
}

impl Ring {
    pub fn len(&self) -> usize {
        self.in_flight.iter().filter(|transfer| transfer.read.kind() == ReadKind::Capture).count()
    }

    pub fn is_full(&self) -> bool {
        self.len() == SLOTS
    }

    /// Whether the oldest transfer is over. wgpu drops its callback unheard if the encoder is never
    /// submitted, so this watches for the drop rather than for the answer.
    pub fn has_arrival(&self) -> bool {
        self.in_flight.front().is_some_and(|transfer| Arc::strong_count(&transfer.mapped) == 1)
    }

    /// Copies an RGBA texture into a buffer, which is mapped once `encoder` has run.
    pub fn send(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        read: GpuRead,
    ) {
        let size = texture.size();
        let bytes = u64::from(stride(size)) * u64::from(size.height);
        let spare = self.spare.extract_if(.., |(_, buffer)| buffer.size() == bytes).next();
        let buffer = spare.map(|(_, buffer)| buffer).unwrap_or_else(|| {
            // If there are spares of this read's kind, their size has passed.
            self.spare.retain(|(kind, _)| *kind != read.kind());
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("gifreplay readback"),
                size: bytes,
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride(size)), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, size);

        let mapped = Arc::new(OnceLock::new());
        let answer = mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = answer.set(result.is_ok());
        });
        self.in_flight.push_back(Transfer { buffer, size, read, mapped });
    }

    /// Gives the recorder every transfer that is over.
    pub fn deliver(&mut self, recorder: &mut Recorder) -> gifreplay::Result<()> {
        while self.has_arrival()
            && let Some(Transfer { buffer, size, read, mapped }) = self.in_flight.pop_front()
        {
            if mapped.get() != Some(&true) {
                continue;
            }
            let Some(pixels) = buffer.get_mapped_range(..).into_view() else { continue };
            let kind = read.kind();
            let result = Frame::rgba(&pixels, size.width, size.height)
                .and_then(|frame| frame.with_stride(stride(size) as usize))
                .and_then(|frame| recorder.submit_read(read, frame));
            drop(pixels);
            buffer.unmap();
            self.spare.push((kind, buffer));
            result?;
        }
        Ok(())
    }
}

/// What reading a buffer gives: a view in wgpu 29, and a result in later releases.
trait MappedRange {
    fn into_view(self) -> Option<wgpu::BufferView>;
}

impl MappedRange for wgpu::BufferView {
    fn into_view(self) -> Option<wgpu::BufferView> {
        Some(self)
    }
}

impl<E> MappedRange for Result<wgpu::BufferView, E> {
    fn into_view(self) -> Option<wgpu::BufferView> {
        self.ok()
    }
}

fn stride(size: wgpu::Extent3d) -> u32 {
    (size.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
