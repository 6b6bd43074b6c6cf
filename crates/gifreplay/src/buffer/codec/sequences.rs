//! The sequences that make up a frame, and how they are stored.
//!
//! As in zstd, a *sequence* is a run of literals followed by a match. They are stored as four
//! streams: the literal counts, the match lengths, each distance's slot in a cache of recent
//! distances, and the distances that were not in that cache.

use std::ops::Range;

use super::{
    bytes::{ByteReader, ByteWriter},
    colour::hash,
    entropy::{read_stream, write_stream},
    window::PixelWindow,
};

/// The shortest match, in pixels. It bounds the number of sequences, and so the size of their streams.
pub(super) const MIN_MATCH: usize = 8;
/// The size of the distance cache. As a slot, it stands for a distance that is not in the cache.
const NEW_DISTANCE: u8 = 128;

/// Some literal pixels, then `len` pixels copied from `distance` words back.
#[derive(Clone, Copy, Default)]
pub(super) struct LzSequence {
    pub(super) literals: u32,
    pub(super) len: u32,
    pub(super) distance: u32,
}

/// The sequences of one frame. The last one's match is empty.
#[derive(Default)]
pub(super) struct Sequences {
    pub(super) list: Vec<LzSequence>,
}

impl Sequences {
    pub(super) fn new(pixels: usize) -> Self {
        Self { list: Vec::with_capacity(pixels / MIN_MATCH + 1) }
    }

    pub(super) fn literal_count(&self) -> usize {
        self.list.iter().map(|sequence| sequence.literals as usize).sum()
    }

    /// Each sequence, with the place of its literals in a window whose frame starts at `start`.
    #[inline(always)]
    pub(super) fn runs(&self, start: usize) -> impl Iterator<Item = (Range<usize>, LzSequence)> {
        self.list.iter().scan(start, |at, &sequence| {
            let run = *at..*at + sequence.literals as usize;
            *at = run.end + sequence.len as usize;
            Some((run, sequence))
        })
    }

    pub(super) fn write(&self, scratch: &mut [u8], writer: &mut ByteWriter) {
        writer.varint(self.list.len());
        let fields: [fn(&LzSequence) -> u32; 2] =
            [|sequence| sequence.literals, |sequence| sequence.len];
        for field in fields {
            let mut len = 0;
            for mut value in self.list.iter().map(field) {
                while value >= 0x80 {
                    scratch[len] = value as u8 | 0x80;
                    (len, value) = (len + 1, value >> 7);
                }
                scratch[len] = value as u8;
                len += 1;
            }
            writer.varint(len);
            write_stream(writer, &scratch[..len]);
        }

        let (slots, new) = scratch.split_at_mut(self.list.len());
        let (new, mut new_count) = (new.as_chunks_mut::<4>().0, 0);
        let mut recent = [0; NEW_DISTANCE as usize];
        for (slot, sequence) in slots.iter_mut().zip(&self.list) {
            let at = recent_slot(sequence.distance);
            *slot = if recent[at] == sequence.distance { at as u8 } else { NEW_DISTANCE };
            recent[at] = sequence.distance;
            new[new_count] = sequence.distance.to_le_bytes();
            new_count += usize::from(*slot == NEW_DISTANCE);
        }
        write_stream(writer, slots);
        write_stream(writer, new[..new_count].as_flattened());
    }

    /// Reads the sequences, and checks that they fill `window` exactly and match only inside it.
    pub(super) fn read(
        &mut self,
        reader: &mut ByteReader,
        window: &PixelWindow,
        scratch: &mut [u8],
    ) -> Option<()> {
        let count = reader.varint().filter(|&count| count <= window.len() / MIN_MATCH + 1)?;
        self.list.resize(count, LzSequence::default());
        let fields: [fn(&mut LzSequence) -> &mut u32; 2] =
            [|sequence| &mut sequence.literals, |sequence| &mut sequence.len];
        for field in fields {
            let bytes = scratch.get_mut(..reader.varint()?)?;
            read_stream(reader, bytes)?;
            let mut numbers = ByteReader::new(bytes);
            for sequence in &mut self.list {
                *field(sequence) = numbers.varint()? as u32;
            }
        }

        let (slots, new) = scratch.split_at_mut(count);
        read_stream(reader, slots)?;
        let new = new.get_mut(..4 * slots.iter().filter(|&&slot| slot == NEW_DISTANCE).count())?;
        read_stream(reader, new)?;
        let mut new = new.as_chunks().0.iter();
        let mut recent = [0; NEW_DISTANCE as usize];
        let mut at = window.start() as u64;
        for (&slot, sequence) in slots.iter().zip(&mut self.list) {
            sequence.distance = match recent.get(usize::from(slot)) {
                Some(&distance) => distance,
                None => u32::from_le_bytes(*new.next()?),
            };
            recent[recent_slot(sequence.distance)] = sequence.distance;
            at += u64::from(sequence.literals);
            if !(1..=at).contains(&sequence.distance.into()) {
                return None;
            }
            at += u64::from(sequence.len);
        }
        (at == window.end() as u64).then_some(())
    }
}

fn recent_slot(distance: u32) -> usize {
    hash(distance, NEW_DISTANCE.ilog2())
}

impl LzSequence {
    /// Copies the match's pixels to `at`. It may write a few words too many, which later sequences overwrite.
    #[inline(always)]
    pub(super) fn copy_match(self, words: &mut [u32], at: usize) {
        let (from, end) = (at - self.distance as usize, at + self.len as usize);
        if self.len <= 32 && self.distance >= self.len {
            return words.copy_within(from..from + 32, at);
        }
        // A match that overlaps itself repeats a pattern, and each pass doubles what is there.
        let mut to = at;
        while to < end {
            let len = (to - from).min(end - to);
            words.copy_within(from..from + len, to);
            to += len;
        }
    }
}
