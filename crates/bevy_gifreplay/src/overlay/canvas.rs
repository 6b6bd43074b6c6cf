//! One frame's shapes, and the areas that the pointer can act on.
//!
//! Areas come in design units, and are kept in the window's logical pixels.

use bevy::prelude::*;
use gifreplay::{Choice, EditorControl, Notice};

/// The least room round the design, in its own units.
const MARGIN: Vec2 = Vec2::new(40.0, 48.0);
/// A Latin letter's mean width, against the font's size.
const LETTER_WIDTH: f32 = 0.5;
/// A text that is too long for its area shrinks this far, and then is cut.
const SMALLEST_TEXT: f32 = 0.7;

pub(super) const fn area(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
}

#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Fill {
        area: Rect,
        radius: f32,
        color: Color,
    },
    Outline {
        area: Rect,
        radius: f32,
        width: f32,
        color: Color,
    },
    /// A raised surface, with an edge and a shadow.
    Card {
        area: Rect,
        radius: f32,
    },
    /// `part` is in the image's pixels.
    Picture {
        area: Rect,
        radius: f32,
        image: Handle<Image>,
        part: Option<Rect>,
    },
    /// It points right, and then is turned clockwise.
    Triangle {
        area: Rect,
        degrees: f32,
        color: Color,
    },
    Text {
        area: Rect,
        text: String,
        style: Type,
    },
    /// As large as its text, in a corner of the window.
    Toast {
        notice: Notice,
        scale: f32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Type {
    pub size: f32,
    pub color: Color,
    pub is_bold: bool,
    pub flow: Flow,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Left,
    Centre,
    /// Wraps, from the top left.
    Paragraph,
}

impl Type {
    pub const fn plain(size: f32, color: Color, flow: Flow) -> Self {
        Self { size, color, is_bold: false, flow }
    }

    pub const fn bold(size: f32, color: Color, flow: Flow) -> Self {
        Self { size, color, is_bold: true, flow }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Control(EditorControl),
    /// A row's arrow, which goes back or on by one.
    Arrow(Choice, isize),
    Filmstrip,
}

#[derive(Resource, Default)]
pub(super) struct Canvas {
    pub shapes: Vec<Shape>,
    targets: Vec<(Rect, Target)>,
    window: Vec2,
    origin: Vec2,
    scale: f32,
}

impl Canvas {
    /// Centres the design. It fills a small window, and a little less of a large one.
    pub fn new(window: Vec2, design: Vec2) -> Self {
        let fit = (window / (design + MARGIN)).min_element().max(0.1);
        let scale = fit.min(0.25 + fit * 0.75);
        Self { window, origin: (window - design * scale) / 2.0, scale, ..default() }
    }

    pub fn to_design(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.scale
    }

    /// The topmost target at a point of the window.
    pub fn target_at(&self, point: Vec2) -> Option<Target> {
        self.targets.iter().rev().find(|(area, _)| area.contains(point)).map(|&(_, target)| target)
    }

    pub fn target(&mut self, area: Rect, target: Target) {
        self.targets.push((self.place(area), target));
    }

    pub fn backdrop(&mut self, color: Color) {
        let area = Rect::from_corners(Vec2::ZERO, self.window);
        self.shapes.push(Shape::Fill { area, radius: 0.0, color });
    }

    pub fn fill(&mut self, area: Rect, radius: f32, color: Color) {
        self.shapes.push(Shape::Fill {
            area: self.place(area),
            radius: radius * self.scale,
            color,
        });
    }

    /// The line lies inside `area`.
    pub fn outline(&mut self, area: Rect, radius: f32, width: f32, color: Color) {
        let (radius, width) = (radius * self.scale, (width * self.scale).round().max(1.0));
        self.shapes.push(Shape::Outline { area: self.place(area), radius, width, color });
    }

    pub fn card(&mut self, area: Rect, radius: f32) {
        self.shapes.push(Shape::Card { area: self.place(area), radius: radius * self.scale });
    }

    pub fn picture(&mut self, area: Rect, radius: f32, image: &Handle<Image>, part: Option<Rect>) {
        let (area, radius) = (self.place(area), radius * self.scale);
        self.shapes.push(Shape::Picture { area, radius, image: image.clone(), part });
    }

    pub fn triangle(&mut self, centre: Vec2, size: f32, degrees: f32, color: Color) {
        let area = self.place(Rect::from_center_size(centre, Vec2::splat(size)));
        self.shapes.push(Shape::Triangle { area, degrees, color });
    }

    pub fn text(&mut self, area: Rect, text: impl Into<String>, style: Type) {
        let text = text.into();
        let lines = match style.flow {
            Flow::Paragraph => (area.height() / style.size / 1.5).max(1.0),
            Flow::Left | Flow::Centre => 1.0,
        };
        let fit = area.width() * lines / (columns(&text) * LETTER_WIDTH * style.size);
        // Whole sizes, since Bevy keeps an atlas for each that it has seen.
        let size = (style.size * fit.clamp(SMALLEST_TEXT, 1.0) * self.scale).round().max(1.0);
        self.shapes.push(Shape::Text {
            area: self.place(area),
            text,
            style: Type { size, ..style },
        });
    }

    pub fn toast(&mut self, notice: Notice) {
        self.shapes.push(Shape::Toast { notice, scale: self.scale.max(0.8) });
    }

    fn place(&self, area: Rect) -> Rect {
        let place = |point: Vec2| (self.origin + point * self.scale).round();
        Rect { min: place(area.min), max: place(area.max) }
    }
}

/// East Asian characters are twice as wide as letters.
fn columns(text: &str) -> f32 {
    text.chars().map(|char| if char >= '\u{2e80}' { 2.0 } else { 1.0 }).sum()
}
