//! A recording as an animated PNG.

use std::{
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use gifreplay::{Clip, ClipBuilder, Destination, Image, PendingFile, Summary};

use crate::{
    Result, Sink, Take,
    png_file::{RgbImage, rgb_encoder},
};

/// Writes a lossless animation that loops for ever. Identical frames in a row are one.
///
/// The header needs the number of frames, so they wait, packed, in memory until the end.
#[derive(Debug)]
pub struct ApngSink {
    file: PendingFile,
    frames: ClipBuilder,
    /// The newest picture, and the number of the frame that it began at.
    held: Option<(Image, u64)>,
    written: u64,
}

impl ApngSink {
    /// Starts the file.
    pub fn new(destination: impl Into<Destination>) -> Result<Self> {
        let file = PendingFile::create(destination)?;
        Ok(Self { file, frames: Default::default(), held: None, written: 0 })
    }

    fn pack_held(&mut self, fps: f64) -> Result<()> {
        let Some((image, since)) = self.held.take() else { return Ok(()) };
        // Whole milliseconds, with no error that adds up.
        let time = |frame: u64| Duration::from_millis((frame as f64 * 1000.0 / fps).round() as u64);
        let length = (time(self.written) - time(since)).max(Duration::from_millis(1));
        Ok(self.frames.push(image.as_frame(), length)?)
    }
}

impl Sink for ApngSink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        if self.held.as_ref().is_none_or(|(held, _)| held != image) {
            self.pack_held(take.fps())?;
            self.held = Some((image.clone(), self.written));
        }
        self.written += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        self.pack_held(take.fps())?;
        let Self { mut file, frames, .. } = *self;
        let clip = frames.finish(take.fps())?;
        take.report(Summary::new(0, take.size(), clip.frame_count(), clip.duration(), None));
        write(clip, &mut file, take)?;
        Ok(Some(file.commit()?))
    }
}

fn write(clip: Clip, out: impl Write, take: &Take) -> Result<()> {
    let failed = |error| crate::Error::from(io::Error::from(error));
    let mut encoder = rgb_encoder(out, clip.width(), clip.height());
    encoder.set_animated(clip.frame_count() as u32, 0).map_err(failed)?;
    let (mut writer, mut frames) = (encoder.write_header().map_err(failed)?, clip.into_frames());
    while let Some((image, length)) = frames.next_frame()? {
        take.progress.report(take.progress.share())?;
        // A delay is a fraction of two 16-bit numbers.
        let per_second = if length.as_secs() < 65 { 1000 } else { 1 };
        let delay = (length.as_secs_f64() * f64::from(per_second)).round() as u16;
        writer.set_frame_delay(delay, per_second).map_err(failed)?;
        writer.write_image_data(&RgbImage::new(image).bytes).map_err(failed)?;
    }
    writer.finish().map_err(failed)
}
