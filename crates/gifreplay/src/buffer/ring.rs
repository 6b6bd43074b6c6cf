//! The frames and markers in order, and the rules for evicting them.
//!
//! The oldest chain is evicted whole when it leaves the time window, or when the budget needs its
//! memory. A clip shares frames with the ring, so evicting a frame that a clip holds frees nothing.
//! The *reserve* is a part of the budget that the ring leaves empty, so that recording can go on
//! while a save holds every frame.

#[cfg(feature = "video")]
mod sound;

use std::{collections::VecDeque, time::Duration};

use super::{PackedFrame, codec::Encoded, packed::Scene};
use crate::ledger::{Charge, Ledger};
#[cfg(feature = "video")]
use crate::sound::{Heard, History};

/// The longest that a chain lasts. Chains are evicted whole, so this bounds the history that is lost
/// beyond what the budget demands.
const CHAIN_SPAN: Duration = Duration::from_secs(1);
/// Times closer than this differ only by rounding.
const ROUNDING: Duration = Duration::from_millis(1);
/// The reserve is the budget divided by this.
const RESERVE_SHARE: u64 = 16;
/// Markers take at most the budget divided by this. That is less than the reserve, so they cannot
/// crowd out a frame.
const MARKER_SHARE: u64 = 64;
const MAX_MARKERS: usize = 1000;
/// The bytes charged for a marker beside its name. They cover its entry three times, since the
/// list's capacity may be three times its length.
const MARKER_OVERHEAD: u64 = 256;

/// When a frame was captured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// On the recorder's timeline, which only rises.
    pub(crate) time: Duration,
    /// The recorder's rate at the time.
    pub(crate) fps: f64,
    /// Whether that rate follows the game's own, and so wavers a little.
    pub(crate) follows_game: bool,
    /// How long the frame lasts if no other follows it.
    pub(crate) interval: Duration,
    /// The longest that the frame before it may last.
    pub(crate) max_gap: Duration,
    /// How far the sound had come, if it is recorded.
    #[cfg(feature = "video")]
    pub(crate) heard: Option<Heard>,
}

/// What became of a frame that was offered to the ring.
#[derive(PartialEq)]
pub(crate) enum Stored {
    Yes,
    /// The frame that it is predicted from is gone.
    NeedsKey,
    /// Clips hold the memory.
    NoRoom,
}

struct RingEntry {
    captured: Duration,
    /// `captured`, less the long stretches in which every frame was lost.
    start: Duration,
    fps: f64,
    follows_game: bool,
    frame: PackedFrame,
}

pub(crate) struct Ring {
    budget: u64,
    max_age: Duration,
    entries: VecDeque<RingEntry>,
    end: Duration,
    markers: Markers,
    #[cfg(feature = "video")]
    sound: History,
    /// The memory of the frames in `entries`.
    bytes: u64,
    /// Whether the frame that was offered last was stored. If not, the next cannot be predicted from it.
    chain_is_open: bool,
    /// Every live frame and its sound, in the ring or in a clip.
    frames: Ledger,
    /// All other memory: the queue, the encoder and the markers.
    working: Ledger,
    /// Frames that were lost because clips held the memory.
    pub(crate) refused: u64,
}

impl Ring {
    pub(crate) fn new(budget: u64, max_age: Duration) -> Self {
        Self {
            budget,
            max_age,
            entries: VecDeque::new(),
            end: Duration::ZERO,
            markers: Markers::default(),
            #[cfg(feature = "video")]
            sound: History::default(),
            bytes: 0,
            chain_is_open: false,
            frames: Ledger::default(),
            working: Ledger::default(),
            refused: 0,
        }
    }

    /// The smallest budget that leaves `bytes` beside its reserve.
    pub(crate) fn budget_for(bytes: u64) -> u64 {
        bytes.saturating_add(bytes.div_ceil(RESERVE_SHARE - 1))
    }

    pub(crate) fn set_budget(&mut self, budget: u64) {
        self.budget = budget;
        self.markers.limit_to(budget / MARKER_SHARE);
        self.make_room(0);
        self.entries.shrink_to_fit();
    }

    pub(crate) fn set_max_age(&mut self, max_age: Duration) {
        self.max_age = max_age;
        self.evict_old_chains();
    }

    /// Evicts what it must to grant working memory. Refuses while clips hold the budget.
    pub(crate) fn reserve(&mut self, bytes: u64) -> Option<Charge> {
        self.make_room(bytes).then(|| self.working.charge(bytes))
    }

    /// Whether `frames` more frames of this many pixels are sure to be stored, however badly they pack,
    /// after `working` more bytes have been reserved. It evicts nothing.
    #[cfg(feature = "native")]
    pub(crate) fn is_sure_to_store(&self, frames: u64, pixels: u64, working: u64) -> bool {
        // Pixel art may be recorded larger than smooth footage is.
        let newest = self.entries.back().map_or(0, |entry| crate::frame::area(entry.frame.size()));
        let pixels = pixels.max(newest);
        let frame = PackedFrame::cost(super::FrameEncoder::max_packed_bytes(pixels) as usize);
        let room = self.budget.saturating_sub(self.working.total() + working + frame);
        self.counted_bytes() + frames.saturating_sub(1) * frame <= room || !self.clips_crowd(room)
    }

    /// The bytes that each frame may take, if the budget is to hold the whole time window.
    #[cfg(feature = "video")]
    pub(crate) fn frame_allowance(&self, moment: Moment) -> u64 {
        // Beside the reserve, as much again is left for sound.
        let room = self.budget - 2 * (self.budget / RESERVE_SHARE);
        let frames = self.max_age.saturating_add(CHAIN_SPAN).as_secs_f64() * moment.fps;
        (room.saturating_sub(self.working.total()) as f64 / frames.max(1.0)) as u64
    }

    /// Whether the frame at `moment` must start a chain.
    pub(crate) fn wants_key(&self, moment: Moment) -> bool {
        let mut predicted_bytes = 0;
        for entry in self.entries.iter().rev() {
            if entry.frame.is_key() {
                // The byte limit keeps a small budget from being emptied by one eviction.
                return !self.chain_is_open
                    || moment.time.saturating_sub(entry.captured) + ROUNDING >= CHAIN_SPAN
                    || predicted_bytes > self.budget / RESERVE_SHARE;
            }
            predicted_bytes += entry.frame.bytes();
        }
        true
    }

    pub(crate) fn push(&mut self, encoded: &Encoded, scene: Scene, moment: Moment) -> Stored {
        self.chain_is_open = false;
        let cost = PackedFrame::cost(encoded.bytes.len());
        #[cfg(feature = "video")]
        self.make_room_for_sound(moment, cost);
        if !self.make_room(cost) {
            self.refused += 1;
            return Stored::NoRoom;
        }
        let newest = self.entries.back();
        if newest.is_none() && !encoded.is_key {
            return Stored::NeedsKey;
        }
        let after_newest = newest.and_then(|newest| {
            let gap = moment.time.saturating_sub(newest.captured);
            (gap <= moment.max_gap).then(|| newest.start.saturating_add(gap))
        });
        let start = after_newest.unwrap_or(self.end);
        let frame =
            PackedFrame::new(encoded, scene, newest.map(|entry| &entry.frame), &self.frames);
        self.bytes += frame.bytes();
        let Moment { time: captured, fps, follows_game, .. } = moment;
        self.entries.push_back(RingEntry { captured, start, fps, follows_game, frame });
        self.end = start.saturating_add(moment.interval);
        self.chain_is_open = true;
        #[cfg(feature = "video")]
        self.push_sound(start, moment, after_newest.is_none());
        self.evict_old_chains();
        Stored::Yes
    }

    pub(crate) fn mark(&mut self, time: Duration, name: &str) {
        let cost = Markers::cost(name);
        let Some(left) = (self.budget / MARKER_SHARE).checked_sub(cost) else { return };
        self.markers.limit_to(left);
        if let Some(charge) = self.reserve(cost) {
            self.markers.push(time, name, charge);
        }
    }

    pub(crate) fn clear(&mut self) {
        (self.entries, self.markers, self.bytes) = Default::default();
        #[cfg(feature = "video")]
        self.sound.forget_through(Duration::MAX);
    }

    /// The memory of the frames in the ring, and of their sound.
    pub(crate) fn bytes(&self) -> u64 {
        #[cfg(feature = "video")]
        return self.bytes + self.sound.bytes();
        #[cfg(not(feature = "video"))]
        self.bytes
    }

    /// The memory of the frames that only clips keep alive, less what is on loan to exports.
    pub(crate) fn clip_bytes(&self) -> u64 {
        self.evicted_bytes().saturating_sub(self.frames.lent())
    }

    /// The memory of the evicted frames that are on loan to exports, and so outside the budget.
    pub(crate) fn export_bytes(&self) -> u64 {
        self.evicted_bytes().min(self.frames.lent())
    }

    fn evicted_bytes(&self) -> u64 {
        self.frames.total().saturating_sub(self.bytes())
    }

    /// The memory of the frames that count against the budget.
    fn counted_bytes(&self) -> u64 {
        self.bytes() + self.clip_bytes()
    }

    pub(crate) fn working_bytes(&self) -> u64 {
        self.working.total()
    }

    pub(crate) fn end(&self) -> Duration {
        self.end
    }

    /// The frames that are young enough, each with its start.
    pub(crate) fn frames(&self) -> impl ExactSizeIterator<Item = (Duration, &PackedFrame)> {
        let entries = self.entries.range(self.first_in_window()..);
        entries.map(|entry| (entry.start.max(self.window_start()), &entry.frame))
    }

    /// The rate that each of those frames was captured at. Those that followed the game's rate all get
    /// their median, which is free of its jitter.
    pub(crate) fn frame_rates(&self) -> impl Iterator<Item = f64> {
        let entries = self.entries.range(self.first_in_window()..);
        // Positive floats are in the order of their bits.
        let followed = entries.clone().filter(|entry| entry.follows_game);
        let mut rates: Vec<u64> = followed.map(|entry| entry.fps.to_bits()).collect();
        rates.sort_unstable();
        let median = rates.get(rates.len() / 2).copied().map(f64::from_bits);
        entries.map(move |entry| median.filter(|_| entry.follows_game).unwrap_or(entry.fps))
    }

    /// The markers on those frames, each with its frame's start.
    pub(crate) fn markers(&self) -> impl Iterator<Item = (Duration, &str)> {
        let first = self.first_in_window();
        self.markers.iter().filter_map(move |(time, name)| {
            let index = self.entries.partition_point(|entry| entry.captured <= time);
            let entry = &self.entries[index.checked_sub(1).filter(|&index| index >= first)?];
            Some((entry.start.max(self.window_start()), name))
        })
    }

    fn window_start(&self) -> Duration {
        self.end.saturating_sub(self.max_age)
    }

    /// The first entry in the time window. Older ones stay only because it is predicted from them.
    fn first_in_window(&self) -> usize {
        let Some(start) = self.end.checked_sub(self.max_age) else { return 0 };
        let start = start.saturating_add(ROUNDING / 2);
        self.entries.partition_point(|entry| entry.start <= start).saturating_sub(1)
    }

    fn oldest_chain_len(&self) -> usize {
        1 + self.entries.iter().skip(1).take_while(|entry| !entry.frame.is_key()).count()
    }

    fn evict_old_chains(&mut self) {
        while self.oldest_chain_len() <= self.first_in_window() {
            self.evict_chain();
        }
    }

    fn evict_chain(&mut self) {
        for _ in 0..self.oldest_chain_len() {
            let Some(entry) = self.entries.pop_front() else { return };
            self.bytes -= entry.frame.bytes();
            self.markers.forget_through(entry.captured);
            #[cfg(feature = "video")]
            self.sound.forget_through(entry.start);
        }
        if self.entries.len() < self.entries.capacity() / 3 {
            self.entries.shrink_to(self.entries.len() * 3 / 2);
        }
    }

    /// Evicts until `bytes` more fit. Returns false if clips hold too much of the budget for that.
    fn make_room(&mut self, bytes: u64) -> bool {
        let reserve = self.budget / RESERVE_SHARE;
        let Some(room) = self.budget.checked_sub(self.working.total().saturating_add(bytes)) else {
            return false;
        };
        if self.counted_bytes() > room && self.clips_crowd(room) {
            return false;
        }
        while !self.entries.is_empty()
            && (self.bytes() > room.saturating_sub(reserve) || self.counted_bytes() > room)
        {
            self.evict_chain();
        }
        self.counted_bytes() <= room
    }

    /// Whether clips hold nearly all of `room`. Evicting what a clip holds frees nothing, so that would
    /// then throw away the whole history to make room for only a few frames.
    fn clips_crowd(&self, room: u64) -> bool {
        self.held_bytes() > room.saturating_sub(2 * (self.budget / RESERVE_SHARE)).max(room / 2)
    }

    /// The memory of the frames that would still count against the budget if the ring were emptied.
    fn held_bytes(&self) -> u64 {
        let (mut held, mut has_child, mut child_is_held) = (self.evicted_bytes(), false, false);
        for RingEntry { frame, .. } in self.entries.iter().rev() {
            let is_held = child_is_held || frame.holders() > 1 + usize::from(has_child);
            held += if is_held { frame.bytes() } else { 0 };
            has_child = !frame.is_key();
            child_is_held = has_child && is_held;
        }
        #[cfg(feature = "video")]
        let held = held + self.sound.held_bytes();
        held.saturating_sub(self.frames.lent())
    }
}

/// The moments that the game has named, oldest first, in a bounded amount of memory.
#[derive(Default)]
struct Markers {
    list: VecDeque<(Duration, Box<str>, Charge)>,
    bytes: u64,
}

impl Markers {
    fn cost(name: &str) -> u64 {
        name.len() as u64 + MARKER_OVERHEAD
    }

    fn push(&mut self, time: Duration, name: &str, charge: Charge) {
        if self.list.len() == MAX_MARKERS {
            self.pop();
        }
        self.bytes += charge.bytes();
        self.list.push_back((time, name.into(), charge));
    }

    fn iter(&self) -> impl Iterator<Item = (Duration, &str)> {
        self.list.iter().map(|(time, name, _)| (*time, &**name))
    }

    /// Forgets the oldest until the rest take at most `bytes`.
    fn limit_to(&mut self, bytes: u64) {
        while self.bytes > bytes {
            self.pop();
        }
    }

    fn forget_through(&mut self, time: Duration) {
        while self.list.front().is_some_and(|marker| marker.0 <= time) {
            self.pop();
        }
    }

    fn pop(&mut self) {
        self.bytes -= self.list.pop_front().map_or(0, |(.., charge)| charge.bytes());
        if self.list.len() < self.list.capacity() / 3 {
            self.list.shrink_to(self.list.len() * 3 / 2);
        }
    }
}
