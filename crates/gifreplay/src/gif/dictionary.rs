//! The LZW dictionary as a trie of colours, for a coder that will take any index that looks right.

use super::codes::{MAX_CODES, UNUSED_CODE};

/// A colour as a point whose squared distances are errors. The fourth value is unused.
/// Coordinates are from -512 to 511, and the second is at least -212.
pub type Point = [i16; 4];

/// Coordinates are kept shifted up by this much.
pub(super) const SCALE_BITS: u32 = 6;
/// As a second coordinate, it is at least 300 from every point.
const NOWHERE: i16 = i16::MIN;
/// Lane 0 is for the transparent index, whose colour differs from pixel to pixel.
const COLOUR_LANES: u16 = 7;

/// Up to eight children of a node, in one cache line, laid out so that one pass measures them all.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Children {
    /// Each child's first two coordinates.
    pub xy: [[i16; 2]; 8],
    /// Each child's third coordinate, and its code.
    pub z_code: [[i16; 2]; 8],
}

impl Children {
    pub const NONE: Self = Self { xy: [[0, NOWHERE]; 8], z_code: [[0, UNUSED_CODE as i16]; 8] };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [x, y, z, _]: Point, code: u16) {
        self.xy[lane % 8] = [x << SCALE_BITS, y << SCALE_BITS];
        self.z_code[lane % 8] = [z << SCALE_BITS, code as i16];
    }

    #[inline(always)]
    fn is_free(&self, lane: usize) -> bool {
        self.xy[lane % 8][1] == NOWHERE
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The string's last eight indices, with the last in the top byte.
    tail: u64,
    /// The code of the string without its last index.
    parent: u16,
    /// How many of its children are colours.
    colours: u16,
}

/// A node keeps seven colours. Later ones get their codes, as a decoder expects, but are not found.
#[derive(Default)]
pub struct Dictionary {
    children: Vec<Children>,
    nodes: Vec<Node>,
}

impl Dictionary {
    /// Leaves only the strings of one index. Call it before anything else.
    pub(super) fn clear(&mut self) {
        self.children.resize(MAX_CODES, Children::NONE);
        self.nodes.resize(MAX_CODES, Node::default());
        self.children[..256].fill(Children::NONE);
        for (index, node) in (0..256).zip(&mut self.nodes) {
            *node = Node { tail: index << 56, ..Node::default() };
        }
    }

    #[inline(always)]
    pub(super) fn children(&self, code: u32) -> &Children {
        &self.children[..MAX_CODES][code as usize % MAX_CODES]
    }

    /// Makes `code` the string `parent` plus `index`, whose colour is `point`, or `None` if it is
    /// the transparent index.
    #[inline(always)]
    pub(super) fn insert(&mut self, parent: u16, index: u8, point: Option<Point>, code: u16) {
        let (children, nodes) = (&mut self.children[..MAX_CODES], &mut self.nodes[..MAX_CODES]);
        let (at, new) = (usize::from(parent) % MAX_CODES, usize::from(code) % MAX_CODES);
        children[new] = Children::NONE;
        nodes[new] =
            Node { tail: nodes[at].tail >> 8 | u64::from(index) << 56, parent, colours: 0 };
        // Starting each node at another lane spreads the search's candidates over all of them.
        let colour_lane = 1 + (parent + nodes[at].colours * 3) % COLOUR_LANES;
        let lane = if point.is_some() { colour_lane.into() } else { 0 };
        if children[at].is_free(lane) {
            children[at].set(lane, point.unwrap_or_default(), code);
            nodes[at].colours += u16::from(point.is_some());
        }
    }

    /// Writes the last indices of string `code`, to fill `indices` from `start`. The seven bytes
    /// after them must exist, and are overwritten.
    #[inline(always)]
    pub(super) fn spell(&self, code: u16, indices: &mut [u8], start: usize, length: usize) {
        let nodes = &self.nodes[..MAX_CODES];
        let mut node = nodes[usize::from(code) % MAX_CODES];
        let mut left = length;
        while left > 8 {
            left -= 1;
            indices[start + left] = (node.tail >> 56) as u8;
            node = nodes[usize::from(node.parent) % MAX_CODES];
        }
        indices[start..start + 8].copy_from_slice(&(node.tail >> (64 - 8 * left)).to_le_bytes());
    }
}
