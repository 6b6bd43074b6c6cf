//! The renderer. A pixel's colour depends only on its place in the view, so tiles join exactly.

mod actors;
mod canvas;
mod font;
mod hud;
mod landscape;
mod scanline;

use crate::Game;
use canvas::Canvas;

/// A part of the view, in fractions of its width and height from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The left edge.
    pub left: f64,
    /// The top edge.
    pub top: f64,
    /// The right edge.
    pub right: f64,
    /// The bottom edge.
    pub bottom: f64,
}

impl Region {
    /// The whole view.
    pub const FULL: Self = Self { left: 0.0, top: 0.0, right: 1.0, bottom: 1.0 };
}

impl Game {
    /// Draws the view as top-down RGBA. A shape other than 16:9 shows more or less sky and lake.
    pub fn render(&self, width: u32, height: u32) -> Vec<u8> {
        let mut rgba = vec![0; width as usize * height as usize * 4];
        self.render_into(&mut rgba, width, height, Region::FULL);
        rgba
    }

    /// Fills `rgba` with `region` of the view.
    ///
    /// # Panics
    /// If `rgba` is not `width * height * 4` bytes long.
    pub fn render_into(&self, rgba: &mut [u8], width: u32, height: u32, region: Region) {
        assert_eq!(rgba.len(), width as usize * height as usize * 4, "the buffer's length");
        if !rgba.is_empty() {
            let mut canvas = Canvas::new(rgba.as_chunks_mut().0, width, height, region);
            landscape::draw(&mut canvas, self);
            actors::draw(&mut canvas, self);
            hud::draw(&mut canvas, self);
        }
    }
}
