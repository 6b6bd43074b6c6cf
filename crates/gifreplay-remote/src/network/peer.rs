//! One WebRTC connection: a video track out, and a data channel both ways.
//!
//! The host is an *ICE-lite* peer (RFC 8445, section 2.5). It names its one address, and learns the
//! viewer's from the first packet that is signed with the answer's password. So it needs no STUN
//! server, and sends nothing to an address that an offer names.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use str0m::{
    Candidate, Event, IceCreds, Input, Output, Rtc,
    bwe::{Bitrate, BweKind},
    change::SdpOffer,
    channel::ChannelId,
    format::Codec,
    media::{Frequency, MediaKind, MediaTime, Mid},
    rtp::Extension,
};
use tokio::net::UdpSocket;

use crate::{limits, secret::Secret, stream::Picture};

/// H.264's constrained baseline profile, which every WebRTC peer has (RFC 7742).
const PROFILE: u32 = 0x42_E0_1F;
/// Any free numbers: the offer's own replace them.
const PAYLOAD_TYPES: (u8, u8) = (108, 109);
const PLAYOUT_DELAY_ID: u8 = 5;
/// The share of the network's estimated rate that pictures may take. Headers and resends need the rest.
const VIDEO_SHARE: f64 = 0.85;
const FIRST_BITRATE: u64 = 2_000_000;
/// The most steps in one `poll`, so that no connection can keep the thread from the others.
const MAX_STEPS: usize = 4096;
const NO_H264: &str = "This browser cannot play H.264 video. In Firefox, turn on the OpenH264 \
    plug-in in about:addons, and reload this page. Or open the link in Chrome.";

/// What a connection tells its viewer.
pub enum News {
    Message(Vec<u8>),
    /// The browser cannot go on without a key frame.
    PictureLost,
}

pub struct Peer {
    rtc: Rtc,
    video: Option<Mid>,
    channel: Option<ChannelId>,
    /// When `poll` must next be called.
    pub deadline: Instant,
    /// What the network can carry for pictures, in bits a second.
    pub bitrate: u64,
}

impl Peer {
    /// Gives the answer to an offer, or a sentence that says why there is none.
    pub fn accept(
        offer: &str,
        address: SocketAddr,
        max_bitrate: u64,
    ) -> Result<(Self, String), String> {
        let refuse = |error: &dyn std::fmt::Display| format!("The offer was refused: {error}");
        let offer = SdpOffer::from_sdp_string(offer).map_err(|error| refuse(&error))?;
        let with_overhead = |bitrate: u64| Bitrate::bps((bitrate as f64 / VIDEO_SHARE) as u64);
        let bitrate = FIRST_BITRATE.min(max_bitrate);
        // The library's own password is not from a secure generator.
        let password = Secret::new().map_err(|error| refuse(&error))?;

        let mut config = Rtc::builder()
            .set_ice_lite(true)
            .set_local_ice_credentials(IceCreds {
                pass: password.as_str().into(),
                ..IceCreds::new()
            })
            .set_extension(PLAYOUT_DELAY_ID, Extension::PlayoutDelay)
            .set_sctp_max_message_size(limits::MESSAGE_BYTES)
            .enable_bwe(Some(with_overhead(bitrate)))
            .clear_codecs();
        let (video, resends) = PAYLOAD_TYPES;
        config.codec_config().add_h264(video.into(), Some(resends.into()), true, PROFILE);
        let mut rtc = config.build(Instant::now());
        rtc.add_local_candidate(Candidate::host(address, "udp").map_err(|error| refuse(&error))?);
        rtc.bwe().set_bitrate(Bitrate::ZERO, with_overhead(max_bitrate));

        let answer =
            rtc.sdp_api().accept_offer(offer).map_err(|error| refuse(&error))?.to_sdp_string();
        if !answer.contains(" H264/") {
            return Err(NO_H264.into());
        }
        Ok((Self { rtc, video: None, channel: None, deadline: Instant::now(), bitrate }, answer))
    }

    pub fn is_open(&self) -> bool {
        self.rtc.is_alive() && self.has_opened()
    }

    /// It stays true once the connection has closed.
    pub fn has_opened(&self) -> bool {
        self.channel.is_some()
    }

    pub fn is_closed(&self) -> bool {
        !self.rtc.is_alive()
    }

    /// Tells the browser, and ends the connection.
    pub fn close(&mut self, socket: &UdpSocket) {
        if self.rtc.close().is_ok() {
            self.poll(socket);
        }
        self.rtc.disconnect();
    }

    pub fn accepts(&self, packet: &Input<'_>) -> bool {
        self.rtc.accepts(packet)
    }

    /// A damaged packet is only ignored, since anyone can forge a sender's address.
    pub fn receive(&mut self, packet: Input<'_>) {
        _ = self.rtc.handle_input(packet);
    }

    /// Sends what is ready, and gives what has happened. It must follow every other change.
    pub fn poll(&mut self, socket: &UdpSocket) -> Vec<News> {
        let mut news = Vec::new();
        for _ in 0..MAX_STEPS {
            let now = Instant::now();
            self.deadline = now;
            match self.rtc.poll_output() {
                // A full socket loses the packet, as the network might have.
                Ok(Output::Transmit(packet)) => {
                    _ = socket.try_send_to(&packet.contents, packet.destination)
                }
                Ok(Output::Event(event)) => news.extend(self.note(event)),
                Ok(Output::Timeout(deadline)) if deadline > now => {
                    self.deadline = deadline;
                    break;
                }
                Ok(Output::Timeout(_)) if self.rtc.handle_input(Input::Timeout(now)).is_ok() => {}
                Ok(Output::Timeout(_)) | Err(_) => self.rtc.disconnect(),
            }
        }
        news
    }

    fn note(&mut self, event: Event) -> Option<News> {
        match event {
            Event::ChannelData(message) => return Some(News::Message(message.data)),
            Event::KeyframeRequest(_) => return Some(News::PictureLost),
            Event::MediaAdded(media)
                if media.kind == MediaKind::Video && media.direction.is_sending() =>
            {
                self.video = Some(media.mid);
            }
            Event::ChannelOpen(channel, _) if self.channel.is_none() => {
                self.channel = Some(channel)
            }
            // The page opens one channel, and keeps it for as long as it stays.
            Event::ChannelOpen(..) | Event::ChannelClose(_) | Event::Closed => {
                self.rtc.disconnect()
            }
            Event::EgressBitrateEstimate(
                BweKind::Twcc { estimate, .. } | BweKind::Remb { estimate, .. },
            ) => {
                self.bitrate = (estimate.as_f64() * VIDEO_SHARE) as u64;
            }
            _ => {}
        }
        None
    }

    /// A message is left out if the browser has stopped reading.
    pub fn send_message(&mut self, message: &serde_json::Value) {
        if let Some(mut channel) = self.channel.and_then(|channel| self.rtc.channel(channel)) {
            _ = channel.write(false, message.to_string().as_bytes());
        }
    }

    /// `timestamp` is on RTP's 90 kHz clock. Gives `None` if the picture was not sent.
    pub fn send_picture(&mut self, picture: &Picture, timestamp: u64) -> Option<()> {
        let writer = self.rtc.writer(self.video?)?;
        let format =
            writer.payload_params().find(|format| format.spec().codec == Codec::H264)?.pt();
        // The browser then shows each frame as it comes, and does not hold it back to smooth the motion.
        let writer = writer.playout_delay(MediaTime::ZERO, MediaTime::ZERO);
        let time = MediaTime::new(timestamp, Frequency::NINETY_KHZ);
        writer.write(format, picture.pushed, time, picture.annex_b.clone()).ok()
    }

    /// How long the oldest unsent packet has waited.
    pub fn backlog(&mut self) -> Duration {
        let mut streams = self.rtc.direct_api();
        let stream = self.video.and_then(|video| streams.stream_tx_by_mid(video, None));
        let oldest = stream.and_then(|stream| stream.queue_info()?.first_unsent());
        oldest.map_or(Duration::ZERO, |oldest| oldest.elapsed())
    }
}
