//! A recording as a GIF.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use gifreplay::{Destination, Encoder, GifOptions, Image, PendingFile};

use super::{Sink, Take};
use crate::{Error, Result};

/// Browsers play a faster GIF at a tenth of a second a frame.
const MAX_FPS: f64 = 50.0;
/// Times closer than this, in seconds, differ only by rounding.
const ROUNDING: f64 = 1e-7;

/// Writes a GIF. A recording faster than 50 fps is resampled, and keeps its duration.
#[derive(Debug)]
pub struct GifSink {
    encoder: Encoder<PendingFile>,
    path: PathBuf,
    max_fps: f64,
    /// The GIF's latest frame, which waits until its length is known.
    held: Option<Image>,
    /// The GIF's frames so far, with that one.
    ticks: u64,
}

impl GifSink {
    /// Checks the options, and starts the file.
    pub fn new(destination: impl Into<Destination>, options: GifOptions) -> Result<Self> {
        let destination = destination.into();
        let path = destination.path().to_owned();
        let encoder = Encoder::new(PendingFile::create(destination)?, options)?;
        Ok(Self { encoder, path, max_fps: MAX_FPS, held: None, ticks: 0 })
    }

    /// Resamples to a lower rate, from 1 to 50, for a smaller file.
    pub fn max_fps(self, max_fps: f64) -> Result<Self> {
        if !(1.0..=MAX_FPS).contains(&max_fps) {
            return Err(Error::invalid("GIF fps", format!("{max_fps} is not from 1 to {MAX_FPS}")));
        }
        Ok(Self { max_fps, ..self })
    }

    fn tick_start(&self, tick: u64, take: &Take) -> f64 {
        tick as f64 / self.max_fps.min(take.fps())
    }

    fn write_held(&mut self, until: f64, take: &Take) -> Result<()> {
        let Some(image) = &self.held else { return Ok(()) };
        let start = Duration::from_secs_f64(self.tick_start(self.ticks - 1, take));
        let duration = Duration::from_secs_f64(until).saturating_sub(start);
        self.encoder.push(image.as_frame(), duration).map_err(|error| naming(&self.path, error))
    }
}

impl Sink for GifSink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        // Each tick takes the frame that is showing then.
        let tick = self.tick_start(self.ticks, take);
        if tick + ROUNDING < frame_end(take) {
            self.write_held(tick, take)?;
            match &mut self.held {
                Some(held) => held.copy_from(image.as_frame()),
                None => self.held = Some(image.clone()),
            }
            self.ticks += 1;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        self.write_held(frame_end(take), take)?;
        let (file, _) = self.encoder.finish().map_err(|error| naming(&self.path, error))?;
        // Under a size cap, that was most of the work.
        if take.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(Some(file.commit()?))
    }
}

fn frame_end(take: &Take) -> f64 {
    (take.frame() + 1) as f64 / take.fps()
}

fn naming(path: &Path, error: gifreplay::Error) -> Error {
    match error {
        gifreplay::Error::Write(source) => Error::saving(path)(source),
        other => other.into(),
    }
}
