//! Brings frames to one size and one rate, for a sink.

use std::{path::PathBuf, sync::OnceLock, time::Duration};

use gifreplay::{
    Clip, Filter, Frame, Image, Resampler, SoundReader, Summary, Watermark, format::Stamp,
    scaled_side, task::Progress,
};

use super::Sink;
use crate::{Error, Result};

pub(crate) const MIN_FPS: f64 = 0.001;
pub(crate) const MAX_FPS: f64 = 1000.0;

/// What is done to each frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub max_width: Option<u32>,
    pub filter: Filter,
    pub watermark: Option<Watermark>,
}

/// One run of frames into a [`Sink`]: its rate, its sound, and the latest frame.
#[derive(Debug)]
pub struct Take {
    fps: f64,
    pub(crate) look: Look,
    pub(crate) progress: Progress,
    sound: Option<SoundReader>,
    /// The latest frame, as the sink gets it.
    image: Option<Image>,
    stamp: Option<Stamp>,
    frame: u64,
    elapsed: Duration,
    written: u64,
    /// The length of the frames that have been pushed.
    pushed: Duration,
    reported: OnceLock<Summary>,
}

impl Take {
    /// A take at 60 fps. `progress` hears how it goes, and can cancel it.
    pub fn new(watermark: Option<Watermark>, progress: Progress) -> Self {
        let (fps, look) = (60.0, Look { watermark, ..Look::default() });
        let (sound, image, stamp, frame, elapsed, written, pushed, reported) = Default::default();
        Self { fps, look, progress, sound, image, stamp, frame, elapsed, written, pushed, reported }
    }

    /// Sets the rate, within 0.001 to 1000, before the first frame.
    pub fn set_fps(&mut self, fps: f64) {
        self.fps = fps.clamp(MIN_FPS, MAX_FPS);
    }

    /// The rate at which the frames are to be played.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The frame's number, from zero. Frames that a live sink dropped leave gaps.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The real time from the first frame's `push` to this one's. In a clip, the frame's own time.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Whether the recording was cancelled, for a sink that has to wait for something.
    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }

    /// The sound from the first frame on, if there is any. It is known by [`Sink::finish`].
    pub fn sound(&self) -> Option<SoundReader> {
        self.sound.clone()
    }

    /// Completes a sink that has had its frames. One that cannot hold sound ignores it.
    pub fn finish<S: Sink + ?Sized>(
        &mut self,
        mut sink: Box<S>,
        sound: Option<SoundReader>,
    ) -> Result<Option<PathBuf>> {
        // Frames that are too short for one of the take's still give a picture.
        if self.written == 0 && self.image.is_some() {
            self.write(&mut *sink, 0, Duration::ZERO)?;
        }
        self.sound = sound;
        self.progress.report(self.progress.share())?;
        sink.finish(self)
    }

    /// What the finished output holds. Only a GIF's or a built-in MP4's has its bytes.
    pub fn summary(&self) -> Summary {
        self.reported.get().cloned().unwrap_or_else(|| self.summary_at(self.size()))
    }

    /// For a sink whose output differs from the frames that it was given.
    pub(crate) fn report(&self, summary: Summary) {
        _ = self.reported.set(summary);
    }

    pub(crate) fn summary_at(&self, size: (u32, u32)) -> Summary {
        let duration = Duration::from_secs_f64(self.written as f64 / self.fps);
        Summary::new(0, size, self.written as usize, duration, None)
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        self.image.as_ref().map_or((0, 0), |image| (image.width(), image.height()))
    }

    pub(crate) fn written(&self) -> u64 {
        self.written
    }

    /// The rate as frames in a number of seconds, such as 30000 in 1001.
    pub(crate) fn rate(&self) -> (u32, u32) {
        let frames_in = |seconds: u32| self.fps * f64::from(seconds);
        let is_whole = |frames: f64| (frames - frames.round()).abs() < 1e-6;
        let seconds = (1..=1001).find(|&seconds| is_whole(frames_in(seconds))).unwrap_or(1_000_000);
        (frames_in(seconds).round() as u32, seconds)
    }

    /// Each of the output's frames is the picture that shows in its middle.
    pub(crate) fn push<S: Sink + ?Sized>(
        &mut self,
        sink: &mut S,
        frame: Frame<'_>,
        duration: Duration,
    ) -> Result<()> {
        self.pushed += duration;
        let due = Resampler::centred(self.fps).ticks_before(self.pushed);
        if self.written < due.max(1) {
            self.show(frame)?;
        }
        (self.written..due).try_for_each(|number| {
            self.write(sink, number, Duration::from_secs_f64(number as f64 / self.fps))
        })
    }

    pub(crate) fn write_clip<S: Sink + ?Sized>(
        &mut self,
        mut sink: Box<S>,
        clip: Clip,
    ) -> Result<Option<PathBuf>> {
        let (sound, duration) = (clip.sound(), clip.duration());
        let total = Resampler::centred(self.fps).ticks_before(duration);
        let mut frames = clip.into_frames();
        while let Some((image, shown)) = frames.next_frame()? {
            self.push(&mut *sink, image.as_frame(), shown)?;
            self.progress.set_waiting(total.saturating_sub(self.written));
            self.progress.report(self.written as f32 / total.max(1) as f32)?;
        }
        self.finish(sink, sound)
    }

    /// Brings a frame to the take's size, and stamps it.
    pub(crate) fn show(&mut self, frame: Frame<'_>) -> Result<()> {
        let Look { max_width, filter, watermark } = &self.look;
        let own_size = (frame.width(), frame.height());
        let width = frame.width().min(max_width.unwrap_or(u32::MAX));
        let height = scaled_side(frame.height(), width, frame.width());
        let size = self.size();
        let image = match &mut self.image {
            Some(image) if size == own_size => {
                image.copy_from(frame);
                image
            }
            // Letterboxing a size that was rounded could leave a black line.
            Some(image) if size != (width, height) => {
                *image = frame.letterboxed(size.0, size.1, *filter)?;
                image
            }
            Some(_) => self.image.insert(frame.resized(width, height, *filter)?),
            None => {
                self.stamp =
                    watermark.as_ref().map(|mark| mark.prepared(width, height)).transpose()?;
                self.image.insert(frame.resized(width, height, *filter)?)
            }
        };
        if let Some(stamp) = &self.stamp {
            stamp.apply(image);
        }
        Ok(())
    }

    /// Gives the sink the frame that was last shown.
    pub(crate) fn write<S: Sink + ?Sized>(
        &mut self,
        sink: &mut S,
        number: u64,
        elapsed: Duration,
    ) -> Result<()> {
        self.progress.report(self.progress.share())?;
        (self.frame, self.elapsed) = (number, elapsed);
        sink.write(self.image.as_ref().ok_or(Error::NoFrames)?, self)?;
        self.written += 1;
        Ok(())
    }
}
