//! Planar YUV to RGB, in integers so that every CPU gives the same pixels.

use crate::args::{Size, YuvMatrix};

/// Factors have this many binary places. With 16-bit samples, sums stay within 31 bits.
const PLACES: u32 = 21;

/// The matrix that players assume of YUV that states none.
pub fn usual_matrix(size: Size) -> YuvMatrix {
    let is_hd = size.width >= 1280 || size.height > 576;
    if is_hd { YuvMatrix::Bt709 } else { YuvMatrix::Bt601 }
}

/// How a frame's planes are laid out, and what their numbers mean.
pub struct Layout {
    pub size: Size,
    pub full_range: bool,
    matrix: YuvMatrix,
    /// How many pixels share a chroma sample, across and down. Greyscale has no chroma.
    chroma: Option<(usize, usize)>,
    bits: u32,
    pub has_alpha: bool,
}

impl Layout {
    /// From Y4M's name for it, such as `420jpeg`, `444p10` or `mono16`.
    pub fn named(name: &str, size: Size, matrix: YuvMatrix) -> Option<Self> {
        let families = [
            ("420", Some((2, 2))),
            ("422", Some((2, 1))),
            ("411", Some((4, 1))),
            ("444", Some((1, 1))),
            ("mono", None),
        ];
        let (rest, chroma) = families
            .into_iter()
            .find_map(|(family, chroma)| Some((name.strip_prefix(family)?, chroma)))?;
        let bits = match rest {
            "" | "jpeg" | "mpeg2" | "paldv" | "alpha" => 8,
            _ => rest.trim_start_matches('p').parse().ok().filter(|b| (8..=16).contains(b))?,
        };
        // ffmpeg reads greyscale that does not state its range as full, and the rest as limited.
        let full_range = chroma.is_none();
        Some(Self { size, full_range, matrix, chroma, bits, has_alpha: rest == "alpha" })
    }

    pub fn frame_bytes(&self) -> usize {
        let (luma, chroma) = self.plane_bytes();
        luma + 2 * chroma + if self.has_alpha { luma } else { 0 }
    }

    /// `planes` holds `frame_bytes`, and `rgba` four bytes for each pixel.
    pub fn convert(&self, planes: &[u8], rgba: &mut [u8]) {
        let width = self.size.width as usize;
        let (luma_bytes, chroma_bytes) = self.plane_bytes();
        let (luma, chroma) = planes.split_at(luma_bytes);
        let (blue, red) = chroma.split_at(chroma_bytes);
        let factors = Factors::new(self);
        // One row of each plane, a sample for each pixel, so that the sums below vectorise.
        let [mut y, mut u, mut v] = [(); 3].map(|()| vec![factors.neutral; width]);
        for (row, pixels) in rgba.as_chunks_mut().0.chunks_mut(width).enumerate() {
            self.read_row(luma, row, 1, &mut y);
            if let Some((across, down)) = self.chroma.filter(|(_, down)| row % down == 0) {
                self.read_row(blue, row / down, across, &mut u);
                self.read_row(red, row / down, across, &mut v);
            }
            for (((pixel, &y), &u), &v) in pixels.iter_mut().zip(&y).zip(&u).zip(&v) {
                *pixel = factors.rgba(y, u, v);
            }
        }
        let alpha = &planes[luma_bytes + 2 * chroma_bytes..];
        rgba.as_chunks_mut::<4>().0.iter_mut().zip(alpha).for_each(|(pixel, &it)| pixel[3] = it);
    }

    fn sample_bytes(&self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    /// The bytes of the luma plane, and of each chroma plane.
    fn plane_bytes(&self) -> (usize, usize) {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let bytes = |(x, y)| width.div_ceil(x) * height.div_ceil(y) * self.sample_bytes();
        (bytes((1, 1)), self.chroma.map_or(0, bytes))
    }

    /// Gives each sample of a plane's row to `repeat` pixels.
    fn read_row(&self, plane: &[u8], row: usize, repeat: usize, samples: &mut [i32]) {
        let stored = samples.len().div_ceil(repeat);
        let bytes = &plane[row * stored * self.sample_bytes()..];
        if self.bits == 8 {
            samples[..stored].iter_mut().zip(bytes).for_each(|(to, &from)| *to = from.into());
        } else {
            let max = (1 << self.bits) - 1;
            for (to, &from) in samples[..stored].iter_mut().zip(bytes.as_chunks().0) {
                *to = i32::from(u16::from_le_bytes(from)).min(max);
            }
        }
        if repeat > 1 {
            for x in (0..samples.len()).rev() {
                samples[x] = samples[x >> repeat.ilog2()];
            }
        }
    }
}

struct Factors {
    black: i32,
    neutral: i32,
    luma: i32,
    red_from_v: i32,
    green_from_u: i32,
    green_from_v: i32,
    blue_from_u: i32,
}

impl Factors {
    fn new(layout: &Layout) -> Self {
        let (red, blue) = match layout.matrix {
            YuvMatrix::Bt601 => (0.299, 0.114),
            YuvMatrix::Bt709 => (0.2126, 0.0722),
        };
        let green = 1.0 - red - blue;
        let step = 1 << (layout.bits - 8);
        let (black, luma_span, chroma_span) = if layout.full_range {
            (0, 256 * step - 1, 256 * step - 1)
        } else {
            (16 * step, 219 * step, 224 * step)
        };
        let fixed = |factor: f64, span: i32| {
            (factor * f64::from(255 << PLACES) / f64::from(span)).round() as i32
        };
        Self {
            black,
            neutral: 128 * step,
            luma: fixed(1.0, luma_span),
            red_from_v: fixed(2.0 * (1.0 - red), chroma_span),
            green_from_u: fixed(2.0 * (1.0 - blue) * blue / green, chroma_span),
            green_from_v: fixed(2.0 * (1.0 - red) * red / green, chroma_span),
            blue_from_u: fixed(2.0 * (1.0 - blue), chroma_span),
        }
    }

    fn rgba(&self, y: i32, u: i32, v: i32) -> [u8; 4] {
        let y = (y - self.black) * self.luma + (1 << (PLACES - 1));
        let (u, v) = (u - self.neutral, v - self.neutral);
        let byte = |sum: i32| (sum >> PLACES).clamp(0, 255);
        let red = byte(y + v * self.red_from_v);
        let green = byte(y - u * self.green_from_u - v * self.green_from_v);
        let blue = byte(y + u * self.blue_from_u);
        (red | green << 8 | blue << 16 | 255 << 24).to_le_bytes()
    }
}
