//! The LZW dictionary as a hashed trie, for coders that know which index they want.
//!
//! A *node* is a string's code. An *edge* leads from a node, by one more index, to its child. The node
//! and the index together pick the edge's *slot* in a table that stays in cache, so following an edge
//! is one load. Now and then an edge takes another's slot. The strings that are lost are merely never
//! used, which costs a little compression and no correctness.

use std::hint::select_unpredictable;

use super::codes::MAX_CODES;

/// Any 16 bits name a slot, which spares each step a mask or a bounds check.
const SLOTS: usize = 1 << 16;
/// A slot holds the edge's index in its top byte, a generation in the next, and the child's code in
/// the low half. Clearing the trie starts a new generation, which outdates every slot without a write.
const GENERATION: u32 = 1 << 16;
/// Generations count down from this one, in which no edge is made.
const OLDEST: u32 = 0xFF * GENERATION;
const EMPTY: u32 = u32::MAX;

/// The memory for one dictionary.
pub struct Trie {
    slots: Vec<u32>,
    /// The current one, shifted as in a slot.
    generation: u32,
}

impl Default for Trie {
    fn default() -> Self {
        Self { slots: Vec::new(), generation: OLDEST }
    }
}

/// How much of a trie's table to use, in groups of 4096 slots.
#[derive(Clone, Copy, Debug)]
pub enum Capacity {
    /// It loses one edge in ten, which costs a true-colour frame 2%, but more of it stays in cache.
    Small = 5,
    /// It loses one in forty. Pixel art repeats its long strings, and misses them more.
    Large = 16,
}

/// How many parts of a busy image are compressed side by side.
pub(super) const PARTS: usize = 4;

/// The memory that the lossless coders work in.
pub type Tries = [Trie; PARTS];

/// An index as the trie looks for it: the index in the top byte, above the slot of its edge from node 0.
#[derive(Clone, Copy)]
pub(super) struct EdgeLabel(u32);

impl EdgeLabel {
    /// Each index's label. A lost edge would cut a long run short, so the `run_index` has a group of
    /// slots to itself.
    pub fn all(capacity: Capacity, run_index: Option<u8>) -> [Self; 256] {
        let last = capacity as usize - 1;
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
pub(super) struct TrieInUse<'a> {
    slots: &'a mut [u32; SLOTS],
    generation: &'a mut u32,
}

impl Trie {
    pub(super) fn cleared(&mut self) -> TrieInUse<'_> {
        self.slots.resize(SLOTS, EMPTY);
        let slots = self.slots.first_chunk_mut().expect("it has just been given that length");
        let mut trie = TrieInUse { slots, generation: &mut self.generation };
        trie.clear();
        trie
    }
}

impl TrieInUse<'_> {
    /// The code of string `node` plus the index of `label`.
    #[inline(always)]
    pub fn child(&self, node: u16, label: EdgeLabel) -> Option<u16> {
        u16::try_from(self.slots[label.slot(node.into())] ^ label.0 ^ *self.generation).ok()
    }

    /// Whether the edge's slot is free, rather than holding it or another.
    #[inline(always)]
    pub fn is_free(&self, node: u16, label: EdgeLabel) -> bool {
        self.slots[label.slot(node.into())] & OLDEST != *self.generation
    }

    #[inline(always)]
    pub fn insert(&mut self, node: u16, label: EdgeLabel, code: u16) {
        self.slots[label.slot(node.into())] = self.with_generation(code) ^ label.0;
    }

    /// `code` with the generation above it. In this form, one comparison with the next code tells whether
    /// a slot holds the wanted edge: one of an older generation, or of another index, is greater.
    pub fn with_generation(&self, code: u16) -> u32 {
        *self.generation | u32::from(code)
    }

    /// Follows an edge, or else adds it as the [`Self::with_generation`] `next_code` and starts again from
    /// `index`. Returns the node reached, of which the low half counts, and whether the edge is
    /// new. It does not branch: on real footage, no predictor can tell which it will be.
    #[inline(always)]
    pub fn follow_or_insert(
        &mut self,
        node: u32,
        (index, label): (u8, EdgeLabel),
        next_code: u32,
    ) -> (u32, bool) {
        let entry = &mut self.slots[label.slot(node)];
        let child = *entry ^ label.0;
        let is_new = child >= next_code;
        *entry = select_unpredictable(is_new, next_code, child) ^ label.0;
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
