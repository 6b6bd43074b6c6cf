//! The rules for one viewer: which pictures it gets, and what it may send.

use std::time::{Duration, Instant};

use serde_json::json;
use tokio::net::UdpSocket;

use super::peer::{News, Peer};
use crate::{
    input::{self, Event},
    limits,
    stream::Picture,
};

/// A viewer who is this far behind skips to a later key frame, so that its queue cannot grow.
const MAX_BACKLOG: Duration = Duration::from_millis(400);

pub struct Viewer {
    pub peer: Peer,
    /// A page's own random number, by which it gets its place back when it reconnects.
    pub seat: Option<u64>,
    pub may_play: bool,
    /// The time since its last message, less any for which this process was frozen.
    pub silence: Duration,
    messages: RateLimit,
    /// Until a key frame comes, other frames are of no use to it.
    needs_keyframe: bool,
    last_keyframe_request: Option<Instant>,
    /// The latest ping's number and arrival, until a frame that was drawn after it is sent.
    ping: Option<(u32, Instant)>,
}

impl Viewer {
    pub fn new(peer: Peer, seat: Option<u64>, may_play: bool) -> Self {
        let now = Instant::now();
        Self {
            peer,
            seat,
            may_play,
            silence: Duration::ZERO,
            messages: RateLimit { window_start: now, count: 0 },
            needs_keyframe: true,
            last_keyframe_request: None,
            ping: None,
        }
    }

    /// Closes this connection, and puts the same page's new one in its place.
    pub fn replace(&mut self, mut successor: Self, socket: &UdpSocket) {
        // A page whose packets never get through must not keep the controls by asking again.
        if !self.peer.has_opened() {
            successor.silence = self.silence;
        }
        self.peer.close(socket);
        *self = successor;
    }

    pub fn say_goodbye(&mut self, socket: &UdpSocket) {
        self.peer.send_message(&json!({ "hasEnded": true }));
        self.peer.poll(socket);
        self.peer.close(socket);
    }

    /// Drives the connection, and gives the events that have come. A viewer who breaks a limit is
    /// disconnected: ignoring its messages could lose a release.
    pub fn poll(&mut self, socket: &UdpSocket) -> Vec<Event> {
        let (mut events, now) = (Vec::new(), Instant::now());
        for news in self.peer.poll(socket) {
            match news {
                News::PictureLost => self.needs_keyframe = true,
                News::Message(message) => {
                    let is_allowed = self.messages.allows(now)
                        && message.len() <= limits::MESSAGE_BYTES as usize;
                    let Some(parsed) = is_allowed.then(|| input::parse(&message)).flatten() else {
                        self.peer.close(socket);
                        break;
                    };
                    self.silence = Duration::ZERO;
                    events.extend(parsed);
                }
            }
        }
        if self.silence > limits::DROP_AFTER {
            self.peer.close(socket);
        }
        events
    }

    pub fn note_ping(&mut self, number: u32) {
        self.ping = Some((number, Instant::now()));
    }

    /// Whether the encoder should make a key frame for it now. It asks at most once in `gap`.
    pub fn requests_keyframe(&mut self, gap: Duration) -> bool {
        let requests = self.needs_keyframe
            && self.peer.is_open()
            && self.last_keyframe_request.is_none_or(|last| last.elapsed() >= gap)
            && self.peer.backlog().is_zero();
        if requests {
            self.last_keyframe_request = Some(Instant::now());
        }
        requests
    }

    pub fn show(&mut self, picture: &Picture, timestamp: u64) {
        let can_use = self.peer.is_open()
            && (picture.is_keyframe || !self.needs_keyframe)
            && self.peer.backlog() < MAX_BACKLOG;
        self.needs_keyframe = !can_use || self.peer.send_picture(picture, timestamp).is_none();
    }

    /// Names the first frame that was drawn after a ping came, so that the page can time its latency.
    pub fn answer_ping(&mut self, picture: &Picture, timestamp: u64) {
        if let Some((number, _)) = self.ping.take_if(|(_, arrived)| *arrived <= picture.pushed) {
            // RTP carries the low 32 bits.
            self.peer.send_message(&json!({ "ping": number, "frame": timestamp as u32 }));
        }
    }
}

struct RateLimit {
    window_start: Instant,
    count: u32,
}

impl RateLimit {
    fn allows(&mut self, now: Instant) -> bool {
        if now - self.window_start >= limits::MESSAGE_WINDOW {
            *self = Self { window_start: now, count: 0 };
        }
        self.count += 1;
        self.count <= limits::MESSAGES_A_SECOND * limits::MESSAGE_WINDOW.as_secs() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_rate_is_allowed_for_good_and_a_higher_one_is_not() {
        let allows_a_minute_of = |rate: u32| {
            let start = Instant::now();
            let mut limit = RateLimit { window_start: start, count: 0 };
            (0..60 * rate).all(|index| limit.allows(start + Duration::from_secs(1) * index / rate))
        };
        assert_eq!([1000, 1010].map(allows_a_minute_of), [true, false]);
    }
}
