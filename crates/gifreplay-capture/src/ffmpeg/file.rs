//! MP4, WebM and their kin.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use gifreplay::{Destination, Image, PendingFile, SoundReader};

use super::{Ffmpeg, encoders, process::Process};
use crate::{Error, Result, Sink, Take};

/// Writes `.mp4`, `.mov`, `.mkv` or `.webm`, as 4:2:0 BT.709, or a looping `.webp`, through one ffmpeg process.
///
/// An odd width or height grows by one pixel, which repeats the edge. Any [sound](Take::sound) becomes
/// AAC, or Opus in WebM.
#[derive(Debug)]
pub struct FfmpegSink {
    // Before `file`, so that ffmpeg has ended by the time the file is removed.
    process: Process,
    file: PendingFile,
    destination: Destination,
    ffmpeg: Ffmpeg,
}

impl FfmpegSink {
    /// Starts the file and ffmpeg. A missing ffmpeg is an error now, and an encoder that does not
    /// work is one after the first frames, unless [`Ffmpeg::check`] is asked first.
    pub fn new(destination: impl Into<Destination>, ffmpeg: &Ffmpeg) -> Result<Self> {
        let destination = destination.into();
        let container = container_of(destination.path())?;
        let usual = match container {
            "webm" => "libvpx-vp9",
            "webp" => encoders::WEBP,
            _ => "libx264",
        };
        let encoder = ffmpeg.encoder.as_deref().unwrap_or(usual);
        // Apple's players refuse HEVC under ffmpeg's usual tag, `hev1`.
        let tag =
            if is_quicktime(container) && encoders::is_hevc(encoder) { "-tag:v hvc1" } else { "" };
        let tuning = encoders::for_files(encoder, ffmpeg.bitrate);
        let mut command = ffmpeg.command(encoder, &format!("{tuning} {tag}"))?;
        let file = PendingFile::create(destination.clone())?;
        let process = ffmpeg.spawn(writing(&mut command, container, &file))?;
        Ok(Self { process, file, destination, ffmpeg: ffmpeg.clone() })
    }

    /// A copy of the finished video with `sound`, which is not known until its frames have ended.
    fn with_sound(&self, mut sound: SoundReader, take: &Take) -> Result<PendingFile> {
        let container = container_of(self.destination.path())?;
        let (rate, channels) = (sound.sample_rate(), sound.channels());
        let codec = if container == "webm" { "libopus -ar 48000" } else { "aac" };
        let bitrate = 96_000 * u32::from(channels);
        let options = format!(
            "-f f32le -ar {rate} -ac {channels} -i pipe:0 -map 0:v -map 1:a -c:v copy -c:a {codec} -b:a {bitrate}"
        );
        let mut command = Command::new(&self.ffmpeg.program);
        command.args(["-nostdin", "-v", "error", "-xerror", "-y", "-i"]).arg(url_of(&self.file));
        command.args(options.split(' ')).stdout(Stdio::null());
        let file = PendingFile::create(self.destination.clone())?;
        let mut process = self.ffmpeg.spawn(writing(&mut command, container, &file))?;
        let mut samples = vec![0.0; 1 << 14];
        while let count @ 1.. = sound.read(&mut samples) {
            process.write_samples(&samples[..count], take)?;
        }
        process.finish(take).map(|()| file)
    }
}

fn is_quicktime(container: &str) -> bool {
    matches!(container, "mp4" | "mov")
}

/// Ends a command with its output.
fn writing<'a>(command: &'a mut Command, container: &str, file: &PendingFile) -> &'a mut Command {
    if is_quicktime(container) {
        // The index goes first, so that a browser can play while it downloads.
        command.args(["-movflags", "+faststart"]);
    }
    command.args(["-f", container]).arg(url_of(file))
}

/// With its protocol named, no path can be taken for an option or an address.
fn url_of(file: &PendingFile) -> OsString {
    OsString::from_iter(["file:".as_ref(), file.temporary_path().as_os_str()])
}

/// ffmpeg's name for a file's format.
fn container_of(path: &Path) -> Result<&'static str> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("mp4") => Ok("mp4"),
        Some("mov") => Ok("mov"),
        Some("mkv") => Ok("matroska"),
        Some("webm") => Ok("webm"),
        Some("webp") => Ok("webp"),
        _ => {
            let reason =
                format!("{} does not end in .mp4, .mov, .mkv, .webm or .webp", path.display());
            Err(Error::invalid("file name", reason))
        }
    }
}

impl Sink for FfmpegSink {
    fn write(&mut self, image: &Image, take: &Take) -> Result<()> {
        self.process.write(image, take)
    }

    fn finish(mut self: Box<Self>, take: &Take) -> Result<Option<PathBuf>> {
        self.process.finish(take)?;
        if !fs::metadata(self.file.temporary_path()).is_ok_and(|file| file.len() > 0) {
            return Err(self.process.failure("wrote nothing"));
        }
        let (width, height) = take.size();
        take.report(take.summary_at(gifreplay::format::even_size(width, height)));
        let sound = take
            .sound()
            .filter(|_| container_of(self.destination.path()).is_ok_and(|it| it != "webp"));
        let with_sound = sound.map(|sound| self.with_sound(sound, take)).transpose()?;
        Ok(Some(with_sound.unwrap_or(self.file).commit()?))
    }
}
