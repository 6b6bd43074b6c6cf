//! The overlay and the toasts. [`input`] gives Bevy's input to `gifreplay-ui`, [`painter`] makes UI
//! nodes of the shapes that come back, and [`camera`] finds a camera to draw them.

pub(crate) mod camera;
mod input;
mod painter;

use bevy::{
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};

pub use self::painter::OverlayFont;
pub(crate) use self::{camera::OverlayEntities, input::Controls};

pub(crate) fn set_up(app: &mut App) {
    #[cfg(feature = "font")]
    if !app.world().contains_resource::<OverlayFont>() {
        use gifreplay_ui::fonts::{BOLD, REGULAR};
        let [regular, bold] =
            [REGULAR, BOLD].map(|file| app.world_mut().add_asset(Font::from_bytes(file.into())));
        app.insert_resource(OverlayFont::new(regular).with_bold(bold));
    }
    app.init_resource::<OverlayFont>()
        .init_resource::<OverlayEntities>()
        .init_resource::<painter::DrawList>();
}

pub(crate) fn input_systems() -> ScheduleConfigs<ScheduleSystem> {
    (input::read_pointers, input::read_keyboard, input::read_gamepads).chain()
}

pub(crate) fn drawing_systems() -> ScheduleConfigs<ScheduleSystem> {
    (input::free_cursor, painter::lay_out, painter::update_nodes, camera::attach).chain()
}
