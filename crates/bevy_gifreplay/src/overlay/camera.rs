//! Which camera draws the overlay.

use bevy::{
    camera::{CameraOutputMode, NormalizedRenderTarget, RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::render_resource::BlendState,
    window::PrimaryWindow,
};

/// What the render world keeps out of the recording. They exist only while something is showing.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct OverlayEntities {
    pub root: Option<Entity>,
    pub camera: Option<Entity>,
}

/// Uses the window's last camera if that fills it. A split screen, a minimap or a game with no
/// camera gets one for the overlay alone.
pub(super) fn attach(
    mut commands: Commands,
    mut overlay: ResMut<OverlayEntities>,
    window: Query<Entity, With<PrimaryWindow>>,
    cameras: Query<(Entity, &Camera, &RenderTarget, Has<Camera2d>, Has<Camera3d>)>,
    attached: Query<&UiTargetCamera>,
) {
    if overlay.root.is_none() && overlay.camera.is_none() {
        return;
    }
    // The game may have despawned it, as when it clears a level.
    let own = overlay.camera.take().filter(|&own| cameras.contains(own));
    let window = window.single().ok();
    let games = cameras
        .iter()
        .filter(|&(entity, camera, target, ..)| {
            Some(entity) != own && camera.is_active && is_on_window(target, window)
        })
        .max_by_key(|(_, camera, ..)| camera.order)
        .filter(|&(_, camera, _, is_2d, is_3d)| (is_2d || is_3d) && fills_target(camera))
        .map(|(entity, ..)| entity);

    if let Some(root) = overlay.root {
        let camera = games.unwrap_or_else(|| {
            *overlay.camera.insert(own.unwrap_or_else(|| commands.spawn(own_camera()).id()))
        });
        if !attached.get(root).is_ok_and(|attached| attached.0 == camera) {
            commands.entity(root).insert(UiTargetCamera(camera));
        }
    }
    if let Some(unused) = own.filter(|_| overlay.camera.is_none()) {
        commands.entity(unused).despawn();
    }
}

pub(crate) fn is_on_window(target: &RenderTarget, primary: Option<Entity>) -> bool {
    match target.normalize(primary) {
        Some(NormalizedRenderTarget::Window(window)) => Some(window.entity()) == primary,
        _ => false,
    }
}

fn fills_target(camera: &Camera) -> bool {
    camera.physical_viewport_size() == camera.physical_target_size()
        && !matches!(camera.output_mode, CameraOutputMode::Skip)
}

fn own_camera() -> impl Bundle {
    let camera = Camera {
        // The render world moves it to the end.
        order: isize::MIN,
        clear_color: ClearColorConfig::Custom(Color::NONE),
        output_mode: CameraOutputMode::Write {
            blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            clear_color: ClearColorConfig::Default,
        },
        ..default()
    };
    (Name::new("gifreplay overlay camera"), Camera2d, camera, Msaa::Off, RenderLayers::none())
}
