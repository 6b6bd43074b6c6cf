//! The LZW dictionary as a trie, for coders that know which index they want.

use super::codes::MAX_CODES;

const EDGES: usize = MAX_CODES * 256;

/// Every node has a slot for every index, so a step is one load with no probing. Few slots are ever
/// set, so the ones in use stay in cache, and clearing undoes just those.
pub struct Trie {
    edges: Vec<u16>,
    used: Vec<u32>,
}

impl Default for Trie {
    fn default() -> Self {
        Self { edges: vec![0; EDGES], used: Vec::with_capacity(MAX_CODES) }
    }
}

impl Trie {
    /// The code of string `node` plus `index`, or zero, which no such string can have.
    #[inline(always)]
    pub(super) fn child(&self, node: u16, index: u8) -> u16 {
        self.edges[..EDGES][slot(node, index)]
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, node: u16, index: u8, code: u16) {
        let slot = slot(node, index);
        self.edges[..EDGES][slot] = code;
        self.used.push(slot as u32);
    }

    pub(super) fn clear(&mut self) {
        for slot in self.used.drain(..) {
            self.edges[slot as usize] = 0;
        }
    }
}

#[inline(always)]
fn slot(node: u16, index: u8) -> usize {
    (usize::from(index) * MAX_CODES) | (usize::from(node) % MAX_CODES)
}
