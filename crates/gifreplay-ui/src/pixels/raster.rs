//! Boxes and pictures, drawn into pixels.
//!
//! Boxes lie on whole pixels, so only their corners need smoothing. Everything between the corners is
//! a run of one colour, which is what makes a whole window cheap to paint.

use std::ops::Range;

use crate::shape::{Color, Rect};

/// A box of whole pixels in the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Bounds {
    /// The part of `area` that is not left of the window or above it.
    pub fn of(area: Rect) -> Self {
        let [left, top, right, bottom] =
            [area.x, area.y, area.right(), area.bottom()].map(|it| it as u32);
        Self { left, top, right, bottom }
    }

    pub fn width(self) -> usize {
        self.right.saturating_sub(self.left) as usize
    }

    pub fn height(self) -> usize {
        self.bottom.saturating_sub(self.top) as usize
    }

    pub fn is_empty(self) -> bool {
        self.width() == 0 || self.height() == 0
    }

    pub fn holds(self, other: Self) -> bool {
        other.clip(self) == other
    }

    pub fn clip(self, to: Self) -> Self {
        let (left, top) = (self.left.max(to.left), self.top.max(to.top));
        Self { left, top, right: self.right.min(to.right), bottom: self.bottom.min(to.bottom) }
    }

    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self {
            left,
            top,
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// The pixels of `bounds`, of which only those within `clip` are drawn on.
pub struct Raster<'a> {
    pub pixels: &'a mut [Color],
    pub bounds: Bounds,
    pub clip: Bounds,
}

impl Raster<'_> {
    pub fn clipped(&mut self, to: Bounds) -> Raster<'_> {
        Raster { pixels: self.pixels, bounds: self.bounds, clip: self.clip.clip(to) }
    }

    pub fn clear(&mut self, color: Color) {
        for y in self.clip.top..self.clip.bottom {
            self.run(y as i32, 0..i32::MAX).1.fill(color);
        }
    }

    /// Fills a box, or with a `line` width draws only its edge.
    pub fn rounded_box(&mut self, area: Rect, radius: f32, line: Option<f32>, color: Color) {
        let [left, top, right, bottom] =
            [area.x, area.y, area.right(), area.bottom()].map(|it| it as i32);
        let (corner, edge) = (radius.ceil() as i32, line.map_or(i32::MAX, |line| line as i32));
        let rows = Bounds::of(area).clip(self.clip);
        for y in rows.top as i32..rows.bottom as i32 {
            let from_end = (y - top).min(bottom - 1 - y);
            // Each side has `side` pixels of its own, and the run between them is all or nothing.
            let side = if from_end < corner { corner } else { 0 };
            let side =
                if from_end < edge { side } else { side.max(edge) }.min((right - left + 1) / 2);
            for step in 0..side {
                let (x, y_inside) = (step as f32 + 0.5, from_end as f32 + 0.5);
                let (dx, dy) = (radius - x, radius - y_inside);
                let depth = if dx > 0.0 && dy > 0.0 {
                    radius - (dx * dx + dy * dy).sqrt()
                } else {
                    x.min(y_inside)
                };
                let inside = |depth: f32| (depth + 0.5).clamp(0.0, 1.0);
                let cover = inside(depth) - line.map_or(0.0, |line| inside(depth - line));
                let cover = [(cover * 255.0) as u8];
                self.mask_row(left + step, y, &cover, color);
                if right - 1 - step != left + step {
                    self.mask_row(right - 1 - step, y, &cover, color);
                }
            }
            if from_end < edge {
                fill_run(self.run(y, left + side..right - side).1, color);
            }
        }
    }

    /// `pixels` are of the area's own size.
    pub fn picture(&mut self, area: Rect, pixels: &[Color]) {
        for (y, own) in (area.y as i32..).zip(pixels.chunks_exact(area.width as usize)) {
            let (skipped, row) = self.run(y, area.x as i32..area.right() as i32);
            let own = &own[skipped..][..row.len()];
            if is_opaque(own) {
                row.copy_from_slice(own);
            } else {
                row.iter_mut().zip(own).for_each(|(under, &color)| *under = over(*under, color));
            }
        }
    }

    /// Draws a row of pixels from `x`, each as much as its byte in `covers` says.
    pub fn mask_row(&mut self, x: i32, y: i32, covers: &[u8], [red, green, blue, alpha]: Color) {
        let (skipped, row) = self.run(y, x..x + covers.len() as i32);
        for (under, &cover) in row.iter_mut().zip(&covers[skipped..]) {
            *under = over(*under, [red, green, blue, div_255(u16::from(alpha) * u16::from(cover))]);
        }
    }

    /// The part of a row that is within the clip, after how many pixels were cut from its start.
    fn run(&mut self, y: i32, columns: Range<i32>) -> (usize, &mut [Color]) {
        let Self { bounds, clip, .. } = *self;
        let (start, end) =
            (columns.start.max(clip.left as i32), columns.end.min(clip.right as i32));
        if start >= end || !(clip.top as i32..clip.bottom as i32).contains(&y) {
            return (0, &mut []);
        }
        let first = (y as u32 - bounds.top) as usize * bounds.width()
            + (start as u32 - bounds.left) as usize;
        ((start - columns.start) as usize, &mut self.pixels[first..][..(end - start) as usize])
    }
}

/// Draws `colors` over a row that is taken to be opaque. Most of an open overlay is opaque too, so it
/// goes in short stretches, and copies those that need no blending.
pub fn blend_row(row: &mut [Color], colors: &[Color]) {
    for (stretch, colors) in row.chunks_mut(64).zip(colors.chunks(64)) {
        if stretch.len() == colors.len() && is_opaque(colors) {
            stretch.copy_from_slice(colors);
        } else {
            stretch
                .iter_mut()
                .zip(colors)
                .for_each(|(under, &color)| *under = over_opaque(*under, color));
        }
    }
}

fn fill_run(run: &mut [Color], color: Color) {
    if color[3] == 255 {
        run.fill(color);
    } else if is_opaque(run) {
        run.iter_mut().for_each(|under| *under = over_opaque(*under, color));
    } else {
        run.iter_mut().for_each(|under| *under = over(*under, color));
    }
}

/// With no early exit, so that it compiles to SIMD.
fn is_opaque(colors: &[Color]) -> bool {
    colors.iter().fold(u32::MAX, |all, &color| all & u32::from_le_bytes(color)) >> 24 == 255
}

/// Porter and Duff's "over", for colours that are not premultiplied.
fn over(under: Color, color: Color) -> Color {
    if under[3] == 255 || color[3] == 0 {
        return over_opaque(under, color);
    }
    let alpha = color[3] + div_255(u16::from(under[3]) * u16::from(255 - color[3]));
    let share = (u16::from(color[3]) * 255 / u16::from(alpha)) as u8;
    let [red, green, blue, _] = over_opaque(under, [color[0], color[1], color[2], share]);
    [red, green, blue, alpha]
}

/// Works on red and blue in one word, in steps of 1/256 that are exact at both ends.
fn over_opaque(under: Color, color: Color) -> Color {
    let (under, color) = (u32::from_le_bytes(under), u32::from_le_bytes(color));
    let share = (color >> 24) + (color >> 31);
    let mixed = |mask: u32| (((color & mask) * share + (under & mask) * (256 - share)) >> 8) & mask;
    (mixed(0x00FF_00FF) | mixed(0x0000_FF00) | under & 0xFF00_0000).to_le_bytes()
}

fn div_255(product: u16) -> u8 {
    ((u32::from(product) + 127) / 255) as u8
}
