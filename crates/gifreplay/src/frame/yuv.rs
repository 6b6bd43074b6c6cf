//! Converts sRGB to the Y'CbCr that video stores: limited range, and one colour for 2x2 pixels.
//!
//! Sharing a colour also changes how bright a pixel looks, because Y'CbCr is computed from
//! gamma-encoded values: red text gets dark fringes. So each pixel's luma is then corrected for the
//! colour that a player will give it. This is known as *luma adjustment*. It costs almost no bytes, and
//! at usual qualities it removes more error than the codec adds.

use fearless_simd::{Level, dispatch};

use super::{Image, Pixel};

const LUMA_SCALE: f32 = 219.0 / 255.0;
const CHROMA_SCALE: f32 = 224.0 / 255.0;

/// The share of a pixel's colour that a player takes from the nearest sample, along each axis. It is
/// 0.75 in one that interpolates and 1 in one that does not, and this serves both.
const NEAREST_SHARE: f32 = 0.8125;
/// The shares of red, green and blue in how bright a pixel looks.
const BRIGHTNESS: [f32; 3] = [0.265, 0.657, 0.078];
/// A change in a channel gives light in proportion to the slope of sRGB's curve there, which is
/// nearly proportional to its value plus this.
const SLOPE_OFFSET: f32 = 16.0;

/// The shares of red, green and blue in luma.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct YuvMatrix([f32; 3]);

impl YuvMatrix {
    /// What HD video uses. See [ITU-R BT.709](https://www.itu.int/rec/R-REC-BT.709), part 2, section 3.
    pub const BT709: Self = Self([0.2126, 0.7152, 0.0722]);
    /// What a reader assumes of video that cannot say. See [ITU-R BT.601](https://www.itu.int/rec/R-REC-BT.601),
    /// section 2.5.
    pub const BT601: Self = Self([0.299, 0.587, 0.114]);

    /// What blue and red, less luma, are divided by to lie within half of the range.
    fn spans(self) -> (f32, f32) {
        (2.0 * (1.0 - self.0[2]), 2.0 * (1.0 - self.0[0]))
    }
}

impl Image {
    /// The planes of luma, blue and red. An odd side gains a copy of its last row or column.
    pub fn to_yuv(&self, matrix: YuvMatrix) -> [Vec<u8>; 3] {
        let padded = (self.width % 2 + self.height % 2 > 0).then(|| self.clone().padded_to_even());
        let Self { pixels, width, .. } = padded.as_ref().unwrap_or(self);
        dispatch!(Level::new(), _simd => convert(matrix, pixels, *width as usize))
    }

    pub(crate) fn padded_to_even(mut self) -> Self {
        if self.width % 2 == 1 {
            let rows = self.pixels.chunks(self.width as usize);
            self.pixels = rows.flat_map(|row| row.iter().chain(row.last())).copied().collect();
            self.width += 1;
        }
        if self.height % 2 == 1 {
            self.pixels.extend_from_within(self.pixels.len() - self.width as usize..);
            self.height += 1;
        }
        self
    }
}

/// Plain loops, inlined so that they are vectorised for the CPU that runs them.
#[inline(always)]
fn convert(matrix: YuvMatrix, pixels: &[Pixel], width: usize) -> [Vec<u8>; 3] {
    let (height, half) = (pixels.len() / width, width / 2);
    let [mut lumas, mut blues, mut reds] = [1, 4, 4].map(|share| vec![0; pixels.len() / share]);
    let chroma_rows = blues.chunks_mut(half).zip(reds.chunks_mut(half));
    for (rows, (blue, red)) in pixels.chunks(2 * width).zip(chroma_rows) {
        chroma_row(matrix, rows.split_at(width), blue, red);
    }

    let (mut blue, mut red, mut scratch) =
        (vec![0.0; width], vec![0.0; width], vec![0.0; half + 2]);
    for (y, (row, luma)) in pixels.chunks(width).zip(lumas.chunks_mut(width)).enumerate() {
        let next_nearest = if y % 2 == 0 { y.saturating_sub(1) } else { (y + 1).min(height - 1) };
        for (plane, shown) in [(&blues, &mut blue), (&reds, &mut red)] {
            let [near, far] = [y, next_nearest].map(|y| &plane[y / 2 * half..][..half]);
            upsample(near, far, &mut scratch, shown);
        }
        luma_row(matrix, row, &blue, &red, luma);
    }
    [lumas, blues, reds]
}

#[inline(always)]
fn chroma_row(
    matrix: YuvMatrix,
    (upper, lower): (&[Pixel], &[Pixel]),
    blue: &mut [u8],
    red: &mut [u8],
) {
    let (shares, (blue_span, red_span)) = (matrix.0, matrix.spans());
    let blocks = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
    for ((&[a, b], &[c, d]), (blue, red)) in blocks.zip(blue.iter_mut().zip(red)) {
        let words = [a, b, c, d].map(u32::from_le_bytes);
        let sum = |shift: u32| words.iter().map(|word| (word >> shift & 255) as i32).sum::<i32>();
        let [r, g, b] = [sum(0) as f32, sum(8) as f32, sum(16) as f32];
        let luma = shares[0] * r + shares[1] * g + shares[2] * b;
        *blue = nearest_byte(128.0 + (b - luma) * (CHROMA_SCALE / blue_span / 4.0));
        *red = nearest_byte(128.0 + (r - luma) * (CHROMA_SCALE / red_span / 4.0));
    }
}

/// A row of chroma as a player shows it, centred on zero and at full range.
#[inline(always)]
fn upsample(near: &[u8], far: &[u8], scratch: &mut [f32], shown: &mut [f32]) {
    let mix = |near: f32, far: f32| far + (near - far) * NEAREST_SHARE;
    for ((mixed, &near), &far) in scratch[1..].iter_mut().zip(near).zip(far) {
        *mixed = (mix(near.into(), far.into()) - 128.0) * CHROMA_SCALE.recip();
    }
    (scratch[0], scratch[near.len() + 1]) = (scratch[1], scratch[near.len()]);
    let neighbours = scratch.iter().zip(&scratch[1..]).zip(&scratch[2..]);
    for (pair, ((&left, &own), &right)) in shown.as_chunks_mut::<2>().0.iter_mut().zip(neighbours) {
        *pair = [mix(own, left), mix(own, right)];
    }
}

/// Each channel would be exact at a luma of its own. Their weighted mean keeps the brightness.
#[inline(always)]
fn luma_row(matrix: YuvMatrix, pixels: &[Pixel], blue: &[f32], red: &[f32], luma: &mut [u8]) {
    let (shares, (blue_span, red_span)) = (matrix.0, matrix.spans());
    for ((&pixel, luma), (&blue, &red)) in pixels.iter().zip(luma).zip(blue.iter().zip(red)) {
        let word = u32::from_le_bytes(pixel);
        let channel = |shift: u32| (word >> shift & 255) as i32 as f32;
        let (r, g, b) = (channel(0), channel(8), channel(16));
        let (red, blue) = (red * red_span, blue * blue_span);
        let green = -red * (shares[0] / shares[1]) - blue * (shares[2] / shares[1]);
        let plain = shares[0] * r + shares[1] * g + shares[2] * b;
        // The slope is taken halfway to what the plain luma would show.
        let weight = |channel: usize, value: f32, colour: f32| {
            BRIGHTNESS[channel] * (value + (plain + colour).max(0.0) + 2.0 * SLOPE_OFFSET)
        };
        let (by_r, by_g, by_b) = (weight(0, r, red), weight(1, g, green), weight(2, b, blue));
        let sum = by_r * (r - red) + by_g * (g - green) + by_b * (b - blue);
        *luma = nearest_byte(16.0 + (sum / (by_r + by_g + by_b)).clamp(0.0, 255.0) * LUMA_SCALE);
    }
}

/// Adding 2²³ leaves the rounded value in a float's low bits. Unlike `as u8`, this is vectorised.
#[inline(always)]
fn nearest_byte(value: f32) -> u8 {
    (value + 8_388_608.0).to_bits() as u8
}
