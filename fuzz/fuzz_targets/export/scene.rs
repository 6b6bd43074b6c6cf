//! Frames from a few bytes each: every one is the last with something drawn over it.

use std::time::Duration;

use arbitrary::{Arbitrary, Unstructured};
use gifreplay::{Alpha, Frame};

use crate::Frames;

const MAX_FRAMES: usize = 24;
/// Enough noise to fill the LZW dictionary.
const MAX_PIXELS: usize = 6000;

#[derive(Arbitrary, Debug)]
pub struct Scene {
    width: u8,
    height: u8,
    /// If so, a pixel is as opaque as it is red.
    pub has_alpha: bool,
    #[arbitrary(with = steps)]
    steps: Vec<(Stroke, Length)>,
}

#[derive(Arbitrary, Debug)]
enum Stroke {
    Paint(Paint),
    Patch { x: u8, y: u8, width: u8, height: u8, paint: Paint },
    Scroll(u8),
    Darken(u8),
    Hold,
    SwapSides,
}

#[derive(Arbitrary, Debug)]
enum Paint {
    Flat([u8; 3]),
    /// From 1 to 512 colours, since the encoder's paths part at 256.
    Speckle(u16, u8),
    Noise(u8),
    Gradient([u8; 3]),
}

#[derive(Arbitrary, Debug)]
enum Length {
    Usual,
    Micros(u16),
    Millis(u8),
    /// Past the longest delay that a GIF can store.
    Deciseconds(u16),
}

/// A derived list would seldom be longer than two.
fn steps(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Vec<(Stroke, Length)>> {
    (0..bytes.int_in_range(0..=MAX_FRAMES)?).map(|_| bytes.arbitrary()).collect()
}

impl Scene {
    pub fn frames(&self) -> Frames {
        let mut width = usize::from(self.width) + 1;
        let mut height = usize::from(self.height) % (MAX_PIXELS / width) + 1;
        let mut pixels = vec![[0_u8; 3]; width * height];
        let mut frames = Frames::new();
        for (stroke, length) in &self.steps {
            match *stroke {
                Stroke::Paint(ref paint) => {
                    paint.cover(&mut pixels, width, [0, 0, width, height]);
                }
                Stroke::Patch { x, y, width: across, height: down, ref paint } => {
                    let [x, y, across, down] = [x, y, across, down].map(usize::from);
                    paint.cover(&mut pixels, width, [x % width, y % height, across, down]);
                }
                Stroke::Scroll(by) => pixels.rotate_left(usize::from(by) % (width * height)),
                Stroke::Darken(by) => {
                    pixels.as_flattened_mut().iter_mut().for_each(|c| *c = c.saturating_sub(by));
                }
                Stroke::Hold => {}
                Stroke::SwapSides => (width, height) = (height, width),
            }
            let rgba = Vec::from_iter(pixels.iter().flat_map(|&[r, g, b]| [r, g, b, r]));
            let frame = Frame::rgba(&rgba, width as u32, height as u32).unwrap();
            let alpha = if self.has_alpha { Alpha::Keep } else { Alpha::Ignore };
            frames.push((frame.with_alpha(alpha).to_image(), length.duration()));
        }
        frames
    }
}

impl Paint {
    fn cover(&self, pixels: &mut [[u8; 3]], width: usize, [left, top, across, down]: [usize; 4]) {
        for (y, row) in pixels.chunks_mut(width).enumerate().skip(top).take(down) {
            for (x, pixel) in row.iter_mut().enumerate().skip(left).take(across) {
                *pixel = self.color_at(x as u32, y as u32);
            }
        }
    }

    fn color_at(&self, x: u32, y: u32) -> [u8; 3] {
        let random = |seed: u8| scramble(x | y << 8 | u32::from(seed) << 16);
        let [r, g, b, _] = match *self {
            Self::Flat(color) => return color,
            Self::Gradient([r, g, b]) => {
                return [r.wrapping_add(x as u8), g.wrapping_add(y as u8), b];
            }
            Self::Speckle(colors, seed) => scramble(random(seed) % u32::from(colors % 512 + 1)),
            Self::Noise(seed) => random(seed),
        }
        .to_le_bytes();
        [r, g, b]
    }
}

impl Length {
    fn duration(&self) -> Duration {
        match *self {
            Self::Usual => Duration::from_millis(100),
            Self::Micros(micros) => Duration::from_micros(micros.into()),
            Self::Millis(millis) => Duration::from_millis(millis.into()),
            Self::Deciseconds(tenths) => Duration::from_millis(100) * tenths.into(),
        }
    }
}

fn scramble(value: u32) -> u32 {
    let mixed = (value ^ value >> 15).wrapping_mul(0x9E37_79B1);
    (mixed ^ mixed >> 13).wrapping_mul(0x85EB_CA77) >> 8
}
