//! Tells a caller what an export will come to, before it is run.

use std::fmt;

use super::planner::Planner;
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::GifOptions,
};

/// What an export is expected to come to, and what its size cap will lower.
///
/// The figures are approximate, since an export corrects them as it learns what the clip really costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forecast {
    bytes: u64,
    size: Option<(u32, u32)>,
    fps: Option<f64>,
    quality: Option<u8>,
}

impl Forecast {
    /// The size of the file. It is over the cap only if nothing is expected to fit.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The width and height, if the cap lowers them.
    pub fn lowered_size(&self) -> Option<(u32, u32)> {
        self.size
    }

    /// The frame rate, if the cap lowers it.
    pub fn lowered_fps(&self) -> Option<f64> {
        self.fps
    }

    /// The quality, if the cap lowers it.
    pub fn lowered_quality(&self) -> Option<u8> {
        self.quality
    }
}

/// A size estimate that the caller drives, a few frames at a time. Drop it to cancel.
pub struct Estimate {
    /// `None` once it has finished or failed, which lets go of the clip.
    planner: Option<Box<Planner>>,
    /// The clip's width and height, before any cap.
    full_size: (u32, u32),
    forecast: Option<Forecast>,
}

impl Estimate {
    /// Does a little more, and gives the size in bytes once it is known.
    ///
    /// An error ends the estimate: later steps give [`Error::Cancelled`].
    pub fn step(&mut self) -> Result<Option<u64>> {
        if self.forecast.is_none() {
            let mut planner = self.planner.take().ok_or(Error::Cancelled)?;
            if !planner.step()? {
                self.planner = Some(planner);
                return Ok(None);
            }
            let clip = planner.ladder.at(planner.depth)?.0;
            let size = Some((clip.width(), clip.height())).filter(|&size| size != self.full_size);
            let (fps, quality) = planner.ladder.lowered(planner.depth);
            self.forecast = Some(Forecast { bytes: planner.bytes, size, fps, quality });
        }
        Ok(self.forecast.map(|forecast| forecast.bytes))
    }

    /// All that the estimate has found, once [`step`](Self::step) has given the size.
    pub fn forecast(&self) -> Option<Forecast> {
        self.forecast
    }
}

impl fmt::Debug for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Estimate").finish_non_exhaustive()
    }
}

impl Clip {
    /// Starts an estimate of the GIF's size, which the caller drives with [`Estimate::step`].
    pub fn estimate(&self, options: &GifOptions) -> Result<Estimate> {
        options.validate_for(self)?;
        let planner = Some(Box::new(Planner::new(self, options.clone())?));
        Ok(Estimate { planner, full_size: (self.width(), self.height()), forecast: None })
    }

    /// Predicts the size of the GIF in bytes, in a fraction of the time that it takes to write.
    pub fn estimate_bytes(&self, options: &GifOptions) -> Result<u64> {
        let mut estimate = self.estimate(options)?;
        loop {
            if let Some(bytes) = estimate.step()? {
                return Ok(bytes);
            }
        }
    }
}
