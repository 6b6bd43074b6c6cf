//! ffmpeg's encoders. A running ffmpeg cannot be asked for a key frame or for another bitrate, so
//! either takes a new process, whose first frame is a key frame.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use gifreplay::Image;
use gifreplay_capture::{Ffmpeg, LiveSink, Result, Sink, Take};

use super::{Encoder, Output, Request};

/// A new process is a visible hitch, so the bitrate moves in steps. A stream that is too fast for
/// the network hurts more than one that is too slow.
const LOWER_BELOW: (f64, Duration) = (0.75, Duration::from_secs(1));
const RAISE_ABOVE: (f64, Duration) = (1.4, Duration::from_secs(5));

pub struct FfmpegEncoder {
    ffmpeg: Ffmpeg,
    output: Output,
    running: Option<Running>,
}

struct Running {
    sink: LiveSink,
    bitrate: u64,
    /// When its first frame came out.
    began: Arc<OnceLock<Instant>>,
}

impl FfmpegEncoder {
    pub(super) fn new(ffmpeg: Ffmpeg, output: Output) -> Self {
        Self { ffmpeg, output, running: None }
    }

    fn start(&self, bitrate: u64) -> Result<Running> {
        let (output, began) = (self.output.clone(), Arc::new(OnceLock::new()));
        let first_frame = began.clone();
        let sink = LiveSink::new(&self.ffmpeg.clone().bitrate(bitrate), move |unit| {
            first_frame.get_or_init(Instant::now);
            output.send(unit.data(), unit.is_keyframe(), unit.timestamp());
        })?;
        Ok(Running { sink, bitrate, began })
    }
}

impl Running {
    fn suits(&self, request: Request) -> bool {
        // One that is still starting is about to give a key frame.
        let Some(age) = self.began.get().map(Instant::elapsed) else { return true };
        let ratio = request.bitrate as f64 / self.bitrate as f64;
        let is_too_fast = ratio < LOWER_BELOW.0 && age >= LOWER_BELOW.1;
        let is_too_slow = ratio > RAISE_ABOVE.0 && age >= RAISE_ABOVE.1;
        !(request.wants_keyframe || is_too_fast || is_too_slow)
    }
}

impl Encoder for FfmpegEncoder {
    fn encode(&mut self, image: &Image, take: &Take, request: Request) -> Result<()> {
        if let Some(old) = self.running.take_if(|running| !running.suits(request)) {
            // Its last frames must come before the new one's first.
            Box::new(old.sink).finish(take)?;
        }
        let running = match self.running.take() {
            Some(running) => running,
            None => self.start(request.bitrate)?,
        };
        self.running.insert(running).sink.write(image, take)
    }
}
