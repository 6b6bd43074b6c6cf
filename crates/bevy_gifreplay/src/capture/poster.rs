//! A poster, drawn one tile a frame through the game's own cameras.

use std::vec;

use bevy::{camera::RenderTarget, prelude::*, window::PrimaryWindow};
use gifreplay::Frame;
use gifreplay_capture::{Poster, Tile};

use super::{Capture, NOT_DRAWN};
use crate::{
    ReplayCamera,
    overlay::{OverlayEntities, camera::is_on_window},
};

pub(super) struct InProgress {
    /// `None` once it has failed.
    poster: Option<Poster>,
    to_draw: vec::IntoIter<Tile>,
    /// This frame's.
    tile: Option<Tile>,
    /// Whether the game's time is paused for the poster, rather than by the game.
    holds_pause: bool,
}

impl InProgress {
    pub fn new(poster: Poster) -> Self {
        let to_draw = poster.tiles().collect::<Vec<_>>().into_iter();
        Self { poster: Some(poster), to_draw, tile: None, holds_pause: false }
    }

    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    pub fn has_ended(&self) -> bool {
        self.to_draw.len() == 0 && self.tile.is_none()
    }

    pub fn add(&mut self, tile: Tile, frame: Option<Frame<'_>>) -> Result<(), String> {
        let Some(poster) = &mut self.poster else { return Ok(()) };
        let added = frame.map(|frame| poster.add(tile, frame).map_err(|error| error.to_string()));
        added.unwrap_or(Err(NOT_DRAWN.into())).inspect_err(|_| self.abandon())
    }

    pub fn finish(self) -> Option<Poster> {
        self.poster
    }

    fn abandon(&mut self) {
        (self.poster, self.to_draw) = default();
    }
}

/// The cameras that are narrowed to a tile in this frame, with their own projections.
#[derive(Resource, Default)]
pub(super) struct Narrowed(Vec<(Entity, Mat4)>);

/// Narrows the finished matrix, which suits any projection, a custom one too.
pub(super) fn next_tile(
    mut capture: ResMut<Capture>,
    mut narrowed: ResMut<Narrowed>,
    mut time: ResMut<Time<Virtual>>,
    mut cameras: Query<(Entity, &mut Camera, &RenderTarget, Has<ReplayCamera>)>,
    window: Query<Entity, With<PrimaryWindow>>,
    overlay: Res<OverlayEntities>,
) {
    let Capture { poster: Some(poster), failures, .. } = &mut *capture else { return };
    let has_chosen = cameras.iter().any(|(.., is_chosen)| is_chosen);
    let mut recorded: Vec<_> = cameras
        .iter_mut()
        .filter(|(entity, camera, target, is_chosen)| {
            let is_games =
                is_on_window(target, window.single().ok()) && Some(*entity) != overlay.camera;
            camera.is_active && if has_chosen { *is_chosen } else { is_games }
        })
        .map(|(entity, camera, ..)| (entity, camera))
        .collect();
    let fills_picture = |camera: &Camera| match has_chosen {
        true => camera.physical_viewport_rect() == recorded[0].1.physical_viewport_rect(),
        false => camera.physical_viewport_size() == camera.physical_target_size(),
    };
    if poster.to_draw.len() > 0 && !recorded.iter().all(|(_, camera)| fills_picture(camera)) {
        failures.push("a poster cannot tile a split screen: give one camera a ReplayCamera".into());
        poster.abandon();
    }

    poster.tile = poster.to_draw.next();
    let Some(tile) = poster.tile else {
        if std::mem::take(&mut poster.holds_pause) {
            time.unpause();
        }
        return;
    };
    poster.holds_pause |= !time.is_paused();
    time.pause();
    for (entity, camera) in &mut recorded {
        let matrix = &mut camera.computed.clip_from_view;
        narrowed.0.push((*entity, *matrix));
        *matrix = Mat4::from_cols_array_2d(&tile.projection(matrix.to_cols_array_2d()));
    }
}

/// Runs first, so that the game's systems never see a tile's projection.
pub(super) fn widen_cameras(mut narrowed: ResMut<Narrowed>, mut cameras: Query<&mut Camera>) {
    for (entity, matrix) in narrowed.0.drain(..) {
        if let Ok(mut camera) = cameras.get_mut(entity) {
            camera.computed.clip_from_view = matrix;
        }
    }
}
