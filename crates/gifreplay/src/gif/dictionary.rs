//! The LZW dictionary as a trie of colours, for a coder that will take any index that looks right.

use fearless_simd::{Simd, i16x16, i32x8, prelude::*};

use super::codes::MAX_CODES;

/// A colour as a point whose squared distances are errors. The fourth value is zero.
pub type Point = [i16; 4];

/// Far from every colour, yet near enough that a squared distance fits.
const NOWHERE: i16 = 12_000;
const LANES: usize = 8;

/// Up to eight children of a node, laid out so that one pass measures them all. Lane 0 is for the
/// transparent index, whose colour is whatever the screen shows at that pixel.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Children {
    /// Each child's first two coordinates.
    xy: [[i16; 2]; LANES],
    /// Each child's third coordinate, and its code.
    z_code: [[i16; 2]; LANES],
}

impl Children {
    pub const NONE: Self = Self { xy: [[NOWHERE, 0]; LANES], z_code: [[0; 2]; LANES] };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [x, y, z, _]: Point, code: u16) {
        self.xy[lane % LANES] = [x, y];
        self.z_code[lane % LANES] = [z, code as i16];
    }

    #[inline(always)]
    pub fn code(&self, lane: usize) -> u16 {
        self.z_code[lane % LANES][1] as u16
    }

    /// How far each child's colour is from `wanted`, where `screen` is from [`in_lane_zero`].
    #[inline(always)]
    pub fn misses<S: Simd>(
        &self,
        simd: S,
        wanted: [i16x16<S>; 2],
        screen: [i16x16<S>; 2],
    ) -> [i16x16<S>; 2] {
        let xy = i16x16::from_slice(simd, self.xy.as_flattened());
        let z_code = i16x16::from_slice(simd, self.z_code.as_flattened());
        let z = z_code & i32x8::splat(simd, 0xFFFF).bitcast::<i16x16<S>>();
        [wanted[0] - (xy + screen[0]), wanted[1] - (z + screen[1])]
    }
}

/// A point in the layout of [`Children`], in every lane.
#[inline(always)]
pub(super) fn in_every_lane<S: Simd>(simd: S, [x, y, z, w]: Point) -> [i16x16<S>; 2] {
    let pair = |low: i16, high: i16| i32::from(low as u16) | (i32::from(high) << 16);
    [i32x8::splat(simd, pair(x, y)).bitcast(), i32x8::splat(simd, pair(z, w)).bitcast()]
}

/// A point in the layout of [`Children`], in the transparent lane alone.
#[inline(always)]
pub(super) fn in_lane_zero<S: Simd>(simd: S, point: Point) -> [i16x16<S>; 2] {
    let lane: i16x16<S> = i32x8::load_array(simd, [-1, 0, 0, 0, 0, 0, 0, 0]).bitcast();
    let [xy, z] = in_every_lane(simd, point);
    [xy & lane, z & lane]
}

/// What a code stands for, and where its node's other children are.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub parent: u16,
    pub index: u8,
    /// Lanes used in the newest group of children, not counting the transparent one.
    colours: u8,
    /// The group of children that filled up before this one, or zero.
    pub older: u16,
}

/// Groups 0 to 4095 belong to those codes. A group that fills up moves to a place after them.
pub struct Dictionary {
    pub(super) groups: Vec<Children>,
    pub(super) nodes: Vec<Node>,
}

impl Default for Dictionary {
    fn default() -> Self {
        Self { groups: vec![Children::NONE; MAX_CODES], nodes: vec![Node::default(); MAX_CODES] }
    }
}

impl Dictionary {
    pub(super) fn clear(&mut self) {
        self.groups.truncate(MAX_CODES);
        self.nodes.truncate(MAX_CODES);
        self.groups[..256].fill(Children::NONE);
        for (index, node) in (0..=255).zip(&mut self.nodes) {
            *node = Node { index, ..Node::default() };
        }
    }

    /// Makes `code` the string `parent` plus `index`, whose colour is `point`, or `None` if it is
    /// the transparent index.
    #[inline(always)]
    pub(super) fn insert(&mut self, parent: u16, index: u8, point: Option<Point>, code: u16) {
        self.groups[usize::from(code)] = Children::NONE;
        self.nodes[usize::from(code)] = Node { parent, index, colours: 0, older: 0 };
        let at = usize::from(parent);
        let Some(point) = point else {
            // A string that is there twice keeps its older code, which has the longer strings.
            if self.groups[at].code(0) == 0 {
                self.groups[at].set(0, [0; 4], code);
            }
            return;
        };
        if usize::from(self.nodes[at].colours) == LANES - 1 {
            self.make_room(at);
        }
        self.nodes[at].colours += 1;
        self.groups[at].set(self.nodes[at].colours.into(), point, code);
    }

    /// Takes back the last [`Self::insert`].
    #[inline(always)]
    pub(super) fn remove(&mut self, parent: u16, code: u16) {
        let (group, node) =
            (&mut self.groups[usize::from(parent)], &mut self.nodes[usize::from(parent)]);
        for lane in [0, usize::from(node.colours)] {
            if group.code(lane) == code {
                group.set(lane, [NOWHERE, 0, 0, 0], 0);
                node.colours -= u8::from(lane != 0);
            }
        }
    }

    #[cold]
    fn make_room(&mut self, at: usize) {
        let mut full = self.groups[at];
        self.groups[at] = Children::NONE;
        self.groups[at].xy[0] = std::mem::replace(&mut full.xy[0], [NOWHERE, 0]);
        self.groups[at].z_code[0] = full.z_code[0];
        let older = self.groups.len() as u16;
        self.groups.push(full);
        self.nodes.push(self.nodes[at]);
        self.nodes[at] = Node { colours: 0, older, ..self.nodes[at] };
    }
}
