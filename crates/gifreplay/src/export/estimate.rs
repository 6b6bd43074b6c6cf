//! Tells a caller what an export will come to, before it is run.

use std::io;

use super::{Export, Forecast, GifOptions, Step};
use crate::{clip::Clip, error::Result};

/// A size estimate that the caller drives, a few frames at a time. Drop it to cancel.
#[derive(Debug)]
pub struct Estimate {
    /// It ends before it would write.
    export: Export,
    forecast: Option<Forecast>,
}

impl Estimate {
    /// Does a little more, and gives the size in bytes once it is known.
    ///
    /// An error ends the estimate: later steps give [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn step(&mut self) -> Result<Option<u64>> {
        if let Step::Done(summary) = self.export.step(&mut io::sink())? {
            self.forecast = Some(summary.forecast());
        }
        Ok(self.forecast.map(|forecast| forecast.bytes))
    }

    /// All that the estimate has found, once [`step`](Self::step) has given the size.
    pub fn forecast(&self) -> Option<Forecast> {
        self.forecast
    }
}

impl Clip {
    /// Starts an estimate of the file's size, which the caller drives with [`Estimate::step`].
    pub fn estimate(&self, options: &GifOptions) -> Result<Estimate> {
        Ok(Estimate { export: Export::new(self, options.clone(), true)?, forecast: None })
    }

    /// Predicts the size of the file in bytes, from a sample of its segments.
    ///
    /// It codes about the square root of the clip's seconds, and more where more changes. So 8 s of busy footage
    /// take a quarter of an export's time, and a minute an eighth. A very short clip, or one with a still camera,
    /// is coded whole, and its estimate is exact. A cap that binds takes up to five samples.
    pub fn estimate_bytes(&self, options: &GifOptions) -> Result<u64> {
        let mut estimate = self.estimate(options)?;
        loop {
            if let Some(bytes) = estimate.step()? {
                return Ok(bytes);
            }
        }
    }
}
