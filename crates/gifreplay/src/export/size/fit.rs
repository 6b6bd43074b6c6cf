//! Fits a clip under a size cap.
//!
//! The [`Planner`] finds the depth on the ladder that should nearly fill the cap. A pass then starts
//! there, under [`RateControl`], and writes to memory. If its file is too large or much too small, its
//! true size gives the depth for another pass. Only the chosen file reaches the writer.

use std::{
    io::{self, Write},
    mem,
};

use super::{planner::Planner, rate_control::RateControl, search::exp, site};
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{GifOptions, Step, Summary, pass::Pass},
};

/// A file that fills this share of the cap is good enough.
const MIN_FILL: f64 = 0.9;
/// After this many passes, any file that fits will do. With few frames or pixels, sizes move in
/// jumps, and there may be none that fills the cap.
const MAX_PASSES_TO_FILL: usize = 6;
/// About the least by which a unit of depth lowers the logarithm of the size. It gives a low bound on
/// the plain export's size from that of a deeper pass.
const LEAST_SLOPE: f64 = 0.6;
/// No estimate is so wrong that a clip which needed a deeper pass than this would fit as it is.
const MAX_MISTAKEN_DEPTH: f64 = 0.5;

type GifFile = (Vec<u8>, Summary);

pub struct Fit {
    plan: Planner,
    /// The pass under way, or `None` while planning.
    running: Option<Box<(Pass, RateControl, CappedFile)>>,
    passes: usize,
    has_tried_plain: bool,
    /// Whether a pass has had more images than the site takes.
    had_too_many_images: bool,
    /// The largest file so far that fits.
    best: Option<GifFile>,
}

impl Fit {
    pub fn new(clip: &Clip, options: GifOptions) -> Result<Self> {
        let mut plan = Planner::new(clip, options)?;
        plan.has_passes = true;
        Ok(Self {
            plan,
            running: None,
            passes: 0,
            has_tried_plain: false,
            had_too_many_images: false,
            best: None,
        })
    }

    pub fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        let Some((pass, control, file)) = self.running.as_deref_mut() else {
            if self.plan.step()? {
                self.start_pass(if self.plan.might_fit { 0.0 } else { self.plan.depth })?;
            }
            return Ok(self.progress(0.0));
        };
        let summary = match pass.step(file)? {
            Step::Working(done) => {
                control.adjust(pass, file)?;
                return Ok(self.progress(done));
            }
            Step::Done(summary) => summary,
        };
        let uncontrolled;
        (uncontrolled, self.plan.weights) = control.finish(summary.bytes);
        let file = self.running.take().map(|running| running.2.bytes).unwrap_or_default();
        let Some((file, summary)) = self.judge((file, summary), uncontrolled)? else {
            return Ok(self.progress(0.0));
        };
        out.write_all(&file)?;
        out.flush()?;
        Ok(Step::Done(summary))
    }

    /// Takes a pass's file, and the size that it would have had without rate control. Gives the file
    /// to write if the search is over, and otherwise starts another pass.
    fn judge(&mut self, file: GifFile, uncontrolled: u64) -> Result<Option<GifFile>> {
        let Planner { cap, depth, max_images, .. } = self.plan;
        let (bytes, images) = (file.1.bytes, file.1.frames);
        self.passes += 1;
        if let Some(limit) = max_images.filter(|&limit| images > limit) {
            // At depth zero, repairs are the cause. Deeper, rate control resamples each segment
            // afresh, which can add an image.
            if mem::replace(&mut self.had_too_many_images, true) || depth > 0.0 {
                self.plan
                    .ladder
                    .limit_images(limit.saturating_sub((images - limit) * self.passes))?;
            }
            return self.start_pass(depth).map(|()| None);
        }
        if bytes <= cap && depth == 0.0 {
            return Ok(Some(file));
        }
        if bytes <= cap && self.best.as_ref().is_none_or(|(_, best)| bytes > best.bytes) {
            self.best = Some(file);
        }
        let (bottom, is_late) = (self.plan.ladder.bottom(), self.passes >= MAX_PASSES_TO_FILL);
        let fill = self.best.as_ref().map(|(_, best)| best.bytes as f64 / cap as f64);
        let next = if fill.is_some_and(|fill| fill >= MIN_FILL || is_late) {
            // The estimate may have been so high that the cap does not bind at all.
            let least_plain = uncontrolled as f64 * exp(depth * LEAST_SLOPE);
            if self.has_tried_plain || depth > MAX_MISTAKEN_DEPTH || least_plain > cap as f64 {
                return Ok(self.best.take());
            }
            0.0
        } else if fill.is_none() && depth >= bottom {
            return Err(Error::CannotFit { max_bytes: cap, smallest: bytes });
        } else {
            let next = self.plan.search.next_depth(depth, uncontrolled);
            // If so many passes have all been too large, double the depth, so that the search ends.
            if is_late { next.max(depth * 2.0 + 0.1).min(bottom) } else { next }
        };
        self.start_pass(next).map(|()| None)
    }

    fn start_pass(&mut self, depth: f64) -> Result<()> {
        let plan = &mut self.plan;
        plan.depth = depth;
        self.has_tried_plain |= depth == 0.0;
        let (clip, quality) = plan.ladder.at(depth)?;
        let mut pass = Pass::new(clip, &plan.options, quality)?;
        // A repair that finds nothing to do adds no image, so only a pass can tell whether the plain
        // export is within the site's limit. Any other pass repairs only with the images left over.
        let is_plain =
            depth == 0.0 && plan.ladder.lowered(0.0).0.is_none() && !self.had_too_many_images;
        if let Some(limit) = plan.max_images.filter(|_| !is_plain) {
            pass.limit_repairs(limit.saturating_sub(site::count_images(&plan.ladder.at(0.0)?.0)?));
        }
        // Depth zero must give the plain export and the bottom the smallest file, whatever the cap
        // is, so neither has a target.
        let target = (depth > 0.0 && depth < plan.ladder.bottom()).then(|| plan.target());
        let control = RateControl::new(&plan.ladder, depth, target, mem::take(&mut plan.weights));
        let file = CappedFile { bytes: Vec::new(), cap: plan.cap };
        self.running = Some(Box::new((pass, control, file)));
        Ok(())
    }

    /// The number of passes is not known in advance, so each takes most of the progress that is left.
    fn progress(&self, pass_done: f32) -> Step {
        const SHARE: f32 = 0.7;
        let estimated = 0.02 * self.plan.estimates as f32;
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
