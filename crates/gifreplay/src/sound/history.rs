//! The sound in the rolling buffer: blocks of samples, and a note for each stored frame.
//!
//! The samples are kept as they came. They get their times only when a clip is taken, because a burst
//! that is late and a device that has stopped look the same until later.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use super::{
    Heard, Queue, SampleFormat, Track,
    format::Stereo,
    sync::{Sighting, align},
    track::{Block, Run},
};
use crate::ledger::{Charge, Ledger};

/// The bytes charged for a note, and for a block beside its samples. They cover its entry three times,
/// since a list's capacity may be three times its length.
const NOTE_BYTES: u64 = 320;
const BLOCK_OVERHEAD: u64 = 192;
/// The last frame before a cut gets its sound after it was captured. This much more is kept for it.
const TAIL_SECONDS: u64 = 1;

/// The sound that arrived between one stored frame and the next.
struct Note {
    /// The later frame's start.
    time: Duration,
    heard: Heard,
    format: SampleFormat,
    /// The position at the earlier frame. After a cut, it is the position at this one.
    from: u64,
    follows_cut: bool,
    _charge: Charge,
}

/// The input that is being recorded.
struct Source {
    input: u32,
    queue: Arc<Queue>,
    /// Samples before this position have been stored or passed over.
    cursor: u64,
}

#[derive(Default)]
pub(crate) struct History {
    source: Option<Source>,
    notes: VecDeque<Note>,
    /// Oldest first, each with the number of its input.
    blocks: VecDeque<(u32, Arc<Block>)>,
    bytes: u64,
}

impl History {
    /// Records from `queue` in place of any input before it.
    pub(crate) fn record_from(&mut self, input: u32, queue: Arc<Queue>) {
        self.source = Some(Source { input, queue, cursor: 0 });
    }

    /// The memory of what is stored.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The part of it that clips hold too.
    pub(crate) fn held_bytes(&self) -> u64 {
        let held = self.blocks.iter().filter(|(_, block)| Arc::strong_count(block) > 1);
        held.map(|(_, block)| block.bytes()).sum()
    }

    /// The most that [`push`](Self::push) can need for `heard`.
    pub(crate) fn bytes_to_push(&self, heard: Heard) -> u64 {
        let waiting = self.source.as_ref().filter(|source| source.input == heard.input);
        let frames = waiting.map_or(0, |source| {
            heard.position.saturating_sub(source.cursor.max(source.queue.oldest()))
        });
        NOTE_BYTES + Self::block_bytes(frames)
    }

    /// Stores the sound up to a frame that starts at `time`, if it takes at most `room` bytes.
    pub(crate) fn push(
        &mut self,
        time: Duration,
        heard: Heard,
        follows_gap: bool,
        ledger: &Ledger,
        room: u64,
    ) {
        let last = self.notes.back();
        // A frame may arrive after its input was replaced.
        let formats = [
            self.source.as_ref().map(|source| (source.input, source.queue.format)),
            last.map(|last| (last.heard.input, last.format)),
        ];
        let format = formats.into_iter().flatten().find(|(input, _)| *input == heard.input);
        let (Some((_, format)), Some(room)) = (format, room.checked_sub(NOTE_BYTES)) else {
            return;
        };
        let follows_cut =
            follows_gap || last.is_some_and(|last| last.heard.stretch != heard.stretch);
        let earlier = last.filter(|last| last.heard.input == heard.input);
        let from = if follows_cut {
            heard.position
        } else {
            earlier.map_or(0, |last| last.heard.position)
        };
        if self.source.as_ref().is_some_and(|source| source.input == heard.input) {
            let end = if follows_cut { self.tail_end() } else { u64::MAX };
            self.store_until(end.min(heard.position), ledger, room);
            if let Some(source) = &mut self.source {
                source.cursor = source.cursor.max(heard.position);
            }
        }
        self.bytes += NOTE_BYTES;
        let _charge = ledger.charge(NOTE_BYTES);
        self.notes.push_back(Note { time, heard, format, from, follows_cut, _charge });
    }

    /// Stores the sound that has come since the newest frame, if it takes at most `room` bytes.
    pub(crate) fn push_tail(&mut self, ledger: &Ledger, room: u64) {
        self.store_until(self.tail_end(), ledger, room);
    }

    /// Forgets the sound up to the frame that starts at `time`.
    pub(crate) fn forget_through(&mut self, time: Duration) {
        while let Some(Note { heard, .. }) = self.notes.front().filter(|note| note.time <= time) {
            let noted = (heard.input, heard.position);
            self.notes.pop_front();
            self.bytes -= NOTE_BYTES;
            while let Some((input, block)) = self.blocks.front()
                && ((*input, block.end()) <= noted || self.notes.is_empty())
            {
                self.bytes -= block.bytes();
                self.blocks.pop_front();
            }
        }
        if self.notes.len() < self.notes.capacity() / 3 {
            self.notes.shrink_to(self.notes.len() * 3 / 2);
        }
        if self.blocks.len() < self.blocks.capacity() / 3 {
            self.blocks.shrink_to(self.blocks.len() * 3 / 2);
        }
    }

    /// The sound on the buffer's timeline, whose last frame lasts until `end`.
    pub(crate) fn track(&self, end: Duration) -> Option<Track> {
        let notes: Vec<_> = self.notes.iter().collect();
        let stretches: Vec<_> = notes.chunk_by(|_, next| !next.follows_cut).collect();
        let mut runs = Vec::new();
        for (index, stretch) in stretches.iter().enumerate() {
            let next = stretches.get(index + 1).map(|next| next[0]);
            // The sound of a first note that follows no cut is from before its frame.
            let start = if stretch[0].follows_cut { stretch[0].time } else { Duration::ZERO };
            let times = start.as_secs_f64()..next.map_or(end, |next| next.time).as_secs_f64();
            for notes in stretch.chunk_by(|a, b| a.heard.input == b.heard.input) {
                let (input, format) = (notes[0].heard.input, notes[0].format);
                let resumed = next.filter(|next| next.heard.input == input);
                let limit = resumed.map_or(u64::MAX, |next| next.from);
                let sightings: Vec<_> = notes.iter().map(|note| note.sighting()).collect();
                for knots in align(&sightings, format.rate, times.end, limit) {
                    let (Some(first), Some(last)) = (knots.first(), knots.last()) else { continue };
                    let blocks = self.blocks_between(input, first.position, last.position);
                    // Samples may be missing, if the queue overflowed or there was no room.
                    for blocks in blocks.chunk_by(|a, b| a.end() == b.start) {
                        runs.extend(Run::new(format, &knots, blocks, times.clone()));
                    }
                }
            }
        }
        Track::new(runs)
    }

    fn blocks_between(&self, input: u32, from: f64, to: f64) -> Vec<Arc<Block>> {
        let is_before =
            |(of, block): &(u32, Arc<Block>)| (*of, block.end() as f64) <= (input, from);
        let later = self.blocks.range(self.blocks.partition_point(is_before)..);
        let within = later.take_while(|(of, block)| *of == input && (block.start as f64) < to);
        within.map(|(_, block)| block.clone()).collect()
    }

    /// The last position that the newest frame could need.
    fn tail_end(&self) -> u64 {
        let input = self.source.as_ref().map(|source| source.input);
        let newest = self.notes.back().filter(|note| Some(note.heard.input) == input);
        newest.map_or(0, |note| note.heard.position + u64::from(note.format.rate) * TAIL_SECONDS)
    }

    fn store_until(&mut self, end: u64, ledger: &Ledger, room: u64) {
        let Some(Source { input, queue, cursor }) = &mut self.source else { return };
        let (start, end) = (queue.oldest().max(*cursor), queue.position().min(end));
        if start >= end || Self::block_bytes(end - start) > room {
            return;
        }
        let charge = ledger.charge(Self::block_bytes(end - start));
        let samples = queue.read(start..end);
        *cursor = end;
        self.bytes += charge.bytes();
        let block = Block { start: end - samples.len() as u64, samples, charge: Some(charge) };
        self.blocks.push_back((*input, Arc::new(block)));
    }

    fn block_bytes(frames: u64) -> u64 {
        frames * size_of::<Stereo>() as u64 + BLOCK_OVERHEAD
    }
}

impl Note {
    fn sighting(&self) -> Sighting {
        let Heard { position, wait, .. } = self.heard;
        Sighting { time: self.time.as_secs_f64(), from: self.from, position, wait }
    }
}
