//! Codes one segment's pictures in order, on a thread of its own or on the caller's.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender, SyncSender},
    },
};

use gifreplay::{Error, Result, task};
use rusty_h264_common::YuvFrame;

use crate::{failed, h264::SegmentEncoder};

/// Dropping it stops its thread within a frame, and waits for that.
pub struct Worker {
    input: Input,
    samples: Receiver<Result<Vec<u8>>>,
    /// The length of each frame that has been sent and not yet received.
    ticks: VecDeque<u32>,
    /// After the channels, since it is their closing that ends the thread.
    _thread: task::Worker,
}

enum Input {
    Encoder(Box<SegmentEncoder>, Sender<Result<Vec<u8>>>),
    Queue(SyncSender<Arc<YuvFrame>>),
}

impl Worker {
    pub fn on_this_thread(encoder: SegmentEncoder) -> Self {
        let (results, samples) = mpsc::channel();
        let input = Input::Encoder(Box::new(encoder), results);
        Self { input, samples, ticks: VecDeque::new(), _thread: task::Worker::new("video") }
    }

    pub fn spawn(mut encoder: SegmentEncoder, queue_frames: usize) -> Result<Self> {
        let (pictures, queue) = mpsc::sync_channel::<Arc<YuvFrame>>(queue_frames);
        let (results, samples) = mpsc::channel();
        let mut thread = task::Worker::new("video");
        let running = thread.add(move |_| {
            _ = queue.iter().try_for_each(|picture| results.send(encoder.encode(&picture)));
            Ok::<_, Error>(())
        });
        // It has no picture yet, so it can have ended only by not starting.
        if running.is_finished() {
            running.wait()?;
        }
        Ok(Self { input: Input::Queue(pictures), samples, ticks: VecDeque::new(), _thread: thread })
    }

    /// Waits if the queue is full. Any fault comes from [`Self::receive`].
    pub fn send(&mut self, picture: Arc<YuvFrame>, ticks: u32) {
        self.ticks.push_back(ticks);
        match &mut self.input {
            Input::Encoder(encoder, results) => _ = results.send(encoder.encode(&picture)),
            Input::Queue(pictures) => _ = pictures.send(picture),
        }
    }

    /// Waits for the oldest frame that was sent, and gives it with its length.
    pub fn receive(&mut self) -> Result<(Vec<u8>, u32)> {
        let next =
            self.ticks.pop_front().and_then(|ticks| Some((self.samples.recv().ok()?, ticks)));
        let (sample, ticks) = next.ok_or_else(|| failed("the encoder panicked"))?;
        Ok((sample?, ticks))
    }

    /// Whether every frame that was sent has been received.
    pub fn is_idle(&self) -> bool {
        self.ticks.is_empty()
    }
}
