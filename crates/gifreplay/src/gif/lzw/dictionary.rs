//! The LZW dictionary as a trie of colours, for a coder that will take any index that looks right.
//!
//! A *node* is a string, and its *children* are that string plus one more index. The search must
//! measure a pixel against all of a node's children at once, so a node stores their colours side by
//! side, one to each *lane* of a vector.

use std::hint::select_unpredictable;

use super::codes::MAX_CODES;

/// A colour as a point whose squared distances are errors. The fourth value is unused.
/// Coordinates are from -512 to 511, and the second is at least -210.
pub type Point = [i16; 4];

/// Coordinates are stored shifted up by this much, so that their squares leave room for a code below.
pub(super) const SCALE_BITS: u32 = 6;
/// The second coordinate of a lane with no child. It is over 300 from every point, so it never matches.
const NOWHERE: i16 = i16::MIN;
/// How many indices [`ColourTrie::spell`] writes at once.
pub(super) const CHUNK: usize = 8;
/// Orders in which a node fills its colours' lanes, from the low digit. Starting each node at another
/// lane spreads the search's candidates over all of them.
const LANE_ORDERS: [u32; 8] = [
    0x526_3741, 0x637_4152, 0x741_5263, 0x152_6374, 0x263_7415, 0x374_1526, 0x415_2637, 0x152_6374,
];

/// Up to eight children of a node, in one cache line, laid out so that one pass measures them all.
/// Lane 0 is for the transparent index, whose colour differs from pixel to pixel.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Children {
    /// Each child's first two coordinates.
    pub xy: [[i16; 2]; 8],
    /// Each child's third coordinate, and its code less the node's.
    pub z_code: [[i16; 2]; 8],
}

impl Children {
    pub const NONE: Self = Self { xy: [[0, NOWHERE]; 8], z_code: [[0; 2]; 8] };

    /// `point` is shifted by [`SCALE_BITS`], and zero in lane 0.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, [x, y, z, _]: Point, code_step: u16) {
        self.xy[lane % 8] = [x, y];
        self.z_code[lane % 8] = [z, code_step as i16];
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The string's last 1 to [`CHUNK`] indices, the first in the low byte.
    chunk: u64,
    /// The code of the string without its last chunk. All of its own chunks are full.
    base: u16,
    /// What is left of one of the [`LANE_ORDERS`].
    free_lanes: u32,
}

/// The memory for [`ColourTrie`].
#[derive(Default)]
pub struct Dictionary {
    children: Vec<Children>,
    nodes: Vec<Node>,
    lengths: Vec<u16>,
    child_bits: Vec<u32>,
}

/// A [`Dictionary`] in use. A node keeps seven children with colours. Later ones get their codes, as
/// a decoder expects, but the search never finds them.
pub(super) struct ColourTrie<'a> {
    children: &'a mut [Children; MAX_CODES],
    nodes: &'a mut [Node; MAX_CODES],
    /// These are apart from the nodes so that they stay in the fastest cache.
    lengths: &'a mut [u16; MAX_CODES],
    child_bits: &'a mut [u32; MAX_CODES],
}

impl Dictionary {
    pub(super) fn cleared(&mut self) -> ColourTrie<'_> {
        let mut strings = ColourTrie {
            children: for_every_code(&mut self.children, Children::NONE),
            nodes: for_every_code(&mut self.nodes, Node::default()),
            lengths: for_every_code(&mut self.lengths, 1),
            child_bits: for_every_code(&mut self.child_bits, 0),
        };
        strings.clear();
        strings
    }
}

fn for_every_code<T: Clone>(memory: &mut Vec<T>, value: T) -> &mut [T; MAX_CODES] {
    memory.resize(MAX_CODES, value);
    memory.first_chunk_mut().expect("it has just been given that length")
}

/// An index's place in a set of 32 bits. Several indices share each, so a set may seem to have more.
pub(super) fn index_bit(index: u8) -> u32 {
    1 << (index % 32)
}

impl ColourTrie<'_> {
    /// Leaves only the strings of one index.
    pub fn clear(&mut self) {
        self.children[..256].fill(Children::NONE);
        self.lengths[..256].fill(1);
        self.child_bits.fill(0);
        for (index, node) in self.nodes[..256].iter_mut().enumerate() {
            let free_lanes = LANE_ORDERS[index % 8];
            *node = Node { chunk: index as u64, free_lanes, ..Node::default() };
        }
    }

    /// Only the low bits of `key` count.
    #[inline(always)]
    pub fn children(&self, key: u32) -> &Children {
        &self.children[key as usize % MAX_CODES]
    }

    /// The [`index_bit`]s of a string's children. Only the low bits of `key` count.
    #[inline(always)]
    pub fn child_bits(&self, key: u32) -> u32 {
        self.child_bits[key as usize % MAX_CODES]
    }

    /// The code of a string plus the transparent index, if the dictionary has it.
    #[inline(always)]
    pub fn transparent_child(&self, code: u16) -> Option<u16> {
        let step = self.children(code.into()).z_code[0][1] as u16;
        (step > 0).then_some(code + step)
    }

    #[inline(always)]
    pub fn length(&self, code: u16) -> usize {
        self.lengths[usize::from(code) % MAX_CODES].into()
    }

    /// Makes `code` the string `parent` plus `index`, which has a `colour` shifted by [`SCALE_BITS`]
    /// or is transparent. It does not branch: no predictor can tell which nodes are full.
    #[inline(always)]
    pub fn insert(&mut self, parent: u16, index: u8, colour: Option<Point>, code: u16) {
        let (at, new) = (usize::from(parent) % MAX_CODES, usize::from(code) % MAX_CODES);
        let has_transparent = self.transparent_child(parent).is_some();
        let (node, is_colour) = (&mut self.nodes[at], colour.is_some());
        let lane = select_unpredictable(is_colour, node.free_lanes as usize % 8, 0);
        let is_free = (lane > 0) | !(is_colour | has_transparent);
        node.free_lanes >>= 4 * u32::from(is_colour);
        self.child_bits[at] |= index_bit(index);
        let (point, length) = (colour.unwrap_or_default(), self.lengths[at] % CHUNK as u16);
        self.lengths[new] = self.lengths[at] + 1;
        self.nodes[new] = Node {
            chunk: select_unpredictable(length > 0, node.chunk, 0)
                | u64::from(index) << (8 * length),
            base: select_unpredictable(length > 0, node.base, parent),
            free_lanes: LANE_ORDERS[new % 8],
        };
        self.children[select_unpredictable(is_free, at, new)].set(lane, point, code - parent);
        self.children[new] = Children::NONE;
    }

    /// Writes the indices of string `code` so that it ends at `end`, as far back as `start`. Up to a [`CHUNK`] after
    /// it is overwritten, and as much before `start` if the string is longer than that.
    #[inline(always)]
    pub fn spell(&self, mut code: u16, indices: &mut [u8], start: usize, mut end: usize) {
        loop {
            let node = &self.nodes[usize::from(code) % MAX_CODES];
            end -= (self.length(code) - 1) % CHUNK + 1;
            indices[end..][..CHUNK].copy_from_slice(&node.chunk.to_le_bytes());
            if end <= start {
                return;
            }
            code = node.base;
        }
    }
}
