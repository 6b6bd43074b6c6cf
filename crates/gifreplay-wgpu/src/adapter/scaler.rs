//! Scales any colour texture to 8-bit sRGB RGBA, on the GPU.

use gifreplay::{Filter, adapter::GpuRead};

use super::{
    Error,
    wgpu::{self, TextureFormat, TextureUsages, util::DeviceExt},
};

const OUTPUT_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Enough to read every pixel of a frame that is 16 times as wide as its capture.
const MAX_TAPS: u32 = 8;

#[derive(Debug)]
pub(crate) struct Scaler {
    device: wgpu::Device,
    from_srgb: wgpu::RenderPipeline,
    from_linear: wgpu::RenderPipeline,
    smooth: wgpu::Sampler,
    nearest: wgpu::Sampler,
    /// Stands in for a source that can be copied but not sampled.
    copy: Option<wgpu::Texture>,
    /// For each kind of read.
    outputs: [Option<wgpu::Texture>; 3],
}

impl Scaler {
    pub fn new(device: &wgpu::Device) -> Self {
        let shader = device.create_shader_module(wgpu::include_wgsl!("scale.wgsl"));
        let sampler = |filter| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        Self {
            device: device.clone(),
            from_srgb: pipeline(device, &shader, "from_srgb"),
            from_linear: pipeline(device, &shader, "from_linear"),
            smooth: sampler(wgpu::FilterMode::Linear),
            nearest: sampler(wgpu::FilterMode::Nearest),
            copy: None,
            outputs: Default::default(),
        }
    }

    /// Refuses a source that wgpu would refuse with a panic.
    pub fn check(&self, source: &wgpu::Texture) -> Result<(), Error> {
        let (dimension, format) = (source.dimension(), source.format());
        let is_filterable = format.sample_type(None, Some(self.device.features()))
            == Some(wgpu::TextureSampleType::Float { filterable: true });
        if source.sample_count() > 1 {
            Err(Error::Multisampled)
        } else if dimension != wgpu::TextureDimension::D2 || !is_filterable {
            Err(Error::Unsupported { dimension, format })
        } else if !source
            .usage()
            .intersects(TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC)
        {
            Err(Error::Unreadable)
        } else {
            Ok(())
        }
    }

    /// Scales a part of a source. The result lasts until the next such read's commands run.
    pub fn scale(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::TextureView,
        read: &GpuRead,
        is_linear: bool,
    ) -> wgpu::Texture {
        let pipeline = if is_linear { &self.from_linear } else { &self.from_srgb };
        let ([x, y, width, height], size) = (read.area(), read.size());
        let is_smooth = read.filter() != Filter::Nearest;
        let sampler = if is_smooth { &self.smooth } else { &self.nearest };
        // A bilinear tap covers two pixels a side.
        let taps =
            |from: u32, to: u32| if is_smooth { from.div_ceil(to * 2).min(MAX_TAPS) } else { 1 };
        let part = [x, y, width, height, taps(width, size.0), taps(height, size.1), 0, 0];
        let part = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("gifreplay part"),
            contents: part.map(|number| (number as f32).to_le_bytes()).as_flattened(),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("gifreplay source"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(source),
                },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::Sampler(sampler),
                },
                wgpu::BindGroupEntry { binding: 2, resource: part.as_entire_binding() },
            ],
        });
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let output = &mut self.outputs[read.kind() as usize];
        let output = reuse(output, &self.device, size, OUTPUT_FORMAT, usage);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("gifreplay scale"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &output.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
        output.clone()
    }

    /// The first layer and level of a [checked](Self::check) source, or of a copy if it cannot be sampled.
    pub fn sampled_view(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(TextureUsages::TEXTURE_BINDING),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        };
        if source.usage().contains(TextureUsages::TEXTURE_BINDING) {
            return source.create_view(&descriptor);
        }
        let usage = TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING;
        let size = (source.width(), source.height());
        let copy = reuse(&mut self.copy, &self.device, size, source.format(), usage);
        encoder.copy_texture_to_texture(source.as_image_copy(), copy.as_image_copy(), copy.size());
        copy.create_view(&descriptor)
    }
}

/// Whether sampling this format gives linear light, as it does by convention.
pub(crate) fn samples_linear(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgb9e5Ufloat, Rgba16Float, Rgba32Float};
    format.remove_srgb_suffix() != format
        || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat | Rgb9e5Ufloat)
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    fragment: &str,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("gifreplay scale"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(OUTPUT_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The texture in `slot`, made anew if its size or format is not this one.
fn reuse<'a>(
    slot: &'a mut Option<wgpu::Texture>,
    device: &wgpu::Device,
    (width, height): (u32, u32),
    format: TextureFormat,
    usage: TextureUsages,
) -> &'a wgpu::Texture {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    slot.take_if(|texture| (texture.size(), texture.format()) != (size, format));
    slot.get_or_insert_with(|| {
        device.create_texture(&texture_descriptor! {
            label: Some("gifreplay"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    })
}
