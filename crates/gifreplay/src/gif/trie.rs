//! The LZW dictionary as a trie, for coders that know which index they want.

use std::hint::select_unpredictable;

use super::codes::{MAX_CODES, UNUSED_CODE};

/// Sixteen groups of sixteen indices, and one for the index that makes runs.
const SLOTS: usize = 17 * MAX_CODES;
const EMPTY: u16 = u16::MAX;

/// An edge is a 12-bit node and an 8-bit index. Sixteen of those bits pick its slot, which holds the
/// other four beside the child's code. So a step is one load from a table that stays in cache.
///
/// About one edge in forty takes another's slot, and the strings that are lost are merely never used.
/// That would cut long runs short, so one index has slots of its own.
#[derive(Default)]
pub struct Trie(Vec<u16>);

/// The memory that the lossless coders work in.
pub type Tries = [Trie; 3];

/// A [`Trie`] in use.
pub(super) struct Edges<'a> {
    slots: &'a mut [u16; SLOTS],
    /// For each index, its slot for node 0 above its tag.
    places: [u32; 256],
}

impl Trie {
    pub(super) fn cleared(&mut self, run_index: Option<u8>) -> Edges<'_> {
        self.0.clear();
        self.0.resize(SLOTS, EMPTY);
        let places = std::array::from_fn(|index| {
            let group = if run_index == Some(index as u8) { 16 } else { index % 16 };
            ((group * MAX_CODES + index * 0x9E5 % MAX_CODES) << 4 | index >> 4) as u32
        });
        Edges {
            slots: self.0.first_chunk_mut().expect("it has just been given that length"),
            places,
        }
    }
}

impl Edges<'_> {
    /// The code of string `node` plus `index`.
    #[inline(always)]
    pub fn child(&self, node: u16, index: u8) -> Option<u16> {
        let (slot, tag) = self.place(node, index);
        let code = self.slots[slot] ^ tag;
        (code < UNUSED_CODE).then_some(code)
    }

    /// Whether the edge's slot is free, rather than holding it or another.
    #[inline(always)]
    pub fn has_room(&self, node: u16, index: u8) -> bool {
        self.slots[self.place(node, index).0] == EMPTY
    }

    #[inline(always)]
    pub fn insert(&mut self, node: u16, index: u8, code: u16) {
        let (slot, tag) = self.place(node, index);
        self.slots[slot] = code | tag;
    }

    /// Follows an edge, or else adds it as `code` and starts again from `index`. Returns the node
    /// reached and whether the edge is new. It does not branch: on real footage it is a coin toss.
    #[inline(always)]
    pub fn follow_or_insert(&mut self, node: u16, index: u8, code: u16) -> (u16, bool) {
        let (slot, tag) = self.place(node, index);
        let entry = &mut self.slots[slot];
        let child = *entry ^ tag;
        let is_new = child >= UNUSED_CODE;
        *entry = select_unpredictable(is_new, code, child) | tag;
        (select_unpredictable(is_new, index.into(), child), is_new)
    }

    pub fn clear(&mut self) {
        self.slots.fill(EMPTY);
    }

    #[inline(always)]
    fn place(&self, node: u16, index: u8) -> (usize, u16) {
        let place = self.places[usize::from(index)];
        (((place >> 4) ^ u32::from(node)) as usize, (place << 12) as u16)
    }
}
