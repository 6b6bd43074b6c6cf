//! The painter for any game: it draws the shapes into an RGBA image.
//!
//! Most frames change only the playhead or the preview. So the image is kept, and a frame repaints
//! only its *damage*: the boxes of the shapes that differ from the last frame's. Within each box it starts
//! from the topmost shape that hides all of it, so a new preview costs little more than a copy.

mod raster;
mod text;

use std::fmt;

use gifreplay::{Filter, Frame, InstantReplay};

use self::{
    raster::{Bounds, Raster, blend_row},
    text::Typefaces,
};
use crate::{
    fonts,
    shape::{Color, Picture, Shape, Window},
    ui::Ui,
};

/// Paints the overlay and its toasts to an image, for a game to draw over its frame.
pub struct PixelPainter {
    typefaces: Typefaces,
    /// What `pixels` shows, and where in the window that is.
    shapes: Vec<Shape>,
    bounds: Bounds,
    pixels: Vec<Color>,
    /// The last picture that was stretched, by its id. It is the preview, which often stands still.
    stretched: Option<(u64, gifreplay::Image)>,
}

impl PixelPainter {
    /// A painter with the built-in [`fonts`].
    pub fn new() -> Self {
        Self {
            typefaces: Typefaces::new([fonts::REGULAR, fonts::BOLD]),
            shapes: Vec::new(),
            bounds: Bounds::default(),
            pixels: Vec::new(),
            stretched: None,
        }
    }

    /// A painter with the game's own TrueType or OpenType fonts, which may be the same one twice. The
    /// built-in ones fill in any character that these lack. It is `None` if one cannot be read.
    pub fn with_fonts(regular: &[u8], bold: &[u8]) -> Option<Self> {
        let mut painter = Self::new();
        painter.typefaces.prefer([regular, bold])?;
        Some(painter)
    }

    /// Paints this frame. Call it after [`InstantReplay::update`].
    ///
    /// With the overlay closed and no toast showing, it does nothing and gives `None`.
    pub fn paint(
        &mut self,
        ui: &mut Ui,
        replay: &mut InstantReplay,
        window: Window,
    ) -> Option<Layer<'_>> {
        let shapes = ui.draw(replay, window, &mut |text, font| self.typefaces.width(text, font));
        let whole = Bounds { left: 0, top: 0, right: window.width, bottom: window.height };
        let bounds = shapes.iter().map(reach).fold(Bounds::default(), Bounds::union).clip(whole);
        if bounds.is_empty() {
            (self.shapes, self.pixels, self.stretched) = (Vec::new(), Vec::new(), None);
            self.bounds = Bounds::default();
            self.typefaces.forget_glyphs();
            return None;
        }
        let damage =
            if bounds == self.bounds { damage(&self.shapes, &shapes) } else { vec![bounds] };
        self.pixels.resize(bounds.width() * bounds.height(), [0; 4]);
        self.bounds = bounds;
        damage.iter().for_each(|part| self.repaint(&shapes, part.clip(bounds)));
        self.shapes = shapes;
        Some(Layer { bounds, pixels: &self.pixels, has_changed: !damage.is_empty() })
    }

    fn repaint(&mut self, shapes: &[Shape], damage: Bounds) {
        let mut raster = Raster { pixels: &mut self.pixels, bounds: self.bounds, clip: damage };
        let shapes = match (shapes.iter().rposition(|shape| hides(shape, damage)), shapes) {
            (Some(lowest), _) => &shapes[lowest..],
            // The backdrop has nothing under it, so it can replace the old pixels without blending.
            (None, [Shape::Fill { area, radius: 0.0, color }, rest @ ..])
                if Bounds::of(*area).holds(damage) =>
            {
                raster.clear(*color);
                rest
            }
            _ => {
                raster.clear([0; 4]);
                shapes
            }
        };
        for shape in shapes.iter().filter(|shape| !reach(shape).clip(damage).is_empty()) {
            match *shape {
                Shape::Fill { area, radius, color } => {
                    raster.rounded_box(area, radius, None, color)
                }
                Shape::Outline { area, radius, width, color } => {
                    raster.rounded_box(area, radius, Some(width), color);
                }
                Shape::Text { area, ref text, font, color } => {
                    let mut raster = raster.clipped(reach(shape));
                    self.typefaces.draw(&mut raster, area, text, font, color);
                }
                Shape::Picture { area, ref picture } => {
                    let size = (area.width as u32, area.height as u32);
                    if let Some(rgba) = at_size(picture, size, &mut self.stretched) {
                        raster.picture(area, rgba.as_chunks().0);
                    }
                }
            }
        }
    }
}

impl Default for PixelPainter {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for PixelPainter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PixelPainter").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}

/// Every pixel that a shape may touch. Accents and slanted letters stand out of a text's area.
fn reach(shape: &Shape) -> Bounds {
    match shape {
        Shape::Text { area, font, .. } => {
            let margin = -f32::from(font.size / 4);
            Bounds::of(area.inset(margin, margin))
        }
        _ => Bounds::of(shape.area()),
    }
}

/// Whether nothing under a shape shows within `part`.
fn hides(shape: &Shape, part: Bounds) -> bool {
    match shape {
        Shape::Fill { area, radius, color: [.., 255] } => {
            Bounds::of(area.inset(*radius, 0.0)).holds(part)
        }
        // Only a picture at its own size can have transparency.
        Shape::Picture { area, picture } => {
            picture.size() != (area.width as u32, area.height as u32)
                && Bounds::of(*area).holds(part)
        }
        _ => false,
    }
}

/// Boxes that overlap are joined, so that few pixels are painted twice.
fn damage(before: &[Shape], now: &[Shape]) -> Vec<Bounds> {
    // The lists are matched from both ends, so that a shape which comes or goes damages only itself.
    let same_end = before.iter().rev().zip(now.iter().rev()).take_while(|(a, b)| a == b).count();
    let (before, now) = (&before[..before.len() - same_end], &now[..now.len() - same_end]);
    let differing = (0..before.len().max(now.len())).filter(|&at| before.get(at) != now.get(at));
    let changed = differing.flat_map(|at| before.get(at).into_iter().chain(now.get(at)));
    let mut parts: Vec<Bounds> = Vec::new();
    for part in changed.map(reach) {
        let joined =
            parts.extract_if(.., |other| !other.clip(part).is_empty()).fold(part, Bounds::union);
        parts.push(joined);
    }
    parts
}

fn at_size<'a>(
    picture: &'a Picture,
    (width, height): (u32, u32),
    stretched: &'a mut Option<(u64, gifreplay::Image)>,
) -> Option<&'a [u8]> {
    if picture.size() == (width, height) {
        return Some(picture.rgba());
    }
    stretched.take_if(|(id, it)| (*id, it.width(), it.height()) != (picture.id(), width, height));
    if stretched.is_none() {
        let frame = Frame::rgba(picture.rgba(), picture.size().0, picture.size().1).ok()?;
        let filter = if picture.is_sharp() { Filter::Nearest } else { Filter::Smooth };
        *stretched = Some((picture.id(), frame.resized(width, height, filter).ok()?));
    }
    stretched.as_ref().map(|(_, image)| image.rgba())
}

/// An image to draw over the game: the whole window for an open overlay, and a small part for a toast.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    bounds: Bounds,
    pixels: &'a [Color],
    has_changed: bool,
}

impl<'a> Layer<'a> {
    /// Where its top left corner goes in the window.
    pub fn position(&self) -> (u32, u32) {
        (self.bounds.left, self.bounds.top)
    }

    /// Its width and height.
    pub fn size(&self) -> (u32, u32) {
        (self.bounds.width() as u32, self.bounds.height() as u32)
    }

    /// Its [colours](Color), from the top down.
    pub fn rgba(&self) -> &'a [u8] {
        self.pixels.as_flattened()
    }

    /// Whether it differs from the last frame's. If not, the last texture will do.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// Draws it over the RGBA pixels of a window that is `width` wide. What does not fit is left out.
    pub fn blend_onto(&self, rgba: &mut [u8], width: u32) {
        let rows = rgba.as_chunks_mut().0.chunks_exact_mut(width.max(1) as usize);
        let own_rows = self.pixels.chunks_exact(self.bounds.width());
        for (row, own) in rows.skip(self.bounds.top as usize).zip(own_rows) {
            blend_row(row.get_mut(self.bounds.left as usize..).unwrap_or_default(), own);
        }
    }
}

impl fmt::Debug for Layer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Layer").field(&self.bounds).finish()
    }
}
