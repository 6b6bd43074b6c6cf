//! Median cut, then k-means.
//!
//! The samples start in one *box*. The box with the most error is cut across its widest axis, again
//! and again, and each box's mean becomes a colour. A box is cut at its weighted centre rather than
//! at its middle sample, which keeps a rare colour from being swallowed by a common one. K-means then
//! moves each colour to the mean of the samples that are nearest to it.

use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};

use super::nearest::{Palette, Sample};

/// The weighted squared error that a colour must remove to be worth its place in a table.
pub const COLOUR_COST: f32 = 6.0;

/// Samples, sorted into boxes.
pub struct MedianCut<'a> {
    samples: &'a mut [Sample],
    boxes: Vec<ColourBox>,
    /// The [`ColourBox::rank`] of each box that may yet be cut.
    by_error: BinaryHeap<u32>,
    later_cost: f32,
    hue_weight: f32,
}

impl<'a> MedianCut<'a> {
    /// Past 128 colours, a box is cut only if its weighted error is over `later_cost` too. An
    /// error on a colour axis counts `hue_weight` times.
    pub fn new(samples: &'a mut [Sample], later_cost: f32, hue_weight: f32) -> Self {
        let boxes = Vec::from_iter(
            (!samples.is_empty()).then(|| ColourBox::around(samples, 0, hue_weight)),
        );
        Self {
            by_error: boxes.iter().map(|all| all.rank(0)).collect(),
            samples,
            boxes,
            later_cost,
            hue_weight,
        }
    }

    /// Goes on cutting until there are `colours`, at most 256, or another would not be worth its place.
    pub fn cut_to(&mut self, colours: usize) -> Palette {
        while self.boxes.len() < colours
            && let Some(rank) = self.by_error.pop()
        {
            let worst = usize::from(rank as u8);
            let ColourBox { start, end, error, axis, centre } = self.boxes[worst];
            if error <= COLOUR_COST || error <= self.later_cost && self.boxes.len() >= 128 {
                break;
            }
            let inside = &mut self.samples[start..end];
            let below = partition(inside, axis, centre);
            if below == 0 || below == inside.len() {
                continue;
            }
            self.boxes[worst] = ColourBox::around(&inside[..below], start, self.hue_weight);
            self.boxes.push(ColourBox::around(&inside[below..], start + below, self.hue_weight));
            for index in [worst, self.boxes.len() - 1] {
                self.by_error.push(self.boxes[index].rank(index));
            }
        }
        let means = self.boxes.iter().map(|part| {
            self.samples[part.start..part.end]
                .iter()
                .fold(Mean::default(), |mean, sample| mean.with(sample))
        });
        Palette::new(means.filter_map(Mean::colour).collect())
    }
}

/// One round of k-means. The rare colours stay as they are, and another that no sample is
/// nearest to is dropped.
pub fn refine(level: Level, palette: &Palette, samples: &[Sample]) -> Palette {
    let mut means = [Mean::default(); 256];
    dispatch!(level, simd => for sample in samples {
        let mean = &mut means[usize::from(palette.nearest(simd, sample.tone))];
        *mean = mean.with(sample);
    });
    let moved = means[..palette.first_rare()].iter().filter_map(|mean| mean.colour());
    Palette::new(moved.collect()).with(&palette.pixels()[palette.first_rare()..])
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

    fn around(samples: &[Sample], start: usize, hue_weight: f32) -> Self {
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
        let mut errors = [0, 1, 2].map(|axis| squares[axis] - sums[axis] * sums[axis] / weight);
        errors[1..].iter_mut().for_each(|error| *error *= hue_weight);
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
