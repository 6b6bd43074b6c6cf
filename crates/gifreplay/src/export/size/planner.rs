//! Decides where on the ladder a capped export starts, without writing a file.
//!
//! The clip is first brought within its site's limits. Its size is then estimated as it is, and if
//! that is over the cap, at up to three more depths that a secant search picks.

use super::{
    digest::weights,
    ladder::{Content, Ladder, TARGET_FILL, TRIAL_QUALITY},
    sampler::Sampler,
    search::SecantSearch,
    site::{self, RepeatScan},
};
use crate::{
    clip::Clip,
    error::Result,
    export::{GifOptions, quality::Quality},
};

/// A clip estimated at up to this share of the cap may well fit as it is, so that is tried first.
const MIGHT_FIT: f64 = 1.1;
/// A clip estimated at under this share of the cap will fit, so nothing more is worth finding out.
const WILL_FIT: f64 = 0.75;
/// Pixel art gives up exactness if a middling quality brings it below this share of its size.
const WORTHWHILE_LOSS: f64 = 0.85;
/// Rate control can make up for an estimate that misses its target by this share of the cap.
const CORRECTABLE: f64 = 0.15;
const MAX_ESTIMATES: usize = 4;
/// An estimate that codes this share of the frames costs nearly as much as a pass, which tells more.
const COSTLY_SHARE: f64 = 0.35;

/// Its public fields are its findings, which are complete once [`Self::step`] says so.
pub struct Planner {
    pub options: GifOptions,
    pub cap: u64,
    /// The site's limit on images, at the size that the ladder starts from.
    pub max_images: Option<usize>,
    pub ladder: Ladder,
    pub search: SecantSearch,
    /// The depth that should meet the cap, and the size that is expected there.
    pub depth: f64,
    pub bytes: u64,
    /// Whether the clip is so near the cap that it should first be tried at depth zero.
    pub might_fit: bool,
    /// The weight of each of the ladder's frames after the first.
    pub weights: Vec<f64>,
    pub estimates: usize,
    /// Whether passes will follow, which can take over the search when estimates are costly.
    pub has_passes: bool,
    is_costly: bool,
    stage: PlannerStage,
}

enum PlannerStage {
    Scanning(Box<RepeatScan>),
    Sampling(Box<Sampler>),
    /// Estimating pixel art at a lower quality, to compare with its exact size, which is given.
    TryingLoss(Box<Sampler>, u64),
    Done,
}

impl Planner {
    /// Without a cap, it makes one estimate.
    pub fn new(clip: &Clip, options: GifOptions) -> Result<Self> {
        let scan = options.site.map(|site| RepeatScan::if_needed(clip, site)).transpose()?;
        let mut planner = Self {
            cap: options.max_bytes.unwrap_or(u64::MAX),
            max_images: None,
            ladder: Ladder::new(clip.clone(), &options),
            search: SecantSearch::new(0.0, 0.0),
            depth: 0.0,
            bytes: 0,
            might_fit: false,
            weights: Vec::new(),
            estimates: 0,
            has_passes: false,
            is_costly: false,
            stage: PlannerStage::Done,
            options,
        };
        match scan.flatten() {
            Some(scan) => planner.stage = PlannerStage::Scanning(Box::new(scan)),
            None => planner.start_sampling(clip)?,
        }
        Ok(planner)
    }

    /// Reads or codes a few frames. Returns whether the plan is complete.
    pub fn step(&mut self) -> Result<bool> {
        match &mut self.stage {
            PlannerStage::Scanning(scan) => {
                if let Some(clip) = scan.step()? {
                    self.stage = PlannerStage::Done;
                    self.start_sampling(&clip)?;
                }
            }
            PlannerStage::Sampling(sampler) => {
                let Some(bytes) = sampler.step()? else { return Ok(false) };
                let is_art = self.estimates == 0 && sampler.saw_few_colours();
                self.is_costly = sampler.share_coded() > COSTLY_SHARE;
                // Frees the sampler's frames before the next one reads its own.
                self.stage = PlannerStage::Done;
                if is_art {
                    self.ladder.content = Content::PixelArt;
                }
                if is_art && bytes as f64 > self.cap as f64 * WILL_FIT {
                    let quality = self.options.quality.map_or(TRIAL_QUALITY, f32::from);
                    let lossy = Quality::PixelArt(quality.min(TRIAL_QUALITY));
                    let sampler = Sampler::new(&self.ladder.at(0.0)?.0, &self.options, lossy)?;
                    self.stage = PlannerStage::TryingLoss(Box::new(sampler), bytes);
                } else {
                    self.estimated(bytes)?;
                }
            }
            &mut PlannerStage::TryingLoss(ref mut sampler, exact) => {
                let Some(lossy) = sampler.step()? else { return Ok(false) };
                self.stage = PlannerStage::Done;
                if lossy as f64 >= exact as f64 * WORTHWHILE_LOSS {
                    self.ladder.content = Content::BoldPixelArt;
                }
                self.estimated(exact)?;
            }
            PlannerStage::Done => {}
        }
        Ok(matches!(self.stage, PlannerStage::Done))
    }

    /// The size that a pass aims for.
    pub fn target(&self) -> f64 {
        self.cap as f64 * TARGET_FILL
    }

    /// Applies the site's limits, and starts the estimate at depth zero.
    fn start_sampling(&mut self, clip: &Clip) -> Result<()> {
        if let Some(site) = self.options.site {
            let limited;
            (limited, self.max_images) = site::limit(clip, site, &self.options)?;
            self.ladder = Ladder::new(limited, &self.options);
            self.ladder.limit_images(self.max_images.unwrap_or(usize::MAX))?;
        }
        let sampler = self.sampler()?;
        // The sampler has weighed these very frames, unless they were thinned out for it.
        let (clip, sampled) = (self.ladder.clip(), sampler.weights());
        self.weights =
            if sampled.len() + 1 == clip.frame_count() { sampled.to_vec() } else { weights(clip) };
        self.stage = PlannerStage::Sampling(sampler);
        Ok(())
    }

    fn sampler(&self) -> Result<Box<Sampler>> {
        let (clip, quality) = self.ladder.at(self.depth)?;
        Sampler::new(&clip, &self.options, quality).map(Box::new)
    }

    /// Takes the estimate at the current depth, and starts another if it is too far from the target.
    fn estimated(&mut self, bytes: u64) -> Result<()> {
        let (share, bottom) = (bytes as f64 / self.cap as f64, self.ladder.bottom());
        if self.estimates == 0 {
            self.search = SecantSearch::new(self.target(), bottom);
            self.might_fit = share <= MIGHT_FIT;
        }
        self.estimates += 1;
        let next = self.search.next_depth(self.depth, bytes);
        let is_settled = (self.depth == 0.0 && share <= 1.0) || next == self.depth;
        if is_settled {
            self.bytes = bytes;
        } else {
            (self.depth, self.bytes) = (next, self.target() as u64);
            let is_far =
                (share - TARGET_FILL).abs() > CORRECTABLE && self.estimates < MAX_ESTIMATES;
            // Only an estimate at the bottom can tell that nothing will fit.
            let needs_another = is_far || (next == bottom && self.estimates <= MAX_ESTIMATES);
            if needs_another && !(self.has_passes && self.is_costly) {
                self.stage = PlannerStage::Sampling(self.sampler()?);
                return Ok(());
            }
        }
        self.search.forget_trials();
        Ok(())
    }
}
