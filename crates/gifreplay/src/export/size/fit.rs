//! Fits a clip under a size cap.
//!
//! Estimates find the depth on the [`Ladder`] that should fill the cap, and a [`Course`] steers the pass
//! from there. If that misses, its true size corrects the aim for another.

use std::{
    io::{self, Write},
    mem,
};

use super::{
    Estimate,
    estimate::weights,
    ladder::{Content, Ladder, TRIAL_QUALITY},
    rate_control::Course,
    secant::Aim,
};
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{GifOptions, Step, Summary, pass::Pass, quality::Quality},
};

/// The share of the cap to aim for, and the least that will do.
pub const AIM: f64 = 0.955;
const ENOUGH: f64 = 0.9;
/// A clip estimated at up to this share of the cap may well fit as it is, so that is tried first.
const MIGHT_FIT: f64 = 1.08;
/// Pixel art gives up exactness if a middling quality brings it below this share of its size.
const WORTHWHILE_LOSS: f64 = 0.85;
/// An estimate this near the aim is near enough to steer from.
const STEERABLE: f64 = 0.15;
const MOST_ESTIMATES: usize = 4;
/// After this many passes, any file that fits will do. Sizes jump when a clip has few frames or pixels.
const PATIENCE: usize = 6;

pub struct Fit {
    clip: Clip,
    options: GifOptions,
    cap: u64,
    ladder: Ladder,
    aim: Aim,
    depth: f64,
    /// For the next pass's course.
    weights: Vec<f64>,
    stage: Stage,
    estimates: usize,
    passes: usize,
    /// The largest file so far that fits.
    best: Option<(Vec<u8>, Summary)>,
}

enum Stage {
    Estimating(Box<Estimate>),
    /// Finding what loss saves on pixel art, whose estimate without it is known.
    TryingLoss(Box<Estimate>, u64),
    Encoding(Box<Pass>, Box<Course>, Capped),
}

impl Fit {
    pub fn new(clip: &Clip, options: GifOptions, cap: u64) -> Result<Self> {
        let clip = Ladder::within_frames(clip, options.max_frames)?;
        let estimate = Estimate::new(&clip, &options, Quality::Callers)?;
        Ok(Self {
            ladder: Ladder::new(clip.clone(), &options),
            aim: Aim::new(0.0, 0.0),
            depth: 0.0,
            weights: weights(&clip),
            stage: Stage::Estimating(Box::new(estimate)),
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
            Stage::Estimating(estimate) => {
                if let Some(bytes) = estimate.step()? {
                    if self.estimates == 0 && estimate.saw_few_colours() {
                        let quality = self
                            .options
                            .quality
                            .map_or(TRIAL_QUALITY, f32::from)
                            .min(TRIAL_QUALITY);
                        let lossy =
                            Estimate::new(&self.clip, &self.options, Quality::PixelArt(quality))?;
                        self.stage = Stage::TryingLoss(Box::new(lossy), bytes);
                    } else {
                        self.estimated(bytes)?;
                    }
                }
            }
            &mut Stage::TryingLoss(ref mut estimate, plain) => {
                if let Some(lossy) = estimate.step()? {
                    let pays = (lossy as f64) < plain as f64 * WORTHWHILE_LOSS;
                    self.ladder.content =
                        if pays { Content::PixelArt } else { Content::BoldPixelArt };
                    self.estimated(plain)?;
                }
            }
            Stage::Encoding(pass, course, file) => match pass.step(file)? {
                Step::Working(done) => {
                    course.steer(pass, file)?;
                    return Ok(self.progress(done));
                }
                Step::Done(summary) => {
                    let file = mem::take(&mut file.bytes);
                    let unsteered;
                    (unsteered, self.weights) = course.finish(summary.bytes);
                    if let Some((file, summary)) = self.encoded(file, summary, unsteered)? {
                        out.write_all(&file)?;
                        out.flush()?;
                        return Ok(Step::Done(summary));
                    }
                }
            },
        }
        Ok(self.progress(0.0))
    }

    fn estimated(&mut self, bytes: u64) -> Result<()> {
        let share = bytes as f64 / self.cap as f64;
        if self.estimates == 0 {
            self.aim = Aim::new(self.cap as f64 * AIM, self.ladder.bottom());
        }
        self.estimates += 1;
        let next = self.aim.correct(self.depth, bytes);
        let tried = mem::replace(&mut self.depth, next);
        if tried == 0.0 && share <= MIGHT_FIT {
            self.depth = 0.0;
        } else if self.estimates < MOST_ESTIMATES
            && (share - AIM).abs() > STEERABLE
            && next != tried
        {
            let (clip, quality) = self.ladder.at(next)?;
            self.stage = Stage::Estimating(Box::new(Estimate::new(&clip, &self.options, quality)?));
            return Ok(());
        }
        self.aim.restart();
        self.start_pass()
    }

    /// Takes in a pass's result, and gives the file to write if the search is over.
    fn encoded(
        &mut self,
        file: Vec<u8>,
        summary: Summary,
        unsteered: u64,
    ) -> Result<Option<(Vec<u8>, Summary)>> {
        let bytes = summary.bytes;
        if bytes <= self.cap && (self.depth == 0.0 || bytes as f64 >= self.cap as f64 * ENOUGH) {
            return Ok(Some((file, summary)));
        }
        if bytes <= self.cap && self.best.as_ref().is_none_or(|(_, best)| bytes > best.bytes) {
            self.best = Some((file, summary));
        }
        self.passes += 1;
        let (bottom, is_late) = (self.ladder.bottom(), self.passes >= PATIENCE);
        if self.best.is_some() && is_late {
            return Ok(self.best.take());
        }
        if self.best.is_none() && self.depth >= bottom {
            return Err(Error::CannotFit { max_bytes: self.cap, smallest: bytes });
        }
        let next = self.aim.correct(self.depth, unsteered);
        // Still too large after so many passes: stride down, so that the search ends.
        self.depth = if is_late { next.max(self.depth * 2.0 + 0.1).min(bottom) } else { next };
        self.start_pass().map(|()| None)
    }

    fn start_pass(&mut self) -> Result<()> {
        let (clip, quality) = self.ladder.at(self.depth)?;
        let pass = Pass::new(clip, &self.options, quality)?;
        // The top must be the plain export, and the bottom the smallest size, whatever the cap.
        let steers = self.depth > 0.0 && self.depth < self.ladder.bottom();
        let wanted = steers.then_some(self.cap as f64 * AIM);
        let course = Course::new(&self.ladder, self.depth, wanted, mem::take(&mut self.weights));
        self.stage = Stage::Encoding(
            Box::new(pass),
            Box::new(course),
            Capped { bytes: Vec::new(), cap: self.cap },
        );
        Ok(())
    }

    /// Nobody knows how many passes there will be, so each takes most of what is left.
    fn progress(&self, pass_done: f32) -> Step {
        const SHARE: f32 = 0.7;
        let estimated = 0.02 * self.estimates as f32;
        let left = (0..self.passes).fold(1.0 - estimated, |left, _| left * (1.0 - SHARE));
        Step::Working(1.0 - left + left * SHARE * pass_done)
    }
}

/// Holds a file, but not the bytes past the cap, which are of no use.
struct Capped {
    bytes: Vec<u8>,
    cap: u64,
}

impl Write for Capped {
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
