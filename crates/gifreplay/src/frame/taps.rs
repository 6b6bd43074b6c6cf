//! The filters that scale a picture, and their weights.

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

/// The source pixels that make up each output pixel along one axis.
#[derive(Default)]
pub(super) struct Taps {
    made_for: (u32, u32, Filter),
    /// Weights for each output pixel. All have as many, padded with zeros.
    count: usize,
    starts: Vec<u32>,
    weights: Vec<u16>,
}

impl Taps {
    /// Each output pixel's weights add up to `unit`, and their count is a multiple of `batch`.
    pub(super) fn prepare(&mut self, from: u32, to: u32, filter: Filter, unit: u64, batch: u64) {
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
        let span = spans.max().unwrap_or(1);
        let count = span.next_multiple_of(batch);
        let mut starts = Vec::with_capacity(to as usize);
        let mut weights = Vec::with_capacity((to * count) as usize);
        for (low, high) in (0..to).map(window) {
            let start = (low / pixel).min(from - span);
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

    /// Each output pixel's first source pixel, and its weights.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.starts.iter().map(|&start| start as usize).zip(self.weights.chunks_exact(self.count))
    }
}
