//! MP4, WebM and their kin.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use gifreplay::{Destination, Image, PendingFile};

use super::{Ffmpeg, encoders, process::Process};
use crate::{Error, Result, Sink, Take};

/// Writes `.mp4`, `.mov`, `.mkv` or `.webm`, as 4:2:0 BT.709, through one ffmpeg process.
///
/// An odd width or height grows by one pixel, which repeats the edge.
#[derive(Debug)]
pub struct FfmpegSink {
    // Before `file`, so that ffmpeg has ended by the time the file is removed.
    process: Process,
    file: PendingFile,
}

impl FfmpegSink {
    /// Starts the file and ffmpeg. A missing ffmpeg is an error now, and an encoder that does not
    /// work is one after the first frames, unless [`Ffmpeg::check`] is asked first.
    pub fn new(destination: impl Into<Destination>, ffmpeg: &Ffmpeg) -> Result<Self> {
        let destination = destination.into();
        let container = container_of(destination.path())?;
        let usual = if container == "webm" { "libvpx-vp9" } else { "libx264" };
        let encoder = ffmpeg.encoder.as_deref().unwrap_or(usual);
        let is_quicktime = matches!(container, "mp4" | "mov");
        // Apple's players refuse HEVC under ffmpeg's usual tag, `hev1`.
        let tag = if is_quicktime && encoders::is_hevc(encoder) { "-tag:v hvc1" } else { "" };
        let tuning = encoders::for_files(encoder, ffmpeg.bitrate);
        let mut command = ffmpeg.command(encoder, &format!("{tuning} {tag}"))?;
        if is_quicktime {
            // The index goes first, so that a browser can play while it downloads.
            command.args(["-movflags", "+faststart"]);
        }
        let file = PendingFile::create(destination)?;
        // With its protocol named, no path can be taken for an option or an address.
        let mut url = OsString::from("file:");
        url.push(file.temporary_path());
        Ok(Self { process: ffmpeg.spawn(command.args(["-f", container]).arg(url))?, file })
    }
}

/// ffmpeg's name for a file's format.
pub(crate) fn container_of(path: &Path) -> Result<&'static str> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("mp4") => Ok("mp4"),
        Some("mov") => Ok("mov"),
        Some("mkv") => Ok("matroska"),
        Some("webm") => Ok("webm"),
        _ => {
            let reason = format!("{} does not end in .mp4, .mov, .mkv or .webm", path.display());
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
        Ok(Some(self.file.commit()?))
    }
}
