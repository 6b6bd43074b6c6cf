//! A GIF, written by the core.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use gifreplay::{Clip, Destination, Encoder, Frame, GifOptions, PendingFile, Step, Summary};

use crate::{args::OutputArgs, interrupt::Interrupted, progress::Progress, report::Saved};

#[derive(Clone)]
pub struct Writer {
    /// Standard output has no file, and takes each byte as it is made.
    is_stdout: bool,
    file: Arc<Mutex<Option<PendingFile>>>,
    summary: Arc<OnceLock<Summary>>,
}

impl Writer {
    pub fn create(args: &OutputArgs) -> Result<Self> {
        let (is_stdout, destination) =
            (args.is_stdout(), Destination::from(&args.path).overwrite(args.force));
        let file = (!is_stdout).then(|| PendingFile::create(destination)).transpose()?;
        Ok(Self { is_stdout, file: Arc::new(Mutex::new(file)), summary: Arc::default() })
    }

    pub fn stream(self, options: GifOptions) -> Result<Stream> {
        Ok(Stream(Encoder::new(self, options)?))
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

pub struct Stream(Encoder<Writer>);

impl Stream {
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        Ok(self.0.push(frame, duration)?)
    }

    pub fn finish(self) -> Result<()> {
        let (writer, summary) = self.0.finish()?;
        writer.summary.get_or_init(|| summary);
        Ok(())
    }
}
