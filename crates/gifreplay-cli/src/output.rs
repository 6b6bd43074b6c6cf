//! The output file, and the only code that knows its format.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use gifreplay::{Clip, Destination, Encoder, Frame, GifOptions, PendingFile, Step, Summary};

use crate::{args::OutputArgs, interrupt::Interrupted, progress::Progress};

/// A GIF under one of these names would be a lie.
const OTHER_FORMATS: [&str; 11] =
    ["apng", "avi", "jpeg", "jpg", "mkv", "mov", "mp4", "png", "webm", "webp", "y4m"];

/// Refuses an output that cannot work, before any input is read and lost.
pub fn check(args: &OutputArgs, inputs: &[PathBuf]) -> Result<()> {
    let (path, name) = (&args.path, args.path.display());
    ensure!(path.as_os_str() != "-", "the output must be a file, not standard output");
    if let (true, Ok(existing)) = (args.force, fs::canonicalize(path)) {
        let is_input = |input| fs::canonicalize(input).is_ok_and(|input| input == existing);
        ensure!(!inputs.iter().any(is_input), "cannot save {name}: it is also the input");
    }
    ensure!(is_gif_name(path), "cannot save {name}: the output is a GIF, so end its name in .gif");
    Ok(())
}

fn is_gif_name(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    !OTHER_FORMATS.iter().any(|other| extension.eq_ignore_ascii_case(other))
}

/// A file in the making. Dropping it removes the file, even while another thread is writing.
pub struct Output(Writer);

impl Output {
    pub fn create(args: &OutputArgs) -> Result<Self> {
        let file = PendingFile::create(Destination::from(&args.path).overwrite(args.force))?;
        Ok(Self(Writer(Arc::new(Mutex::new(Some(file))))))
    }

    pub fn writer(&self) -> Writer {
        self.0.clone()
    }

    /// Gives the file its name, and returns that.
    pub fn commit(self) -> Result<PathBuf> {
        let file = self.0.file().take().context(Interrupted)?;
        Ok(file.commit()?)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.0.file().take();
    }
}

/// Fills an [`Output`], from any thread.
#[derive(Clone)]
pub struct Writer(Arc<Mutex<Option<PendingFile>>>);

impl Writer {
    /// For frames that arrive one by one.
    pub fn stream(self, options: GifOptions) -> Result<FrameStream> {
        Ok(FrameStream(Encoder::new(self, options)?))
    }

    /// Takes the clip, so that its frames are freed as they are passed.
    pub fn clip(mut self, clip: Clip, options: GifOptions, progress: &Progress) -> Result<Summary> {
        let mut export = clip.export(options)?;
        drop(clip);
        loop {
            match export.step(&mut self)? {
                Step::Working(done) => progress.set_fraction(done),
                Step::Done(summary) => return Ok(summary),
            }
        }
    }

    fn file(&self) -> MutexGuard<'_, Option<PendingFile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().as_mut().ok_or_else(|| io::Error::other(Interrupted))?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().as_mut().map_or(Ok(()), Write::flush)
    }
}

pub struct FrameStream(Encoder<Writer>);

impl FrameStream {
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        Ok(self.0.push(frame, duration)?)
    }

    pub fn finish(self) -> Result<Summary> {
        Ok(self.0.finish()?.1)
    }
}
