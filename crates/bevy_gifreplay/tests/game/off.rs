//! Where the plugin must do nothing, and the game's systems must still run.

use std::{fs, time::Duration};

use bevy::{
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    winit::WinitPlugin,
};
use bevy_gifreplay::{
    GifReplay, GifReplayPlugin, OverlayToggled, ReplayFailed, ReplaySaved, SaveReplay,
    capture::Capture, gifreplay::ReplayOptions, overlay_is_open,
};

use super::{Game, Screen, is_test_card};

#[derive(Resource, Default)]
struct Frames(u32);

fn use_everything(
    mut frames: ResMut<Frames>,
    mut replay: ResMut<GifReplay>,
    mut capture: ResMut<Capture>,
    mut saves: MessageWriter<SaveReplay>,
    answers: (
        MessageReader<ReplaySaved>,
        MessageReader<ReplayFailed>,
        MessageReader<OverlayToggled>,
    ),
) {
    replay.open();
    replay.mark("Boss");
    capture.screenshot();
    saves.write(SaveReplay::last(Duration::from_secs(1)));
    assert!(replay.with(|_| ()).is_none());
    assert!(answers.0.is_empty() && answers.1.is_empty() && answers.2.is_empty());
    frames.0 += 1;
}

#[test]
fn a_headless_app_runs_and_touches_no_file() {
    let (mut server, mut without_gpu) = (App::new(), App::new());
    server.add_plugins(MinimalPlugins);
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    let renderer = RenderPlugin { render_creation, ..default() };
    without_gpu.add_plugins(DefaultPlugins.set(renderer).disable::<WinitPlugin>());
    for mut app in [server, without_gpu] {
        let home = tempfile::tempdir().unwrap();
        let options =
            ReplayOptions::default().folder(&home).settings_file(home.path().join("a.toml"));
        app.add_plugins(GifReplayPlugin::new(options))
            .init_resource::<Frames>()
            .add_systems(Update, use_everything.run_if(not(overlay_is_open)));
        app.finish();
        app.cleanup();
        (0..5).for_each(|_| app.update());
        assert_eq!(app.world().resource::<Frames>().0, 5);
        drop(app);
        assert_eq!(fs::read_dir(&home).unwrap().count(), 0);
    }
}

#[test]
fn a_disabled_plugin_leaves_its_keys_to_the_game() {
    let screen = Screen::start();
    let game = Game::launch(&screen, "small off");
    game.key("F11");
    window_test::wait_for("F11", || (game.ask("keys") == "[F11]").then_some(()));
    game.key("Escape");
    window_test::wait_for("Escape", || (game.ask("keys") == "[F11, Escape]").then_some(()));
    assert!(is_test_card(&game.screenshot()));
    game.tell("screenshot, save-and-quit");
    assert!(game.wait_for_exit().success());
    assert!(["gif", "png", "toml"].iter().all(|kind| screen.files(kind).is_empty()));
}
