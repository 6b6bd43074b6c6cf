//! From the game's frames to H.264, on the thread of a live [`Recording`]. That thins the frames to
//! the stream's rate, scales them, and drops the oldest while the encoder is busy.

mod ffmpeg;
mod in_process;

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use gifreplay::{Frame, Image};
use gifreplay_capture::{Recording, Result, Sink, Take};
use tokio::sync::mpsc::Sender;

use self::{ffmpeg::FfmpegEncoder, in_process::InProcessEncoder};
use crate::{HostBuilder, shared::Shared};

/// One encoded frame.
pub struct Picture {
    pub annex_b: Arc<[u8]>,
    pub is_keyframe: bool,
    /// When the game pushed it.
    pub pushed: Instant,
}

/// Dropping it ends the encoder in the background.
pub struct Stream {
    recording: Recording,
    pub first_size: [u32; 2],
}

impl Stream {
    pub fn start(
        settings: &HostBuilder,
        first_size: [u32; 2],
        shared: &Arc<Shared>,
        pictures: Sender<Picture>,
    ) -> Result<Self> {
        let output = Output { pictures, started: Instant::now() };
        let encoder: Box<dyn Encoder> = match &settings.ffmpeg {
            Some(ffmpeg) => Box::new(FfmpegEncoder::new(ffmpeg.clone(), output)),
            None => Box::new(InProcessEncoder::new(output)),
        };
        let recording = Recording::builder().fps(settings.fps).max_width(settings.max_width);
        let recording = recording.start(StreamSink { encoder, shared: shared.clone() })?;
        Ok(Self { recording, first_size })
    }

    pub fn is_due(&self) -> bool {
        self.recording.is_due()
    }

    pub fn push(&mut self, frame: Frame<'_>) -> Result<()> {
        self.recording.push(frame)
    }
}

/// What the network asks of the next frame.
#[derive(Clone, Copy)]
struct Request {
    bitrate: u64,
    wants_keyframe: bool,
}

trait Encoder: Send {
    fn encode(&mut self, image: &Image, take: &Take, request: Request) -> Result<()>;
}

/// Where an encoder puts its frames.
#[derive(Clone)]
struct Output {
    pictures: Sender<Picture>,
    /// When the first frame was pushed.
    started: Instant,
}

impl Output {
    fn send(&self, annex_b: &[u8], is_keyframe: bool, elapsed: Duration) {
        let picture =
            Picture { annex_b: annex_b.into(), is_keyframe, pushed: self.started + elapsed };
        // If the network has stopped, `Host::push` says so.
        _ = self.pictures.blocking_send(picture);
    }
}

struct StreamSink {
    encoder: Box<dyn Encoder>,
    shared: Arc<Shared>,
}

impl Sink for StreamSink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        let Shared { is_backlogged, bitrate, wants_keyframe, .. } = &*self.shared;
        if is_backlogged.load(Relaxed) {
            return Ok(());
        }
        let wants_keyframe = wants_keyframe.swap(false, Relaxed);
        self.encoder.encode(image, take, Request { bitrate: bitrate.load(Relaxed), wants_keyframe })
    }

    fn finish(self: Box<Self>, _: &Take) -> Result<Option<PathBuf>> {
        Ok(None)
    }

    fn is_live(&self) -> bool {
        true
    }
}
