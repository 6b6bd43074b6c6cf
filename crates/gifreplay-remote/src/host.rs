//! The game's side.

use std::{
    fmt,
    net::SocketAddr,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use gifreplay::{Clip, Frame};
use gifreplay_capture::Ffmpeg;
use gifreplay_tape::Input;

use crate::{
    Error, HostBuilder, Result,
    input::View,
    network::Network,
    shared::{Shared, lock},
    stream::Stream,
};

/// Lets a browser play or watch the game. None of its calls waits for a viewer or for the encoder.
///
/// Dropping it tells the viewers that the game has ended, and its links stop working.
pub struct Host {
    settings: HostBuilder,
    shared: Arc<Shared>,
    /// It runs only while someone is watching.
    stream: Option<Stream>,
    view: Option<View>,
    network: Network,
}

impl HostBuilder {
    /// Checks the settings, and starts to listen.
    pub fn start(self) -> Result<Host> {
        self.validate()?;
        self.ffmpeg.as_ref().map_or(Ok(()), Ffmpeg::check)?;
        let shared = Arc::<Shared>::default();
        let network = Network::start(&self, shared.clone())?;
        Ok(Host { settings: self, shared, stream: None, view: None, network })
    }
}

impl Host {
    /// The settings for a host. By default it listens on loopback, at any free port.
    pub fn builder() -> HostBuilder {
        HostBuilder::default()
    }

    /// The link to send. Of those who open it, the earliest plays and the rest watch. It holds a
    /// secret, which is new for each host.
    pub fn link(&self) -> &str {
        &self.network.link
    }

    /// A link with another secret, whose viewers never play.
    pub fn watch_link(&self) -> &str {
        &self.network.watch_link
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.network.address
    }

    /// How many are connected, the player included.
    pub fn viewers(&self) -> usize {
        self.shared.viewers.load(Relaxed)
    }

    /// Whether a frame is wanted now, so that the game can skip reading its pixels.
    pub fn is_due(&self) -> bool {
        self.viewers() > 0 && self.stream.as_ref().is_none_or(Stream::is_due)
    }

    /// Offers the frame that the game has just drawn, and copies it if one [is due](Self::is_due).
    /// Keep pushing while the game is paused, or a viewer who joins then will see nothing.
    ///
    /// Fails if the encoder has. The next call tries a new one.
    pub fn push(&mut self, frame: Frame<'_>) -> Result<()> {
        if self.network.has_stopped() {
            return Err(Error::stopped("its thread panicked"));
        }
        if !self.is_due() {
            self.end_stream_if_unwatched();
            return Ok(());
        }
        let size = [frame.width(), frame.height()];
        let mut stream = match self.stream.take() {
            Some(stream) => stream,
            None => Stream::start(&self.settings, size, &self.shared, self.network.pictures())?,
        };
        stream.push(frame)?;
        self.view = Some(View { stream: stream.first_size, frame: size });
        self.stream = Some(stream);
        Ok(())
    }

    /// Gives `input` all that the player has done since the last call. Call it once a frame, with
    /// a deck's [`live`](gifreplay_tape::Deck::live) input. Controls that the player has not moved
    /// are left alone, so local devices can write to the same input.
    pub fn read_input(&mut self, input: &mut Input) {
        lock(&self.shared.controls).drain_into(input, self.view);
        // A game that asks `is_due` first stops calling `push` when the last viewer leaves.
        self.end_stream_if_unwatched();
    }

    /// Calls `clip` if a viewer has asked for a GIF, which is then made on another thread. Call it
    /// once a frame. Until the first call, the page has no button for a GIF.
    pub fn offer_clip(&self, clip: impl FnOnce() -> Clip) {
        self.shared.offers_clips.store(true, Relaxed);
        let request = lock(&self.shared.clip_request).take();
        if let Some(request) = request.filter(|request| !request.is_closed()) {
            _ = request.send(clip());
        }
    }

    fn end_stream_if_unwatched(&mut self) {
        if self.viewers() == 0 {
            self.stream = None;
        }
    }
}

/// Leaves out the links, so that a log does not give them away.
impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Host({}, {} viewers)", self.address(), self.viewers())
    }
}
