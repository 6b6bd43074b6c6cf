//! Scaling in integer arithmetic, so that every CPU gives the same pixels.
//!
//! Each output row is summed down the source's columns first, which reads every source byte once and
//! in order, and then across. Frames whose alpha counts take a slower path, which weights each colour
//! by its alpha.

use fearless_simd::{Level, dispatch, i16x8, i32x4, prelude::*, u8x64, u16x8, u16x32, u32x4};

use super::{
    Alpha, Axis, Direction, Filter, Frame, Image, Kernel, Pixel, PixelFormat, Size, moire_period,
    taps::Taps,
};

/// What the weights of one output pixel add up to. A column's sum and a row's weight fit 16 bits.
const COLUMN_UNIT: u64 = 1 << 8;
const ROW_UNIT: u64 = 1 << 14;
/// Added to each column's sum, since the quick way to multiply pairs takes signed numbers.
const SIGN: u16 = 0x8000;
/// The sums that are loaded to get two pixels' worth.
const PAIR: usize = 8;

/// Scales frames, and allocates only when their sizes change.
#[derive(Default)]
pub(crate) struct Scaler {
    across: Taps,
    down: Taps,
    /// One output row at the source's width: each byte's weighted sum down its column.
    sums: Vec<u16>,
    /// The same for a frame whose alpha counts: each pixel's colours times its alpha, and its alpha.
    alpha_sums: Vec<[u32; 4]>,
}

impl Scaler {
    /// An upper bound on what shrinking from `from` to `to` allocates.
    pub(crate) fn working_bytes(from: Size, to: Size) -> u64 {
        let taps = |from: u32, to: u32| 6 * u64::from(from) + 12 * u64::from(to);
        taps(from.0, to.0) + taps(from.1, to.1) + 16 * u64::from(from.0) + 256
    }

    /// How all of `frame` is scaled to `size`, across and down.
    pub(crate) fn axes(frame: Frame, size: Size, filter: Filter) -> [Axis; 2] {
        let axis = |from: u32, to: u32, direction| match filter {
            Filter::Smooth => {
                Axis::whole(from, to, Kernel::Areas(moire_period(frame, direction, to)))
            }
            Filter::Nearest => Axis::whole(from, to, filter.into()),
        };
        [axis(frame.width, size.0, Direction::Across), axis(frame.height, size.1, Direction::Down)]
    }

    /// Makes `to` a scaled copy of `frame`, at a size that the caller has checked.
    pub(crate) fn scale(&mut self, frame: Frame, axes: [Axis; 2], to: &mut Image) {
        let size = (axes[0].to, axes[1].to);
        if size == frame.size() {
            return to.copy_from(frame);
        }
        to.reshape(size.0, size.1);
        to.has_alpha = frame.alpha == Alpha::Keep;
        self.scale_into(frame, axes, &mut to.pixels);
    }

    pub(crate) fn scale_into(&mut self, frame: Frame, [across, down]: [Axis; 2], to: &mut [Pixel]) {
        self.across.prepare(frame.width, across, ROW_UNIT as i64, 2);
        self.down.prepare(frame.height, down, COLUMN_UNIT as i64, 1);
        if frame.alpha != Alpha::Ignore {
            return self.run_with_alpha(frame, across.to, to);
        }
        let sums = frame.row_bytes() + PAIR;
        if self.sums.len() != sums {
            self.alpha_sums = Vec::new();
            self.sums = vec![0; sums];
        }
        self.run(Level::new(), frame, across.to, to);
    }

    fn run(&mut self, level: Level, frame: Frame, width: u32, to: &mut [Pixel]) {
        for (row, (top, weights)) in to.chunks_exact_mut(width as usize).zip(self.down.iter()) {
            dispatch!(level, simd => sum_down(simd, frame, top, weights, &mut self.sums));
            dispatch!(level, simd => sum_across(simd, &self.sums, frame.format, &self.across, row));
        }
    }

    fn run_with_alpha(&mut self, frame: Frame, width: u32, to: &mut [Pixel]) {
        if self.alpha_sums.len() != frame.width as usize {
            self.sums = Vec::new();
            self.alpha_sums = vec![[0; 4]; frame.width as usize];
        }
        for (row, (top, weights)) in to.chunks_exact_mut(width as usize).zip(self.down.iter()) {
            self.alpha_sums.fill([0; 4]);
            for (y, &weight) in (top as u32..).zip(weights) {
                let source = frame.format.pixels(frame.row(y).unwrap_or_default());
                for (sums, [r, g, b, a]) in self.alpha_sums.iter_mut().zip(source) {
                    let factor = u32::from(a) * u32::from(weight);
                    for (sum, value) in sums.iter_mut().zip([r, g, b, 1]) {
                        *sum += u32::from(value) * factor;
                    }
                }
            }
            for (pixel, (left, weights)) in row.iter_mut().zip(self.across.iter()) {
                let mut totals = [0; 4];
                for (sums, &weight) in self.alpha_sums[left..].iter().zip(weights) {
                    for (total, &sum) in totals.iter_mut().zip(sums) {
                        *total += u64::from(sum) * u64::from(weight);
                    }
                }
                let [r, g, b, a] = totals;
                let mean = |total: u64, of: u64| ((total + of / 2) / of.max(1)) as u8;
                let alpha = mean(a, COLUMN_UNIT * ROW_UNIT);
                *pixel = frame.alpha.apply([mean(r, a), mean(g, a), mean(b, a), alpha]);
            }
        }
    }
}

#[inline(always)]
fn sum_down<S: Simd>(simd: S, frame: Frame, top: usize, weights: &[u16], sums: &mut [u16]) {
    let Frame { pixels, stride, height, .. } = frame;
    let (first, step) = match frame.bottom_up {
        false => (top * stride, stride),
        true => ((height as usize - 1 - top) * stride, stride.wrapping_neg()),
    };
    let (blocks, rest) = sums[..frame.row_bytes()].as_chunks_mut::<64>();
    let mut column = first;
    for block in blocks {
        let (mut low, mut high, mut at) =
            (u16x32::splat(simd, SIGN), u16x32::splat(simd, SIGN), column);
        for &weight in weights {
            let bytes = u8x64::from_slice(simd, &pixels[at..at + 64]).widen();
            (low, high) = (low + bytes.0 * weight, high + bytes.1 * weight);
            at = at.wrapping_add(step);
        }
        low.store_slice(&mut block[..32]);
        high.store_slice(&mut block[32..]);
        column += 64;
    }
    rest.fill(SIGN);
    for &weight in weights {
        for (sum, &byte) in rest.iter_mut().zip(&pixels[column..]) {
            *sum = sum.wrapping_add(u16::from(byte) * weight);
        }
        column = column.wrapping_add(step);
    }
}

#[inline(always)]
fn sum_across<S: Simd>(simd: S, sums: &[u16], format: PixelFormat, taps: &Taps, row: &mut [Pixel]) {
    const SHIFT: u32 = (COLUMN_UNIT * ROW_UNIT).ilog2();
    /// Takes `SIGN` out again, and rounds.
    const START: i32 = SIGN as i32 * ROW_UNIT as i32 + (1 << SHIFT) / 2;
    const LOW_BYTES: [u8; 16] = [0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    // Puts two neighbours' reds side by side, then their greens, then their blues.
    let order: [u8; 16] = match format {
        PixelFormat::Rgba => [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 0, 0, 0, 0],
        PixelFormat::Bgra => [4, 5, 12, 13, 2, 3, 10, 11, 0, 1, 8, 9, 0, 0, 0, 0],
        PixelFormat::Rgb => [0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11, 0, 0, 0, 0],
    };
    let step = format.bytes_per_pixel();
    for (pixel, (left, weights)) in row.iter_mut().zip(taps.iter()) {
        let (mut totals, mut at) = (i32x4::splat(simd, START), left * step);
        for &[first, second] in weights.as_chunks().0 {
            let pair =
                u16x8::from_slice(simd, &sums[at..at + PAIR]).swizzle_dyn_within_blocks(order);
            let weights = u32x4::splat(simd, u32::from(first) | u32::from(second) << 16);
            totals +=
                pair.bitcast::<i16x8<S>>().pairwise_dot_product(weights.bitcast::<i16x8<S>>());
            at += 2 * step;
        }
        let colour = (totals >> SHIFT).swizzle_dyn_within_blocks(LOW_BYTES)[0];
        *pixel = (colour | 0xFF << 24).to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_give_exactly_what_plain_sums_do() {
        let bytes: Vec<_> =
            (0..53 * 29 * 4u32).map(|at| ((at * at) >> 3).min(at % 600) as u8).collect();
        let frame = Frame::rgba(&bytes, 53, 29).unwrap();
        for size in [(1, 1), (7, 5), (26, 29), (52, 28), (120, 40)] {
            let (mut scaler, mut image) = (Scaler::default(), Image::empty());
            scaler.scale(frame, Scaler::axes(frame, size, Filter::Smooth), &mut image);
            let mut plain = Vec::new();
            for (top, down) in scaler.down.iter() {
                for (left, across) in scaler.across.iter() {
                    let mut sums = [COLUMN_UNIT * ROW_UNIT / 2; 3];
                    for (y, &down) in (top..29).zip(down) {
                        for (x, &across) in (left..53).zip(across) {
                            for (sum, &byte) in sums.iter_mut().zip(&bytes[(y * 53 + x) * 4..]) {
                                *sum += u64::from(byte) * u64::from(down) * u64::from(across);
                            }
                        }
                    }
                    let [r, g, b] = sums.map(|sum| (sum / (COLUMN_UNIT * ROW_UNIT)) as u8);
                    plain.push([r, g, b, 255]);
                }
            }
            assert_eq!(image.pixels, plain);
            image.pixels.fill([0; 4]);
            scaler.run(Level::fallback(), frame, size.0, &mut image.pixels);
            assert_eq!(image.pixels, plain);
        }
    }
}
