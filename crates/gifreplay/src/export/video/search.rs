//! Fits a video under a size cap, whichever encoder measures it.
//!
//! The search asks for one *attempt* after another, and is told each one's bytes. The first few are
//! *samples*, which estimate the size from a few frames, and choose a rung of the ladder and a QP. The
//! rest are whole *passes*. If those keep missing, the rung is *pinned* and only the QP moves, since
//! the size can jump between rungs: scaling removes grain, say, which cost most of the bytes.

use super::ladder::{MAX_QP, QP_SLOPE, Rung, quality_of, rungs};
use crate::{
    clip::Clip,
    error::Result,
    export::{
        FormatOptions, Summary,
        size::{SecantSearch, exp},
    },
    frame::even_size,
};

/// The share of a cap to aim for, which leaves room to miss on either side.
const TARGET_FILL: f64 = 0.94;
/// A file that fills this share of the cap is good enough.
const MIN_FILL: f64 = 0.86;
/// A clip estimated at up to this share of the cap may well fit as it is, so that is tried first.
const MIGHT_FIT: f64 = 1.08;
const MAX_SAMPLES: usize = 4;
/// A sample is trusted this far from the QP that it was taken at.
const TRUSTED_QPS: f64 = 2.5;
/// A rung must be this many QPs better or worse than its limit before the search moves to or from it.
/// Otherwise two measures could send it back and forth.
const HYSTERESIS: f64 = 2.0;
const PASSES_BEFORE_PINNING: usize = 3;
/// After this many passes, any file that fits will do.
const MAX_PASSES_TO_FILL: usize = 16;
/// QPs this close give the same file.
const RESOLUTION: f64 = 0.02;
/// On a lower rung, a cap is filled even if that takes a better quality than the caller's.
const MIN_QP: f64 = 4.0;

/// Chooses the size, rate and quality that nearly fill a video's cap. With no cap, it takes one sample.
#[derive(Debug)]
pub struct VideoSearch {
    options: FormatOptions,
    rungs: Vec<Rung>,
    cap: f64,
    /// What no rung changes.
    sound_bytes: f64,
    secant: SecantSearch,
    rung: usize,
    qp: f64,
    is_sampling: bool,
    samples: usize,
    passes: usize,
    expected_bytes: f64,
    /// The bytes of the largest file so far that fits.
    best: Option<f64>,
}

/// One way to code the clip, whose size the search wants to know.
#[derive(Debug)]
#[non_exhaustive]
pub struct Attempt<'a> {
    /// At its size and rate.
    pub clip: &'a Clip,
    /// H.264's QP, which need not be whole.
    pub qp: f64,
    /// The least QP that an encoder may steer to.
    pub min_qp: f64,
    /// Its expected size over that of the video which the caller asked for, for an encoder that takes a bitrate.
    pub share: f64,
    /// How to code it.
    pub kind: AttemptKind,
}

/// How an [`Attempt`] is coded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttemptKind {
    /// A few frames, to estimate the size. It goes to [`VideoSearch::sampled`], and the rest to
    /// [`passed`](VideoSearch::passed).
    Sample,
    /// All of it, at exactly the QP.
    Constant,
    /// All of it, from the QP, but steering towards a file of this many bytes if the encoder can.
    Steered(f64),
    /// All of it, at QPs that average the attempt's closely.
    Dithered,
}

/// What to do after a pass.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// Whether this pass's file replaces the one that has been kept.
    pub keeps: bool,
    /// Whether the kept file is the result. It is over the cap only if nothing fits.
    pub is_over: bool,
}

impl VideoSearch {
    /// `least_side` is the shortest side that the encoder should be given.
    pub fn new(
        clip: &Clip,
        sound_bytes: f64,
        least_side: u32,
        options: &FormatOptions,
    ) -> Result<Self> {
        let cap = options.max_bytes().map_or(f64::MAX, |bytes| bytes as f64);
        // If the sound leaves no room, the search must still reach the smallest file.
        let sound_bytes = sound_bytes.min(cap * MIN_FILL);
        Ok(Self {
            rungs: rungs(clip, least_side, options)?,
            cap,
            sound_bytes,
            secant: SecantSearch::new(cap * TARGET_FILL - sound_bytes, f64::MAX),
            rung: 0,
            qp: options.qp(),
            is_sampling: true,
            samples: 0,
            passes: 0,
            expected_bytes: 0.0,
            best: None,
            options: options.clone(),
        })
    }

    /// What to code next.
    pub fn attempt(&self) -> Attempt<'_> {
        let (Rung { clip, saved_qps, .. }, qp, min_qp) =
            (&self.rungs[self.rung], self.qp, self.min_qp());
        let kind = match self.passes {
            _ if self.is_sampling => AttemptKind::Sample,
            _ if qp <= min_qp || qp >= MAX_QP => AttemptKind::Constant,
            ..PASSES_BEFORE_PINNING => AttemptKind::Steered(self.cap * TARGET_FILL),
            _ => AttemptKind::Dithered,
        };
        Attempt {
            clip,
            qp,
            min_qp,
            share: exp((self.options.qp() - qp - saved_qps) * QP_SLOPE),
            kind,
        }
    }

    /// The file that the samples foretell, with any lowered quality.
    pub fn expected(&self) -> Summary {
        let clip = &self.rungs[self.rung].clip;
        let (bytes, quality) = (self.expected_bytes as u64, self.options.lowered_quality(self.qp));
        let size = even_size(clip.width(), clip.height());
        Summary::new(bytes, size, clip.frame_count(), clip.duration(), quality)
    }

    /// Takes the size that a sample gave for the whole file.
    pub fn sampled(&mut self, bytes: f64) {
        self.samples += 1;
        self.expected_bytes = bytes;
        let sampled = (self.rung, self.qp);
        if self.samples > 1 || bytes > self.cap {
            let qp = self.next_qp(bytes);
            self.choose_rung(qp);
        }
        let is_trusted = self.rung == sampled.0 && (self.qp - sampled.1).abs() <= TRUSTED_QPS;
        if (self.rung, self.qp) != sampled && !self.is_at_bottom() {
            self.expected_bytes = self.cap * TARGET_FILL;
        }
        self.is_sampling = !is_trusted && self.samples < MAX_SAMPLES;
        if !self.is_sampling {
            self.secant.forget_trials_within(f64::INFINITY);
        }
    }

    /// For an export: if the video that was asked for might fit at about this size, the next attempt
    /// is a pass of that.
    pub fn try_plain(&mut self, plain_bytes: f64) {
        if plain_bytes <= self.cap * MIGHT_FIT {
            (self.rung, self.qp, self.is_sampling) = (0, self.options.qp(), false);
            self.secant.forget_trials_within(f64::INFINITY);
        }
    }

    /// Takes the size of a pass's file, and the mean QP that it came to.
    pub fn passed(&mut self, bytes: f64, qp: f64) -> Verdict {
        (self.passes, self.qp) = (self.passes + 1, qp);
        let fits = bytes <= self.cap;
        if fits && self.rung == 0 && qp <= self.options.qp() {
            return Verdict { keeps: true, is_over: true };
        }
        if !fits && self.is_at_bottom() {
            return Verdict { keeps: self.best.is_none(), is_over: true };
        }
        let keeps = fits && self.best.is_none_or(|best| bytes > best);
        if keeps {
            self.best = Some(bytes);
        }
        let least = if self.passes < MAX_PASSES_TO_FILL { self.cap * MIN_FILL } else { 0.0 };
        let is_over = self.best.is_some_and(|best| best >= least) || !self.choose_again(bytes);
        Verdict { keeps, is_over }
    }

    /// Learns from a pass that missed. Returns whether anything is left to try.
    fn choose_again(&mut self, bytes: f64) -> bool {
        let (tried, wanted) = (self.qp, self.next_qp(bytes));
        if self.passes < PASSES_BEFORE_PINNING {
            self.choose_rung(wanted);
            return true;
        }
        self.qp = wanted.max(self.min_qp()).min(MAX_QP);
        let is_stuck = (self.qp - tried).abs() < RESOLUTION || self.passes >= MAX_PASSES_TO_FILL;
        if self.passes == PASSES_BEFORE_PINNING {
            // The passes so far were steered, so their QPs do not bracket those to come.
            self.secant.forget_trials_within(f64::INFINITY);
        }
        if !is_stuck {
            return true;
        }
        // No QP suits this rung. If its best quality is too small, the rung above may do.
        let goes_up = bytes <= self.cap && self.qp <= self.min_qp();
        if goes_up && self.rung > 0 {
            self.rung -= 1;
        } else if !goes_up && self.rung + 1 < self.rungs.len() {
            self.rung += 1;
        } else if self.best.is_some() {
            return false;
        }
        self.qp =
            if self.passes < MAX_PASSES_TO_FILL { self.rungs[self.rung].max_qp } else { MAX_QP };
        self.secant.forget_trials_within(f64::INFINITY);
        true
    }

    /// The QP that should meet the target on this rung. It may be beyond H.264's range.
    fn next_qp(&mut self, bytes: f64) -> f64 {
        let frame_bytes = (bytes - self.sound_bytes).max(1.0) as u64;
        self.secant.next_depth(self.qp * QP_SLOPE, frame_bytes) / QP_SLOPE
    }

    /// Moves to the first rung that allows the QP which it would need, given that this one needs `qp`.
    fn choose_rung(&mut self, qp: f64) {
        let current = self.rung;
        let qp_on = |rung: &Rung| qp + self.rungs[current].saved_qps - rung.saved_qps;
        let suits = |(index, rung): (usize, &Rung)| {
            let leeway = match index.cmp(&current) {
                std::cmp::Ordering::Less => -HYSTERESIS,
                std::cmp::Ordering::Equal if self.samples + self.passes > 1 => HYSTERESIS,
                _ => 0.0,
            };
            qp_on(rung) <= (rung.max_qp + leeway).min(MAX_QP)
        };
        let rung = self.rungs.iter().enumerate().position(suits).unwrap_or(self.rungs.len() - 1);
        let qp = qp_on(&self.rungs[rung]);
        if rung != current {
            self.rung = rung;
            self.secant.forget_trials_within(f64::INFINITY);
        }
        self.qp = qp.max(self.min_qp()).min(MAX_QP);
    }

    fn min_qp(&self) -> f64 {
        if self.rung == 0 { self.options.qp() } else { MIN_QP }
    }

    fn is_at_bottom(&self) -> bool {
        self.rung + 1 == self.rungs.len() && self.qp >= MAX_QP
    }
}

impl FormatOptions {
    /// The caller's quality, or that of `qp` if it is lower.
    pub fn lowered_quality(&self, qp: f64) -> Option<u8> {
        if qp > self.qp() { Some(quality_of(qp)) } else { self.quality() }
    }
}
