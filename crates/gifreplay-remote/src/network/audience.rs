//! All the viewers: who plays, and what the encoder is asked for.
//!
//! They share one stream. It is fitted to the *leader*, who is the player or else the earliest
//! watcher, so a watcher's bad line does not slow the game for the player.

use std::{
    net::SocketAddr,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, Instant},
};

use serde_json::json;
use str0m::{
    Input,
    net::{Protocol, Receive},
};
use tokio::{
    net::UdpSocket,
    select,
    sync::{mpsc, oneshot},
    time::sleep_until,
};

use super::viewer::Viewer;
use crate::{
    HostBuilder,
    builder::MIN_BITRATE,
    input::Event,
    limits,
    shared::{Shared, lock},
    stream::Picture,
};

/// More than any packet that fits an Ethernet frame.
const PACKET_BYTES: usize = 2000;
/// While the leader's packets wait for longer than this, the encoder skips frames.
const MAX_BACKLOG: Duration = Duration::from_millis(50);
/// The longest sleep while there are viewers, so that their silence is noticed.
const TICK: Duration = Duration::from_millis(100);
/// A longer wait between two turns of the loop means that this process was frozen, as by a
/// debugger. No viewer could be heard then, so the rest does not count as their silence.
const LONGEST_TURN: Duration = Duration::from_millis(250);
const RTP_TICKS_A_SECOND: f64 = 90_000.0;

pub struct Arrival {
    pub viewer: Viewer,
    /// It is dropped if there is no room.
    pub seated: oneshot::Sender<()>,
}

pub struct Audience {
    socket: UdpSocket,
    address: SocketAddr,
    title: String,
    help: String,
    max_bitrate: u64,
    shared: Arc<Shared>,
    /// In order of arrival, with those whose seats are held for their return.
    viewers: Vec<Viewer>,
    started: Instant,
    last_timestamp: u64,
}

impl Audience {
    pub fn new(
        socket: UdpSocket,
        address: SocketAddr,
        settings: &HostBuilder,
        shared: Arc<Shared>,
    ) -> Self {
        Self {
            socket,
            address,
            title: settings.title.clone(),
            help: settings.help.clone(),
            max_bitrate: settings.max_bitrate,
            shared,
            viewers: Vec::new(),
            started: Instant::now(),
            last_timestamp: 0,
        }
    }

    pub async fn run(
        mut self,
        mut arrivals: mpsc::Receiver<Arrival>,
        mut pictures: mpsc::Receiver<Picture>,
        mut stopped: oneshot::Receiver<()>,
    ) {
        let (mut packet, mut last_turn) = ([0; PACKET_BYTES], Instant::now());
        loop {
            let deadlines = self.viewers.iter().map(|viewer| viewer.peer.deadline);
            let deadline = deadlines.fold(Instant::now() + TICK, Instant::min);
            select! {
                _ = &mut stopped => break,
                Some(arrival) = arrivals.recv() => self.seat(arrival),
                Some(picture) = pictures.recv() => self.broadcast(&picture),
                // Windows reports here that an earlier packet found no one.
                received = self.socket.recv_from(&mut packet) => if let Ok((length, source)) = received {
                    self.receive(&packet[..length], source);
                },
                () = sleep_until(deadline.into()), if !self.viewers.is_empty() => {}
            }
            let now = Instant::now();
            let turn = (now - last_turn).min(LONGEST_TURN);
            last_turn = now;
            self.viewers.iter_mut().for_each(|viewer| viewer.silence += turn);
            (0..self.viewers.len()).for_each(|index| self.poll(index));
            self.remove_leavers();
            self.steer_encoder();
        }
        self.viewers.iter_mut().for_each(|viewer| viewer.say_goodbye(&self.socket));
    }

    /// The earliest viewer who may play.
    fn player(&self) -> Option<usize> {
        self.viewers.iter().position(|viewer| viewer.may_play)
    }

    /// How many will play before this viewer, or `None` if it only watches.
    fn place_in_line(&self, index: usize) -> Option<usize> {
        let ahead = self.viewers[..index].iter().filter(|viewer| viewer.may_play);
        self.viewers[index].may_play.then(|| ahead.count())
    }

    fn release_if_player(&self, index: usize) {
        if self.player() == Some(index) {
            lock(&self.shared.controls).release();
        }
    }

    fn seat(&mut self, Arrival { viewer, seated }: Arrival) {
        let is_same = |old: &Viewer| (old.seat, old.may_play) == (viewer.seat, viewer.may_play);
        let old_place = viewer.seat.and_then(|_| self.viewers.iter().position(is_same));
        if old_place.is_none() && viewer.may_play {
            self.free_lone_players_seat();
        }
        // Watchers alone cannot take the last seat, or no one could come to play.
        let is_kept = !viewer.may_play && self.player().is_none();
        if let Some(index) = old_place {
            self.release_if_player(index);
            self.viewers[index].replace(viewer, &self.socket);
        } else if self.viewers.len() + usize::from(is_kept) < limits::VIEWERS {
            self.viewers.push(viewer);
        } else {
            return;
        }
        _ = seated.send(());
    }

    fn receive(&mut self, packet: &[u8], source: SocketAddr) {
        if !self.viewers.is_empty()
            && let Ok(packet) = Receive::new(Protocol::Udp, source, self.address, packet)
        {
            let packet = Input::Receive(Instant::now(), packet);
            if let Some(viewer) =
                self.viewers.iter_mut().find(|viewer| viewer.peer.accepts(&packet))
            {
                viewer.peer.receive(packet);
            }
        }
    }

    fn broadcast(&mut self, picture: &Picture) {
        let time = picture.pushed.saturating_duration_since(self.started);
        // Packets with one timestamp would be taken for one frame.
        let timestamp =
            ((time.as_secs_f64() * RTP_TICKS_A_SECOND) as u64).max(self.last_timestamp + 1);
        self.last_timestamp = timestamp;
        for index in 0..self.viewers.len() {
            self.viewers[index].show(picture, timestamp);
            self.poll(index);
            self.viewers[index].answer_ping(picture, timestamp);
        }
    }

    fn poll(&mut self, index: usize) {
        let place = self.place_in_line(index);
        let viewer = &mut self.viewers[index];
        let mut ping = None;
        for event in viewer.poll(&self.socket) {
            match event {
                Event::Ping(number) => ping = Some(number),
                _ if place == Some(0) => lock(&self.shared.controls).apply(&event),
                _ => {}
            }
        }
        if let Some(number) = ping {
            viewer.note_ping(number);
            viewer.peer.send_message(&json!({
                "title": self.title,
                "help": self.help,
                "place": place,
                "viewers": self.shared.viewers.load(Relaxed).max(1),
                "offersClips": self.shared.offers_clips.load(Relaxed),
            }));
            // So that it is polled again at once, to send this.
            viewer.peer.deadline = Instant::now();
        }
        if viewer.peer.is_closed() || viewer.silence > limits::RELEASE_AFTER {
            self.release_if_player(index);
        }
    }

    /// A page that has gone may be reloading or reconnecting, so its place in line is held a while.
    fn remove_leavers(&mut self) {
        let is_held = |viewer: &Viewer| viewer.may_play && viewer.silence <= limits::DROP_AFTER;
        self.viewers.retain(|viewer| !viewer.peer.is_closed() || is_held(viewer));
    }

    /// A player with no one behind it may have moved to a new tab, which should not have to wait.
    fn free_lone_players_seat(&mut self) {
        if self.viewers.iter().filter(|viewer| viewer.may_play).count() == 1 {
            self.viewers.retain(|viewer| !viewer.peer.is_closed());
        }
    }

    fn steer_encoder(&mut self) {
        let is_open = |&index: &usize| self.viewers[index].peer.is_open();
        let open = (0..self.viewers.len()).filter(is_open);
        let (count, leader) = (open.clone().count(), self.player().filter(is_open).or(open.min()));
        for (index, viewer) in self.viewers.iter_mut().enumerate() {
            let mut gap = limits::FOLLOWER_KEYFRAME_GAP;
            if Some(index) == leader {
                gap = limits::LEADER_KEYFRAME_GAP;
                self.shared
                    .bitrate
                    .store(viewer.peer.bitrate.clamp(MIN_BITRATE, self.max_bitrate), Relaxed);
                self.shared.is_backlogged.store(viewer.peer.backlog() > MAX_BACKLOG, Relaxed);
            }
            if viewer.requests_keyframe(gap) {
                self.shared.wants_keyframe.store(true, Relaxed);
            }
        }
        self.shared.viewers.store(count, Relaxed);
    }
}

/// However the thread ends, no key stays down.
impl Drop for Audience {
    fn drop(&mut self) {
        self.shared.viewers.store(0, Relaxed);
        lock(&self.shared.controls).release();
    }
}
