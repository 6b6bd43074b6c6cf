//! Scales the bytes of a [digest](super::digest) up to the whole clip.
//!
//! Where the camera stops and starts, a unit of weight costs several times as much in the heavy frames as
//! in the light ones. So each frame is priced mostly by the sampled frames of about its own weight.

use super::digest::Role;

/// Frames are wholly alike if the lighter has this share of the other's weight.
const ALIKE: f64 = 0.75;
/// Even a very unlike sample says more than the digest as a whole.
const LEAST_LIKENESS: f64 = 0.02;
/// The digest as a whole has this small a vote, in case no sample was counted.
const DIGEST_VOTE: f64 = 0.001;

/// A frame of the digest, and the bytes of its images.
pub struct CodedFrame {
    pub index: usize,
    pub role: Role,
    pub bytes: f64,
}

/// The bytes that some frames took, and their weight.
#[derive(Clone, Copy, Default)]
struct Cost {
    bytes: f64,
    weight: f64,
}

impl Cost {
    fn add(&mut self, other: Self, times: f64) {
        self.bytes += other.bytes * times;
        self.weight += other.weight * times;
    }
}

/// `weights` are those of the clip's frames after the first, and `file_bytes` is the digest's size.
pub fn scale_up(file_bytes: u64, digest: &[CodedFrame], weights: &[f64]) -> u64 {
    let cost = |frame: &CodedFrame| Cost { bytes: frame.bytes, weight: weights[frame.index - 1] };
    let (mut counted, mut weights_left) = (file_bytes as f64, weights.to_vec());
    let (mut whole, mut votes) = (Cost::default(), Vec::new());
    // The first frame is an event with no weight.
    let later = digest.get(1..).unwrap_or_default();
    for run in later.chunk_by(|a, b| a.role == b.role) {
        let mut sum = Cost::default();
        run.iter().for_each(|frame| sum.add(cost(frame), 1.0));
        whole.add(sum, 1.0);
        match run[0].role {
            Role::Event => run.iter().for_each(|frame| weights_left[frame.index - 1] = 0.0),
            Role::Uncounted => counted -= sum.bytes,
            Role::Sample(drawn) => {
                counted -= sum.bytes;
                // A sample has one vote, or less if it was pushed on to lighter frames than it was drawn at.
                let vote = sum.weight.max(weights[drawn - 1]).recip();
                votes.extend(run.iter().map(|frame| (cost(frame), vote)));
            }
        }
    }
    let price = |&weight: &f64| {
        let mut mean = Cost::default();
        mean.add(whole, DIGEST_VOTE / whole.weight.max(1.0));
        votes.iter().for_each(|&(cost, vote)| mean.add(cost, vote * likeness(weight, cost.weight)));
        weight * mean.bytes / mean.weight.max(f64::MIN_POSITIVE)
    };
    (counted + weights_left.iter().map(price).sum::<f64>()) as u64
}

/// How much a frame of one weight says about a frame of another, up to 1.
fn likeness(a: f64, b: f64) -> f64 {
    let ratio = (a.min(b) / a.max(b) / ALIKE).min(1.0);
    (ratio * ratio * ratio * ratio).max(LEAST_LIKENESS)
}
