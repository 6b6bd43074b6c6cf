//! Smooth-edged shapes and lights, placed in view units.

use std::ops::Range;

use super::Region;
use crate::math::{Colour, Vec2, lerp, unit, vec2};

pub const VIEW_WIDTH: f32 = 640.0;
const VIEW_MIDDLE: f64 = 180.0;

/// The centres of the pixels along one side of the canvas.
pub struct Ruler {
    pub centres: Vec<f32>,
    /// The size of a pixel.
    pub pixel: f32,
}

impl Ruler {
    fn new(start: f64, pixel: f64, count: u32) -> Self {
        // Snapping hides the rounding that differs between a tile and the whole. The odd
        // divisor keeps pixel centres off the points halfway between two snapped values.
        let snap = |at: f64| ((at * 1021.0 + 0.123).floor() / 1021.0) as f32;
        let centres = (0..count).map(|index| snap(start + (f64::from(index) + 0.5) * pixel));
        Self { centres: centres.collect(), pixel: pixel as f32 }
    }

    /// The pixels whose centres are from `start` up to `end`.
    pub fn between(&self, start: f32, end: f32) -> Range<usize> {
        let first = self.first_from(start);
        first..self.first_from(end).max(first)
    }

    fn first_from(&self, at: f32) -> usize {
        let guess = (((at - self.centres[0]) / self.pixel) as usize).min(self.centres.len());
        guess + self.centres[guess..].iter().take_while(|&&centre| centre < at).count()
    }
}

#[derive(Clone, Copy)]
pub enum Ink {
    /// Covers what is beneath, with an opacity.
    Paint(Colour, f32),
    /// Adds to what is beneath, with a strength.
    Light(Colour, f32),
}

pub struct Canvas<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub columns: Ruler,
    pub rows: Ruler,
    /// The top and bottom of the whole view, of which the canvas may be a part.
    pub view: Range<f32>,
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: &'a mut [[u8; 4]], width: u32, height: u32, region: Region) -> Self {
        let view_width = f64::from(VIEW_WIDTH);
        let pixel = view_width * (region.right - region.left) / f64::from(width);
        let view_height = pixel * f64::from(height) / (region.bottom - region.top);
        let top = VIEW_MIDDLE - view_height / 2.0;
        Self {
            pixels,
            columns: Ruler::new(view_width * region.left, pixel, width),
            rows: Ruler::new(top + view_height * region.top, pixel, height),
            view: (top + 0.01).round() as f32..(top + view_height + 0.01).round() as f32,
        }
    }

    /// A soft light that fades to nothing at the ellipse with these radii.
    pub fn glow(&mut self, centre: Vec2, radii: Vec2, colour: Colour, strength: f32) {
        let scale = vec2(1.0 / radii.x, 1.0 / radii.y);
        self.shade(centre - radii, centre + radii, Ink::Light(colour, strength), |point| {
            let offset = vec2((point.x - centre.x) * scale.x, (point.y - centre.y) * scale.y);
            let squared = offset.dot(offset);
            let fade = unit(1.0 - squared);
            fade * fade / (1.0 + 7.0 * squared)
        });
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, ink: Ink) {
        self.shape(&[centre], radius, ink, |point| (point - centre).length() - radius);
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, thickness: f32, ink: Ink) {
        self.shape(&[centre], radius + thickness, ink, |point| {
            ((point - centre).length() - radius).abs() - thickness / 2.0
        });
    }

    /// A line through `points`, with round ends and corners.
    pub fn stroke(&mut self, points: &[Vec2], radius: f32, ink: Ink) {
        self.shape(points, radius, ink, |point| {
            let squares = points.windows(2).map(|ends| {
                let (along, offset) = (ends[1] - ends[0], point - ends[0]);
                let gap = offset - along * unit(offset.dot(along) / (along.dot(along) + 1e-6));
                gap.dot(gap)
            });
            squares.fold(f32::MAX, f32::min).sqrt() - radius
        });
    }

    /// A convex polygon whose corners run clockwise.
    pub fn polygon<const N: usize>(&mut self, corners: [Vec2; N], ink: Ink) {
        let edges: [_; N] = std::array::from_fn(|index| {
            let along = corners[(index + 1) % N] - corners[index];
            (corners[index], vec2(along.y, -along.x) * (1.0 / along.length()))
        });
        self.shape(&corners, 0.0, ink, |point| {
            let distances = edges.iter().map(|&(corner, outward)| (point - corner).dot(outward));
            distances.fold(f32::MIN, f32::max)
        });
    }

    /// Fills where `distance` is negative, which is within `reach` of the box around `points`.
    fn shape(&mut self, points: &[Vec2], reach: f32, ink: Ink, distance: impl Fn(Vec2) -> f32) {
        let (mut min, mut max) = (points[0], points[0]);
        for point in points {
            min = vec2(min.x.min(point.x), min.y.min(point.y));
            max = vec2(max.x.max(point.x), max.y.max(point.y));
        }
        let margin = vec2(1.0, 1.0) * (reach + self.columns.pixel);
        let sharpness = 1.0 / self.columns.pixel;
        self.shade(min - margin, max + margin, ink, |at| unit(0.5 - distance(at) * sharpness));
    }

    /// Applies `ink` inside a box, as strongly as `amount` says at each point.
    pub fn shade(&mut self, min: Vec2, max: Vec2, ink: Ink, amount: impl Fn(Vec2) -> f32) {
        let columns = self.columns.between(min.x, max.x);
        for row in self.rows.between(min.y, max.y) {
            let y = self.rows.centres[row];
            let pixels = &mut self.pixels[row * self.columns.centres.len()..][columns.clone()];
            for (pixel, &x) in pixels.iter_mut().zip(&self.columns.centres[columns.clone()]) {
                let amount = amount(vec2(x, y));
                if amount > 0.002 {
                    ink.apply(pixel, amount);
                }
            }
        }
    }
}

impl Ink {
    #[inline]
    fn apply(self, pixel: &mut [u8; 4], amount: f32) {
        for channel in 0..3 {
            let old = f32::from(pixel[channel]);
            let new = match self {
                Self::Paint(colour, opacity) => lerp(old, colour[channel], opacity * amount),
                Self::Light(colour, strength) => old + colour[channel] * strength * amount,
            };
            pixel[channel] = (new + 0.5) as u8;
        }
    }
}
