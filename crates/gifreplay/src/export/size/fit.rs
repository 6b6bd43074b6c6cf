//! Fits a clip under a size cap.
//!
//! A few estimates find the depth on the [`Ladder`] that should nearly fill the cap. A pass then
//! starts there, under [`RateControl`], and writes to memory. If its file is too large or much too
//! small, its true size gives the depth for another pass. Only the chosen file reaches the writer.

use std::{
    io::{self, Write},
    mem,
};

use super::{
    Estimate,
    estimate::weights,
    ladder::{Content, Ladder, TARGET_FILL, TRIAL_QUALITY},
    rate_control::{RateControl, SecantSearch},
};
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{GifOptions, Step, Summary, pass::Pass, quality::Quality, timing::MAX_FPS},
};

/// A file that fills this share of the cap is good enough.
const MIN_FILL: f64 = 0.9;
/// A clip estimated at up to this share of the cap may well fit as it is, so that is tried first.
const MIGHT_FIT: f64 = 1.08;
/// Pixel art gives up exactness if a middling quality brings it below this share of its size.
const WORTHWHILE_LOSS: f64 = 0.85;
/// Rate control can make up for an estimate that misses its target by this share of the cap.
const CORRECTABLE: f64 = 0.15;
const MAX_ESTIMATES: usize = 4;
/// After this many passes, any file that fits will do. With few frames or pixels, sizes move in
/// jumps, and there may be none that fills the cap.
const MAX_PASSES_TO_FILL: usize = 6;

pub struct Fit {
    clip: Clip,
    options: GifOptions,
    cap: u64,
    ladder: Ladder,
    search: SecantSearch,
    depth: f64,
    /// What each frame is expected to cost, for the next pass's rate control.
    weights: Vec<f64>,
    stage: FitStage,
    estimates: usize,
    passes: usize,
    /// The largest file so far that fits.
    best: Option<(Vec<u8>, Summary)>,
}

enum FitStage {
    Estimating(Box<Estimate>),
    /// Estimating pixel art at a lower quality, to compare with its exact size, which is given.
    TryingLoss(Box<Estimate>, u64),
    Encoding(Box<Pass>, Box<RateControl>, CappedFile),
}

impl Fit {
    pub fn new(clip: &Clip, options: GifOptions, cap: u64) -> Result<Self> {
        let clip = Ladder::within_frames(clip, options.max_frames)?;
        let estimate = Estimate::new(&clip, &options, Quality::Callers)?;
        Ok(Self {
            ladder: Ladder::new(clip.clone(), &options),
            search: SecantSearch::new(0.0, 0.0),
            depth: 0.0,
            // The estimate has weighed these very frames, unless it had to thin them out.
            weights: if clip.fps() > MAX_FPS {
                weights(&clip)
            } else {
                estimate.weights().to_vec()
            },
            stage: FitStage::Estimating(Box::new(estimate)),
            estimates: 0,
            passes: 0,
            best: None,
            clip,
            options,
            cap,
        })
    }

    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        match &mut self.stage {
            FitStage::Estimating(estimate) => {
                if let Some(bytes) = estimate.step()? {
                    if self.estimates == 0 && estimate.saw_few_colours() {
                        let quality = self
                            .options
                            .quality
                            .map_or(TRIAL_QUALITY, f32::from)
                            .min(TRIAL_QUALITY);
                        let lossy =
                            Estimate::new(&self.clip, &self.options, Quality::PixelArt(quality))?;
                        self.stage = FitStage::TryingLoss(Box::new(lossy), bytes);
                    } else {
                        self.estimated(bytes)?;
                    }
                }
            }
            &mut FitStage::TryingLoss(ref mut estimate, plain) => {
                if let Some(lossy) = estimate.step()? {
                    let pays = (lossy as f64) < plain as f64 * WORTHWHILE_LOSS;
                    self.ladder.content =
                        if pays { Content::PixelArt } else { Content::BoldPixelArt };
                    self.estimated(plain)?;
                }
            }
            FitStage::Encoding(pass, control, file) => match pass.step(file)? {
                Step::Working(done) => {
                    control.adjust(pass, file)?;
                    return Ok(self.progress(done));
                }
                Step::Done(summary) => {
                    let file = mem::take(&mut file.bytes);
                    let uncontrolled;
                    (uncontrolled, self.weights) = control.finish(summary.bytes);
                    if let Some((file, summary)) = self.encoded(file, summary, uncontrolled)? {
                        out.write_all(&file)?;
                        out.flush()?;
                        return Ok(Step::Done(summary));
                    }
                }
            },
        }
        Ok(self.progress(0.0))
    }

    /// Takes the estimate at the current depth, and starts another estimate or the first pass.
    fn estimated(&mut self, bytes: u64) -> Result<()> {
        let share = bytes as f64 / self.cap as f64;
        if self.estimates == 0 {
            self.search = SecantSearch::new(self.cap as f64 * TARGET_FILL, self.ladder.bottom());
        }
        self.estimates += 1;
        let next = self.search.next_depth(self.depth, bytes);
        let tried = mem::replace(&mut self.depth, next);
        if tried == 0.0 && share <= MIGHT_FIT {
            self.depth = 0.0;
        } else if self.estimates < MAX_ESTIMATES
            && (share - TARGET_FILL).abs() > CORRECTABLE
            && next != tried
        {
            let (clip, quality) = self.ladder.at(next)?;
            self.stage =
                FitStage::Estimating(Box::new(Estimate::new(&clip, &self.options, quality)?));
            return Ok(());
        }
        self.search.forget_trials();
        self.start_pass()
    }

    /// Takes a pass's file, and the size that it would have had without rate control. Gives the file
    /// to write if the search is over, and otherwise starts another pass.
    fn encoded(
        &mut self,
        file: Vec<u8>,
        summary: Summary,
        uncontrolled: u64,
    ) -> Result<Option<(Vec<u8>, Summary)>> {
        let bytes = summary.bytes;
        if bytes <= self.cap && (self.depth == 0.0 || bytes as f64 >= self.cap as f64 * MIN_FILL) {
            return Ok(Some((file, summary)));
        }
        if bytes <= self.cap && self.best.as_ref().is_none_or(|(_, best)| bytes > best.bytes) {
            self.best = Some((file, summary));
        }
        self.passes += 1;
        let (bottom, is_late) = (self.ladder.bottom(), self.passes >= MAX_PASSES_TO_FILL);
        if self.best.is_some() && is_late {
            return Ok(self.best.take());
        }
        if self.best.is_none() && self.depth >= bottom {
            return Err(Error::CannotFit { max_bytes: self.cap, smallest: bytes });
        }
        let next = self.search.next_depth(self.depth, uncontrolled);
        // If so many passes have all been too large, double the depth, so that the search ends.
        self.depth = if is_late { next.max(self.depth * 2.0 + 0.1).min(bottom) } else { next };
        self.start_pass().map(|()| None)
    }

    fn start_pass(&mut self) -> Result<()> {
        let (clip, quality) = self.ladder.at(self.depth)?;
        let pass = Pass::new(clip, &self.options, quality)?;
        // Depth zero must give the plain export and the bottom the smallest file, whatever the cap
        // is, so neither has a target.
        let has_target = self.depth > 0.0 && self.depth < self.ladder.bottom();
        let target = has_target.then_some(self.cap as f64 * TARGET_FILL);
        let control =
            RateControl::new(&self.ladder, self.depth, target, mem::take(&mut self.weights));
        self.stage = FitStage::Encoding(
            Box::new(pass),
            Box::new(control),
            CappedFile { bytes: Vec::new(), cap: self.cap },
        );
        Ok(())
    }

    /// The number of passes is not known in advance, so each takes most of the progress that is left.
    fn progress(&self, pass_done: f32) -> Step {
        const SHARE: f32 = 0.7;
        let estimated = 0.02 * self.estimates as f32;
        let left = (0..self.passes).fold(1.0 - estimated, |left, _| left * (1.0 - SHARE));
        Step::Working(1.0 - left + left * SHARE * pass_done)
    }
}

/// Holds a pass's file. It stops growing once it is past the cap, since it will then be discarded.
struct CappedFile {
    bytes: Vec<u8>,
    cap: u64,
}

impl Write for CappedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() as u64 <= self.cap {
            self.bytes.extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
