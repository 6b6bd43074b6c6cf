//! MP4 with the sound of an audio bus.

use godot_test::{Project, Renderer};
use window_test::Video;

use crate::KEEP_EVERYTHING;

#[test]
fn a_beep_stays_with_its_flash_after_a_pause_and_a_trim() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    project.set(&["gifreplay/video/enabled=true", "gifreplay/recording/max_width=160"]);
    let game = project.play(&["--resolution", "160x90"]);
    // Godot starts a sound at its next mix, and its dummy driver mixes about every 90 ms. A beep
    // may be placed that much early, so the one in the pause keeps clear of the cut.
    game.run(
        "await game.record(30)
        GifReplay.pause()
        await game.get_tree().create_timer(0.5).timeout
        await game.flash_and_beep(10)
        await game.get_tree().create_timer(1).timeout
        GifReplay.resume()
        await game.record(30)
        await game.flash_and_beep(30)
        await game.record(30)",
    );
    game.order("GifReplay.save_last(GifReplay.get_stats().seconds - 0.5, true)");
    let video = Video::open(game.wait_for_line("saved"));
    let (flash, beep) = (video.flash(), video.beep());
    assert!(flash > 1.2 && (beep - flash).abs() < 0.15, "{flash}, {beep}");
    game.quit_cleanly();
}

#[test]
fn a_beep_keeps_its_pitch_after_the_mix_rate_changes() {
    let project = Project::new(Renderer::Compatibility, &KEEP_EVERYTHING);
    project.set(&["gifreplay/video/enabled=true", "gifreplay/recording/max_width=160"]);
    let game = project.play(&["--resolution", "160x90"]);
    // The dummy driver's rate is fixed. So the tap is told of another, and must find the real one.
    game.run(
        "await game.record(10)
        GifReplay._sound_tap._follow(32000)
        await game.record(30)
        await game.flash_and_beep(30)
        await game.record(10)",
    );
    game.order("GifReplay.save_last(INF, true)");
    let video = Video::open(game.wait_for_line("saved"));
    let (flash, beep, pitch) = (video.flash(), video.beep(), video.pitch());
    assert!(
        (beep - flash).abs() < 0.15 && (pitch - 880.0).abs() < 20.0,
        "{flash}, {beep}, {pitch}"
    );
    game.quit_cleanly();
}
