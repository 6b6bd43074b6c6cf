//! macroquad, which draws the overlay as one texture. F11 opens it, and F10 saves the last seconds.

use anyhow::Result;
use gifreplay::{Frame, InstantReplay};
use gifreplay_ui::{MOUSE, PixelPainter, Ui, Window};
use macroquad::{input::MouseButton::Left, prelude::*};
use native_examples::{Keys, SIZE, Scene, TITLE};

fn main() {
    let (window_width, window_height) = (SIZE.0 as i32, SIZE.1 as i32);
    let window =
        Conf { window_title: TITLE.into(), window_width, window_height, ..Conf::default() };
    macroquad::Window::from_config(window, async { play().await.expect("the game runs") });
}

async fn play() -> Result<()> {
    let mut replay = InstantReplay::new(native_examples::options())?;
    let (mut ui, mut painter) = (Ui::new(), PixelPainter::new());
    let mut scene = Scene::default();
    let (width, height) = SIZE;
    let picture = Texture2D::from_rgba8(width as u16, height as u16, scene.draw(width, height));
    // Returning from here drops `replay`, which finishes any save.
    prevent_quit();
    while !is_quit_requested() {
        scene.keys = keys();
        let elapsed = scene.advance(&mut replay);
        picture.update_from_bytes(width, height, scene.draw(width, height));
        let dest_size = Some(vec2(screen_width(), screen_height()));
        let stretched = DrawTextureParams { dest_size, ..Default::default() };
        draw_texture_ex(&picture, 0.0, 0.0, WHITE, stretched);

        // Reading the screen waits for the GPU, so do it only when a capture is due.
        if replay.recorder().is_due(scene.time()) {
            let screen = get_screen_data();
            let pushed = Frame::rgba(&screen.bytes, screen.width.into(), screen.height.into())
                .and_then(|frame| replay.recorder_mut().push(frame.bottom_up(), scene.time()));
            if let Err(error) = pushed {
                replay.report(&error);
            }
        }
        // A tap can go down and up within one frame.
        ui.held_keys(&mut replay, &get_keys_down() | &get_keys_pressed());
        let is_down = is_mouse_button_down(Left) || is_mouse_button_pressed(Left);
        ui.pointer_moved(&mut replay, MOUSE, mouse_position().0, mouse_position().1);
        ui.pointer_button(&mut replay, MOUSE, is_down);
        native_examples::log(replay.update(elapsed));
        // After the capture, so that the GIF has no toast in it.
        let window = Window::new(screen_width() as u32, screen_height() as u32);
        if let Some(layer) = painter.paint(&mut ui, &mut replay, window) {
            let ((x, y), (width, height)) = (layer.position(), layer.size());
            let texture = Texture2D::from_rgba8(width as u16, height as u16, layer.rgba());
            draw_texture(&texture, x as f32, y as f32, WHITE);
        }
        next_frame().await;
    }
    Ok(())
}

fn keys() -> Keys {
    Keys {
        left: is_key_down(KeyCode::Left),
        right: is_key_down(KeyCode::Right),
        up: is_key_down(KeyCode::Up),
        down: is_key_down(KeyCode::Down),
        fire: is_key_down(KeyCode::Space),
        boost: is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift),
    }
}
