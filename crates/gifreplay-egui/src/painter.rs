//! Draws the overlay's shapes with egui.

use std::{collections::HashMap, mem, sync::Arc};

use gifreplay::{Filter, Frame, InstantReplay};
use gifreplay_ui::{Color, Font, Picture, Shape, Ui, Window, fonts};

use egui::{
    self, Color32, ColorImage, Context, FontData, FontFamily, FontId, Galley, Id, LayerId, Order,
    Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureOptions,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    pos2, vec2,
};

/// egui's own proportional font, which has only a light weight.
const STOCK_FONT: &str = "Ubuntu-Light";
const OWN_FONTS: [(&str, &[u8]); 2] =
    [("gifreplay", fonts::REGULAR), ("gifreplay bold", fonts::BOLD)];

#[derive(Default)]
pub(crate) struct Painter {
    /// Those of the last frame's pictures, by their ids.
    textures: HashMap<u64, TextureHandle>,
}

impl Painter {
    pub fn paint(&mut self, ctx: &Context, ui: &mut Ui, replay: &mut InstantReplay, toasts: bool) {
        let (screen, scale) = (ctx.content_rect(), ctx.pixels_per_point());
        let size = (screen.size() * scale).round();
        let window = Window::new(size.x as u32, size.y as u32).with_scale_factor(scale);
        let own_fonts = (replay.is_open() || replay.notice().is_some()) && uses_own_fonts(ctx);
        let lay_out = |text: &str, font| lay_out(ctx, text, font, own_fonts);
        let shapes =
            ui.draw(replay, window, &mut |text, font| lay_out(text, font).size().x * scale);
        let mut unused = mem::take(&mut self.textures);
        let painter = if replay.is_open() {
            cover_the_game(ctx)
        } else if toasts && !shapes.is_empty() {
            ctx.layer_painter(LayerId::new(Order::Tooltip, Id::NULL.with("gifreplay toast")))
        } else {
            return;
        };
        let paint = |[red, green, blue, alpha]: Color| {
            Color32::from_rgba_unmultiplied(red, green, blue, alpha)
        };
        for shape in shapes {
            let gifreplay_ui::Rect { x, y, width, height } = shape.area();
            let area =
                Rect::from_min_size(screen.min + vec2(x, y) / scale, vec2(width, height) / scale);
            match shape {
                Shape::Fill { radius, color, .. } => {
                    _ = painter.rect_filled(area, radius / scale, paint(color))
                }
                Shape::Outline { radius, width, color, .. } => {
                    painter.rect_stroke(
                        area,
                        radius / scale,
                        (width / scale, paint(color)),
                        StrokeKind::Inside,
                    );
                }
                Shape::Picture { picture, .. } => {
                    let kept =
                        || unused.remove(&picture.id()).unwrap_or_else(|| upload(ctx, &picture));
                    let texture = self.textures.entry(picture.id()).or_insert_with(kept);
                    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                    painter.image(texture.id(), area, whole, Color32::WHITE);
                }
                Shape::Text { text, font, color, .. } => {
                    let galley = lay_out(&text, font);
                    painter.galley(
                        area.left_center() - vec2(0.0, galley.size().y / 2.0),
                        galley,
                        paint(color),
                    );
                }
            }
        }
    }
}

/// A layer over the whole window, which keeps clicks from the game's widgets.
fn cover_the_game(ctx: &Context) -> egui::Painter {
    let screen = ctx.content_rect();
    let area = egui::Area::new(Id::NULL.with("gifreplay overlay"))
        .order(Order::Foreground)
        .sense(Sense::CLICK)
        .fade_in(false)
        .fixed_pos(screen.min);
    ctx.memory_mut(|memory| memory.set_modal_layer(area.layer()));
    ctx.layer_painter(area.show(ctx, |ui| ui.set_min_size(screen.size())).response.layer_id)
}

/// The overlay's own fonts stand in for egui's stock one, and never for one that the game chose.
/// They are families of their own, which egui has from the frame after they were added.
fn uses_own_fonts(ctx: &Context) -> bool {
    let (is_stock, are_added) = ctx.fonts(|fonts| {
        let egui::FontDefinitions { families, font_data } = fonts.definitions();
        let first = families.get(&FontFamily::Proportional).and_then(|names| names.first());
        (first.is_none_or(|name| name == STOCK_FONT), font_data.contains_key(OWN_FONTS[1].0))
    });
    for (name, file) in OWN_FONTS.into_iter().filter(|_| is_stock && !are_added) {
        let family = InsertFontFamily {
            family: FontFamily::Name(name.into()),
            priority: FontPriority::Highest,
        };
        ctx.add_font(FontInsert::new(name, FontData::from_static(file), vec![family]));
    }
    is_stock && are_added
}

fn lay_out(ctx: &Context, text: &str, font: Font, own_fonts: bool) -> Arc<Galley> {
    let size = f32::from(font.size) / ctx.pixels_per_point();
    let own = FontId::new(size, FontFamily::Name(OWN_FONTS[usize::from(font.is_bold)].0.into()));
    ctx.fonts_mut(|fonts| {
        // The game may have added a fallback for a language that our fonts lack. egui's `has_glyphs`
        // cannot tell, since it always says no for a family of one font.
        let fits =
            own_fonts && text.chars().all(|char| fonts.characters(&own.family).contains_key(&char));
        let id = if fits { own } else { FontId::proportional(size) };
        fonts.layout_no_wrap(text.replace('\n', " "), id, Color32::PLACEHOLDER)
    })
}

/// Shrinks a picture that is past the renderer's limit.
fn upload(ctx: &Context, picture: &Picture) -> TextureHandle {
    let (width, height) = picture.size();
    let times = width.max(height).div_ceil(ctx.input(|input| input.max_texture_side) as u32);
    let (small_width, small_height) = (width.div_ceil(times), height.div_ceil(times));
    let frame = Frame::rgba(picture.rgba(), width, height).ok().filter(|_| times > 1);
    let image =
        match frame.and_then(|it| it.resized(small_width, small_height, Filter::Smooth).ok()) {
            Some(small) => ColorImage::from_rgba_unmultiplied(
                [small_width, small_height].map(|it| it as usize),
                small.rgba(),
            ),
            None => ColorImage::from_rgba_unmultiplied(
                [width, height].map(|it| it as usize),
                picture.rgba(),
            ),
        };
    let options = if picture.is_sharp() { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
    ctx.load_texture("gifreplay", image, options)
}
