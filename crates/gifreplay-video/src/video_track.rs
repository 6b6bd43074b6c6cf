//! Codes pictures into a video track, on several threads.
//!
//! The encoder uses one thread, so the video is cut into *segments*. Each starts with a key frame,
//! needs no other, and has a thread of its own. A segment's pictures wait in a queue while the caller
//! goes on to the next segment, so the queue's memory bounds a segment's length. Where the cuts fall
//! depends only on the pictures, so the bytes are the same on any number of threads.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use gifreplay::{
    Frame, Result,
    format::{FormatOptions, VideoCompositor, even_size},
};
use rusty_h264_common::YuvFrame;

use crate::{
    failed,
    h264::{self, Settings},
    mp4::{self, Media, TIMESCALE, Track},
    worker::Worker,
};

const QUEUE_BYTES: usize = 48_000_000;
const MIN_QUEUE_FRAMES: usize = 8;
const MAX_QUEUE_FRAMES: usize = 50;
/// A key frame costs far more than a frame that hardly changes, and such frames are quick to code.
/// So a frame takes only its changed share of a segment's length, but at least this much.
const LEAST_SHARE: f64 = 0.12;
/// For each pixel: unpacking and finishing a frame, and one encoder's own pictures and tables.
const READER_BYTES_PER_PIXEL: usize = 32;
const ENCODER_BYTES_PER_PIXEL: usize = 24;

/// How many frames that change all over make a segment.
pub fn segment_frames((width, height): (u32, u32)) -> usize {
    let frame_bytes = width as usize * height as usize * 3 / 2;
    (QUEUE_BYTES / frame_bytes).clamp(MIN_QUEUE_FRAMES, MAX_QUEUE_FRAMES)
}

/// How much of one of those frames `picture` counts as.
pub fn share_of_frame(picture: &YuvFrame, before: &YuvFrame) -> f64 {
    let runs = || picture.y.chunks(16).zip(before.y.chunks(16));
    (runs().filter(|(now, before)| now != before).count() as f64 / runs().len() as f64)
        .max(LEAST_SHARE)
}

/// The settings for pictures of this size, if H.264 allows it and there is memory to code them.
pub fn checked_settings(size: (u32, u32), fps: f64, options: &FormatOptions) -> Result<Settings> {
    let settings = Settings::new(size, fps, options.preset())?;
    let queued = if options.threads() == 1 { 0 } else { segment_frames(size) };
    let a_thread = ENCODER_BYTES_PER_PIXEL + queued * 3 / 2;
    let a_pixel = (READER_BYTES_PER_PIXEL + a_thread * options.threads()) as u64;
    // The sound, the video and a cap's best video so far, in buffers that grow by doubling.
    let tracks = 3 * 2 * mp4::BYTES_IN_MEMORY as u64;
    options.require_memory(a_pixel * u64::from(size.0) * u64::from(size.1) + tracks)?;
    Ok(settings)
}

/// What is known of a segment so far.
#[derive(Clone, Copy)]
pub struct Segment {
    pub qp: u8,
    /// In seconds from the start of the video.
    pub end: f64,
    pub bytes: u64,
}

pub struct VideoTrack {
    compositor: VideoCompositor,
    settings: Settings,
    pub size: (u32, u32),
    pub threads: usize,
    /// Busy frames to a segment.
    pub segment_frames: usize,
    pub segments: Vec<Segment>,
    /// One for each of the last segments, whose frames are not all in the track yet.
    workers: VecDeque<Worker>,
    /// How many busy frames the last segment still takes.
    room: f64,
    last_picture: Option<Arc<YuvFrame>>,
    pub duration: Duration,
    ticks: u64,
    pub track: Track,
}

impl VideoTrack {
    /// For frames of this size. `fps` only tells a decoder how fast it must be.
    pub fn new(width: u32, height: u32, fps: f64, options: &FormatOptions) -> Result<Self> {
        let size = even_size(width, height);
        let settings = checked_settings(size, fps, options)?;
        Ok(Self {
            track: Track::new(
                Media::Video { size, parameter_sets: settings.parameter_sets() },
                options,
            ),
            compositor: options.compositor(),
            settings,
            size,
            threads: options.threads(),
            segment_frames: segment_frames(size),
            segments: Vec::new(),
            workers: VecDeque::new(),
            room: 0.0,
            last_picture: None,
            duration: Duration::ZERO,
            ticks: 0,
        })
    }

    /// Whether the next frame starts a segment.
    pub fn needs_qp(&self) -> bool {
        self.room <= 0.0
    }

    /// Whether the next frame would have to wait for a whole segment. [`Self::collect`] does that a
    /// frame at a time.
    pub fn is_busy(&self) -> bool {
        self.needs_qp() && self.workers.len() >= self.threads
    }

    /// `qp` is used if the frame starts a segment.
    pub fn push(&mut self, frame: Frame<'_>, duration: Duration, qp: u8) -> Result<()> {
        // Rounds the running total rather than each length, so the error never builds up.
        self.duration = self.duration.saturating_add(duration);
        let end = (self.duration.as_secs_f64() * f64::from(TIMESCALE)).round().max(1.0) as u64;
        let ticks = match i32::try_from(end - self.ticks) {
            Ok(0) => return Ok(()),
            Ok(ticks) => ticks as u32,
            Err(_) => return Err(failed("a frame of an MP4 lasts under five hours")),
        };
        self.ticks = end;

        let picture = self.compositor.picture(frame)?;
        let picture = Arc::new(h264::planes_of(picture));
        if self.needs_qp() {
            while self.is_busy() {
                self.collect()?;
            }
            let encoder = self.settings.encoder(qp, self.segments.len())?;
            self.workers.push_back(match self.threads {
                1 => Worker::on_this_thread(encoder),
                _ => Worker::spawn(encoder, segment_frames(self.size))?,
            });
            self.segments.push(Segment { qp, end: 0.0, bytes: 0 });
            self.room = self.segment_frames as f64;
        }
        let before = self.last_picture.replace(Arc::clone(&picture));
        self.room -= before.map_or(1.0, |before| share_of_frame(&picture, &before));
        if let (Some(worker), Some(segment)) = (self.workers.back_mut(), self.segments.last_mut()) {
            segment.end = self.duration.as_secs_f64();
            worker.send(picture, ticks);
        }
        Ok(())
    }

    /// Waits for the oldest frame that is being coded, and adds it to the track. Returns whether there
    /// was one. It is called only once that frame's segment has all of its frames.
    pub fn collect(&mut self) -> Result<bool> {
        let index = self.segments.len() - self.workers.len();
        let Some(worker) = self.workers.front_mut() else { return Ok(false) };
        let (sample, ticks) = worker.receive()?;
        let segment = &mut self.segments[index];
        self.track.push(&sample, ticks, segment.bytes == 0)?;
        segment.bytes += sample.len() as u64;
        if worker.is_idle() {
            self.workers.pop_front();
        }
        Ok(true)
    }
}
