//! The overlay's images, as Bevy's assets.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageSampler, ToExtents},
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
};

use crate::{OverlayToggled, replay::Shared};

const TRIANGLE_SIDE: u32 = 32;

pub(super) struct Picture {
    pub image: Handle<Image>,
    pub size: Vec2,
}

#[derive(Resource)]
pub(super) struct Pictures {
    /// With the index of its frame.
    pub preview: Option<(usize, Picture)>,
    pub thumbnails: Vec<Picture>,
    pub triangle: Handle<Image>,
}

impl FromWorld for Pictures {
    fn from_world(world: &mut World) -> Self {
        Self { preview: None, thumbnails: Vec::new(), triangle: world.add_asset(triangle()) }
    }
}

pub(super) fn upload(
    mut pictures: ResMut<Pictures>,
    mut toggles: MessageReader<OverlayToggled>,
    mut images: ResMut<Assets<Image>>,
    replay: Res<Shared>,
) -> Result {
    if toggles.read().count() > 0 {
        pictures.preview = None;
        pictures.thumbnails.clear();
    }
    let mut replay = replay.lock();
    for thumbnail in replay.thumbnails().iter().skip(pictures.thumbnails.len()) {
        let image = convert(thumbnail);
        pictures.thumbnails.push(Picture { size: image.size_f32(), image: images.add(image) });
    }
    let Some((index, frame)) = replay.preview() else { return Ok(()) };
    match &mut pictures.preview {
        Some((shown, _)) if *shown == index => {}
        Some((shown, picture)) => {
            *shown = index;
            images.insert(&picture.image, convert(frame))?;
        }
        empty => {
            let image = convert(frame);
            *empty = Some((index, Picture { size: image.size_f32(), image: images.add(image) }));
        }
    }
    Ok(())
}

fn convert(image: &gifreplay::Image) -> Image {
    smooth_image(UVec2::new(image.width(), image.height()), image.rgba().to_vec())
}

/// White, pointing right, with soft edges.
fn triangle() -> Image {
    let side = TRIANGLE_SIDE as f32;
    let pixels = (0..TRIANGLE_SIDE * TRIANGLE_SIDE).flat_map(|index| {
        let point = UVec2::new(index % TRIANGLE_SIDE, index / TRIANGLE_SIDE).as_vec2() + 0.5;
        let from_base = point.x - side * 0.15;
        let from_side = (side * 0.95 - point.x) * 0.5 - (point.y - side / 2.0).abs() * 0.866;
        [255, 255, 255, ((from_base.min(from_side) / 2.0 + 0.5) * 255.0) as u8]
    });
    smooth_image(UVec2::splat(TRIANGLE_SIDE), pixels.collect())
}

/// Smooth even in a game whose images default to sharp pixels.
fn smooth_image(size: UVec2, rgba: Vec<u8>) -> Image {
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let image = Image::new(size.to_extents(), TextureDimension::D2, rgba, format, usage);
    Image { sampler: ImageSampler::linear(), ..image }
}
