//! A recording's settings.

use std::sync::Arc;

use gifreplay::{
    Clip, Filter, Resampler, Watermark,
    task::{Task, finishing_at_exit},
};

use super::{Finishing, Recording, queue::Queue, thinner::Thinner, writer::Writer};
use crate::{Error, Result, Sink};

const MIN_FPS: f64 = 0.001;
const MAX_FPS: f64 = 1000.0;

/// The settings for a [`Recording`], or for saving a [`Clip`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RecordingBuilder {
    fps: Option<f64>,
    queue_frames: Option<usize>,
    pub(super) max_width: Option<u32>,
    pub(super) filter: Filter,
    pub(super) watermark: Option<Watermark>,
}

impl RecordingBuilder {
    /// Sets the rate at which the frames are played, from 0.001 to 1000. The default is 60, or a
    /// clip's own. Below the [`FixedStep`](crate::FixedStep)'s rate, it gives slow motion.
    pub fn fps(self, fps: impl Into<f64>) -> Self {
        Self { fps: Some(fps.into()), ..self }
    }

    /// Sets how many frames may wait. The default is 8, or 1 for a live sink.
    pub fn queue_frames(self, frames: usize) -> Self {
        Self { queue_frames: Some(frames), ..self }
    }

    /// Shrinks wider frames to this width, keeping their shape, off the game's thread.
    pub fn max_width(self, max_width: u32) -> Self {
        Self { max_width: Some(max_width), ..self }
    }

    /// Chooses how frames are scaled. [`Filter::Nearest`] keeps the exact colours of pixel art.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Draws a watermark on every frame.
    pub fn watermark(self, watermark: Watermark) -> Self {
        Self { watermark: Some(watermark), ..self }
    }

    /// Checks the settings, and starts the sink's thread.
    pub fn start(self, sink: impl Sink) -> Result<Recording> {
        let fps = self.checked_fps(60.0)?;
        let room = self.queue_frames.unwrap_or(if sink.is_live() { 1 } else { 8 });
        let thinner = sink.is_live().then(|| Thinner::new(fps));
        let queue = Arc::new(Queue::new(room, thinner));
        let writer = Writer::new(Box::new(sink), fps, self, queue.clone());
        let task = Task::spawn_with("sink", queue.progress.clone(), |_| writer.write_queue());
        Ok(Recording { queue, task: Ok(task), frames: 0, first_push: None })
    }

    /// Writes a replay clip to a sink in the background. The output has a constant rate and the
    /// clip's duration, so a frame that the clip holds for longer is repeated. A sink that can takes its sound.
    pub fn save_clip(self, clip: &Clip, sink: impl Sink) -> Result<Finishing> {
        if clip.is_empty() {
            return Err(gifreplay::Error::EmptyClip.into());
        }
        let fps = self.checked_fps(clip.fps().clamp(MIN_FPS, MAX_FPS))?;
        let frames = Resampler::centred(fps).ticks_before(clip.duration()).max(1);
        let (clip, queue) = (clip.clone(), Arc::new(Queue::expecting(frames)));
        let writer = Writer::new(Box::new(sink), fps, self, queue.clone());
        let (loan, progress) = (clip.lend(), queue.progress.clone());
        let write = move |_: &_| writer.write_clip(clip).inspect(|_| drop(loan));
        Ok(Task::spawn_with("sink", progress, finishing_at_exit(write)))
    }

    /// Checks every setting.
    fn checked_fps(&self, usual: f64) -> Result<f64> {
        let fps = self.fps.unwrap_or(usual);
        if !(MIN_FPS..=MAX_FPS).contains(&fps) {
            return Err(Error::invalid("fps", format!("{fps} is not from {MIN_FPS} to {MAX_FPS}")));
        }
        if self.queue_frames == Some(0) {
            return Err(Error::invalid("queue", "it must hold at least one frame"));
        }
        if self.max_width == Some(0) {
            return Err(Error::invalid("width", "it must be at least 1"));
        }
        self.watermark.as_ref().map_or(Ok(()), Watermark::validate)?;
        Ok(fps)
    }
}
