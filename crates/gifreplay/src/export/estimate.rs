//! Tells a caller what an export will come to, before it is run.

use std::{fmt, io};

use super::{Forecast, GifOptions, Step, size::Fit};
use crate::{
    clip::Clip,
    error::{Error, Result},
};

/// A size estimate that the caller drives, a few frames at a time. Drop it to cancel.
pub struct Estimate {
    /// `None` once it has finished or failed, which lets go of the clip.
    estimator: Option<Estimator>,
    forecast: Option<Forecast>,
}

enum Estimator {
    Gif(Box<Fit>),
    #[cfg(feature = "video")]
    Video(Box<super::video::VideoEstimate>),
}

impl Estimator {
    fn step(&mut self) -> Result<Option<Forecast>> {
        match self {
            Self::Gif(fit) => Ok(match fit.step(&mut io::sink())? {
                Step::Working(_) => None,
                Step::Done(summary) => Some(summary.forecast()),
            }),
            #[cfg(feature = "video")]
            Self::Video(video) => video.step(),
        }
    }
}

impl Estimate {
    /// Does a little more, and gives the size in bytes once it is known.
    ///
    /// An error ends the estimate: later steps give [`Error::Cancelled`].
    pub fn step(&mut self) -> Result<Option<u64>> {
        if self.forecast.is_none() {
            let mut estimator = self.estimator.take().ok_or(Error::Cancelled)?;
            self.forecast = estimator.step()?;
            self.estimator = self.forecast.is_none().then_some(estimator);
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
    /// Starts an estimate of the file's size, which the caller drives with [`Estimate::step`].
    pub fn estimate(&self, options: &GifOptions) -> Result<Estimate> {
        #[cfg(feature = "video")]
        if let Some(format) = &options.format {
            let video =
                super::video::VideoEstimate::new(&**format, &options.framed(self, true)?, options)?;
            return Ok(Estimate {
                estimator: Some(Estimator::Video(video.into())),
                forecast: None,
            });
        }
        let clip = options.framed(self, false)?;
        options.validate_for(&clip)?;
        let estimator = Estimator::Gif(Box::new(Fit::new(&clip, options.clone(), true)?));
        Ok(Estimate { estimator: Some(estimator), forecast: None })
    }

    /// Predicts the size of the file in bytes, from a sample of its segments. A short clip, or one with a
    /// still camera, is coded whole.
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
