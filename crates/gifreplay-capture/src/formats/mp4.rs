//! A recording as an MP4, with no ffmpeg.

use std::{path::PathBuf, time::Duration};

use gifreplay::{Clip, Destination, Frame, GifOptions, Image, PendingFile};
use gifreplay_video::{Mp4, Mp4Writer};

use crate::{Error, Result, Sink, Take};

/// Writes H.264 and AAC in pure Rust. It needs the `mp4` feature, and a size cap needs
/// [`write_clip`](Sink::write_clip).
#[derive(Debug)]
pub struct Mp4Sink {
    file: PendingFile,
    options: GifOptions,
    /// Made with the first frame, which tells the rate.
    writer: Option<Mp4Writer>,
}

impl Mp4Sink {
    /// Checks the options, and starts the file.
    pub fn new(destination: impl Into<Destination>, options: GifOptions) -> Result<Self> {
        let destination = destination.into();
        let options = options.format(Mp4).for_file(destination.path())?;
        Ok(Self { file: PendingFile::create(destination)?, options, writer: None })
    }

    fn add(&mut self, frame: Frame<'_>, duration: Duration, take: &Take) -> Result<()> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => self.writer.insert(Mp4Writer::new(&self.options, take.fps())?),
        };
        Ok(writer.push(frame, duration)?)
    }
}

impl Sink for Mp4Sink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        self.add(image.as_frame(), Duration::from_secs_f64(take.fps().recip()), take)
    }

    fn push(&mut self, frame: Frame<'_>, duration: Duration, take: &mut Take) -> Result<()> {
        self.add(frame, duration, take)
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        let writer = self.writer.ok_or(Error::NoFrames)?;
        let report = &mut |share| take.progress.report(share);
        take.report(writer.finish_reporting(take.sound(), &mut self.file, report)?);
        Ok(Some(self.file.commit()?))
    }

    fn write_clip(mut self: Box<Self>, clip: Clip, take: &mut Take) -> Result<Option<PathBuf>> {
        let export = clip.into_export(self.options)?;
        take.report(export.finish(&mut self.file, &mut |share| take.progress.report(share))?);
        Ok(Some(self.file.commit()?))
    }
}
