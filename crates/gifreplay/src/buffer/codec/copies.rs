//! The list of literal runs and copies that makes up a frame, and its coding.

use std::ops::Range;

use super::{
    canvas::Canvas,
    colour::hash,
    stream::{Reader, Writer},
};

/// No copy is shorter, which bounds the list and every stream made from it.
pub(super) const MIN_COPY: usize = 8;
/// In the stream of distances: one that is not among the recent ones. Its bytes follow elsewhere.
const NEW_DISTANCE: u8 = 128;

/// Some literal pixels, then `len` pixels copied from `distance` words back.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) literals: u32,
    pub(super) len: u32,
    pub(super) distance: u32,
}

/// The steps of one frame. The last one copies nothing.
#[derive(Default)]
pub(super) struct Copies {
    pub(super) steps: Vec<Step>,
}

impl Copies {
    pub(super) fn new(pixels: usize) -> Self {
        Self { steps: Vec::with_capacity(pixels / MIN_COPY + 1) }
    }

    pub(super) fn literal_count(&self) -> usize {
        self.steps.iter().map(|step| step.literals as usize).sum()
    }

    /// Each step, with the place of its literals in a canvas whose frame starts at `start`.
    #[inline(always)]
    pub(super) fn runs(&self, start: usize) -> impl Iterator<Item = (Range<usize>, Step)> {
        self.steps.iter().scan(start, |at, &step| {
            let run = *at..*at + step.literals as usize;
            *at = run.end + step.len as usize;
            Some((run, step))
        })
    }

    pub(super) fn write(&self, scratch: &mut [u8], writer: &mut Writer) {
        writer.number(self.steps.len());
        let fields: [fn(&Step) -> u32; 2] = [|step| step.literals, |step| step.len];
        for field in fields {
            let mut len = 0;
            for mut value in self.steps.iter().map(field) {
                while value >= 0x80 {
                    scratch[len] = value as u8 | 0x80;
                    (len, value) = (len + 1, value >> 7);
                }
                scratch[len] = value as u8;
                len += 1;
            }
            writer.number(len);
            writer.stream(&scratch[..len]);
        }

        let (slots, new) = scratch.split_at_mut(self.steps.len());
        let (new, mut new_count) = (new.as_chunks_mut::<4>().0, 0);
        let mut recent = [0; NEW_DISTANCE as usize];
        for (slot, step) in slots.iter_mut().zip(&self.steps) {
            let at = recent_slot(step.distance);
            *slot = if recent[at] == step.distance { at as u8 } else { NEW_DISTANCE };
            recent[at] = step.distance;
            new[new_count] = step.distance.to_le_bytes();
            new_count += usize::from(*slot == NEW_DISTANCE);
        }
        writer.stream(slots);
        writer.stream(new[..new_count].as_flattened());
    }

    /// Reads the steps, and checks that they fill `canvas` exactly and copy from inside it.
    pub(super) fn read(
        &mut self,
        reader: &mut Reader,
        canvas: &Canvas,
        scratch: &mut [u8],
    ) -> Option<()> {
        let count = reader.number().filter(|&count| count <= canvas.len() / MIN_COPY + 1)?;
        self.steps.resize(count, Step::default());
        let fields: [fn(&mut Step) -> &mut u32; 2] =
            [|step| &mut step.literals, |step| &mut step.len];
        for field in fields {
            let bytes = scratch.get_mut(..reader.number()?)?;
            reader.stream(bytes)?;
            let mut numbers = Reader::new(bytes);
            for step in &mut self.steps {
                *field(step) = numbers.number()? as u32;
            }
        }

        let (slots, new) = scratch.split_at_mut(count);
        reader.stream(slots)?;
        let new = new.get_mut(..4 * slots.iter().filter(|&&slot| slot == NEW_DISTANCE).count())?;
        reader.stream(new)?;
        let mut new = new.as_chunks().0.iter();
        let mut recent = [0; NEW_DISTANCE as usize];
        let mut at = canvas.start() as u64;
        for (&slot, step) in slots.iter().zip(&mut self.steps) {
            step.distance = match recent.get(usize::from(slot)) {
                Some(&distance) => distance,
                None => u32::from_le_bytes(*new.next()?),
            };
            recent[recent_slot(step.distance)] = step.distance;
            at += u64::from(step.literals);
            if !(1..=at).contains(&step.distance.into()) {
                return None;
            }
            at += u64::from(step.len);
        }
        (at == canvas.end() as u64).then_some(())
    }
}

fn recent_slot(distance: u32) -> usize {
    hash(distance, NEW_DISTANCE.ilog2())
}

impl Step {
    /// Makes the copy at `at`. It may write a few words too many, which later steps overwrite.
    #[inline(always)]
    pub(super) fn copy(self, words: &mut [u32], at: usize) {
        let (from, end) = (at - self.distance as usize, at + self.len as usize);
        if self.len <= 32 && self.distance >= self.len {
            return words.copy_within(from..from + 32, at);
        }
        // A copy that overlaps itself repeats a pattern, and each pass doubles what is there.
        let mut to = at;
        while to < end {
            let len = (to - from).min(end - to);
            words.copy_within(from..from + len, to);
            to += len;
        }
    }
}
