//! The overlay and the toasts. Each frame the [view] lists its shapes, and [nodes] makes Bevy's UI
//! match the list.

pub(crate) mod camera;
mod canvas;
mod input;
mod nodes;
mod pictures;
mod pointer;
mod view;

use bevy::{
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
    window::PrimaryWindow,
};

pub(crate) use self::input::Bindings;
use self::{canvas::Canvas, pictures::Pictures, pointer::Pointer};
use crate::replay::Shared;

/// The overlay's font. Insert one to match the game, or for a language that the built-in font
/// lacks: it covers Latin, Greek and Cyrillic.
#[derive(Resource, Clone, Debug, Default)]
pub struct OverlayFont(FontSource);

impl OverlayFont {
    /// From a `Handle<Font>` or a family's name.
    pub fn new(font: impl Into<FontSource>) -> Self {
        Self(font.into())
    }
}

/// What the render world keeps out of the recording. They exist only while something is showing.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct OverlayEntities {
    pub root: Option<Entity>,
    pub camera: Option<Entity>,
}

/// Whether the player last used a gamepad, which picks the hint.
#[derive(Resource, Default)]
struct UsesGamepad(bool);

pub(crate) fn set_up(app: &mut App) {
    #[cfg(feature = "font")]
    if !app.world().contains_resource::<OverlayFont>() {
        let font = Font::from_bytes(epaint_default_fonts::UBUNTU_LIGHT.into());
        let font = app.world_mut().add_asset(font);
        app.insert_resource(OverlayFont::new(font));
    }
    app.init_resource::<OverlayFont>()
        .init_resource::<OverlayEntities>()
        .init_resource::<UsesGamepad>()
        .init_resource::<Pointer>()
        .init_resource::<Pictures>()
        .init_resource::<Canvas>();
}

pub(crate) fn input_systems() -> ScheduleConfigs<ScheduleSystem> {
    (pointer::read, input::read_keyboard, input::read_gamepads).chain()
}

pub(crate) fn drawing_systems() -> ScheduleConfigs<ScheduleSystem> {
    (pointer::free_cursor, pictures::upload, draw, nodes::update, camera::attach).chain()
}

fn draw(
    mut canvas: ResMut<Canvas>,
    replay: Res<Shared>,
    pictures: Res<Pictures>,
    pointer: Res<Pointer>,
    uses_gamepad: Res<UsesGamepad>,
    window: Query<&Window, With<PrimaryWindow>>,
) {
    let hovered = pointer.position.and_then(|point| canvas.target_at(point));
    let Ok(window) = window.single() else { return *canvas = Canvas::default() };
    *canvas = Canvas::new(window.size(), view::SIZE);
    view::draw(&mut canvas, &replay.lock(), &pictures, hovered, uses_gamepad.0);
}
