//! Pictures as a Y4M stream: 4:2:0, in the limited range.

use fearless_simd::{Level, dispatch};
use gifreplay::Image;

use crate::Take;

/// Weights have this many binary places, so that each fits 16 bits.
const PLACES: u32 = 15;

/// Y4M cannot say which matrix it has, and its readers assume BT.601.
pub(crate) const BT601: Matrix = Matrix::new(0.299, 0.114);
pub(crate) const BT709: Matrix = Matrix::new(0.2126, 0.0722);

/// The weights of red, green and blue in each plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix {
    luma: [i16; 3],
    blue: [i16; 3],
    red: [i16; 3],
}

impl Matrix {
    const fn new(red: f64, blue: f64) -> Self {
        const fn fixed(weight: f64, span: f64) -> i16 {
            (weight * span / 255.0 * (1 << PLACES) as f64 + 0.5) as i16
        }
        let half = fixed(0.5, 224.0);
        let red_in_blue = fixed(0.5 * red / (1.0 - blue), 224.0);
        let blue_in_red = fixed(0.5 * blue / (1.0 - red), 224.0);
        // Each chroma's weights sum to zero, so that grey stays grey.
        Self {
            luma: [fixed(red, 219.0), fixed(1.0 - red - blue, 219.0), fixed(blue, 219.0)],
            blue: [-red_in_blue, red_in_blue - half, half],
            red: [half, blue_in_red - half, -blue_in_red],
        }
    }
}

#[derive(Debug)]
pub(crate) struct Y4mStream {
    matrix: Matrix,
    /// Whether to repeat an odd picture's last row and column, as H.264 needs.
    even: bool,
    started: bool,
}

impl Y4mStream {
    pub fn new(matrix: Matrix, even: bool) -> Self {
        Self { matrix, even, started: false }
    }

    /// Replaces `bytes` with the next part of the stream.
    pub fn encode(&mut self, image: &Image, take: &Take, bytes: &mut Vec<u8>) {
        let side = |side: u32| if self.even { side.next_multiple_of(2) } else { side } as usize;
        let (width, height) = (side(image.width()), side(image.height()));
        bytes.clear();
        if !self.started {
            let (frames, seconds) = take.rate();
            let format = "Ip A1:1 C420jpeg XCOLORRANGE=LIMITED";
            bytes.extend(
                format!("YUV4MPEG2 W{width} H{height} F{frames}:{seconds} {format}\n").bytes(),
            );
            self.started = true;
        }
        bytes.extend(b"FRAME\n");

        let start = bytes.len();
        bytes.resize(start + width * height + 2 * width.div_ceil(2) * height.div_ceil(2), 0);
        let (matrix, planes) = (self.matrix, &mut bytes[start..]);
        dispatch!(Level::new(), _simd => convert(matrix, image, (width, height), planes));
    }
}

/// Plain loops, inlined so that they are vectorised for the CPU that runs them.
#[inline(always)]
fn convert(matrix: Matrix, image: &Image, (width, height): (usize, usize), planes: &mut [u8]) {
    let (lumas, chromas) = planes.split_at_mut(width * height);
    let (blue, red) = chromas.split_at_mut(chromas.len() / 2);
    let chromas = blue.chunks_mut(width.div_ceil(2)).zip(red.chunks_mut(width.div_ceil(2)));
    let row_pixels = image.width() as usize;
    let pairs = image.rgba().as_chunks::<4>().0.chunks(2 * row_pixels);
    for ((pair, lumas), (blue, red)) in pairs.zip(lumas.chunks_mut(2 * width)).zip(chromas) {
        // A last row on its own is both.
        let (upper, lower) = (&pair[..row_pixels], &pair[pair.len() - row_pixels..]);
        for (row, lumas) in [upper, lower].into_iter().zip(lumas.chunks_mut(width)) {
            for (sample, pixel) in lumas.iter_mut().zip(row) {
                *sample = luma(matrix.luma, pixel);
            }
            lumas[width - 1] = lumas[row_pixels - 1];
        }
        chroma_row(matrix, upper, lower, blue, red);
    }
}

#[inline(always)]
fn luma(weights: [i16; 3], pixel: &[u8; 4]) -> u8 {
    let word = u32::from_le_bytes(*pixel);
    let sum = weigh(weights, [word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF]);
    ((sum + (16 << PLACES) + (1 << (PLACES - 1))) >> PLACES) as u8
}

#[inline(always)]
fn chroma_row(
    matrix: Matrix,
    upper: &[[u8; 4]],
    lower: &[[u8; 4]],
    blue: &mut [u8],
    red: &mut [u8],
) {
    let ((upper, upper_rest), (lower, lower_rest)) = (upper.as_chunks(), lower.as_chunks());
    let blocks = upper.iter().zip(lower);
    for ((blue, red), (&[a, b], &[c, d])) in blue.iter_mut().zip(red.iter_mut()).zip(blocks) {
        (*blue, *red) = chroma(matrix, [a, b, c, d]);
    }
    if let (&[a], &[c]) = (upper_rest, lower_rest) {
        (blue[upper.len()], red[upper.len()]) = chroma(matrix, [a, a, c, c]);
    }
}

/// The blue and red samples of two pixels by two.
#[inline(always)]
fn chroma(matrix: Matrix, pixels: [[u8; 4]; 4]) -> (u8, u8) {
    const MIDDLE: i32 = (128 << (PLACES + 2)) + (1 << (PLACES + 1));
    // Red and blue are summed side by side in one word.
    let (mut outer, mut green) = (0, 0);
    for pixel in pixels {
        let word = u32::from_le_bytes(pixel);
        outer += word & 0x00FF_00FF;
        green += word >> 8 & 0xFF;
    }
    let sums = [outer & 0x3FF, green, outer >> 16 & 0x3FF];
    let (blue, red) = (weigh(matrix.blue, sums) + MIDDLE, weigh(matrix.red, sums) + MIDDLE);
    ((blue >> (PLACES + 2)) as u8, (red >> (PLACES + 2)) as u8)
}

#[inline(always)]
fn weigh(weights: [i16; 3], [red, green, blue]: [u32; 3]) -> i32 {
    let [of_red, of_green, of_blue] = weights.map(i32::from);
    red as i32 * of_red + green as i32 * of_green + blue as i32 * of_blue
}
