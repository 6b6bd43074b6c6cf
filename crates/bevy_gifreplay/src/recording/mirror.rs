//! A readable copy of what the recorded cameras put on their target, built as Bevy builds that:
//! with its blit, each camera's blending, and each camera's viewport.

use bevy::{
    camera::{CameraOutputMode, NormalizedRenderTarget},
    core_pipeline::blit::{BlitPipeline, BlitPipelineKey},
    image::ToExtents,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_resource::{
            BlendState, CachedRenderPipelineId, LoadOp, Operations, PipelineCache,
            RenderPassColorAttachment, RenderPassDescriptor, SpecializedRenderPipelines, StoreOp,
            Texture, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages,
            TextureView,
        },
        renderer::{RenderContext, RenderDevice, ViewQuery},
        sync_world::MainEntity,
        view::ViewTarget,
    },
};

use super::Subject;
use crate::{
    release::{Spaces, compositing_space},
    replay::Shared,
};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

#[derive(Resource, Default)]
pub(crate) struct Mirror {
    texture: Option<(Texture, TextureView)>,
    /// The part of the cameras' target that is recorded.
    area: URect,
    /// The cameras that this frame still has to draw. Empty if the frame is not wanted.
    layers: Vec<(Entity, CachedRenderPipelineId)>,
    is_started: bool,
}

impl Mirror {
    /// This frame's picture, once its cameras have run, if one was wanted and could be drawn.
    pub fn picture(&self) -> Option<&Texture> {
        self.texture.as_ref().filter(|_| self.is_started).map(|(texture, _)| texture)
    }

    fn fit(&mut self, device: &RenderDevice, area: URect) {
        self.area = area;
        let size = area.size().to_extents();
        if self.texture.as_ref().is_none_or(|(texture, _)| texture.size() != size) {
            let texture = device.create_texture(&TextureDescriptor {
                label: Some("gifreplay mirror"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format: FORMAT,
                usage: TextureUsages::RENDER_ATTACHMENT
                    | TextureUsages::TEXTURE_BINDING
                    | TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            let view = texture.create_view(&default());
            self.texture = Some((texture, view));
        }
    }
}

pub(super) fn prepare(
    mut mirror: ResMut<Mirror>,
    subject: Res<Subject>,
    replay: Res<Shared>,
    cameras: Query<(Entity, &MainEntity, &ExtractedCamera), With<ViewTarget>>,
    spaces: Spaces,
    device: Res<RenderDevice>,
    blit: Res<BlitPipeline>,
    mut pipelines: ResMut<SpecializedRenderPipelines<BlitPipeline>>,
    mut cache: ResMut<PipelineCache>,
) {
    mirror.layers.clear();
    mirror.is_started = false;
    if subject.purpose.serial.is_none() && !replay.lock().recorder().is_due(subject.time) {
        return;
    }
    let mut recorded: Vec<_> = cameras
        .iter()
        .filter(|(_, main, camera)| is_recorded(&subject, main.id(), camera))
        .map(|(entity, _, camera)| (entity, camera))
        .collect();
    recorded.sort_by_key(|(_, camera)| camera.order);
    let Some(&(_, last)) = recorded.last() else { return };
    recorded.retain(|(_, camera)| camera.target == last.target);

    let is_window = subject.cameras.is_empty();
    let areas =
        recorded.iter().map(|(_, camera)| if is_window { whole(camera) } else { viewport(camera) });
    let area = areas.reduce(|all, one| all.union(one)).unwrap_or_default();
    if area.is_empty() {
        return;
    }
    mirror.fit(&device, area);
    for (index, &(entity, camera)) in recorded.iter().enumerate() {
        let key = BlitPipelineKey {
            target_format: FORMAT,
            blend_state: blending(camera).filter(|_| is_window || index > 0),
            samples: 1,
            source_space: compositing_space(&spaces, entity),
        };
        let pipeline = pipelines.specialize(&cache, &blit, key);
        cache.block_on_render_pipeline(pipeline);
        // Its shader loads in the first frames. A picture that lacks a camera is worse than none.
        if cache.get_render_pipeline(pipeline).is_none() {
            return mirror.layers.clear();
        }
        mirror.layers.push((entity, pipeline));
    }
}

pub(super) fn draw(
    mut mirror: ResMut<Mirror>,
    view: ViewQuery<(Entity, &ViewTarget, &ExtractedCamera)>,
    blit: Res<BlitPipeline>,
    cache: Res<PipelineCache>,
    usual_clear_color: Res<ClearColor>,
    mut context: RenderContext,
) {
    let (entity, target, camera) = view.into_inner();
    let layer = mirror.layers.iter().find(|(own, _)| *own == entity);
    let pipeline = layer.and_then(|&(_, pipeline)| cache.get_render_pipeline(pipeline));
    let (Some(pipeline), Some((_, output))) = (pipeline, &mirror.texture) else { return };
    let clear_color = match camera.output_mode {
        CameraOutputMode::Write { clear_color: ClearColorConfig::Custom(color), .. } => color,
        _ => usual_clear_color.0,
    };
    let load = if mirror.is_started {
        LoadOp::Load
    } else {
        LoadOp::Clear(clear_color.to_linear().into())
    };
    let source =
        blit.create_bind_group(context.render_device(), target.main_texture_view(), &cache);
    let mut pass = context.command_encoder().begin_render_pass(&RenderPassDescriptor {
        label: Some("gifreplay mirror"),
        color_attachments: &[Some(RenderPassColorAttachment {
            view: output,
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load, store: StoreOp::Store },
        })],
        ..default()
    });
    // The blit covers the whole target, which is moved so that the recorded part is at the origin.
    let (origin, size) = (-mirror.area.min.as_vec2(), whole(camera).size().as_vec2());
    pass.set_viewport(origin.x, origin.y, size.x, size.y, 0.0, 1.0);
    let part = viewport(camera).intersect(mirror.area);
    let corner = part.min.saturating_sub(mirror.area.min);
    pass.set_scissor_rect(corner.x, corner.y, part.width(), part.height());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &source, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    mirror.is_started = true;
}

fn is_recorded(subject: &Subject, entity: Entity, camera: &ExtractedCamera) -> bool {
    if !subject.cameras.is_empty() {
        return subject.cameras.contains(&entity);
    }
    let window = match &camera.target {
        Some(NormalizedRenderTarget::Window(window)) => window.entity(),
        _ => return false,
    };
    Some(window) == subject.window
        && Some(entity) != subject.overlay.camera
        && !matches!(camera.output_mode, CameraOutputMode::Skip)
}

fn blending(camera: &ExtractedCamera) -> Option<BlendState> {
    match camera.output_mode {
        CameraOutputMode::Write { blend_state: Some(own), .. } => Some(own),
        _ => (camera.sorted_camera_index_for_target > 0).then_some(BlendState::ALPHA_BLENDING),
    }
}

fn whole(camera: &ExtractedCamera) -> URect {
    URect::from_corners(UVec2::ZERO, camera.physical_target_size.unwrap_or_default())
}

fn viewport(camera: &ExtractedCamera) -> URect {
    camera.viewport.as_ref().map_or(whole(camera), |viewport| {
        let corner = viewport.physical_position;
        URect::from_corners(corner, corner + viewport.physical_size).intersect(whole(camera))
    })
}
