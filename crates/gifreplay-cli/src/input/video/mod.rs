//! Any video, decoded by the `ffmpeg` on the `PATH`.
//!
//! ffmpeg writes two formats into one pipe, through its `tee` muxer. For each frame, `framecrc`
//! writes a line with its time and length, and `rawvideo` then writes its pixels. So every frame
//! keeps its own time, even where the rate varies, and none is doubled or dropped.

mod probe;
mod sound;

use std::{
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Stdio},
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result, ensure};
use gifreplay::Frame;

use self::probe::{FIRST_VIDEO, Probe, ffmpeg, parse_ratio};
pub use self::sound::VideoSound;
use super::source::{Source, read_frame};
use crate::{
    args::{Size, YuvMatrix},
    report::warning,
};

/// Files with these extensions are video even if `--size` is given.
const EXTENSIONS: [&str; 9] = ["avi", "flv", "m4v", "mkv", "mov", "mp4", "ts", "webm", "wmv"];
const OUTPUT: &str = "-enc_time_base 1:1000000 -c:v rawvideo -f tee \
                      [f=framecrc:flush_packets=1]pipe:1|[f=rawvideo:flush_packets=1]pipe:1";

/// A seek gives the first frame at or after its time, but the frame that is showing then started
/// earlier. So the seek goes this many seconds further back. If neither is enough, there is no seek.
const SEEK_MARGINS: [f64; 2] = [0.25, 15.0];
/// Matroska and FLV round times to milliseconds, so two times can be this much further apart.
const TIME_ROUNDING: f64 = 0.0011;
/// How much of ffmpeg's log is kept, in bytes.
const LOG_BYTES: u64 = 4096;

pub fn has_video_name(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub struct Video {
    path: PathBuf,
    probe: Probe,
    size: Size,
    filters: String,
    fps: f64,
    has_alpha: bool,
    decoder: Option<Decoder>,
    /// The frame whose pixels are next in the pipe. Its start is where the current frame ends.
    next: Option<Timing>,
    delay: f64,
    pixels: Vec<u8>,
    frames_read: u64,
}

/// A frame's place in time, in seconds.
#[derive(Clone, Copy)]
struct Timing {
    start: f64,
    length: f64,
}

impl Video {
    pub fn open(path: &Path, matrix: Option<YuvMatrix>) -> Result<Self> {
        let probe = Probe::run(path)?;
        let size = probe.size()?;
        Ok(Self {
            path: path.into(),
            size,
            filters: probe.filters(size, matrix),
            fps: probe.fps(),
            has_alpha: probe.has_alpha(),
            probe,
            decoder: None,
            next: None,
            delay: 0.0,
            pixels: Vec::new(),
            frames_read: 0,
        })
    }

    /// Starts ffmpeg at `seconds` after the first frame, and reads the first time that it gives.
    fn start_at(&mut self, seconds: f64) -> Result<()> {
        let origin = self.probe.first_frame_start();
        let seek = format!("{:.6}", origin - self.probe.file_start() + seconds);
        let mut options = vec!["-v", "error"];
        // After a seek, only the file's own clock tells where a frame belongs. Without one, it is
        // better to let ffmpeg mend any jump in that clock.
        if seconds > 0.0 {
            options.extend(["-copyts", "-ss", &seek]);
        }
        options.extend(self.probe.alpha_decoder().into_iter().flat_map(|name| ["-c:v", name]));
        let mut command = ffmpeg(&options, &self.path, FIRST_VIDEO);
        command.args(["-vf", &self.filters, self.probe.frame_timing_option(), "passthrough"]);
        command.args(OUTPUT.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().context("cannot start ffmpeg")?;
        self.decoder = Some(Decoder::new(child, (seconds > 0.0).then_some(origin))?);
        self.read_timing()
    }

    fn read_timing(&mut self) -> Result<()> {
        let timing = self.decoder.as_mut().map(Decoder::next_timing).transpose()?.flatten();
        // Undoing the rounding keeps 60 fps even, so that half of that rate is every second frame.
        let snap = |seconds: f64| {
            let on_grid = (seconds * self.fps).round() / self.fps;
            if (on_grid - seconds).abs() < TIME_ROUNDING { on_grid } else { seconds }
        };
        self.next = timing.map(|it| Timing { start: snap(it.start), length: snap(it.length) });
        Ok(())
    }
}

impl Source for Video {
    fn seek(&mut self, seconds: f64) -> Result<f64> {
        // From the last moments, a seek past the end still finds out where the end is.
        let seconds = seconds.min(self.probe.duration().unwrap_or(f64::INFINITY));
        for margin in SEEK_MARGINS.into_iter().take_while(|&margin| margin < seconds) {
            self.start_at(seconds - margin)?;
            if let Some(next) = self.next.filter(|next| next.start <= seconds) {
                return Ok(next.start);
            }
        }
        self.start_at(0.0).map(|()| 0.0)
    }

    fn advance(&mut self) -> Result<bool> {
        if self.decoder.is_none() {
            self.start_at(0.0)?;
        }
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        let Some(current) = self.next else { return decoder.finish().map(|()| false) };
        self.frames_read += 1;
        let bytes = self.size.width as usize * self.size.height as usize * 4;
        if let Err(cut) = read_frame(&mut decoder.output, &mut self.pixels, bytes, self.frames_read)
        {
            return Err(decoder.abort().unwrap_or(cut));
        }
        self.read_timing()?;
        let own_length = if current.length > 0.0 { current.length } else { self.fps.recip() };
        let gap = self.next.map(|next| next.start - current.start);
        // The last frame has no gap after it, and in a damaged file time may stand still.
        self.delay = gap.filter(|&gap| gap > 0.0).unwrap_or(own_length);
        Ok(true)
    }

    fn frame(&mut self) -> Result<Frame<'_>> {
        Ok(Frame::rgba(&self.pixels, self.size.width, self.size.height)?)
    }

    fn frame_count(&self) -> Option<u64> {
        Some((self.probe.duration()? * self.fps).round() as u64)
    }

    fn fps(&self) -> Option<f64> {
        Some(self.fps)
    }

    fn delay(&self) -> Option<f64> {
        Some(self.delay)
    }

    fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    fn sound(&self) -> Option<VideoSound> {
        let first_frame = self.probe.first_frame_start() - self.probe.file_start();
        self.probe.has_sound().then(|| VideoSound { path: self.path.clone(), first_frame })
    }
}

/// A running ffmpeg. Dropping it ends the process, whose complaints about that nobody reads.
struct Decoder {
    child: Child,
    output: BufReader<ChildStdout>,
    log: Option<JoinHandle<Vec<u8>>>,
    /// The seconds in one unit of its times.
    tick: f64,
    /// The time of the video's first frame, on ffmpeg's clock. If not given, it is the first one read.
    origin: Option<f64>,
}

impl Decoder {
    fn new(mut child: Child, origin: Option<f64>) -> Result<Self> {
        let pipes = child.stdout.take().zip(child.stderr.take());
        let (output, mut errors) = pipes.context("ffmpeg has no pipes")?;
        // It reads to the end, so that ffmpeg never waits on a full pipe.
        let log = thread::Builder::new().spawn(move || {
            let mut log = Vec::new();
            _ = errors.by_ref().take(LOG_BYTES).read_to_end(&mut log);
            _ = io::copy(&mut errors, &mut io::sink());
            log
        })?;
        Ok(Self { child, output: BufReader::new(output), log: Some(log), tick: 0.0, origin })
    }

    /// Reads up to the next frame's pixels. Its line is `stream, dts, pts, duration, size, crc`.
    fn next_timing(&mut self) -> Result<Option<Timing>> {
        for line in self.output.by_ref().lines() {
            let line = line?;
            if let Some(tick) = line.strip_prefix("#tb 0:").and_then(parse_ratio) {
                self.tick = tick;
            } else if !line.starts_with('#') {
                let seconds = |field| {
                    let ticks = line.split(',').nth(field)?.trim().parse::<f64>().ok()?;
                    Some(ticks * self.tick)
                };
                let (start, length) =
                    seconds(2).zip(seconds(3)).context("ffmpeg gave a frame without a time")?;
                return Ok(Some(Timing {
                    start: start - *self.origin.get_or_insert(start),
                    length,
                }));
            }
        }
        Ok(None)
    }

    /// Waits for an ffmpeg that has written its last frame. It goes on past damage, as players do.
    fn finish(&mut self) -> Result<()> {
        let (status, complaint) = (self.child.wait()?, self.first_complaint());
        ensure!(status.success(), "ffmpeg failed ({status}): {}", complaint.unwrap_or_default());
        if let Some(complaint) = complaint {
            warning(&format!("the video may be damaged or cut short. ffmpeg said: {complaint}"));
        }
        Ok(())
    }

    /// Ends an ffmpeg that stopped within a frame, and gives its reason if it has one.
    fn abort(&mut self) -> Option<anyhow::Error> {
        _ = self.child.kill();
        Some(anyhow::anyhow!("ffmpeg failed: {}", self.first_complaint()?))
    }

    fn first_complaint(&mut self) -> Option<String> {
        let log = self.log.take()?.join().ok()?;
        let log = String::from_utf8_lossy(&log);
        // A line starts with its source, such as `[h264 @ 0x55d0]`.
        Some(log.lines().next()?.rsplit("] ").next()?.into())
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
