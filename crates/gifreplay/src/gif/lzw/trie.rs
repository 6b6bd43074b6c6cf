//! The LZW dictionary as a trie, for coders that know which index they want.

use std::hint::select_unpredictable;

use super::codes::MAX_CODES;

/// Any 16 bits name a slot, which spares each step a mask or a check.
const SLOTS: usize = 1 << 16;
/// An entry is an index in the top byte, a generation in the next, and a code in the low half.
const GENERATION: u32 = 1 << 16;
/// No entry is made in this generation.
const OLDEST: u32 = 0xFF * GENERATION;
const EMPTY: u32 = u32::MAX;

/// An edge is a 12-bit node and an 8-bit index, which together pick its slot. The slot holds the index
/// beside the child's code, so a step is one load from a table that stays in cache.
///
/// Now and then an edge takes another's slot, and the strings that are lost are merely never used.
/// That would cut long runs short, so one index has slots of its own.
pub struct Trie {
    slots: Vec<u32>,
    /// Clearing counts this down rather than touching the slots. It is shifted as in an entry.
    generation: u32,
}

impl Default for Trie {
    fn default() -> Self {
        Self { slots: Vec::new(), generation: OLDEST }
    }
}

/// How much of a trie to use, in groups that have a slot for every node.
#[derive(Clone, Copy, Debug)]
pub enum Room {
    /// It loses one edge in ten, which costs photographs 2%, but it is quicker to reach.
    Tight = 5,
    /// It loses one in forty. Pixel art repeats its long strings, and misses them more.
    Ample = 16,
}

/// How many parts of a busy image are compressed side by side.
pub(super) const PARTS: usize = 4;

/// The memory that the lossless coders work in.
pub type Tries = [Trie; PARTS];

/// An index in the top byte, above its slot for node 0.
#[derive(Clone, Copy)]
pub(super) struct Place(u32);

impl Place {
    /// Each index's place.
    pub fn all(room: Room, run_index: Option<u8>) -> [Self; 256] {
        let last = room as usize - 1;
        std::array::from_fn(|index| {
            let group = if run_index == Some(index as u8) { last } else { index % last };
            Self((index << 24 | (group * MAX_CODES + index * 0x9E5 % MAX_CODES)) as u32)
        })
    }

    #[inline(always)]
    fn slot(self, node: u32) -> usize {
        (self.0 ^ node) as usize % SLOTS
    }
}

/// A [`Trie`] in use.
pub(super) struct Edges<'a> {
    slots: &'a mut [u32; SLOTS],
    generation: &'a mut u32,
}

impl Trie {
    pub(super) fn cleared(&mut self) -> Edges<'_> {
        self.slots.resize(SLOTS, EMPTY);
        let slots = self.slots.first_chunk_mut().expect("it has just been given that length");
        let mut edges = Edges { slots, generation: &mut self.generation };
        edges.clear();
        edges
    }
}

impl Edges<'_> {
    /// The code of string `node` plus the index at `place`.
    #[inline(always)]
    pub fn child(&self, node: u16, place: Place) -> Option<u16> {
        u16::try_from(self.slots[place.slot(node.into())] ^ place.0 ^ *self.generation).ok()
    }

    /// Whether the edge's slot is free, rather than holding it or another.
    #[inline(always)]
    pub fn has_room(&self, node: u16, place: Place) -> bool {
        self.slots[place.slot(node.into())] & OLDEST != *self.generation
    }

    #[inline(always)]
    pub fn insert(&mut self, node: u16, place: Place, code: u16) {
        self.slots[place.slot(node.into())] = self.dated(code) ^ place.0;
    }

    /// `code` with the generation above it. Every code in use is less than the next one, and every
    /// entry of an older generation or another index is more.
    pub fn dated(&self, code: u16) -> u32 {
        *self.generation | u32::from(code)
    }

    /// Follows an edge, or else adds it as the [`Self::dated`] `next_code` and starts again from
    /// `index`. Returns the node reached, of which the low half counts, and whether the edge is
    /// new. It does not branch: on real footage it is a coin toss.
    #[inline(always)]
    pub fn follow_or_insert(
        &mut self,
        node: u32,
        (index, place): (u8, Place),
        next_code: u32,
    ) -> (u32, bool) {
        let entry = &mut self.slots[place.slot(node)];
        let child = *entry ^ place.0;
        let is_new = child >= next_code;
        *entry = select_unpredictable(is_new, next_code, child) ^ place.0;
        (select_unpredictable(is_new, index.into(), child), is_new)
    }

    pub fn clear(&mut self) {
        if *self.generation == 0 {
            self.slots.fill(EMPTY);
            *self.generation = OLDEST;
        }
        *self.generation -= GENERATION;
    }
}
