//! The sink's thread.

use std::{sync::Arc, time::Duration};

use gifreplay::{Clip, Frame, Image, Resampler, Stamp, scaled_side};

use super::{Recorded, RecordingBuilder, queue::Queue};
use crate::{Error, Result, Sink, Take};

pub struct Writer {
    sink: Box<dyn Sink>,
    settings: RecordingBuilder,
    take: Take,
    /// The latest frame, as the sink gets it.
    image: Option<Image>,
    stamp: Option<Stamp>,
    written: u64,
    queue: Abandoning,
}

/// However the thread ends, or if it never starts, the game must not wait for it.
struct Abandoning(Arc<Queue>);

impl Drop for Abandoning {
    fn drop(&mut self) {
        self.0.abandon();
    }
}

impl Writer {
    pub fn new(
        sink: Box<dyn Sink>,
        fps: f64,
        settings: RecordingBuilder,
        queue: Arc<Queue>,
    ) -> Self {
        let progress = queue.progress.clone();
        let take = Take { fps, frame: 0, elapsed: Duration::ZERO, sound: None, progress };
        Self {
            sink,
            settings,
            take,
            image: None,
            stamp: None,
            written: 0,
            queue: Abandoning(queue),
        }
    }

    pub fn write_queue(mut self) -> Result<Recorded> {
        while let Some(queued) = self.queue.0.pop() {
            self.show(queued.layout.frame(&queued.bytes)?)?;
            self.queue.0.recycle(queued.bytes);
            self.write(queued.number, queued.elapsed)?;
        }
        self.take.sound = self.queue.0.take_sound();
        self.finish()
    }

    /// Each of the output's frames is the picture that shows in its middle.
    pub fn write_clip(mut self, clip: Clip) -> Result<Recorded> {
        let (duration, fps) = (clip.duration(), self.take.fps);
        let resampler = Resampler::centred(fps);
        self.take.sound = clip.sound();
        let (mut pictures, mut end) = (clip.into_frames(), Duration::ZERO);
        while let Some((image, length)) = pictures.next_frame()? {
            end += length;
            // Even a clip that is too short for one frame gives a picture.
            let due = resampler.ticks_before(end).max((end >= duration).into());
            if self.written < due {
                self.show(image.as_frame())?;
            }
            for number in self.written..due {
                self.write(number, Duration::from_secs_f64(number as f64 / fps))?;
            }
        }
        self.finish()
    }

    /// Brings a frame to the recording's size, and stamps it.
    fn show(&mut self, frame: Frame<'_>) -> Result<()> {
        let RecordingBuilder { max_width, filter, watermark, .. } = &self.settings;
        let own_size = (frame.width(), frame.height());
        let width = frame.width().min(max_width.unwrap_or(u32::MAX));
        let height = scaled_side(frame.height(), width, frame.width());
        let image = match &mut self.image {
            Some(image) if (image.width(), image.height()) == own_size => {
                image.copy_from(frame);
                image
            }
            // Letterboxing a size that was rounded could leave a black line.
            Some(image) if (image.width(), image.height()) == (width, height) => {
                *image = frame.resized(width, height, *filter)?;
                image
            }
            Some(image) => {
                *image = frame.letterboxed(image.width(), image.height(), *filter)?;
                image
            }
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

    fn write(&mut self, number: u64, elapsed: Duration) -> Result<()> {
        (self.take.frame, self.take.elapsed) = (number, elapsed);
        let image = shown(&self.image, &self.take)?;
        self.sink.write(image, &self.take)?;
        self.written += 1;
        self.queue.0.count_written();
        let share = self.written as f32 / (self.written + self.take.progress.waiting()) as f32;
        Ok(self.take.progress.report(share)?)
    }

    fn finish(self) -> Result<Recorded> {
        let image = shown(&self.image, &self.take)?;
        Ok(Recorded {
            size: (image.width(), image.height()),
            fps: self.take.fps,
            frames: self.written,
            dropped_frames: self.queue.0.dropped(),
            path: self.sink.finish(&self.take)?,
        })
    }
}

/// The picture to go on with, if there is a reason to go on.
fn shown<'a>(image: &'a Option<Image>, take: &Take) -> Result<&'a Image> {
    if take.is_cancelled() { Err(Error::Cancelled) } else { image.as_ref().ok_or(Error::NoFrames) }
}
