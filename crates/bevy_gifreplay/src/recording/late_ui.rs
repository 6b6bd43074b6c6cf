//! Draws the overlay after the frame has been mirrored, though it shares a camera with the game's UI.
//!
//! A camera of its own would be simpler, but would stop every system of the game that expects a
//! single camera, for as long as a toast is showing.

use bevy::{
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_phase::{SortedRenderPhase, ViewSortedRenderPhases},
        render_resource::RenderPassDescriptor,
        renderer::{RenderContext, ViewQuery},
        sync_world::MainEntity,
        view::{ExtractedView, RetainedViewEntity, ViewTarget},
    },
    ui_render::{TransparentUi, UiCameraView},
};

use super::Subject;

/// This frame's overlay, and the view that it was taken from.
#[derive(Resource, Default)]
pub(super) struct LateUi(Option<(RetainedViewEntity, SortedRenderPhase<TransparentUi>)>);

/// Takes the overlay out of Bevy's UI pass. It is on top, so it is everything from its root on,
/// and the root's shadow keeps any batch from running across the cut.
pub(super) fn hold_back(
    mut late: ResMut<LateUi>,
    subject: Res<Subject>,
    mut phases: ResMut<ViewSortedRenderPhases<TransparentUi>>,
) {
    late.0 = subject.overlay.root.and_then(|root| {
        phases.iter_mut().find_map(|(view, phase)| {
            let first = phase.items.keys().position(|(_, main)| main.id() == root)?;
            let items = phase.items.split_off(first);
            Some((*view, SortedRenderPhase { items, transient_items: Vec::new() }))
        })
    });
}

pub(super) fn draw(
    world: &World,
    late: Res<LateUi>,
    camera: ViewQuery<(&UiCameraView, &ViewTarget)>,
    views: Query<&ExtractedView>,
    mut context: RenderContext,
) {
    let (&UiCameraView(view), target) = camera.into_inner();
    let Some((owner, overlay)) = &late.0 else { return };
    if !views.get(view).is_ok_and(|view| view.retained_view_entity == *owner) {
        return;
    }
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("gifreplay overlay"),
        color_attachments: &[Some(target.get_unsampled_color_attachment())],
        ..default()
    });
    if let Err(error) = overlay.render(&mut pass, world, view) {
        error!("could not draw the replay overlay: {error}");
    }
}

/// Where the overlay does need a camera, that is last here. In the game's world it is first, or
/// Bevy would move the game's UI to it.
pub(super) fn raise_camera(
    subject: Res<Subject>,
    mut cameras: Query<(&MainEntity, &mut ExtractedCamera)>,
) {
    for (entity, mut camera) in &mut cameras {
        if Some(entity.id()) == subject.overlay.camera {
            camera.order = isize::MAX;
        }
    }
}
