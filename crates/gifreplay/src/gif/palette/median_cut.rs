//! Median cut, then k-means.
//!
//! The box with the most error is cut across its widest axis, at its weighted centre rather than its
//! middle sample, which keeps a rare colour from being swallowed by a common one.

use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};

use super::{Palette, Sample};

/// How a palette is chosen.
#[derive(Clone, Copy)]
pub struct MedianCut {
    pub max_colours: usize,
    /// A box with less weighted error than this is not worth another colour.
    pub colour_cost: f32,
    /// Rounds of k-means.
    pub rounds: usize,
}

/// Reorders `samples`, which must not be empty.
pub fn median_cut(level: Level, samples: &mut [Sample], cut: MedianCut) -> Palette {
    let mut boxes = vec![ColourBox::around(samples, 0)];
    let mut by_error = BinaryHeap::from([boxes[0].rank(0)]);
    while boxes.len() < cut.max_colours
        && let Some(rank) = by_error.pop()
    {
        let worst = usize::from(rank as u8);
        let ColourBox { start, end, error, axis, centre } = boxes[worst];
        if error <= cut.colour_cost {
            break;
        }
        let inside = &mut samples[start..end];
        let below = partition(inside, axis, centre);
        if below == 0 || below == inside.len() {
            continue;
        }
        boxes[worst] = ColourBox::around(&inside[..below], start);
        boxes.push(ColourBox::around(&inside[below..], start + below));
        for index in [worst, boxes.len() - 1] {
            by_error.push(boxes[index].rank(index));
        }
    }
    let means = boxes.iter().map(|part| {
        samples[part.start..part.end].iter().fold(Mean::default(), |mean, sample| mean.with(sample))
    });
    let mut palette = Palette::new(means.filter_map(Mean::colour).collect());
    for _ in 0..cut.rounds {
        let mut means = [Mean::default(); 256];
        dispatch!(level, simd => for sample in samples.iter() {
            let mean = &mut means[usize::from(palette.nearest(simd, sample.tone))];
            *mean = mean.with(sample);
        });
        palette = Palette::new(means.into_iter().filter_map(Mean::colour).collect());
    }
    palette
}

#[derive(Clone, Copy)]
struct ColourBox {
    start: usize,
    end: usize,
    /// The weighted squared error along `axis`, which a cut removes most of.
    error: f32,
    axis: usize,
    centre: i16,
}

impl ColourBox {
    /// The error above the box's index. Floats that are not negative order as their bits do.
    fn rank(&self, index: usize) -> u32 {
        self.error.abs().to_bits() & !0xFF | index as u32
    }

    fn around(samples: &[Sample], start: usize) -> Self {
        // Measuring from a member keeps the sums small enough for single precision.
        let origin = samples[0].tone;
        let (mut weight, mut sums, mut squares) = (0.0, [0.0f32; 4], [0.0f32; 4]);
        for sample in samples {
            weight += sample.weight;
            for axis in 0..4 {
                let offset = f32::from(sample.tone[axis] - origin[axis]);
                sums[axis] += offset * sample.weight;
                squares[axis] += offset * sample.weight * offset;
            }
        }
        let errors = [0, 1, 2].map(|axis| squares[axis] - sums[axis] * sums[axis] / weight);
        let axis = (0..3).fold(0, |a, b| if errors[b] > errors[a] { b } else { a });
        let centre = origin[axis] + (sums[axis] / weight).floor() as i16;
        Self { start, end: start + samples.len(), error: errors[axis], axis, centre }
    }
}

/// Moves the samples at or below `centre` to the front, and counts them.
fn partition(samples: &mut [Sample], axis: usize, centre: i16) -> usize {
    let mut below = 0;
    for at in 0..samples.len() {
        let is_below = samples[at].tone[axis] <= centre;
        samples.swap(at, below);
        below += usize::from(is_below);
    }
    below
}

/// Weighted sums of red, green and blue, and of the weights times 255.
#[derive(Clone, Copy, Default)]
struct Mean([f32; 4]);

impl Mean {
    #[inline(always)]
    fn with(self, sample: &Sample) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + f32::from(sample.pixel[i]) * sample.weight))
    }

    fn colour(self) -> Option<[u8; 3]> {
        let [r, g, b, full] = self.0;
        (full > 0.0).then(|| [r, g, b].map(|sum| (sum * 255.0 / full + 0.5) as u8))
    }
}
