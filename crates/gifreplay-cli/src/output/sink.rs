//! Every other format, written by a capture sink.

use std::{
    fs, io, mem,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use gifreplay::{Clip, Destination, Frame, Resampler, Watermark};
use gifreplay_capture::{
    Ffmpeg, FfmpegSink, Finishing, Recording, RecordingBuilder, Sink, file_sink,
};

use super::{BY_FFMPEG, has_extension};
use crate::{
    args::OutputArgs, interrupt::Interrupted, progress::Progress, report::Saved, sound::Soundtrack,
};

const QUEUE_FRAMES: usize = 4;
const POLL: Duration = Duration::from_millis(1);

pub fn check_encoder(args: &OutputArgs) -> Result<()> {
    Ok(args.encoder.as_ref().map_or(Ok(()), |name| Ffmpeg::new().encoder(name).check())?)
}

/// Nothing waits while it holds the lock, so Ctrl-C can always take the work and cancel it.
#[derive(Clone)]
pub struct Writer(Arc<Mutex<Stage>>);

#[derive(Default)]
enum Stage {
    Ready(Box<dyn Sink>),
    Recording(Recording),
    Finishing(Finishing),
    #[default]
    Over,
}

impl Writer {
    pub fn create(args: &OutputArgs) -> Result<Self> {
        let destination = Destination::from(&args.path).overwrite(args.force);
        let sink = match &args.encoder {
            Some(name) => Box::new(FfmpegSink::new(destination, &Ffmpeg::new().encoder(name))?),
            None => file_sink(destination)?,
        };
        Ok(Self(Arc::new(Mutex::new(Stage::Ready(sink)))))
    }

    pub fn stream(self, watermark: Option<Watermark>, fps: f64) -> Result<Stream> {
        let settings = settings(watermark).fps(fps).queue_frames(QUEUE_FRAMES);
        self.start(|sink| Ok(Stage::Recording(settings.start(sink)?)))?;
        Ok(Stream {
            writer: self,
            resampler: Resampler::centred(fps),
            frames: 0,
            end: Duration::ZERO,
        })
    }

    pub fn clip(self, clip: Clip, watermark: Option<Watermark>, progress: &Progress) -> Result<()> {
        self.start(move |sink| Ok(Stage::Finishing(settings(watermark).save_clip(&clip, sink)?)))?;
        self.wait(|share| progress.set_fraction(share));
        Ok(())
    }

    pub fn commit(&self) -> Result<Saved> {
        let Stage::Finishing(finishing) = mem::take(&mut *self.stage()) else { bail!(Interrupted) };
        let video = finishing.wait()?;
        let path = video.path().context("the output has no file")?;
        let multiple = if has_extension(path, &BY_FFMPEG) { 2 } else { 1 };
        Ok(Saved {
            path: path.to_owned(),
            bytes: bytes_in(path).with_context(|| format!("cannot read {}", path.display()))?,
            size: (
                video.width().next_multiple_of(multiple),
                video.height().next_multiple_of(multiple),
            ),
            frames: video.frames(),
            duration: video.duration(),
            fps: video.fps(),
            quality: None,
        })
    }

    pub fn abandon(&self) {
        let finishing = match mem::take(&mut *self.stage()) {
            Stage::Recording(recording) => recording.cancel(),
            Stage::Finishing(finishing) => finishing,
            Stage::Ready(_) | Stage::Over => return,
        };
        finishing.cancel();
        // Only so that its file is gone before the process is.
        _ = finishing.wait();
    }

    fn start(&self, begin: impl FnOnce(Box<dyn Sink>) -> Result<Stage>) -> Result<()> {
        let mut stage = self.stage();
        let Stage::Ready(sink) = mem::take(&mut *stage) else { bail!(Interrupted) };
        *stage = begin(sink)?;
        Ok(())
    }

    fn push(&self, frame: Frame<'_>) -> Result<()> {
        loop {
            match &mut *self.stage() {
                Stage::Recording(recording) if recording.waiting() >= QUEUE_FRAMES as u64 => {}
                Stage::Recording(recording) => return Ok(recording.push(frame)?),
                _ => bail!(Interrupted),
            }
            thread::sleep(POLL);
        }
    }

    /// Shows its progress, until the sink has ended.
    fn wait(&self, show: impl Fn(f32)) {
        loop {
            match &*self.stage() {
                Stage::Finishing(finishing) if !finishing.is_finished() => {
                    show(finishing.progress())
                }
                _ => return,
            }
            thread::sleep(POLL * 10);
        }
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn settings(watermark: Option<Watermark>) -> RecordingBuilder {
    watermark.into_iter().fold(Recording::builder(), RecordingBuilder::watermark)
}

/// PNGs are a folder.
fn bytes_in(path: &Path) -> io::Result<u64> {
    if !path.is_dir() {
        return Ok(fs::metadata(path)?.len());
    }
    fs::read_dir(path)?.map(|entry| Ok(entry?.metadata()?.len())).sum()
}

pub struct Stream {
    writer: Writer,
    resampler: Resampler,
    frames: u64,
    end: Duration,
}

impl Stream {
    /// A video's frames are all one length, so a frame of another length is dropped or repeated.
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration) -> Result<()> {
        self.end += duration;
        while self.frames < self.resampler.ticks_before(self.end).max(1) {
            self.writer.push(frame)?;
            self.frames += 1;
        }
        Ok(())
    }

    pub fn finish(self, sound: Option<&Soundtrack>) -> Result<()> {
        let sound = sound.map_or(Ok(None), |sound| sound.for_stream(self.end))?;
        let mut stage = self.writer.stage();
        let Stage::Recording(mut recording) = mem::take(&mut *stage) else { bail!(Interrupted) };
        sound.into_iter().for_each(|sound| recording.set_sound(sound));
        *stage = Stage::Finishing(recording.finish());
        drop(stage);
        self.writer.wait(drop);
        Ok(())
    }
}
