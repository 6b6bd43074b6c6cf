//! What an exported game ships with.

use std::fs;

use godot_test::{Project, Renderer};
use window_test::Video;

/// Whether the library beside the game has the H.264 encoder, and whether its notices name that.
fn ships_codec(project: &Project) -> [bool; 2] {
    ["gifreplay.linux.x86_64.so", "gifreplay-notices.txt"].map(|name| {
        let bytes = fs::read(project.screen().home().join("export").join(name)).unwrap();
        String::from_utf8_lossy(&bytes).contains("rusty_h264")
    })
}

#[test]
fn a_game_without_video_ships_no_codec() {
    let project = Project::new(Renderer::Compatibility, &[]);
    let game = project.export_and_play();
    assert_eq!(ships_codec(&project), [false; 2]);
    game.record(3);
    assert!(!game.save_all().frames.is_empty());
    game.quit_cleanly();
}

#[test]
fn a_game_with_video_on_for_its_platform_ships_one() {
    let project = Project::new(Renderer::Compatibility, &["gifreplay/video/enabled.linux=true"]);
    let game = project.export_and_play();
    assert_eq!(ships_codec(&project), [true; 2]);
    game.run("await game.record(10)\nawait game.flash_and_beep(5)\nawait game.record(5)");
    game.order("GifReplay.save_last(INF, true)");
    assert!(Video::open(game.wait_for_line("saved")).flash() > 0.0);
    game.quit_cleanly();
}
