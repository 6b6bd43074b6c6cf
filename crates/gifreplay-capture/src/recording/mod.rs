//! From the game's thread to a sink's.

mod builder;
mod finishing;
mod queue;
mod thinner;
mod writer;

use std::{mem, sync::Arc, time::Instant};

use gifreplay::{Frame, task::Task};

use self::queue::Queue;
pub use self::{
    builder::RecordingBuilder,
    finishing::{Finishing, Recorded},
};
use crate::{Error, Result};

/// Carries frames to a [`Sink`](crate::Sink) on another thread, through a bounded queue.
///
/// Dropping it finishes the output in the background, for as long as the process lasts, so a game
/// that is quitting should [`finish`](Self::finish) and wait.
#[derive(Debug)]
#[must_use]
pub struct Recording {
    queue: Arc<Queue>,
    /// Or, once the thread's error has been returned, that error's message.
    task: Result<Finishing, String>,
    frames: u64,
    first_push: Option<Instant>,
}

impl Recording {
    /// The settings for a recording, or for saving a clip.
    pub fn builder() -> RecordingBuilder {
        RecordingBuilder::default()
    }

    /// Copies the next frame into the queue. It plays for 1/fps, whenever it arrives.
    ///
    /// If the queue is full, a file makes this wait, and a live sink drops its oldest frame. The
    /// first frame sets the size, and one of another size is letterboxed. If the sink has failed,
    /// this gives its error, and the recording is over.
    pub fn push(&mut self, frame: Frame<'_>) -> Result<()> {
        let elapsed = self.first_push.get_or_insert_with(Instant::now).elapsed();
        if self.queue.push(frame, self.frames, elapsed) {
            self.frames += 1;
            return Ok(());
        }
        let error = self.take_task().wait().err().unwrap_or(Error::Cancelled);
        self.task = Err(match &error {
            Error::Stopped { reason } => reason.clone(),
            other => other.to_string(),
        });
        Err(error)
    }

    /// Whether the sink wants a frame now, so that the game can skip reading its pixels. Only one
    /// that [is live](crate::Sink::is_live) ever does not.
    pub fn is_due(&self) -> bool {
        self.queue.is_due()
    }

    /// The frames pushed so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The frames that the sink has yet to take.
    pub fn waiting(&self) -> u64 {
        self.queue.progress.waiting()
    }

    /// The frames that a live sink had no time for, or that were above its rate.
    pub fn dropped_frames(&self) -> u64 {
        self.queue.dropped()
    }

    /// Ends the recording, and returns at once. The sink goes on until its queue is empty.
    pub fn finish(mut self) -> Finishing {
        self.take_task()
    }

    /// Ends the recording without an output, and returns at once. Wait to know that it is gone.
    pub fn cancel(self) -> Finishing {
        self.queue.progress.cancel();
        self.finish()
    }

    fn take_task(&mut self) -> Finishing {
        let task = mem::replace(&mut self.task, Err(String::new()));
        task.unwrap_or_else(|reason| Task::ended(Err(Error::stopped(reason))))
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.queue.close();
    }
}
