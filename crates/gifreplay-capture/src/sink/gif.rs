//! A recording as a GIF.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use gifreplay::{Destination, Encoder, GifOptions, Image, PendingFile, Resampler};

use super::{Sink, Take};
use crate::{Error, Result};

/// Browsers play a faster GIF at a tenth of a second a frame.
const MAX_FPS: f64 = 50.0;

/// Writes a GIF. A recording faster than 50 fps is resampled, and keeps its duration.
#[derive(Debug)]
pub struct GifSink {
    encoder: Encoder<PendingFile>,
    path: PathBuf,
    max_fps: f64,
    /// Made with the first frame, which tells the recording's rate.
    resampler: Option<Resampler>,
    /// The GIF's latest frame and its start. It waits until its length is known.
    held: Option<(Image, Duration)>,
}

impl GifSink {
    /// Checks the options, and starts the file.
    pub fn new(destination: impl Into<Destination>, options: GifOptions) -> Result<Self> {
        let destination = destination.into();
        let path = destination.path().to_owned();
        let encoder = Encoder::new(PendingFile::create(destination)?, options)?;
        Ok(Self { encoder, path, max_fps: MAX_FPS, resampler: None, held: None })
    }

    /// Resamples to a lower rate, from 1 to 50, for a smaller file.
    pub fn max_fps(self, max_fps: f64) -> Result<Self> {
        if !(1.0..=MAX_FPS).contains(&max_fps) {
            return Err(Error::invalid("GIF fps", format!("{max_fps} is not from 1 to {MAX_FPS}")));
        }
        Ok(Self { max_fps, ..self })
    }

    fn write_held(&mut self, until: Duration) -> Result<()> {
        let Some((image, start)) = &self.held else { return Ok(()) };
        let duration = until.saturating_sub(*start);
        self.encoder.push(image.as_frame(), duration).map_err(|error| naming(&self.path, error))
    }
}

impl Sink for GifSink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        let fps = self.max_fps.min(take.fps());
        let resampler = self.resampler.get_or_insert_with(|| Resampler::new(fps));
        let Some(start) = resampler.place(frame_end(take)) else { return Ok(()) };
        self.write_held(start)?;
        match &mut self.held {
            Some((held, since)) => {
                held.copy_from(image.as_frame());
                *since = start;
            }
            None => self.held = Some((image.clone(), start)),
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        self.write_held(frame_end(take))?;
        let (file, _) = self.encoder.finish().map_err(|error| naming(&self.path, error))?;
        // Under a size cap, that was most of the work.
        if take.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(Some(file.commit()?))
    }
}

fn frame_end(take: &Take) -> Duration {
    Duration::from_secs_f64((take.frame() + 1) as f64 / take.fps())
}

fn naming(path: &Path, error: gifreplay::Error) -> Error {
    match error {
        gifreplay::Error::Write(source) => Error::saving(path)(source),
        other => other.into(),
    }
}
