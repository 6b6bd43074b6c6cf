//! The overlay's draw list, as dictionaries for `addon/painter.gd`.

use std::{collections::HashSet, mem};

use gifreplay_ui::{Font, Shape, Window};
use godot::prelude::*;

use crate::{
    library::GifReplayLibrary,
    options::{signed, unsigned},
};

#[godot_api(secondary)]
impl GifReplayLibrary {
    /// When there is nothing, the painter frees its textures.
    #[func]
    fn has_something_to_draw(&mut self) -> bool {
        self.with(|it| {
            let has_something = it.replay.is_open() || it.replay.notice().is_some();
            it.uploaded.retain(|_| has_something);
            has_something
        })
    }

    /// The overlay needs this before it opens, to offer pixel art at the size that it was played.
    #[func]
    fn set_window_size(&mut self, size: Vector2i) {
        let (width, height) = unsigned(size);
        self.with(|it| it.replay.set_window_size(width, height));
    }

    /// `measure(text, size, is_bold)` gives a text's width.
    #[func]
    fn draw(&mut self, size: Vector2i, scale_factor: f32, measure: Callable) -> VarArray {
        let (width, height) = unsigned(size);
        let window = Window::new(width, height).with_scale_factor(scale_factor);
        let mut measure = |text: &str, font: Font| {
            let arguments = [text.to_variant(), font.size.to_variant(), font.is_bold.to_variant()];
            measure.call(&arguments).try_to().unwrap_or_default()
        };
        self.with(|it| {
            let shapes = it.ui.draw(&mut it.replay, window, &mut measure);
            let uploaded = mem::take(&mut it.uploaded);
            let describe = |shape| describe(shape, &uploaded, &mut it.uploaded).to_variant();
            shapes.into_iter().map(describe).collect()
        })
    }
}

/// A picture comes with its pixels only if it was not `uploaded` for the last draw list.
fn describe(shape: Shape, uploaded: &HashSet<u64>, used: &mut HashSet<u64>) -> VarDictionary {
    let gifreplay_ui::Rect { x, y, width, height } = shape.area();
    let paint = |[red, green, blue, alpha]: [u8; 4]| Color::from_rgba8(red, green, blue, alpha);
    let mut described = match shape {
        Shape::Fill { radius, color, .. } => {
            vdict! { "kind" => "box", "radius" => radius, "outline" => 0.0, "color" => paint(color) }
        }
        Shape::Outline { radius, width, color, .. } => {
            vdict! { "kind" => "box", "radius" => radius, "outline" => width, "color" => paint(color) }
        }
        Shape::Text { text, font, color, .. } => vdict! {
            "kind" => "text",
            "text" => text.as_str(),
            "size" => font.size,
            "is_bold" => font.is_bold,
            "color" => paint(color),
        },
        Shape::Picture { picture, .. } => {
            let mut described = vdict! { "kind" => "picture", "id" => picture.id() as i64 };
            if used.insert(picture.id()) && !uploaded.contains(&picture.id()) {
                described.set("rgba", &PackedByteArray::from(picture.rgba()));
                described.set("size", signed(picture.size()));
                described.set("is_sharp", picture.is_sharp());
            }
            described
        }
    };
    described.set("area", Rect2::from_components(x, y, width, height));
    described
}
