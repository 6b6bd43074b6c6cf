//! A GIF or an MP4, which the libraries export in this process.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use gifreplay::{Clip, Destination, Encoder, Frame, GifOptions, PendingFile, Step, Summary};
use gifreplay_video::Mp4Writer;

use super::OutputKind;
use crate::{
    args::OutputArgs, interrupt::Interrupted, progress::Progress, report::Saved, sound::Soundtrack,
};

#[derive(Clone)]
pub struct Writer {
    /// Standard output has no file, and takes each byte as it is made.
    is_stdout: bool,
    is_mp4: bool,
    file: Arc<Mutex<Option<PendingFile>>>,
    summary: Arc<OnceLock<Summary>>,
}

impl Writer {
    pub fn create(args: &OutputArgs) -> Result<Self> {
        let (is_stdout, destination) =
            (args.is_stdout(), Destination::from(&args.path).overwrite(args.force));
        let file = (!is_stdout).then(|| PendingFile::create(destination)).transpose()?;
        let is_mp4 = args.kind() == OutputKind::Mp4;
        Ok(Self { is_stdout, is_mp4, file: Arc::new(Mutex::new(file)), summary: Arc::default() })
    }

    pub fn stream(self, options: GifOptions, fps: f64) -> Result<Stream> {
        Ok(match self.is_mp4 {
            true => Stream::Mp4(Box::new(Mp4Writer::new(&options, fps)?), self, Duration::ZERO),
            false => Stream::Gif(Encoder::new(self, options)?),
        })
    }

    pub fn clip(mut self, clip: Clip, options: GifOptions, progress: &Progress) -> Result<()> {
        let mut export = clip.export(options)?;
        drop(clip);
        loop {
            match export.step(&mut self)? {
                Step::Working(done) => progress.set_fraction(done),
                Step::Done(summary) => {
                    self.summary.get_or_init(|| summary);
                    return Ok(());
                }
            }
        }
    }

    pub fn commit(&self) -> Result<Saved> {
        let summary = self.summary.get().context(Interrupted)?;
        let path = if self.is_stdout {
            io::stdout().flush().context("cannot write to standard output")?;
            "-".into()
        } else {
            self.file().take().context(Interrupted)?.commit()?
        };
        Ok(Saved {
            path,
            bytes: summary.bytes(),
            size: (summary.width(), summary.height()),
            frames: summary.frames() as u64,
            duration: summary.duration(),
            fps: summary.fps(),
            quality: summary.quality(),
        })
    }

    pub fn abandon(&self) {
        self.file().take();
    }

    fn file(&self) -> MutexGuard<'_, Option<PendingFile>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_stdout {
            return io::stdout().write(bytes);
        }
        self.file().as_mut().ok_or_else(|| io::Error::other(Interrupted))?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().as_mut().map_or(Ok(()), Write::flush)
    }
}

pub enum Stream {
    Gif(Encoder<Writer>),
    /// With the frames' length so far.
    Mp4(Box<Mp4Writer>, Writer, Duration),
}

impl Stream {
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        match self {
            Self::Gif(gif) => gif.push(frame, duration)?,
            Self::Mp4(mp4, _, length) => {
                mp4.push(frame, duration)?;
                *length += duration;
            }
        }
        Ok(())
    }

    pub fn finish(self, sound: Option<&Soundtrack>) -> Result<()> {
        let (writer, summary) = match self {
            Self::Gif(gif) => gif.finish()?,
            Self::Mp4(mp4, mut writer, length) => {
                let sound = sound.map_or(Ok(None), |sound| sound.for_stream(length))?;
                let summary = mp4.finish(sound, &mut writer)?;
                (writer, summary)
            }
        };
        writer.summary.get_or_init(|| summary);
        Ok(())
    }
}
