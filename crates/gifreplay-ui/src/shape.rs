//! The draw list: all that a painter has to know. Everything is in the window's physical pixels,
//! from its top left.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

/// Red, green, blue and alpha in sRGB, not premultiplied.
pub type Color = [u8; 4];

/// The window that the overlay is laid out for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) scale_factor: f32,
}

impl Window {
    /// A window of this many physical pixels.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, scale_factor: 1.0 }
    }

    /// Gives the screen's pixels to a point, so that a small window on a dense screen stays readable.
    #[must_use]
    pub fn with_scale_factor(self, scale_factor: f32) -> Self {
        Self { scale_factor, ..self }
    }
}

/// One thing to draw, over those before it in the list. Its area lies on whole pixels.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Shape {
    /// A box with round corners.
    Fill { area: Rect, radius: f32, color: Color },
    /// A line of `width` just inside such a box.
    Outline { area: Rect, radius: f32, width: f32, color: Color },
    /// A picture, stretched over the area.
    Picture { area: Rect, picture: Picture },
    /// One line, which fits the area. It starts at the area's left, centred on its height.
    Text { area: Rect, text: String, font: Font, color: Color },
}

impl Shape {
    /// Where it is.
    pub fn area(&self) -> Rect {
        let (Self::Fill { area, .. }
        | Self::Outline { area, .. }
        | Self::Picture { area, .. }
        | Self::Text { area, .. }) = self;
        *area
    }
}

/// A size and a weight. The painter chooses the typeface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Font {
    /// Pixels to the em, as in CSS.
    pub size: u16,
    /// Whether it is bold. A painter with no bold typeface draws the regular one.
    pub is_bold: bool,
}

/// Pixels that never change, and that are cheap to clone. A painter keeps a texture for each
/// [`id`](Self::id), and frees it when a draw list no longer has it.
#[derive(Clone)]
pub struct Picture {
    id: u64,
    size: (u32, u32),
    rgba: Arc<[u8]>,
    is_sharp: bool,
}

impl Picture {
    pub(crate) fn new(size: (u32, u32), rgba: &[u8], is_sharp: bool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), size, rgba: rgba.into(), is_sharp }
    }

    /// A number that no other picture has.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The width and the height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The [colours](Color), from the top down. Only a picture that is drawn at its own size has any
    /// transparency.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Whether to stretch it by the nearest pixel, rather than smoothly.
    pub fn is_sharp(&self) -> bool {
        self.is_sharp
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}, {:?})", self.id, self.size)
    }
}

/// A rectangle, by its top left corner and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the type's own comment covers them")]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// The `cut_` methods take a strip off one side and return it, which is how the view lays out.
impl Rect {
    pub(crate) fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width: width.max(0.0), height: height.max(0.0) }
    }

    pub(crate) fn right(self) -> f32 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub(crate) fn contains(self, (x, y): (f32, f32)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// A box of this size with the same middle.
    pub(crate) fn centred(self, width: f32, height: f32) -> Self {
        let (x, y) = (self.x + (self.width - width) / 2.0, self.y + (self.height - height) / 2.0);
        Self::new(x, y, width, height)
    }

    /// Smaller by `x` at the left and the right, and by `y` at the top and the bottom.
    pub(crate) fn inset(self, x: f32, y: f32) -> Self {
        self.centred((self.width - 2.0 * x).max(0.0), (self.height - 2.0 * y).max(0.0))
    }

    /// The same rows, between other sides.
    pub(crate) fn between(self, left: f32, right: f32) -> Self {
        Self::new(left, self.y, right - left, self.height)
    }

    pub(crate) fn cut_top(&mut self, height: f32) -> Self {
        let cut = Self::new(self.x, self.y, self.width, height.min(self.height));
        (self.y, self.height) = (cut.bottom(), self.height - cut.height);
        cut
    }

    pub(crate) fn cut_bottom(&mut self, height: f32) -> Self {
        let rest = self.cut_top(self.height - height);
        std::mem::replace(self, rest)
    }

    pub(crate) fn cut_left(&mut self, width: f32) -> Self {
        let cut = Self::new(self.x, self.y, width.min(self.width), self.height);
        (self.x, self.width) = (cut.right(), self.width - cut.width);
        cut
    }

    pub(crate) fn cut_right(&mut self, width: f32) -> Self {
        let rest = self.cut_left(self.width - width);
        std::mem::replace(self, rest)
    }
}
