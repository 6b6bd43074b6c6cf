//! A recording as a GIF.

use std::{
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use gifreplay::{
    Clip, Destination, Encoder, Frame, GifOptions, Image, MAX_GIF_FPS, PendingFile, Resampler,
};

use crate::{Error, Result, Sink, Take};

/// Writes a GIF. A recording faster than 50 fps is resampled, and keeps its duration.
#[derive(Debug)]
pub struct GifSink {
    encoder: Encoder<Target>,
    max_fps: f64,
    /// Made with the first frame, which tells the recording's rate.
    resampler: Option<Resampler>,
    /// The GIF's latest frame and its start. It waits until its length is known.
    held: Option<(Image, Duration)>,
}

#[derive(Debug)]
enum Target {
    File(PendingFile),
    Stdout,
}

impl GifSink {
    /// Checks the options, and starts the file.
    pub fn new(destination: impl Into<Destination>, options: GifOptions) -> Result<Self> {
        Self::to(Target::File(PendingFile::create(destination)?), options)
    }

    /// Writes each byte to standard output as it is made.
    pub fn to_stdout(options: GifOptions) -> Result<Self> {
        Self::to(Target::Stdout, options)
    }

    fn to(target: Target, options: GifOptions) -> Result<Self> {
        let encoder = Encoder::new(target, options)?;
        Ok(Self { encoder, max_fps: MAX_GIF_FPS, resampler: None, held: None })
    }

    /// Resamples to a lower rate, from 1 to 50, for a smaller file.
    pub fn max_fps(self, max_fps: f64) -> Result<Self> {
        if !(1.0..=MAX_GIF_FPS).contains(&max_fps) {
            return Err(Error::invalid(
                "GIF fps",
                format!("{max_fps} is not from 1 to {MAX_GIF_FPS}"),
            ));
        }
        Ok(Self { max_fps, ..self })
    }

    fn write_held(&mut self, until: Duration) -> Result<()> {
        let Some((image, start)) = &self.held else { return Ok(()) };
        let duration = until.saturating_sub(*start);
        Ok(self.encoder.push(image.as_frame(), duration)?)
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

    fn push(&mut self, frame: Frame<'_>, duration: Duration, _: &mut Take) -> Result<()> {
        Ok(self.encoder.push(frame, duration)?)
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        self.write_held(frame_end(take))?;
        let (target, summary) =
            self.encoder.finish_reporting(&mut |it| take.progress.report(it))?;
        take.report(summary);
        target.commit()
    }

    fn write_clip(self: Box<Self>, clip: Clip, take: &mut Take) -> Result<Option<PathBuf>> {
        let (mut target, options) = self.encoder.into_parts();
        let export = clip.into_export(options)?;
        take.report(export.finish(&mut target, &mut |share| take.progress.report(share))?);
        target.commit()
    }
}

impl Target {
    fn commit(self) -> Result<Option<PathBuf>> {
        match self {
            Self::File(file) => Ok(Some(file.commit()?)),
            Self::Stdout => Ok(io::stdout().flush().map(|()| None)?),
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.write(bytes),
            Self::Stdout => io::stdout().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn frame_end(take: &Take) -> Duration {
    Duration::from_secs_f64((take.frame() + 1) as f64 / take.fps())
}
