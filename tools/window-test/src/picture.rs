//! Screenshots, decoded GIFs, and a picture that shows any flip or colour fault.

use std::{fs::File, path::Path, time::Duration};

/// The test card's quarters: top left, top right, bottom left, bottom right. A wrong gamma moves
/// the grey far.
pub const TEST_CARD: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [128, 128, 128]];

/// Top-down RGBA pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes a pixel.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// Panics unless `rgba` is of this size.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        assert_eq!(rgba.len(), (width * height * 4) as usize);
        Self { width, height, rgba }
    }

    /// The colour at a point.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        let start = (y * self.width + x) as usize * 4;
        [self.rgba[start], self.rgba[start + 1], self.rgba[start + 2]]
    }

    /// The mean difference of a channel from another picture's, out of 255.
    pub fn distance(&self, other: &Self) -> f64 {
        assert_eq!((self.width, self.height), (other.width, other.height));
        let sum: u64 = self.rgba.iter().zip(&other.rgba).map(|(a, b)| a.abs_diff(*b) as u64).sum();
        sum as f64 / f64::from(self.width * self.height * 3)
    }

    /// Writes a PNG.
    pub fn save(&self, path: impl AsRef<Path>) {
        let mut encoder = png::Encoder::new(File::create(path).unwrap(), self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header().unwrap().write_image_data(&self.rgba).unwrap();
    }
}

/// A GIF as a viewer shows it, decoded by the `gif` crate.
pub struct Gif {
    /// Each frame, drawn over those before it.
    pub frames: Vec<Picture>,
    /// The sum of their delays.
    pub duration: Duration,
}

impl Gif {
    /// Panics unless the file is a whole GIF with at least one frame.
    pub fn open(path: impl AsRef<Path>) -> Self {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(File::open(path).unwrap()).unwrap();
        let (width, height) = (u32::from(decoder.width()), u32::from(decoder.height()));
        let mut canvas = Picture::new(width, height, vec![0; (width * height * 4) as usize]);
        let (mut frames, mut duration) = (Vec::new(), Duration::ZERO);
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            for (y, row) in frame.buffer.chunks(usize::from(frame.width) * 4).enumerate() {
                let start = (usize::from(frame.top) + y) * width as usize + usize::from(frame.left);
                let under = &mut canvas.rgba.as_chunks_mut::<4>().0[start..];
                for (under, over) in under.iter_mut().zip(row.as_chunks::<4>().0) {
                    if over[3] != 0 {
                        *under = *over;
                    }
                }
            }
            frames.push(canvas.clone());
            duration += Duration::from_millis(10) * frame.delay.into();
        }
        assert!(!frames.is_empty(), "the GIF has no frames");
        Self { frames, duration }
    }
}

/// Draws the [`TEST_CARD`].
pub fn test_card(width: u32, height: u32) -> Picture {
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| card_at(x, y, width, height)));
    Picture::new(width, height, pixels.flat_map(|[r, g, b]| [r, g, b, 255]).collect())
}

/// Whether two colours differ by no more than a lossy GIF explains.
pub fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 8)
}

/// Whether the picture is the upright [`TEST_CARD`], with nothing drawn over it.
pub fn is_test_card(picture: &Picture) -> bool {
    card_fault(picture).is_none()
}

/// Panics, naming a wrong pixel, unless [`is_test_card`].
#[track_caller]
pub fn assert_test_card(picture: &Picture) {
    if let Some((x, y)) = card_fault(picture) {
        let wanted = card_at(x, y, picture.width, picture.height);
        panic!("the pixel at {x},{y} is {:?}, not {wanted:?}", picture.pixel(x, y));
    }
}

fn card_at(x: u32, y: u32, width: u32, height: u32) -> [u8; 3] {
    TEST_CARD[usize::from(x >= width / 2) + 2 * usize::from(y >= height / 2)]
}

/// Looks at a grid of points, except where scaling blends the quarters.
fn card_fault(picture: &Picture) -> Option<(u32, u32)> {
    let Picture { width, height, .. } = *picture;
    let line = |side: u32| (0..side).step_by(5).filter(move |at| at.abs_diff(side / 2) > 2);
    let mut points = line(height).flat_map(|y| line(width).map(move |x| (x, y)));
    points.find(|&(x, y)| !is_near(picture.pixel(x, y), card_at(x, y, width, height)))
}
