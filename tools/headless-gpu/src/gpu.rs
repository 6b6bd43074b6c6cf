//! A wgpu device.

use gifreplay_wgpu::wgpu::{self, util::DeviceExt};

/// A device and its queue.
pub struct Gpu {
    /// The adapter's name and kind.
    pub info: wgpu::AdapterInfo,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the default adapter among `backends`.
    pub fn open(backends: wgpu::Backends) -> Self {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .expect("there is a GPU, or an emulator (`cargo xtask test-engines` installs one)");
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Self { info: adapter.get_info(), device, queue }
    }

    /// A 2D texture, to be changed before it is made.
    pub fn descriptor(
        (width, height): (u32, u32),
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        }
    }

    /// A texture that holds `pixels`, which are in its own format.
    pub fn texture(
        &self,
        size: (u32, u32),
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        pixels: &[u8],
    ) -> wgpu::Texture {
        let descriptor = Self::descriptor(size, format, usage);
        self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), pixels)
    }

    /// Waits for all the work that has been submitted.
    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
}
