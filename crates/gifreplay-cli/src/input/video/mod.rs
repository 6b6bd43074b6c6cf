//! Any video, decoded by the `ffmpeg` on the `PATH`.

mod ending;
mod filters;

use std::path::Path;

use anyhow::Result;
use gifreplay::Frame;

use self::ending::Ending;
use super::{
    ffmpeg::{FIRST_VIDEO, Probe, Process, Timing, with_timings},
    memory::Memory,
    sound::SoundTracks,
    source::Source,
};
use crate::args::{Size, YuvMatrix};

/// Files with these extensions are video even if `--size` is given.
const EXTENSIONS: [&str; 9] = ["avi", "flv", "m4v", "mkv", "mov", "mp4", "ts", "webm", "wmv"];
/// One frame here, and three in ffmpeg.
const BYTES_PER_PIXEL: u64 = 16;

/// A seek gives the first frame at or after its time, but the frame that is showing then started
/// earlier. So the seek goes this many seconds further back. If neither is enough, there is no seek.
const SEEK_MARGINS: [f64; 2] = [0.25, 15.0];
/// Matroska and FLV round times to milliseconds, so two times can be this much further apart.
const TIME_ROUNDING: f64 = 0.0011;
/// A sound codec pads its start and its end by up to this many seconds. That holds no frame for longer.
const CODEC_PADDING: f64 = 0.05;

pub fn has_video_name(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub struct Video {
    probe: Probe,
    size: Size,
    filters: String,
    fps: f64,
    /// The seconds of sound before the first frame, which shows during them too.
    lead_in: f64,
    decoder: Option<Process>,
    /// Where the decoder started, on the file's own clock, unless that was the start.
    seek: Option<f64>,
    /// The frame whose pixels are next in the pipe. Its start is where the current frame ends.
    next: Option<Timing>,
    delay: f64,
    pixels: Vec<u8>,
}

impl Video {
    pub fn open(path: &Path, matrix: Option<YuvMatrix>, memory: &Memory) -> Result<Self> {
        let probe = Probe::of_video(path, memory.max_pixels(BYTES_PER_PIXEL))?;
        let size = probe.size()?;
        memory.reserve(size.width, size.height, BYTES_PER_PIXEL)?;
        Ok(Self::new(filters::filters(&probe, size, matrix), probe, size))
    }

    fn new(filters: String, probe: Probe, size: Size) -> Self {
        let lead_in = probe.first_frame_start() - probe.file_start();
        let has_lead_in = lead_in > CODEC_PADDING && !probe.sound_streams().is_empty();
        Self {
            size,
            filters,
            fps: probe.fps(),
            lead_in: if has_lead_in { lead_in } else { 0.0 },
            probe,
            decoder: None,
            seek: None,
            next: None,
            delay: 0.0,
            pixels: Vec::new(),
        }
    }

    /// Starts ffmpeg at `seconds` after the first frame, and reads the first time that it gives.
    fn start_at(&mut self, seconds: f64) -> Result<()> {
        let origin = Some(self.probe.first_frame_start()).filter(|_| seconds > 0.0);
        self.seek = origin.map(|origin| origin + seconds);
        let decoder = self.probe.alpha_decoder().into_iter().flat_map(|name| ["-c:v", name]);
        let mut command = self.probe.command(self.seek, &Vec::from_iter(decoder));
        command.args(["-map", FIRST_VIDEO, "-vf", &self.filters]);
        command.args([self.probe.frame_timing_option(), "passthrough"]);
        command
            .args(["-enc_time_base", "1:1000000", "-c:v", "rawvideo"])
            .args(with_timings("rawvideo"));
        self.decoder = Some(Process::start(command, origin)?);
        self.read_timing()
    }

    /// How long the last frame shows, given its start and the usual length.
    fn last_delay(&self, start: f64, usual: f64) -> Result<f64> {
        let Ending { video, rest } = Ending::find(&self.probe, self.seek)?;
        // Matroska rounds both a packet's start and its length.
        let is_own =
            |&length: &f64| length > TIME_ROUNDING && (length - usual).abs() > 2.0 * TIME_ROUNDING;
        let own = Some(video - start).filter(is_own).unwrap_or(usual);
        Ok(if rest - start > own + CODEC_PADDING { rest - start } else { own })
    }

    fn read_timing(&mut self) -> Result<()> {
        let timing = self.decoder.as_mut().map(Process::next_timing).transpose()?.flatten();
        // Undoing the rounding keeps 60 fps even, so that half of that rate is every second frame.
        let snap = |seconds: f64| {
            let on_grid = (seconds * self.fps).round() / self.fps;
            if (on_grid - seconds).abs() < TIME_ROUNDING { on_grid } else { seconds }
        };
        self.next =
            timing.map(|it| Timing { start: snap(it.start), length: snap(it.length), ..it });
        Ok(())
    }
}

impl Source for Video {
    fn seek(&mut self, seconds: f64) -> Result<f64> {
        // From the last moments, a seek past the end still finds out where the end is.
        let seconds = seconds.min(self.probe.duration().unwrap_or(f64::INFINITY)) - self.lead_in;
        for margin in SEEK_MARGINS.into_iter().take_while(|&margin| margin < seconds) {
            self.start_at(seconds - margin)?;
            if let Some(next) = self.next.filter(|next| next.start <= seconds) {
                return Ok(self.lead_in + next.start);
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
        let lead_in =
            if self.seek.is_none() && self.pixels.is_empty() { self.lead_in } else { 0.0 };
        let bytes = self.size.width as usize * self.size.height as usize * 4;
        decoder.read_packet(&mut self.pixels, bytes)?;
        self.read_timing()?;
        let usual = if current.length > 0.0 { current.length } else { self.fps.recip() };
        let delay = match self.next {
            // In a damaged file, time may stand still.
            Some(next) => {
                Some(next.start - current.start).filter(|&gap| gap > 0.0).unwrap_or(usual)
            }
            None => self.last_delay(current.start, usual)?,
        };
        self.delay = lead_in + delay;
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
        self.probe.has_alpha()
    }

    fn restarted(&self) -> Option<Box<dyn Source>> {
        Some(Box::new(Self::new(self.filters.clone(), self.probe.clone(), self.size)))
    }

    fn sound(&self) -> Option<SoundTracks> {
        SoundTracks::new(&self.probe, self.probe.first_frame_start() - self.lead_in)
    }
}
