//! Measuring and drawing a line of text, one character after another.
//!
//! There is no shaping, so scripts whose letters join or run from the right need an engine's painter.

use std::collections::HashMap;

use ab_glyph::{Font as _, FontArc, GlyphId, PxScale, point};

use super::raster::Raster;
use crate::shape::{Color, Font, Rect};

/// Small text is spaced unevenly unless a glyph can start part of the way into a pixel.
const PLACES_IN_A_PIXEL: f32 = 4.0;
/// How far the baseline is below the middle of a line, in ems. It centres capitals and figures.
const BASELINE: f32 = 0.36;

/// A glyph's cover of each pixel, and where that starts from the pen.
#[derive(Default)]
struct Mask {
    left: i32,
    top: i32,
    width: usize,
    covers: Vec<u8>,
}

pub struct Typefaces {
    /// Pairs of a regular and a bold one. A character comes from the first pair that has it.
    faces: Vec<[FontArc; 2]>,
    /// By character, font and place within a pixel.
    masks: HashMap<(char, Font, u8), Mask>,
}

impl Typefaces {
    pub fn new(files: [&'static [u8]; 2]) -> Self {
        let faces =
            files.map(|file| FontArc::try_from_slice(file).expect("the built-in fonts are whole"));
        Self { faces: vec![faces], masks: HashMap::new() }
    }

    pub fn prefer(&mut self, files: [&[u8]; 2]) -> Option<()> {
        let [regular, bold] = files.map(|file| FontArc::try_from_vec(file.into()).ok());
        self.faces.insert(0, [regular?, bold?]);
        Some(())
    }

    pub fn forget_glyphs(&mut self) {
        self.masks = HashMap::new();
    }

    pub fn width(&self, text: &str, font: Font) -> f32 {
        text.chars().map(|char| Glyph::find(&self.faces, char, font).advance()).sum()
    }

    pub fn draw(&mut self, raster: &mut Raster, area: Rect, text: &str, font: Font, color: Color) {
        let baseline =
            (area.y + area.height / 2.0 + f32::from(font.size) * BASELINE).round() as i32;
        let mut pen = area.x;
        for char in text.chars() {
            let glyph = Glyph::find(&self.faces, char, font);
            let place = ((pen - pen.floor()) * PLACES_IN_A_PIXEL) as u8;
            let mask = self.masks.entry((char, font, place)).or_insert_with(|| glyph.mask(place));
            for (y, covers) in (baseline + mask.top..).zip(mask.covers.chunks(mask.width.max(1))) {
                raster.mask_row(pen.floor() as i32 + mask.left, y, covers, color);
            }
            pen += glyph.advance();
        }
    }
}

struct Glyph<'a> {
    face: &'a FontArc,
    id: GlyphId,
    /// Pixels to one of the face's own units.
    scale: f32,
}

impl<'a> Glyph<'a> {
    /// A character that no face has is the last face's box, and a control character is a space.
    fn find(faces: &'a [[FontArc; 2]], char: char, font: Font) -> Self {
        let char = if char.is_control() { ' ' } else { char };
        let weight = usize::from(font.is_bold);
        let mut glyphs = faces.iter().map(|pair| (&pair[weight], pair[weight].glyph_id(char)));
        let missing = (&faces[faces.len() - 1][weight], GlyphId(0));
        let (face, id) = glyphs.find(|(_, id)| id.0 != 0).unwrap_or(missing);
        Self { face, id, scale: f32::from(font.size) / face.units_per_em().unwrap_or(1000.0) }
    }

    fn advance(&self) -> f32 {
        self.face.h_advance_unscaled(self.id) * self.scale
    }

    fn mask(&self, place: u8) -> Mask {
        // The library's scale is the line's height, where a `Font`'s size is the em.
        let scale = PxScale::from(self.face.height_unscaled() * self.scale);
        let glyph = self
            .id
            .with_scale_and_position(scale, point(f32::from(place) / PLACES_IN_A_PIXEL, 0.0));
        let Some(outline) = self.face.outline_glyph(glyph) else { return Mask::default() };
        let bounds = outline.px_bounds();
        let width = bounds.width() as usize;
        let mut covers = vec![0; width * bounds.height() as usize];
        outline.draw(|x, y, cover| covers[y as usize * width + x as usize] = (cover * 255.0) as u8);
        Mask { left: bounds.min.x as i32, top: bounds.min.y as i32, width, covers }
    }
}
