//! Scaling in integer arithmetic, so that every CPU gives the same pixels.

use fearless_simd::{Level, dispatch};

use super::{Frame, Image, Pixel, PixelFormat, check_size};
use crate::error::Result;

/// How a picture is scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Shrinks by averaging the area that each pixel covers, and enlarges bilinearly. Every source
    /// pixel counts the same, so moving detail does not shimmer. Pixel art that is shrunk by the
    /// factor that it was shown at keeps its exact colours.
    #[default]
    Smooth,
    /// Takes the nearest pixel, and so makes no new colours.
    Nearest,
}

const BLACK: Pixel = [0, 0, 0, 255];
/// What the weights of one output pixel add up to. A column's sum must fit 16 bits, a row's 32.
const COLUMN_UNIT: u64 = 1 << 8;
const ROW_UNIT: u64 = 1 << 15;

impl Frame<'_> {
    /// A copy at another size, larger or smaller. The aspect is not kept.
    pub fn resized(&self, width: u32, height: u32, filter: Filter) -> Result<Image> {
        check_size(width, height)?;
        let mut image = Image::empty();
        Scaler::default().scale(*self, (width, height), filter, &mut image);
        Ok(image)
    }

    /// A copy at another size with its aspect kept, centred on black.
    pub fn letterboxed(&self, width: u32, height: u32, filter: Filter) -> Result<Image> {
        check_size(width, height)?;
        let inner_width = scaled_side(self.width, height, self.height).min(width);
        let inner_height = scaled_side(self.height, width, self.width).min(height);
        let inner = self.resized(inner_width, inner_height, filter)?;
        if (inner_width, inner_height) == (width, height) {
            return Ok(inner);
        }
        let (left, top) =
            ((width - inner_width) as usize / 2, (height - inner_height) as usize / 2);
        let mut pixels = vec![BLACK; width as usize * height as usize];
        let rows = pixels.chunks_exact_mut(width as usize).skip(top);
        for (row, inner_row) in rows.zip(inner.pixels.chunks_exact(inner_width as usize)) {
            row[left..][..inner_row.len()].copy_from_slice(inner_row);
        }
        Ok(Image { width, height, pixels })
    }
}

/// `side * numerator / denominator`, rounded, and at least one.
pub(crate) fn scaled_side(side: u32, numerator: u32, denominator: u32) -> u32 {
    let denominator = u64::from(denominator.max(1));
    let scaled = (u64::from(side) * u64::from(numerator) + denominator / 2) / denominator;
    scaled.clamp(1, u32::MAX.into()) as u32
}

/// The source pixels that make up each output pixel along one axis.
#[derive(Default)]
struct Taps {
    made_for: (u32, u32, Filter),
    /// Weights for each output pixel. All have as many, padded with zeros.
    count: usize,
    starts: Vec<u32>,
    weights: Vec<u16>,
}

impl Taps {
    fn prepare(&mut self, from: u32, to: u32, filter: Filter, unit: u64) {
        if self.made_for == (from, to, filter) {
            return;
        }
        let made_for = (from, to, filter);
        // In these coordinates a source pixel is `pixel` long, and every edge is a whole number.
        let (from, to) = (u64::from(from), u64::from(to));
        let pixel = 2 * to;
        let window = |i: u64| {
            let centre = (2 * i + 1) * from;
            match filter {
                Filter::Nearest => (centre, centre + 1),
                Filter::Smooth => {
                    (centre.saturating_sub(from.max(to)), (centre + from.max(to)).min(from * pixel))
                }
            }
        };
        let spans = (0..to).map(window).map(|(low, high)| high.div_ceil(pixel) - low / pixel);
        let count = spans.max().unwrap_or(1);
        let mut starts = Vec::with_capacity(to as usize);
        let mut weights = Vec::with_capacity((to * count) as usize);
        for (low, high) in (0..to).map(window) {
            let start = (low / pixel).min(from - count);
            // Rounding the running total makes the weights add up exactly: flat areas stay exact.
            let before = |source: u64| {
                let covered = (source * pixel).clamp(low, high) - low;
                (covered * unit + (high - low) / 2) / (high - low)
            };
            starts.push(start as u32);
            weights.extend((start..start + count).map(|at| (before(at + 1) - before(at)) as u16));
        }
        *self = Self { made_for, count: count as usize, starts, weights };
    }

    fn iter(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.starts.iter().map(|&start| start as usize).zip(self.weights.chunks_exact(self.count))
    }
}

/// Scales frames, and allocates only when their sizes change.
#[derive(Default)]
pub(crate) struct Scaler {
    across: Taps,
    down: Taps,
    /// One output row at the source's width: each byte's weighted sum down its column.
    sums: Vec<u16>,
}

impl Scaler {
    /// An upper bound on what shrinking from `from` to `to` allocates.
    pub(crate) fn working_bytes(from: (u32, u32), to: (u32, u32)) -> u64 {
        let taps = |from: u32, to: u32| 2 * u64::from(from) + 8 * u64::from(to);
        taps(from.0, to.0) + taps(from.1, to.1) + 8 * u64::from(from.0) + 256
    }

    /// Makes `to` a copy of `frame` at a size that the caller has checked.
    pub(crate) fn scale(&mut self, frame: Frame, size: (u32, u32), filter: Filter, to: &mut Image) {
        if size == (frame.width, frame.height) {
            return to.copy_from(frame);
        }
        to.reshape(size.0, size.1);
        self.scale_into(frame, size, filter, &mut to.pixels);
    }

    pub(crate) fn scale_into(
        &mut self,
        frame: Frame,
        size: (u32, u32),
        filter: Filter,
        to: &mut [Pixel],
    ) {
        self.across.prepare(frame.width, size.0, filter, ROW_UNIT);
        self.down.prepare(frame.height, size.1, filter, COLUMN_UNIT);
        // One more, since an RGB pixel is read as four values.
        let sums = frame.row_bytes() + 1;
        if self.sums.len() != sums {
            self.sums = vec![0; sums];
        }
        let rows = to.chunks_exact_mut(size.0 as usize);
        for (row, (top, weights)) in rows.zip(self.down.iter()) {
            dispatch!(Level::new(), _ => sum_down(frame, top, weights, &mut self.sums));
            sum_across(&self.sums, frame.format, &self.across, row);
        }
    }
}

#[inline(always)]
fn sum_down(frame: Frame, top: usize, weights: &[u16], sums: &mut [u16]) {
    sums.fill(0);
    for (y, &weight) in (top as u32..).zip(weights).filter(|&(_, &weight)| weight > 0) {
        for (sum, &byte) in sums.iter_mut().zip(frame.row(y).unwrap_or_default()) {
            *sum = sum.wrapping_add(u16::from(byte).wrapping_mul(weight));
        }
    }
}

fn sum_across(sums: &[u16], format: PixelFormat, taps: &Taps, row: &mut [Pixel]) {
    let step = format.bytes_per_pixel();
    for (pixel, (left, weights)) in row.iter_mut().zip(taps.iter()) {
        let mut totals = [(COLUMN_UNIT * ROW_UNIT / 2) as u32; 4];
        for (source, &weight) in sums[left * step..].windows(4).step_by(step).zip(weights) {
            for (total, &sum) in totals.iter_mut().zip(source) {
                *total += u32::from(sum) * u32::from(weight);
            }
        }
        let [a, b, c, _] = totals.map(|total| (total / (COLUMN_UNIT * ROW_UNIT) as u32) as u8);
        *pixel = if format == PixelFormat::Bgra { [c, b, a, 255] } else { [a, b, c, 255] };
    }
}
