//! A low-latency H.264 stream.

use std::{
    fmt,
    io::{self, BufReader, ErrorKind},
    path::PathBuf,
    process::{ChildStdout, Stdio},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use gifreplay::{
    Image,
    task::{Task, lock},
};

use super::{
    Ffmpeg, encoders,
    flv::{Picture, Pictures},
    process::Process,
};
use crate::{Error, Result, Sink, Take};

/// One frame of H.264, in Annex B form, as a WebRTC track takes it. Each keyframe has the SPS and
/// PPS, and no frame refers to a later one.
#[derive(Clone)]
pub struct AccessUnit {
    data: Vec<u8>,
    is_keyframe: bool,
    timing: Timing,
}

#[derive(Clone, Copy, Debug)]
struct Timing {
    frame: u64,
    timestamp: Duration,
    duration: Duration,
}

impl AccessUnit {
    /// Its NAL units, each after a start code.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// The same, without a copy.
    pub fn into_data(self) -> Vec<u8> {
        self.data
    }

    /// Whether a decoder can start here.
    pub fn is_keyframe(&self) -> bool {
        self.is_keyframe
    }

    /// Which `push` it came from, counted from zero. Dropped frames leave gaps.
    pub fn frame(&self) -> u64 {
        self.timing.frame
    }

    /// The real time from the recording's first `push` to this frame's.
    pub fn timestamp(&self) -> Duration {
        self.timing.timestamp
    }

    /// The time since the unit before, by which to move an RTP clock on. The first has 1/fps.
    pub fn duration(&self) -> Duration {
        self.timing.duration
    }
}

impl fmt::Debug for AccessUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AccessUnit({} bytes, {:?})", self.data.len(), self.timing)
    }
}

/// Encodes H.264 for a viewer who is watching now, through one ffmpeg process.
///
/// The game never waits for it. When the encoder or the callback falls behind, frames are dropped
/// before they are encoded, so the stream stays whole and fresh. So are those that come faster than
/// the recording's rate, so the stream keeps to its bitrate.
///
/// A viewer cannot ask for a keyframe, so one who joins or loses a packet waits for the next.
#[derive(Debug)]
pub struct LiveSink {
    process: Process,
    /// Frames come out of the encoder in the order that they went in.
    timings: Sender<Timing>,
    last_timestamp: Option<Duration>,
    /// Held while the callback runs.
    delivering: Arc<Mutex<()>>,
    reader: Option<Task<(), Error>>,
}

impl LiveSink {
    /// Starts ffmpeg. `deliver` is called with each frame, on a thread of its own.
    pub fn new(ffmpeg: &Ffmpeg, deliver: impl FnMut(AccessUnit) + Send + 'static) -> Result<Self> {
        let encoder = ffmpeg.encoder.as_deref().unwrap_or("libx264");
        let mut command = ffmpeg.command(encoder, &encoders::for_live(encoder, ffmpeg.bitrate))?;
        command.args("-flush_packets 1 -flvflags no_duration_filesize -f flv pipe:1".split(' '));
        let mut process = ffmpeg.spawn(command.stdout(Stdio::piped()))?;
        let stdout = process.take_stdout().ok_or_else(|| Error::stopped("ffmpeg has no output"))?;

        let ((timings, sent), delivering) = (mpsc::channel(), Arc::<Mutex<()>>::default());
        let shared = delivering.clone();
        let reader = Task::spawn("live", move |_| {
            read(stdout, &sent, &shared, deliver).or_else(|error| match error.kind() {
                // The exit status tells whether it was too soon.
                ErrorKind::UnexpectedEof => Ok(()),
                _ => Err(Error::Ffmpeg { reason: error.to_string(), stderr: String::new() }),
            })
        });
        Ok(Self { process, timings, last_timestamp: None, delivering, reader: Some(reader) })
    }

    /// When the reader fails, ffmpeg fails for want of it, and the first is the cause.
    fn first_cause(&mut self, error: Error) -> Error {
        let reader = self.reader.take_if(|reader| reader.is_finished());
        reader.and_then(|reader| reader.wait().err()).unwrap_or(error)
    }
}

impl Sink for LiveSink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        let timestamp = take.elapsed();
        let duration = match self.last_timestamp.replace(timestamp) {
            Some(last) => timestamp.saturating_sub(last),
            None => Duration::from_secs_f64(take.fps().recip()),
        };
        // If the reader has gone, so will ffmpeg.
        _ = self.timings.send(Timing { frame: take.frame(), timestamp, duration });
        self.process.write(image, take).map_err(|error| self.first_cause(error))?;
        // Behind a slow callback, seconds of video would otherwise gather in the pipe.
        drop(lock(&self.delivering));
        Ok(())
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        self.process.finish(take).map_err(|error| self.first_cause(error))?;
        self.reader.take().map_or(Ok(()), Task::wait).map(|()| None)
    }

    fn is_live(&self) -> bool {
        true
    }
}

fn read(
    stdout: ChildStdout,
    timings: &Receiver<Timing>,
    delivering: &Mutex<()>,
    mut deliver: impl FnMut(AccessUnit),
) -> io::Result<()> {
    let mut pictures = Pictures::new(BufReader::new(stdout))?;
    loop {
        let Picture { annex_b: data, is_keyframe } = pictures.read()?;
        let timing = timings.try_recv().map_err(|_| io::Error::other("gave a frame too many"))?;
        let _held = lock(delivering);
        deliver(AccessUnit { data, is_keyframe, timing });
    }
}
