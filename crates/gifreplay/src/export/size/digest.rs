//! Chooses the *digest* of a clip: the few short *runs* of frames that an estimate codes.
//!
//! Each frame has a *weight*, a cheap guess at its cost in the GIF, taken from the size at which the
//! buffer packed it. There are two kinds of run:
//!
//! - An *event* is a frame unlike the others: the first, or a cut in a quiet clip. It counts as it is.
//! - *Samples* stand for all other frames. They are drawn in proportion to weight, and give the bytes
//!   that a unit of weight costs.

use crate::clip::Clip;

const FRAMES_PER_SAMPLE: usize = 40;
/// Small pictures are cheap and vary more, so they get as many samples as make this many pixels, up to
/// one for every [`FRAMES_PER_SMALL_SAMPLE`].
const SMALL_SAMPLES_PIXELS: usize = 600_000;
const FRAMES_PER_SMALL_SAMPLE: usize = 14;
const MAX_SAMPLES: usize = 24;
/// An event has this many times the mean weight, and this share of all the packed bytes.
pub const EVENT_FACTOR: f64 = 3.0;
const EVENT_SHARE: f64 = 0.08;
/// The most that a frame which repeats the one before packs to.
const UNCHANGED_BYTES: usize = 32;
/// The weight of a frame that is known to repeat. It costs nothing, but weights are divided by.
const REPEAT_WEIGHT: f64 = 1e-6;

/// What a frame of the digest counts towards.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Uncounted,
    Event,
    /// The sample that was drawn at this frame.
    Sample(usize),
}

/// Finds the events after the first frame. Cuts the running total of the other weights into equal parts,
/// and starts a sample in the middle of each. The last run comes first in the result.
pub fn choose_runs(clip: &Clip, weights: &[f64]) -> Vec<(usize, Role)> {
    let changing = weights.iter().filter(|&&weight| weight > REPEAT_WEIGHT).count();
    let mean = weights.iter().sum::<f64>() / changing.max(1) as f64;
    let packed_bytes: f64 = weights.iter().map(|weight| weight * weight).sum();
    let is_event =
        |weight: f64| weight > EVENT_FACTOR * mean && weight * weight > EVENT_SHARE * packed_bytes;

    let pixels = clip.width() as usize * clip.height() as usize;
    let if_small = (SMALL_SAMPLES_PIXELS / pixels).min(changing / FRAMES_PER_SMALL_SAMPLE);
    let count = (changing / FRAMES_PER_SAMPLE + 1).max(if_small).clamp(2, MAX_SAMPLES);
    let share = weights.iter().filter(|&&weight| !is_event(weight)).sum::<f64>() / count as f64;
    let (mut starts, mut ahead) = (Vec::new(), share / 2.0);
    for (index, &weight) in (1_usize..).zip(weights) {
        if is_event(weight) {
            starts.push((index, Role::Event));
            continue;
        }
        ahead -= weight;
        while ahead < 0.0 {
            ahead += share;
            // Unpacking starts at a key frame, so a similar frame nearer to one is quicker to reach.
            let earliest =
                index.saturating_sub(20).max(starts.last().map_or(0, |&(start, _)| start));
            let key = (earliest..index).rfind(|&n| clip.packed(n).is_key()).unwrap_or(index);
            let is_similar = |&n: &usize| (weights[n - 1] / weight - 1.0).abs() < 0.25;
            let start = (key + 1..index).find(is_similar).unwrap_or(index);
            starts.push((start, Role::Sample(start)));
        }
    }
    starts.reverse();
    starts
}

/// The weight of each frame after the first. It is the square root of the packed size, because the
/// packer's sizes vary more than a GIF's: scrolling, for one, costs the packer almost nothing.
pub fn weights(clip: &Clip) -> Vec<f64> {
    let frames = 1..clip.frame_count();
    let changes = || frames.clone().filter_map(|index| clip.change_before(index));
    let unchanged = changes().fold(UNCHANGED_BYTES, usize::min);
    let mut last = changes().next().unwrap_or(0);
    let weight = |index| {
        if clip.repeats(index) {
            return REPEAT_WEIGHT;
        }
        // A key frame's size says nothing of change, so it is taken to change as much as the frame
        // before, unless the packer saw a cut there.
        last = clip.change_before(index).unwrap_or(last);
        let cut = clip.packed(index).cut_since(clip.packed(index - 1));
        (last.saturating_sub(unchanged).max(cut) as f64 + 0.1).sqrt()
    };
    frames.clone().map(weight).collect()
}
