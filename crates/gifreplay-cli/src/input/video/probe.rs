//! What a video says about itself, and the ffmpeg filters that turn its frames into sRGB.
//!
//! ffmpeg decodes one frame and logs it through its `showinfo` filter. Unlike ffprobe, which not
//! every installation has, that describes the frame after it has been rotated upright.

use std::{
    ffi::OsString,
    io::ErrorKind,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    args::{Size, YuvMatrix},
    input::{
        source::{display_width, is_square},
        yuv,
    },
    report::warning,
};

/// A file whose frames come at uneven times may state no rate, or its clock's, such as 1000.
const HIGHEST_BELIEVED_FPS: f64 = 500.0;
const UNKNOWN_FPS: f64 = 60.0;

const ALPHA_FORMATS: [&str; 8] = ["abgr", "argb", "bgra", "gbrap", "pal8", "rgba", "ya", "yuva"];
/// ffmpeg would draw a text file as a terminal shows it.
const TEXT_FORMATS: [&str; 5] = ["adf", "bin", "idf", "tty", "xbin"];
const HDR_CURVES: [&str; 2] = ["arib-std-b67", "smpte2084"];
const WIDE_PRIMARIES: [&str; 5] = ["bt2020", "film", "smpte428", "smpte431", "smpte432"];

/// ffmpeg's log of a video's first frame.
pub struct Probe {
    /// What ffmpeg says of itself and of the file.
    header: String,
    /// What `showinfo` says, as `key:value` words.
    frame: String,
}

/// The first video stream. A capital V leaves out cover art.
pub const FIRST_VIDEO: &str = "0:V:0";

/// An ffmpeg command up to its output, for one of the file's streams. `options` are for reading the file.
pub fn ffmpeg(options: &[&str], path: &Path, stream: &str) -> Command {
    // The prefix and the list keep a name with a colon, or a playlist, from reaching the network.
    let mut url = OsString::from("file:");
    url.push(path);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-nostats", "-protocol_whitelist", "file"]).args(options);
    ffmpeg.arg("-i").arg(url).args(["-map", stream]);
    ffmpeg.env("AV_LOG_FORCE_NOCOLOR", "1").stdin(Stdio::null());
    ffmpeg
}

impl Probe {
    pub fn run(path: &Path) -> Result<Self> {
        let mut ffmpeg = ffmpeg(&["-v", "level+info", "-copyts"], path, FIRST_VIDEO);
        let output = match ffmpeg.args("-frames:v 1 -vf showinfo -f null -".split(' ')).output() {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "a video needs ffmpeg, and there is none on the PATH. Install it from \
                 https://ffmpeg.org. Raw pixels need --size WxH"
            ),
            output => output.context("cannot start ffmpeg")?,
        };
        let log = String::from_utf8_lossy(&output.stderr);
        let (frame, header): (Vec<_>, Vec<_>) =
            log.lines().partition(|line| line.starts_with("[Parsed_showinfo"));
        let header = header.iter().map(|line| line.strip_prefix("[info] ").unwrap_or(line));
        let probe = Self { header: header.collect::<Vec<_>>().join("\n"), frame: frame.join(" ") };

        let container = probe.line_after("Input #0, ").and_then(|rest| rest.split(',').next());
        let is_text = container.is_some_and(|name| TEXT_FORMATS.contains(&name));
        ensure!(!is_text, "it is not a video or a picture. Raw pixels need --size WxH");
        if probe.value("fmt:").is_none() {
            let is_video = |line: &str| line.contains(" Video: ") && !line.contains("attached pic");
            ensure!(container.is_none() || probe.header.lines().any(is_video), "it has no video");
            let mut causes = log.lines().filter_map(|line| {
                line.split_once("[error] ").or(line.split_once("[fatal] ")).map(|(_, cause)| cause)
            });
            let cause = causes.next().unwrap_or("no frames").trim_end_matches('.');
            bail!("ffmpeg finds no video in it ({cause}). Raw pixels need --size WxH");
        }
        Ok(probe)
    }

    /// The size in square pixels.
    pub fn size(&self) -> Result<Size> {
        let size = self.value("s:").and_then(|size| size.split_once('x'));
        let size = size.and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
        let (width, height) = size.context("ffmpeg does not give its size")?;
        gifreplay::check_size(width, height)?;
        let width = display_width(width, self.ratio("sar:").unwrap_or(1.0));
        gifreplay::check_size(width, height)?;
        Ok(Size { width, height })
    }

    pub fn has_sound(&self) -> bool {
        self.header
            .lines()
            .any(|line| line.starts_with("  Stream #0:") && line.contains(" Audio: "))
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

    /// The filters that give square pixels of sRGB, with straight alpha. It warns of what it cannot
    /// honour. `matrix` replaces the one that the video states.
    pub fn filters(&self, Size { width, height }: Size, matrix: Option<YuvMatrix>) -> String {
        let is_interlaced = matches!(self.value("i:"), Some("T" | "B"));
        let deinterlace = if is_interlaced { "yadif," } else { "" };
        let is_yuv = self.value("fmt:").is_some_and(|format| format.starts_with("yuv"));
        let is_stated = self.value("color_space:").is_some_and(|name| name != "unknown");
        let matrix = match matrix {
            Some(YuvMatrix::Bt601) => "bt601",
            Some(YuvMatrix::Bt709) => "bt709",
            None => "auto",
        };
        if matrix == "auto" && is_yuv && !is_stated {
            yuv::warn_of_unstated_matrix(Size { width, height });
        }
        if self.frame.contains("ICC profile") {
            warning("the video's ICC colour profile is ignored, so its colours may be off");
        }
        // The first `scale` makes the pixels square, and its flags keep colours within a step of
        // true. The second does nothing unless the size changes midway, and then letterboxes.
        let square = if self.ratio("sar:").is_none_or(is_square) { "iw" } else { "round(iw*sar)" };
        format!(
            "{deinterlace}scale={square}:ih:in_color_matrix={matrix}:\
             flags=bicubic+accurate_rnd+full_chroma_int,{}format=rgba,\
             scale={width}:{height}:force_original_aspect_ratio=decrease,pad={width}:{height}:-1:-1",
            self.colour_conversion().unwrap_or_default()
        )
    }

    /// Filters for HDR, a wide gamut or linear light. Other video is shown as sRGB, as games' is.
    fn colour_conversion(&self) -> Option<String> {
        let (curve, primaries) = (self.value("color_trc:")?, self.value("color_primaries:")?);
        let (is_hdr, is_wide) = (HDR_CURVES.contains(&curve), WIDE_PRIMARIES.contains(&primaries));
        if !is_hdr && !is_wide && curve != "linear" {
            return None;
        }
        if !self.is_built_with("libzimg") {
            warning(&format!(
                "the video's colour space ({primaries}, {curve}) is ignored, so its colours are \
                 off: this ffmpeg has no zscale filter"
            ));
            return None;
        }
        let curve = if is_hdr || curve == "linear" { curve } else { "iec61966-2-1" };
        let primaries = if is_wide { primaries } else { "bt709" };
        // HDR's paper white is 203 nits (BT.2408). What is brighter is compressed, not clipped.
        let tone_map = if is_hdr { "tonemap=mobius:param=0.6:desat=0," } else { "" };
        Some(format!(
            "format=gbrap16le,setparams=range=pc:colorspace=gbr:color_primaries={primaries}:\
             color_trc={curve},zscale=t=linear:p=bt709:npl=203,format=gbrapf32le,{tone_map}\
             zscale=t=iec61966-2-1,format=gbrap,"
        ))
    }

    fn is_built_with(&self, library: &str) -> bool {
        let flags = self.line_after("  configuration:").unwrap_or_default();
        flags.split(' ').any(|flag| flag.strip_prefix("--enable-") == Some(library))
    }

    fn line_after(&self, start: &str) -> Option<&str> {
        self.header.lines().find_map(|line| line.strip_prefix(start))
    }

    /// What follows the first `key` in the frame's description. Spaces may pad it.
    fn value(&self, key: &str) -> Option<&str> {
        let (_, rest) = self.frame.split_once(&format!(" {key}"))?;
        rest.split([' ', ',']).find(|word| !word.is_empty())
    }

    fn ratio(&self, key: &str) -> Option<f64> {
        parse_ratio(self.value(key)?)
    }
}

pub fn parse_ratio(text: &str) -> Option<f64> {
    let (above, below) = text.trim().split_once('/')?;
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}
