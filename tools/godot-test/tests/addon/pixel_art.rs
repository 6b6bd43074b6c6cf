//! Pixel art comes out exact with no setting of ours.

use godot_test::{Game, Project, Renderer};
use window_test::{ART_SIZE, assert_pixel_art, pixel_art};

use crate::KEEP_EVERYTHING;

#[test]
fn in_every_stretch_mode() {
    every_stretch_mode(Renderer::Compatibility, false);
}

#[test]
fn with_video_on() {
    every_stretch_mode(Renderer::Compatibility, true);
}

#[test]
#[ignore = "slow"]
fn on_a_rendering_device() {
    every_stretch_mode(Renderer::Mobile, false);
}

fn every_stretch_mode(renderer: Renderer, has_video: bool) {
    let project = Project::new(renderer, &KEEP_EVERYTHING);
    project.set(&[&format!("gifreplay/video/enabled={has_video}")]);
    pixel_art(ART_SIZE, ART_SIZE).save(project.user_folder().join("art.png"));
    let game = project.play(&["--resolution", "1000x600"]);
    game.run(
        "var sprite = Sprite2D.new()
        sprite.name = 'Art'
        sprite.texture = ImageTexture.create_from_image(Image.load_from_file('user://art.png'))
        sprite.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
        sprite.centered = false
        game.add_child(sprite)
        game.get_window().content_scale_size = Vector2i(300, 170)
        game.get_window().content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP",
    );
    // The last is how a project is usually set up for art, and tells the add-on so.
    for (mode, is_integer, filter) in [
        ("VIEWPORT", false, "LINEAR"),
        ("CANVAS_ITEMS", true, "LINEAR"),
        ("CANVAS_ITEMS", false, "NEAREST"),
    ] {
        println!("{mode}, integer: {is_integer}, {filter}");
        game.run(&format!(
            "var window = game.get_window()
            window.content_scale_mode = Window.CONTENT_SCALE_MODE_{mode}
            window.content_scale_stretch = int({is_integer})
            window.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_{filter}"
        ));
        assert_records_art(&game);
    }
    game.quit_cleanly();
}

fn assert_records_art(game: &Game) {
    game.run("await game.forget()\nawait game.record(6)");
    game.save_all().frames.iter().for_each(assert_pixel_art);
}
