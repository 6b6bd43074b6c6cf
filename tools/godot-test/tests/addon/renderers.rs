//! Each renderer with each stretch mode and HDR 2D, and an exported game.

use godot_test::{Game, Project, Renderer};
use window_test::{Picture, is_near, is_test_card};

use crate::{
    KEEP_EVERYTHING, absent::assert_calls_do_nothing, assert_only_card, overlay,
    playing::trim_and_save,
};

/// Too large to be kept whole as pixel art, so the card is shrunk unless the viewport is small.
const WINDOW: (u32, u32) = (1120, 840);

/// A stretch mode for a game of 320x180, and where that puts the game in the window.
struct Stretch {
    mode: &'static str,
    aspect: &'static str,
    is_integer: bool,
    corner: (u32, u32),
    recorded: (u32, u32),
}

const fn stretch(
    mode: &'static str,
    aspect: &'static str,
    corner: (u32, u32),
    recorded: (u32, u32),
) -> Stretch {
    Stretch { mode, aspect, is_integer: false, corner, recorded }
}

const STRETCHES: [Stretch; 6] = [
    stretch("DISABLED", "KEEP", (0, 0), (640, 480)),
    stretch("CANVAS_ITEMS", "KEEP", (0, 105), (640, 360)),
    stretch("CANVAS_ITEMS", "IGNORE", (0, 0), (640, 480)),
    stretch("VIEWPORT", "KEEP", (0, 105), (320, 180)),
    stretch("VIEWPORT", "EXPAND", (0, 0), (320, 240)),
    Stretch { is_integer: true, ..stretch("VIEWPORT", "KEEP", (80, 150), (320, 180)) },
];

#[test]
#[ignore = "slow"]
fn forward_plus() {
    every_mode(Renderer::ForwardPlus);
}

#[test]
#[ignore = "slow"]
fn mobile() {
    every_mode(Renderer::Mobile);
}

#[test]
#[ignore = "slow"]
fn compatibility() {
    every_mode(Renderer::Compatibility);
}

#[test]
#[ignore = "slow"]
fn an_exported_game() {
    let project = Project::new(Renderer::ForwardPlus, &KEEP_EVERYTHING);
    let game = project.export_and_play();
    assert_eq!(game.value("[OS.has_feature('template'), OS.is_debug_build()]"), "[true, false]");
    trim_and_save(&game);
    game.quit_cleanly();
}

#[test]
#[ignore = "slow"]
fn a_release_build_can_be_without_it() {
    let project =
        Project::new(Renderer::Compatibility, &["gifreplay/general/enabled_in_release=false"]);
    let game = project.play(&[]);
    assert_eq!(game.value("GifReplay.is_available()"), "true");
    game.quit_cleanly();
    let game = project.export_and_play();
    assert_calls_do_nothing(&game);
    game.quit_cleanly();
}

fn every_mode(renderer: Renderer) {
    let project = Project::new(renderer, &KEEP_EVERYTHING);
    let game = project.play(&[]);
    game.resize(WINDOW.0, WINDOW.1);
    let with_hdr = [&STRETCHES[1], &STRETCHES[3]].map(|stretch| (stretch, true));
    for (stretch, is_hdr) in STRETCHES.iter().map(|stretch| (stretch, false)).chain(with_hdr) {
        let Stretch { mode, aspect, is_integer, .. } = stretch;
        println!("{mode}, {aspect}, integer: {is_integer}, HDR 2D: {is_hdr}");
        game.run(&format!(
            "var window = game.get_window()
            window.content_scale_size = Vector2i(320, 180)
            window.content_scale_mode = Window.CONTENT_SCALE_MODE_{mode}
            window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_{aspect}
            window.content_scale_stretch = int({is_integer})
            window.use_hdr_2d = {is_hdr}"
        ));
        open_and_save(&game, stretch);
    }
    game.quit_cleanly();
}

fn open_and_save(game: &Game, stretch: &Stretch) {
    let shows_card = |shown: &Picture| is_between_bars(shown, stretch.corner);
    game.wait_for_picture("the card", shows_card);
    game.run("await game.forget()\nawait game.record(3)");

    // Under a toast, the game stays where it is and keeps its colours.
    game.key("F10");
    game.wait_for_picture("a toast", |shown| {
        let (x, y) = (WINDOW.0 - stretch.corner.0 - 1, WINDOW.1 - stretch.corner.1 - 1);
        !shows_card(shown) && is_near(shown.pixel(x, y), window_test::TEST_CARD[3])
    });
    game.saved_gif();
    game.record(3);

    game.click(overlay::open(game).main_button);
    let gif = game.saved_gif();
    // A save enlarges pixel art.
    let times = gif.frames[0].width / stretch.recorded.0;
    assert_eq!(times > 1, stretch.mode == "VIEWPORT");
    assert_only_card(&gif, (stretch.recorded.0 * times, stretch.recorded.1 * times));
    game.key("F11");
    game.wait_for_line("closed");
}

fn is_between_bars(shown: &Picture, (left, top): (u32, u32)) -> bool {
    if (shown.width, shown.height) != WINDOW {
        return false;
    }
    let (width, height) = (WINDOW.0 - 2 * left, WINDOW.1 - 2 * top);
    let rows = shown.rgba.chunks(WINDOW.0 as usize * 4).skip(top as usize).take(height as usize);
    let inner = rows.flat_map(|row| &row[left as usize * 4..][..width as usize * 4]);
    is_test_card(&Picture::new(width, height, inner.copied().collect()))
}
