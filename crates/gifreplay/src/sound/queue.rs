//! Carries samples from the audio thread to the recorder, without a lock.
//!
//! It is a circular buffer whose writer never looks at the reader: it overwrites the oldest samples.
//! So the position stays true even while nothing reads, as in a pause. The reader checks afterwards
//! which of the samples that it copied were still intact, as the reader of a seqlock does.

use std::{
    ops::Range,
    sync::atomic::{
        AtomicU32, AtomicU64,
        Ordering::{Acquire, Relaxed, Release},
        fence,
    },
};

use super::format::{Downmix, Sample, SampleFormat, Stereo};
use crate::ledger::Charge;

/// Longer than the default `max_gap`, so a stall that stays in the recording keeps its sound.
const SECONDS: usize = 4;
/// The writer is never more than this many sample frames past the position that it has published.
const BATCH: usize = 1024;
/// The bytes charged beside the slots, for the queue itself and its two handles.
const OVERHEAD: u64 = 512;

pub(crate) struct Queue {
    pub(super) format: SampleFormat,
    /// One sample frame each.
    slots: Box<[AtomicU32]>,
    position: AtomicU64,
    _charge: Charge,
}

impl Queue {
    fn capacity(format: SampleFormat) -> usize {
        format.rate as usize * SECONDS + BATCH
    }

    /// The memory that a queue takes.
    pub(crate) fn bytes(format: SampleFormat) -> u64 {
        (Self::capacity(format) * size_of::<AtomicU32>()) as u64 + OVERHEAD
    }

    pub(crate) fn new(format: SampleFormat, charge: Charge) -> Self {
        let slots = (0..Self::capacity(format)).map(|_| AtomicU32::new(0)).collect();
        Self { format, slots, position: AtomicU64::new(0), _charge: charge }
    }

    /// How many sample frames have ever been written.
    pub(super) fn position(&self) -> u64 {
        self.position.load(Acquire)
    }

    /// The position of the oldest sample frame that is sure not to have been overwritten.
    pub(super) fn oldest(&self) -> u64 {
        self.position().saturating_sub((self.slots.len() - BATCH) as u64)
    }

    /// Appends whole sample frames. Only one thread may write.
    pub(super) fn write<S: Sample>(&self, mut samples: &[S], downmix: &mut Downmix) {
        let channels = usize::from(self.format.channels);
        let mut position = self.position.load(Relaxed);
        while samples.len() >= channels {
            let slots = &self.slots[self.slot_index(position)..];
            let frames = (samples.len() / channels).min(slots.len()).min(BATCH);
            let (batch, mut slots) = (&samples[..frames * channels], slots.iter());
            // A reader that sees any of this batch must also see the position before it.
            fence(Release);
            downmix.convert(batch, |[left, right]| {
                if let Some(slot) = slots.next() {
                    slot.store(u32::from(left as u16) | u32::from(right as u16) << 16, Relaxed);
                }
            });
            (samples, position) = (&samples[batch.len()..], position + frames as u64);
            self.position.store(position, Release);
        }
    }

    /// Copies the sample frames at `positions`, which must have been written. Those that have since
    /// been overwritten are left out, so the copy may start later, but ends where `positions` does.
    pub(super) fn read(&self, positions: Range<u64>) -> Box<[Stereo]> {
        let (before, after) = self.slots.split_at(self.slot_index(positions.start));
        let slots = after.iter().chain(before).take((positions.end - positions.start) as usize);
        let mut copy: Vec<Stereo> = slots
            .map(|slot| slot.load(Relaxed))
            .map(|bits| [bits as i16, (bits >> 16) as i16])
            .collect();
        fence(Acquire);
        let overwritten = self.oldest().saturating_sub(positions.start).min(copy.len() as u64);
        copy.drain(..overwritten as usize);
        copy.into()
    }

    fn slot_index(&self, position: u64) -> usize {
        (position % self.slots.len() as u64) as usize
    }
}
