//! The colours, and drawing in design units that scale with the window.

use std::{fmt::Debug, sync::Arc};

use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Response, Sense, Shape, Stroke,
    StrokeKind, TextureId, Ui, Vec2,
    emath::{GuiRounding, TSTransform},
    epaint::RectShape,
    text::LayoutJob,
    vec2,
};

pub const BACKDROP: Color32 = Color32::from_rgba_premultiplied(4, 5, 9, 190);
pub const PANEL: Color32 = Color32::from_rgb(19, 21, 29);
pub const WELL: Color32 = Color32::from_rgb(9, 10, 15);
pub const RAISED: Color32 = Color32::from_rgb(32, 35, 47);
pub const HOVERED: Color32 = Color32::from_rgb(47, 51, 68);
pub const TEXT: Color32 = Color32::from_rgb(242, 244, 250);
pub const MUTED: Color32 = Color32::from_rgb(164, 171, 191);
pub const DISABLED: Color32 = Color32::from_rgb(84, 90, 109);
pub const ACCENT: Color32 = Color32::from_rgb(255, 184, 56);
pub const ACCENT_HOVERED: Color32 = Color32::from_rgb(255, 204, 110);
pub const MARKER: Color32 = Color32::from_rgb(110, 205, 255);
pub const GOOD: Color32 = Color32::from_rgb(120, 224, 160);
pub const BAD: Color32 = Color32::from_rgb(255, 133, 125);
pub const RADIUS: f32 = 8.0;

/// Text is shrunk this far to fit its box, and then cut short.
const SMALLEST_TEXT: f32 = 0.7;

pub const fn area(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect { min: Pos2::new(x, y), max: Pos2::new(x + width, y + height) }
}

/// How a text looks.
#[derive(Clone, Copy)]
pub struct Type {
    pub size: f32,
    pub color: Color32,
    pub is_bold: bool,
}

impl Type {
    pub const fn plain(size: f32, color: Color32) -> Self {
        Self { size, color, is_bold: false }
    }

    pub const fn bold(size: f32, color: Color32) -> Self {
        Self { size, color, is_bold: true }
    }
}

pub struct Canvas {
    pub painter: Painter,
    pub to_screen: TSTransform,
}

impl Canvas {
    pub fn fill(&self, area: Rect, radius: f32, color: Color32) {
        self.painter.rect_filled(self.to_screen * area, self.scaled(radius), color);
    }

    pub fn outline(&self, area: Rect, radius: f32, width: f32, color: Color32) {
        let stroke = Stroke::new(self.scaled(width), color);
        let area = self.to_screen * area;
        self.painter.rect_stroke(area, self.scaled(radius), stroke, StrokeKind::Inside);
    }

    pub fn focus_ring(&self, area: Rect, radius: f32) {
        self.outline(area.expand(3.5), radius + 3.0, 2.0, TEXT);
    }

    /// A box that floats over the game.
    pub fn card(&self, area: Rect, radius: f32) {
        let below = self.to_screen * area.translate(vec2(0.0, 6.0));
        let shadow = RectShape::filled(below, self.scaled(radius), Color32::from_black_alpha(120));
        self.painter.add(shadow.with_blur_width(self.scaled(28.0)));
        self.fill(area, radius, PANEL);
        self.outline(area, radius, 1.0, HOVERED);
    }

    pub fn progress_bar(&self, area: Rect, progress: f32) {
        self.fill(area, 2.0, HOVERED);
        self.fill(area.with_max_x(area.left() + area.width() * progress), 2.0, ACCENT);
    }

    pub fn picture(&self, area: Rect, radius: f32, texture: TextureId, part: Rect) {
        let shape = RectShape::filled(self.to_screen * area, self.scaled(radius), Color32::WHITE);
        self.painter.add(shape.with_texture(texture, part));
    }

    /// A convex shape, from its corners around `centre`, clockwise.
    pub fn polygon(&self, centre: Pos2, corners: &[[f32; 2]], color: Color32) {
        self.painter.add(Shape::convex_polygon(self.place(centre, corners), color, Stroke::NONE));
    }

    pub fn line(&self, centre: Pos2, points: &[[f32; 2]], color: Color32) {
        self.painter.line(self.place(centre, points), Stroke::new(self.scaled(2.0), color));
    }

    /// Draws text within `area`, however long a translation or a path is, and returns where it is.
    pub fn text(&self, area: Rect, align: Align2, text: &str, style: Type) -> Rect {
        let room = self.to_screen * area;
        let mut galley = self.layout(text, style, room.size());
        let mut size = style.size;
        while galley.elided && size > style.size * SMALLEST_TEXT {
            size -= 1.0;
            galley = self.layout(text, Type { size, ..style }, room.size());
        }
        let place = align.align_size_within_rect(galley.size(), room);
        let corner = place.min.round_to_pixels(self.painter.pixels_per_point());
        if style.is_bold {
            // egui has one weight of font, and a light one. A second coat thickens it.
            let pixels = (self.scaled(size) * self.painter.pixels_per_point() / 22.0).floor();
            let shift = vec2(pixels / self.painter.pixels_per_point(), 0.0);
            self.painter.galley(corner + shift, galley.clone(), style.color);
        }
        self.painter.galley(corner, galley, style.color);
        self.to_screen.inverse() * place
    }

    /// The size that text takes within `room`.
    pub fn measure(&self, text: &str, style: Type, room: Vec2) -> Vec2 {
        let scale = self.to_screen.scaling;
        self.layout(text, style, room * scale).size() / scale
    }

    /// Takes clicks, but not egui's keyboard focus: the editor has its own.
    pub fn sense(&self, ui: &Ui, area: Rect, name: impl Debug) -> Response {
        let id = ui.id().with(format!("{name:?}"));
        let response = ui.interact(self.to_screen * area, id, Sense::CLICK);
        response.on_hover_cursor(egui::CursorIcon::PointingHand)
    }

    fn layout(&self, text: &str, style: Type, room: Vec2) -> Arc<Galley> {
        let font = FontId::proportional(self.scaled(style.size));
        let row_height = self.painter.fonts_mut(|fonts| fonts.row_height(&font));
        let mut job = LayoutJob::simple(text.into(), font, style.color, room.x);
        job.wrap.max_rows = ((room.y / row_height) as usize).max(1);
        // A path has no spaces to break at.
        job.wrap.break_anywhere = job.wrap.max_rows == 1 || text.contains(['/', '\\']);
        self.painter.layout_job(job)
    }

    fn scaled(&self, length: f32) -> f32 {
        length * self.to_screen.scaling
    }

    fn place(&self, centre: Pos2, points: &[[f32; 2]]) -> Vec<Pos2> {
        points.iter().map(|&point| self.to_screen * (centre + Vec2::from(point))).collect()
    }
}
