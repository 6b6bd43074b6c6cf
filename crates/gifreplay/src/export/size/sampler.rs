//! Predicts a GIF's size by coding a few *samples*: short runs of the clip's frames.
//!
//! Each frame has a *weight*, a cheap guess at its cost in the GIF, taken from the size at which the
//! buffer packed it. Samples are drawn in proportion to weight (importance sampling), so each stands
//! for an equal share of the total, and its measured bytes are scaled up to that share. The first
//! image covers the whole screen and is unlike the others, so it is always measured by itself.

use std::sync::Arc;

use crate::{
    clip::{Clip, ClipReader},
    error::Result,
    export::{
        GifOptions, compositor::Compositor, probe::Probe, quality::Quality, timing::MAX_FPS,
        workers::Workers,
    },
    frame::Image,
    gif::image::{Source, Tuning},
};

/// The frames in a sample. The first only gives the second something to be drawn over. The second is
/// measured, and the rest are its lookahead. Exact frames need no lookahead, so there all but the
/// first are measured.
const SAMPLE_LENGTH: usize = 4;
/// About the packed size of a frame that repeats the one before.
const UNCHANGED_BYTES: usize = 32;
/// The weight of a frame that is known to repeat. It costs nothing, but weights are divided by.
const REPEAT_WEIGHT: f64 = 1e-6;
const FRAMES_PER_SAMPLE: usize = 40;
const MAX_SAMPLES: usize = 24;
/// The loop block, the trailer and the comment's wrapping.
const FIXED_BYTES: usize = 24;

/// One estimate, made a sample at a time.
pub struct Sampler {
    reader: ClipReader,
    tuning: Tuning,
    compositor: Compositor,
    workers: Workers,
    weights: Vec<f64>,
    /// The weight that each sample stands for.
    share: f64,
    /// The frames at which the remaining samples start, the last first.
    samples: Vec<usize>,
    /// The sample that the workers are coding, and the factor by which its bytes count.
    started: Option<(Probe, f64)>,
    bytes: f64,
    few_colours: bool,
}

impl Sampler {
    pub fn new(clip: &Clip, options: &GifOptions, quality: Quality) -> Result<Self> {
        let clip = clip.with_fps(MAX_FPS)?;
        let weights = weights(&clip);
        let count = (weights.len() / FRAMES_PER_SAMPLE + 1).clamp(2, MAX_SAMPLES);
        let share = weights.iter().sum::<f64>() / count as f64;
        let mut estimate = Self {
            tuning: quality.tuning(options),
            compositor: Compositor::new(options),
            workers: Workers::new(options.threads)?,
            samples: choose_samples(&clip, &weights, share),
            weights,
            share,
            started: None,
            bytes: (FIXED_BYTES + options.comment.len()) as f64,
            few_colours: true,
            reader: clip.reader(),
        };
        let (opening, _) = estimate.read(0)?;
        let first_image = Probe::start(&mut estimate.workers, estimate.tuning, &opening, 0..1);
        Ok(Self { started: Some((first_image, 1.0)), ..estimate })
    }

    /// Does a little more, and gives the size in bytes once it is known.
    pub fn step(&mut self) -> Result<Option<u64>> {
        let next = self.samples.pop().map(|first| self.start(first)).transpose()?;
        if let Some((probe, times)) = std::mem::replace(&mut self.started, next) {
            self.bytes += probe.bytes()? as f64 * times;
        }
        Ok(self.started.is_none().then_some(self.bytes as u64))
    }

    /// The weights of the clip's frames, once thinned to the rate that a GIF can play.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Whether every sample so far had at most 256 colours.
    pub fn saw_few_colours(&self) -> bool {
        self.few_colours
    }

    fn start(&mut self, first: usize) -> Result<(Probe, f64)> {
        let (frames, images) = self.read(first)?;
        self.few_colours &= frames[0].has_few_colours();
        let measured = if self.tuning.is_exact(&frames[0]) { images.len() - 1 } else { 1 };
        let weight: f64 = self.weights[first..][..measured].iter().sum();
        let wanted = 1..images[measured];
        Ok((Probe::start(&mut self.workers, self.tuning, &frames, wanted), self.share / weight))
    }

    /// Reads the sample at `first`. Gives its distinct pictures (a repeat costs nothing), and for each
    /// frame how many of them there are up to and including it.
    fn read(&mut self, first: usize) -> Result<(Vec<Arc<Source>>, Vec<usize>)> {
        let (mut frames, mut images) = (Vec::new(), Vec::new());
        for index in first..(first + SAMPLE_LENGTH).min(self.reader.clip().frame_count()) {
            let image =
                self.compositor.picture(self.reader.frame(index)?.as_frame(), Image::empty())?;
            frames.extend(Source::new(image, frames.last()));
            images.push(frames.len());
        }
        Ok((frames, images))
    }
}

/// Cuts the running total of the weights into parts of `share`, and starts a sample in the middle of
/// each. The last comes first in the result.
fn choose_samples(clip: &Clip, weights: &[f64], share: f64) -> Vec<usize> {
    let (mut samples, mut ahead) = (Vec::new(), share / 2.0);
    for (index, &weight) in weights.iter().enumerate() {
        ahead -= weight;
        while ahead < 0.0 {
            ahead += share;
            // Unpacking starts at a key frame, so a similar frame nearer to one is quicker to reach.
            let is_similar = |n: &usize| (weights[*n] / weight - 1.0).abs() < 0.25;
            let key = (index.saturating_sub(20)..=index).rfind(|&n| clip.packed(n).is_key());
            samples.push((key.unwrap_or(index)..index).find(is_similar).unwrap_or(index));
        }
    }
    samples.reverse();
    samples
}

/// The weight of each frame after the first. It is the square root of the packed size, because the
/// packer's sizes vary more than a GIF's: scrolling, for one, costs the packer almost nothing.
pub fn weights(clip: &Clip) -> Vec<f64> {
    let frames = 1..clip.frame_count();
    // A key frame's size says nothing of change, so it is taken to change as much as the frame before.
    let mut last = frames.clone().find_map(|index| clip.change_before(index)).unwrap_or(0);
    let weight = |index| {
        if clip.repeats(index) {
            return REPEAT_WEIGHT;
        }
        last = clip.change_before(index).unwrap_or(last);
        (last.saturating_sub(UNCHANGED_BYTES) as f64 + 1.0).sqrt()
    };
    frames.map(weight).collect()
}
