//! The render world's part.
//!
//! A window's surface cannot be read, so when a capture is due each recorded camera is drawn a
//! second time, into the [mirror]. The overlay is [held back](late_ui) until that is done.

mod late_ui;
pub(crate) mod mirror;

use std::time::Duration;

use bevy::{
    core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems, upscaling::upscaling},
    ecs::schedule::ScheduleLabel,
    platform::time::Instant,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        camera::sort_cameras,
        renderer::{RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
    },
    ui_render::ui_pass,
    window::PrimaryWindow,
};

use self::{late_ui::LateUi, mirror::Mirror};
use crate::{
    overlay::OverlayEntities,
    release::{Readback, Sendable},
    replay::Shared,
};

/// Put it on a camera to record that camera's view in place of the primary window.
///
/// The camera may draw to any window or to an image. Several that have one target are recorded
/// together, in their order. While they are all inactive, nothing is recorded.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct ReplayCamera;

/// What this frame is wanted for, beyond the replay.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Purpose {
    /// Its number, if it is to be read back whole, whether or not the replay wants it.
    pub serial: Option<u64>,
    /// It shows a part of a poster: no UI belongs in it, and it does not belong in the replay.
    pub is_tile: bool,
}

/// When the game finished its latest frame. The render thread may draw it two frames later.
#[derive(Resource, Clone, Copy, Default)]
struct Finished(Option<Instant>);

/// What the game's world says of the frame that is being drawn. Its entities are that world's.
#[derive(Resource, Default)]
pub(crate) struct Subject {
    pub purpose: Purpose,
    record_ui: bool,
    time: Duration,
    finished: Finished,
    window: Option<Entity>,
    cameras: Vec<Entity>,
    overlay: OverlayEntities,
}

#[derive(Resource)]
struct Reader(Sendable<Readback>);

pub(crate) fn set_up(app: &mut App, replay: Shared, record_ui: bool) {
    app.init_resource::<Purpose>().init_resource::<Finished>();
    app.add_systems(Last, |mut finished: ResMut<Finished>| finished.0 = Some(Instant::now()));
    let render = app.sub_app_mut(RenderApp);
    render
        .insert_resource(replay)
        .insert_resource(Subject { record_ui, ..default() })
        .init_resource::<LateUi>()
        .add_systems(RenderStartup, attach_to_device)
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            (
                late_ui::raise_camera.in_set(RenderSystems::CreateViews).before(sort_cameras),
                mirror::prepare.in_set(RenderSystems::Prepare),
                late_ui::hold_back.after(RenderSystems::Prepare).before(RenderSystems::Render),
            ),
        )
        .add_systems(RenderGraph, record.in_set(RenderGraphSystems::Finish));
    add_passes(render, Core2d, Core2dSystems::PostProcess);
    add_passes(render, Core3d, Core3dSystems::PostProcess);
}

/// After tone mapping, so that an HDR camera is recorded as the player sees it.
fn add_passes(render: &mut SubApp, camera: impl ScheduleLabel, post_process: impl SystemSet) {
    let with_ui = |subject: Res<Subject>| subject.record_ui && !subject.purpose.is_tile;
    render.add_systems(
        camera,
        (
            mirror::draw.run_if(not(with_ui)).after(post_process).before(ui_pass),
            (mirror::draw.run_if(with_ui), late_ui::draw).chain().after(ui_pass).before(upscaling),
        ),
    );
}

/// Runs again for each new device, if the app recovers from losing one.
fn attach_to_device(mut commands: Commands, device: Res<RenderDevice>) {
    commands.insert_resource(Reader(Sendable::new(Readback::new(device.wgpu_device()))));
    commands.insert_resource(Mirror::default());
}

fn extract(
    mut subject: ResMut<Subject>,
    purpose: Extract<Res<Purpose>>,
    time: Extract<Res<Time<Real>>>,
    finished: Extract<Res<Finished>>,
    overlay: Extract<Res<OverlayEntities>>,
    window: Extract<Query<Entity, With<PrimaryWindow>>>,
    cameras: Extract<Query<Entity, With<ReplayCamera>>>,
) {
    subject.purpose = **purpose;
    subject.time = time.elapsed();
    subject.finished = **finished;
    subject.overlay = **overlay;
    subject.window = window.iter().next();
    subject.cameras = cameras.iter().collect();
}

fn record(
    replay: Res<Shared>,
    subject: Res<Subject>,
    mirror: Res<Mirror>,
    mut reader: ResMut<Reader>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let mut commands = None;
    let mut replay = replay.lock();
    let delay = subject.finished.0.map_or(Duration::ZERO, |finished| finished.elapsed());
    replay.recorder_mut().set_render_delay(delay);
    let result = match mirror.picture().filter(|_| !subject.purpose.is_tile) {
        Some(picture) => {
            let encoder = commands.insert(device.create_command_encoder(&default()));
            reader.0.encode(replay.recorder_mut(), encoder, picture, subject.time)
        }
        None => reader.0.collect(replay.recorder_mut()),
    };
    if let Err(error) = result {
        replay.report(&error);
    }
    // The game's thread must not wait for the driver.
    drop(replay);
    if let Some(encoder) = commands {
        queue.submit([encoder.finish()]);
    }
}
