//! What a file says about itself, and the commands that read it.
//!
//! ffmpeg decodes one frame and logs it through its `showinfo` filter. Unlike ffprobe, which not
//! every installation has, that describes the frame after it has been rotated upright.

use std::{
    ffi::OsString,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

use super::parse_ratio;
use crate::{args::Size, input::pixels::display_width, report::warning};

/// A file whose frames come at uneven times may state no rate, or its clock's, such as 1000.
const HIGHEST_BELIEVED_FPS: f64 = 500.0;
const UNKNOWN_FPS: f64 = 60.0;

const ALPHA_FORMATS: [&str; 8] = ["abgr", "argb", "bgra", "gbrap", "pal8", "rgba", "ya", "yuva"];
/// ffmpeg would draw a text file as a terminal shows it.
const TEXT_FORMATS: [&str; 5] = ["adf", "bin", "idf", "tty", "xbin"];

/// ffmpeg describes a stream from the file's first seconds. Sound that starts later needs it to look further.
const LOOK_FURTHER: [&str; 4] = ["-analyzeduration", "3600M", "-probesize", "100M"];
/// The layout of a stream that ffmpeg has found no sound in.
const NO_CHANNELS: &str = "0 channels";

/// The first video stream. A capital V leaves out cover art.
pub const FIRST_VIDEO: &str = "0:V:0";

/// ffmpeg's log of a file, and of its first frame if it is a video.
#[derive(Clone)]
pub struct Probe {
    path: PathBuf,
    looks_further: bool,
    /// What ffmpeg says of itself and of the file.
    header: String,
    /// What `showinfo` says, as `key:value` words.
    frame: String,
}

#[derive(Clone)]
pub struct SoundStream {
    /// As `-map` takes it.
    pub specifier: String,
    /// Such as `mono`, `5.1(side)` or `10 channels`.
    pub layout: String,
    pub is_default: bool,
}

impl Probe {
    pub fn of_sound(path: &Path) -> Result<Self> {
        Self::run(path, &[], &[], "")
    }

    /// ffmpeg refuses a frame of more than `max_pixels` before it decodes it.
    pub fn of_video(path: &Path, max_pixels: Option<u64>) -> Result<Self> {
        let most = max_pixels.unwrap_or(u64::MAX).min(i32::MAX as u64).to_string();
        let output = ["-map", FIRST_VIDEO, "-frames:v", "1", "-vf", "showinfo", "-f", "null", "-"];
        let probe =
            Self::run(path, &["-max_pixels", &most], &output, ". Raw pixels need --size WxH")?;
        let container = probe.container();
        let is_text = container.is_some_and(|name| TEXT_FORMATS.contains(&name));
        ensure!(!is_text, "it is not a video or a picture. Raw pixels need --size WxH");
        if probe.value("fmt:").is_none() {
            ensure!(
                max_pixels.is_none() || !probe.header.contains("max pixel count"),
                "there is not enough memory: its frames are too large to read within --max-memory"
            );
            let is_video = |line: &str| line.contains(" Video: ") && !line.contains("attached pic");
            ensure!(container.is_none() || probe.header.lines().any(is_video), "it has no video");
            let mut causes = probe.header.lines().filter_map(|line| {
                line.split_once("[error] ").or(line.split_once("[fatal] ")).map(|(_, cause)| cause)
            });
            let cause = causes.next().unwrap_or("no frames").trim_end_matches('.');
            bail!("ffmpeg finds no video in it ({cause}). Raw pixels need --size WxH");
        }
        Ok(probe)
    }

    fn run(path: &Path, options: &[&str], output: &[&str], hint: &str) -> Result<Self> {
        let options = [&["-v", "level+info", "-copyts"], options].concat();
        let run = |looks_further| {
            let (header, frame) = Default::default();
            let probe = Self { path: path.into(), looks_further, header, frame };
            let log = match probe.ffmpeg(&options).args(output).output() {
                Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                    "it needs ffmpeg, and there is none on the PATH. Install it from \
                     https://ffmpeg.org{hint}"
                ),
                output => output.context("cannot start ffmpeg")?.stderr,
            };
            let log = String::from_utf8_lossy(&log);
            let (frame, header): (Vec<_>, Vec<_>) =
                log.lines().partition(|line| line.starts_with("[Parsed_showinfo"));
            let header = header.iter().map(|line| line.strip_prefix("[info] ").unwrap_or(line));
            Ok(Self {
                header: header.collect::<Vec<_>>().join("\n"),
                frame: frame.join(" "),
                ..probe
            })
        };
        let lacks_sound = |probe: &Self| probe.listed_sound().any(|it| it.layout == NO_CHANNELS);
        let mut probe = run(false)?;
        if lacks_sound(&probe) {
            probe = run(true)?;
        }
        if lacks_sound(&probe) {
            warning("a sound track is left out, since ffmpeg finds nothing in its first 100 MB");
        }
        Ok(probe)
    }

    /// An ffmpeg command up to its output. `options` are for reading the file.
    fn ffmpeg(&self, options: &[&str]) -> Command {
        // The prefix and the list keep a name with a colon, or a playlist, from reaching the network.
        let mut url = OsString::from("file:");
        url.push(&self.path);
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-nostdin", "-nostats", "-protocol_whitelist", "file"]).args(options);
        ffmpeg.args(LOOK_FURTHER.iter().filter(|_| self.looks_further)).arg("-i").arg(url);
        ffmpeg.env("AV_LOG_FORCE_NOCOLOR", "1").stdin(Stdio::null());
        ffmpeg
    }

    /// The same for a command that reads from `seek` on, which is a time on the file's own clock.
    pub fn command(&self, seek: Option<f64>, options: &[&str]) -> Command {
        let seek = seek.map(|time| format!("{:.6}", time - self.file_start()));
        // After a seek, only the file's own clock tells where a packet belongs. Without one, it is
        // better to let ffmpeg mend any jump in that clock.
        let seek = seek.iter().flat_map(|seek| ["-copyts", "-ss", seek]);
        self.ffmpeg(&Vec::from_iter(seek.chain(["-v", "error"]).chain(options.iter().copied())))
    }

    /// What a command with this `seek` calls a `time` on the file's own clock.
    pub fn on_ffmpegs_clock(&self, time: f64, seek: Option<f64>) -> f64 {
        if seek.is_some() { time } else { time - self.file_start() }
    }

    /// An output's options that copy the video, if there is one, and then the sound.
    pub fn copy_all(&self) -> Vec<String> {
        let video = (!self.frame.is_empty()).then(|| FIRST_VIDEO.into());
        let streams =
            video.into_iter().chain(self.sound_streams().into_iter().map(|it| it.specifier));
        streams.flat_map(|it| ["-map".into(), it]).chain(["-c".into(), "copy".into()]).collect()
    }

    /// The size in square pixels.
    pub fn size(&self) -> Result<Size> {
        let Size { width, height } =
            self.upright_size().context("ffmpeg does not give its size")?;
        gifreplay::check_size(width, height)?;
        let width = display_width(width, self.ratio("sar:").unwrap_or(1.0));
        gifreplay::check_size(width, height)?;
        Ok(Size { width, height })
    }

    /// The size before it is turned upright.
    pub fn stored_size(&self) -> Option<Size> {
        let size @ Size { width, height } = self.upright_size()?;
        let is_turned =
            ["rotation of 90", "rotation of -90"].iter().any(|it| self.header.contains(it));
        Some(if is_turned { Size { width: height, height: width } } else { size })
    }

    fn upright_size(&self) -> Option<Size> {
        let (width, height) = self.value("s:")?.split_once('x')?;
        Some(Size { width: width.parse().ok()?, height: height.parse().ok()? })
    }

    pub fn sound_streams(&self) -> Vec<SoundStream> {
        self.listed_sound().filter(|stream| stream.layout != NO_CHANNELS).collect()
    }

    /// From lines such as `Stream #0:1(eng): Audio: aac (LC), 48000 Hz, stereo, fltp (default)`.
    fn listed_sound(&self) -> impl Iterator<Item = SoundStream> {
        let lines = self.streams().filter(|line| line.contains(": Audio: "));
        lines.enumerate().map(|(index, line)| {
            let layout = line.split_once(" Hz, ").and_then(|(_, rest)| rest.split(',').next());
            SoundStream {
                specifier: format!("0:a:{index}"),
                layout: layout.unwrap_or(NO_CHANNELS).trim_end_matches(" (default)").into(),
                is_default: line.contains("(default)"),
            }
        })
    }

    fn streams(&self) -> impl Iterator<Item = &str> {
        self.header.lines().filter(|line| line.trim_start().starts_with("Stream #0:"))
    }

    fn container(&self) -> Option<&str> {
        self.line_after("Input #0, ")?.split(',').next()
    }

    pub fn fps(&self) -> f64 {
        let stated = self.ratio("frame_rate:");
        stated.filter(|fps| (0.001..=HIGHEST_BELIEVED_FPS).contains(fps)).unwrap_or(UNKNOWN_FPS)
    }

    /// When the file starts, in seconds on its own clock. A seek counts from there.
    pub fn file_start(&self) -> f64 {
        let start = self.line_after("  Duration: ").and_then(|line| line.split_once("start: "));
        start.and_then(|(_, rest)| rest.split(',').next()?.parse().ok()).unwrap_or(0.0)
    }

    /// When the first frame comes, on the same clock. The sound may start earlier.
    pub fn first_frame_start(&self) -> f64 {
        let ticks = self.value("pts:").and_then(|ticks| ticks.parse::<f64>().ok());
        ticks.zip(self.ratio("time_base:")).map_or(0.0, |(ticks, tick)| ticks * tick)
    }

    /// In seconds. A recording that was cut off has none.
    pub fn duration(&self) -> Option<f64> {
        let mut parts = self.line_after("  Duration: ")?.split(',').next()?.split(':');
        parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))
    }

    /// The time at which the file says that its picture and sound end, on its own clock. In other
    /// containers the duration is a guess, and in a file that starts late it may count from either time.
    pub fn stated_end(&self) -> Option<f64> {
        let has_others =
            self.streams().any(|it| it.contains(": Subtitle: ") || it.contains(": Data: "));
        let is_stated = matches!(self.container()?, "matroska" | "mov")
            && !self.header.contains("Estimating duration");
        self.duration().filter(|_| is_stated && !has_others && self.file_start() <= 0.0)
    }

    pub fn has_alpha(&self) -> bool {
        let format = self.value("fmt:").unwrap_or_default();
        ALPHA_FORMATS.iter().any(|name| format.starts_with(name)) || self.alpha_decoder().is_some()
    }

    /// WebM keeps alpha beside the picture, and ffmpeg's own VP8 and VP9 decoders leave it out.
    pub fn alpha_decoder(&self) -> Option<&'static str> {
        let is_tag =
            |line: &str| line.to_lowercase().split_whitespace().eq(["alpha_mode", ":", "1"]);
        let decoders = [("Video: vp8", "libvpx"), ("Video: vp9", "libvpx-vp9")];
        let (_, decoder) = decoders.into_iter().find(|(codec, _)| self.header.contains(codec))?;
        (self.header.lines().any(is_tag) && self.is_built_with("libvpx")).then_some(decoder)
    }

    /// The option that was `-vsync` is `-fps_mode` from ffmpeg 5.1 on.
    pub fn frame_timing_option(&self) -> &'static str {
        let version = self.line_after("  libavformat").and_then(|rest| rest.split('.').next());
        let major = version.and_then(|major| major.trim().parse::<u32>().ok());
        if major.is_some_and(|major| major < 60) { "-vsync" } else { "-fps_mode" }
    }

    /// Whether the frame's description has this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.frame.contains(text)
    }

    pub fn is_built_with(&self, library: &str) -> bool {
        let flags = self.line_after("  configuration:").unwrap_or_default();
        flags.split(' ').any(|flag| flag.strip_prefix("--enable-") == Some(library))
    }

    fn line_after(&self, start: &str) -> Option<&str> {
        self.header.lines().find_map(|line| line.strip_prefix(start))
    }

    /// What follows the first `key` in the frame's description. Spaces may pad it.
    pub fn value(&self, key: &str) -> Option<&str> {
        let (_, rest) = self.frame.split_once(&format!(" {key}"))?;
        rest.split([' ', ',']).find(|word| !word.is_empty())
    }

    pub fn ratio(&self, key: &str) -> Option<f64> {
        parse_ratio(self.value(key)?)
    }
}
