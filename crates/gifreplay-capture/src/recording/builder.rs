//! A recording's settings.

use std::sync::Arc;

use gifreplay::{
    Clip, Filter, Resampler, Watermark,
    task::{Progress, Task, finishing_at_exit},
};

use super::{Finishing, Recorded, Recording, queue::Queue, thinner::Thinner, writer::Writer};
use crate::{
    Error, Result, Sink, Take,
    sink::{Look, MAX_FPS, MIN_FPS},
};

/// The settings for a [`Recording`], or for saving a [`Clip`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RecordingBuilder {
    fps: Option<f64>,
    queue_frames: Option<usize>,
    look: Look,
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
        Self { look: Look { max_width: Some(max_width), ..self.look }, ..self }
    }

    /// Chooses how frames are scaled. [`Filter::Nearest`] keeps the exact colours of pixel art.
    pub fn filter(self, filter: Filter) -> Self {
        Self { look: Look { filter, ..self.look }, ..self }
    }

    /// Draws a watermark on every frame.
    pub fn watermark(self, watermark: Watermark) -> Self {
        Self { look: Look { watermark: Some(watermark), ..self.look }, ..self }
    }

    /// Checks the settings, and starts the sink's thread.
    pub fn start(self, sink: impl Sink) -> Result<Recording> {
        let fps = self.checked_fps(60.0)?;
        let room = self.queue_frames.unwrap_or(if sink.is_live() { 1 } else { 8 });
        let thinner = sink.is_live().then(|| Thinner::new(fps));
        let queue = Arc::new(Queue::new(room, thinner));
        let (writer, take) = (Writer(queue.clone()), self.take(fps, &queue.progress));
        let write = |_: &_| writer.write_queue(Box::new(sink), take);
        let task = Task::spawn_with("sink", queue.progress.clone(), write);
        Ok(Recording { queue, task: Ok(task), frames: 0, first_push: None })
    }

    /// Writes a replay clip to a sink in the background. The output has a constant rate and the
    /// clip's duration, so a frame that the clip holds for longer is repeated. A sink that can takes its sound.
    pub fn save_clip(self, clip: &Clip, sink: impl Sink) -> Result<Finishing> {
        if clip.is_empty() {
            return Err(gifreplay::Error::EmptyClip.into());
        }
        let fps = self.checked_fps(clip.fps().clamp(MIN_FPS, MAX_FPS))?;
        let (clip, loan, progress) = (clip.clone(), clip.lend(), Progress::default());
        progress.set_waiting(Resampler::centred(fps).ticks_before(clip.duration()).max(1));
        let mut take = self.take(fps, &progress);
        let write = move |progress: &Progress| {
            let path = take.write_clip(Box::new(sink), clip);
            drop(loan);
            progress.set_waiting(0);
            Ok(Recorded::new(path?, &take, 0))
        };
        Ok(Task::spawn_with("sink", progress, finishing_at_exit(write)))
    }

    fn take(self, fps: f64, progress: &Progress) -> Take {
        let mut take = Take::new(None, progress.clone());
        take.set_fps(fps);
        take.look = self.look;
        take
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
        if self.look.max_width == Some(0) {
            return Err(Error::invalid("width", "it must be at least 1"));
        }
        self.look.watermark.as_ref().map_or(Ok(()), Watermark::validate)?;
        Ok(fps)
    }
}
