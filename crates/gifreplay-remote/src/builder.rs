//! A host's settings.

use std::net::{Ipv4Addr, SocketAddr};

use gifreplay::GifOptions;
use gifreplay_capture::Ffmpeg;

use crate::{Error, Result};

/// Below this, a game cannot be made out.
pub(crate) const MIN_BITRATE: u64 = 150_000;
const MAX_BITRATE: u64 = 100_000_000;
const MAX_TITLE_BYTES: usize = 200;
const MAX_HELP_BYTES: usize = 400;

/// The settings for a [`Host`](crate::Host).
#[derive(Clone, Debug)]
#[must_use]
pub struct HostBuilder {
    pub(crate) address: SocketAddr,
    pub(crate) title: String,
    pub(crate) help: String,
    pub(crate) fps: f64,
    pub(crate) max_width: u32,
    pub(crate) max_bitrate: u64,
    pub(crate) ffmpeg: Option<Ffmpeg>,
    pub(crate) gif: GifOptions,
}

impl Default for HostBuilder {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            title: "Remote play".into(),
            help: String::new(),
            fps: 60.0,
            max_width: 1280,
            max_bitrate: 6_000_000,
            ffmpeg: None,
            gif: GifOptions::default().threads(1),
        }
    }
}

impl HostBuilder {
    /// Listens on one of this machine's addresses, with TCP and UDP on the same port. Port 0 is any
    /// free one. The default is `127.0.0.1:0`, which no other machine can reach.
    pub fn address(self, address: impl Into<SocketAddr>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// Names the game on the page and in a GIF's file name, in at most 200 bytes.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Gives a line of plain text, such as the controls, in at most 400 bytes. The page shows it to
    /// the player and to those who wait to play.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Sets the most frames that are sent in a second, from 1 to 240. The default is 60.
    pub fn fps(self, fps: impl Into<f64>) -> Self {
        Self { fps: fps.into(), ..self }
    }

    /// Shrinks wider frames to this width, off the game's thread. The default is 1280.
    pub fn max_width(self, max_width: u32) -> Self {
        Self { max_width, ..self }
    }

    /// Sets the bitrate that a good network gets, from 150 kb/s to 100 Mb/s. The default is 6 Mb/s.
    pub fn max_bitrate(self, bits_per_second: u64) -> Self {
        Self { max_bitrate: bits_per_second, ..self }
    }

    /// Encodes with one of ffmpeg's H.264 encoders, such as a GPU's, and not in this process. The
    /// host sets its bitrate. [`start`](Self::start) then waits for [`Ffmpeg::check`].
    pub fn ffmpeg(self, ffmpeg: Ffmpeg) -> Self {
        Self { ffmpeg: Some(ffmpeg), ..self }
    }

    /// Sets how a viewer's GIF is made. The default is the usual GIF, on one thread.
    pub fn gif_options(self, gif: GifOptions) -> Self {
        Self { gif, ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { address, fps, max_bitrate, .. } = self;
        // This is WebRTC's rule for an address that a peer is told to send to.
        if str0m::Candidate::host(*address, "udp").is_err() {
            let advice = "name the address at which viewers reach this machine";
            return Err(Error::invalid(
                "address",
                format!("a link cannot lead to {}: {advice}", address.ip()),
            ));
        }
        if !(1.0..=240.0).contains(fps) {
            return Err(Error::invalid("fps", format!("{fps} is not from 1 to 240")));
        }
        if !(MIN_BITRATE..=MAX_BITRATE).contains(max_bitrate) {
            let reason = format!("{max_bitrate} is not from {MIN_BITRATE} to {MAX_BITRATE}");
            return Err(Error::invalid("bitrate", reason));
        }
        if self.max_width == 0 {
            return Err(Error::invalid("width", "it must be at least 1"));
        }
        if self.title.len() > MAX_TITLE_BYTES {
            return Err(Error::invalid("title", format!("it is over {MAX_TITLE_BYTES} bytes")));
        }
        if self.help.len() > MAX_HELP_BYTES {
            return Err(Error::invalid("help", format!("it is over {MAX_HELP_BYTES} bytes")));
        }
        self.gif.validate().map_err(|error| Error::invalid("GIF options", error))
    }
}
