//! Splits a frame into literals and matches, greedily.
//!
//! It *probes* the frame at intervals. Each probe tries six distances: the same pixel a frame ago,
//! the row above, the last two distances used, the last one used in this column, and one from a
//! hash table. Games move things in blocks, so the hash table only has to find a block's first match.

use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use super::{
    colour::hash,
    sequences::{LzSequence, MIN_MATCH, Sequences},
    window::{LANES, PixelWindow, load},
};

/// Literals in a flat area cost almost nothing, so a match is used only if its length times its
/// [`detail`] is at least this.
const MIN_MATCH_GAIN: usize = 40;
/// Inside a match, a pattern is hashed every this many pixels, so that a still area can be found
/// again when it starts to move.
const HASH_STRIDE: usize = 61 * LANES;

/// The low bits of a hash table entry are a *tag*: more bits of the hash, which rule out most false
/// hits. The other 25 hold a position, which is enough for a window of two 4K frames.
const TAG_BITS: u32 = 7;
const TAG: u32 = (1 << TAG_BITS) - 1;

/// How quickly the probes move apart where nothing matches, as in LZ4's acceleration. A match is
/// extended backwards to its start, so only short ones are missed.
struct SkipRate {
    /// The widest skip grows by one pixel for every `1 << shift` literals since the last match.
    shift: u32,
    /// The limit of that growth.
    max_skip: usize,
}

const DENSE: SkipRate = SkipRate { shift: 5, max_skip: 40 };
const SPARSE: SkipRate = SkipRate { shift: 2, max_skip: 96 };
/// Dense probing takes a fifth more time. It is used only where literals are costly, and at least
/// one pixel in this many of the last frame was in a match that had moved.
const DENSE_SHARE: usize = 16;

#[derive(Default)]
pub(super) struct MatchFinder {
    /// By a pattern's hash, the position where it was last seen.
    table: Vec<u32>,
    /// The position of the window's first word. Positions run on from frame to frame, so that the
    /// table stays valid when the window moves.
    origin: u32,
    /// The distance last used in each column of eight pixels.
    column_distances: Vec<u32>,
    is_sparse: bool,
}

impl MatchFinder {
    pub(super) fn new(width: usize, pixels: usize) -> Self {
        let table = vec![0; (pixels / 8).next_power_of_two()];
        Self {
            table,
            origin: 0,
            column_distances: vec![1; width.div_ceil(LANES)],
            is_sparse: false,
        }
    }

    /// Says whether the next frame's literals are likely to cost little.
    pub(super) fn expect_cheap_literals(&mut self, are_cheap: bool) {
        self.is_sparse |= are_cheap;
    }

    pub(super) fn find(
        &mut self,
        level: Level,
        window: &PixelWindow,
        is_key: bool,
        sequences: &mut Sequences,
    ) {
        sequences.list.clear();
        self.origin = self.origin.wrapping_add(window.start() as u32);
        dispatch!(level, simd => self.scan(simd, window, is_key, &mut sequences.list));
    }

    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        window: &PixelWindow,
        is_key: bool,
        sequences: &mut Vec<LzSequence>,
    ) {
        let (words, up, start, end) =
            (&window.words[..], window.up(), window.start(), window.end());
        let still = if is_key { 1 } else { start };
        let (mut at, mut row, mut literals_from) = (start, start, start);
        let (mut last, mut before_last) = (still, up);
        let SkipRate { shift, max_skip } = if self.is_sparse { SPARSE } else { DENSE };
        let mut moved_pixels = 0;
        while at + MIN_MATCH <= end {
            while at >= row + up {
                row += up;
            }
            let column = (at - row) / LANES;
            let hashed = self.insert_hash(simd, words, at);
            let candidates =
                [still, up, last, before_last, self.column_distances[column] as usize, hashed];
            let (from, to, distance) = longest(simd, words, candidates, literals_from, at, end);
            if to == at || (to - from) * detail(simd, words, at, up) < MIN_MATCH_GAIN {
                // The stride varies, or the probes of two equal rows could stay out of phase.
                let skip = ((at - literals_from) >> shift).min(max_skip);
                at += LANES + skip * hash((at as u32).wrapping_mul(at as u32), 8) / 256;
                continue;
            }

            let literals = (from - literals_from) as u32;
            sequences.push(LzSequence {
                literals,
                len: (to - from) as u32,
                distance: distance as u32,
            });
            if distance != still && distance != up {
                moved_pixels += to - from;
                let columns = from.saturating_sub(row) / LANES..(to - row).min(up).div_ceil(LANES);
                self.column_distances[columns].fill(distance as u32);
                if distance != last {
                    (last, before_last) = (distance, last);
                }
            }
            for inside in (at + HASH_STRIDE..to).step_by(HASH_STRIDE) {
                self.insert_hash(simd, words, inside);
            }
            (at, literals_from) = (to, to);
        }
        sequences.push(LzSequence { literals: (end - literals_from) as u32, len: 0, distance: 1 });
        self.is_sparse = moved_pixels < window.len() / DENSE_SHARE;
    }

    /// Records a pattern near `at`, and returns the distance back to where it was last seen.
    ///
    /// Of eight neighbouring patterns it takes the one with the lowest hash: a *minimizer*. That
    /// depends on the pixels and not on their position, so it tends to be the same after they move.
    #[inline(always)]
    fn insert_hash<S: Simd>(&mut self, simd: S, words: &[u32], at: usize) -> usize {
        let near = &words[at..at + 2 * LANES];
        let mut mixed = load(simd, near, 0);
        for offset in [2, 5, 7] {
            mixed = (mixed << 3) + load(simd, near, offset);
        }
        let lanes = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let lowest = ((mixed * 0x9E37_79B1) & !7 | lanes).reduce_min();
        let slot = (lowest >> 12) as usize & (self.table.len() - 1);
        let place = self.origin.wrapping_add(at as u32 + (lowest & 7));
        let entry = place << TAG_BITS | lowest >> 4 & TAG;
        let difference = entry.wrapping_sub(std::mem::replace(&mut self.table[slot], entry));
        // A different tag means a different pattern. Checking it would cost a cache miss, so the
        // harmless distance 1 is returned instead.
        std::hint::select_unpredictable(difference & TAG == 0, difference >> TAG_BITS, 1) as usize
    }
}

/// The start, end and distance of the match through `at` that reaches furthest. It is empty if no
/// candidate repeats the eight pixels there.
#[inline(always)]
fn longest<S: Simd>(
    simd: S,
    words: &[u32],
    candidates: [usize; 6],
    earliest: usize,
    at: usize,
    end: usize,
) -> (usize, usize, usize) {
    let (here, before) = (load(simd, words, at), &words[..at + LANES - 1]);
    // Gathered without branching: which of them match is unpredictable.
    let mut matching = 0u32;
    for (index, distance) in candidates.into_iter().enumerate() {
        let from = at.wrapping_sub(distance).min(at - 1);
        let there = u32x8::from_slice(simd, &before[from..from + LANES]);
        matching |= u32::from(here.simd_eq(there).all_true() & (from == at.wrapping_sub(distance)))
            << index;
    }
    let (mut to, mut best) = (at, 0);
    while matching != 0 {
        let distance = candidates[matching.trailing_zeros() as usize];
        matching &= matching - 1;
        if words[to] == words[to - distance] {
            let reach = extend_forward(simd, words, at, distance, end);
            (to, best) = if reach > to { (reach, distance) } else { (to, best) };
        }
    }
    let from = if to > at { extend_back(simd, words, at, best, earliest) } else { at };
    (from, to, best)
}

/// How costly the eight pixels at `at` would be as literals, from 1 to 9. It counts those that equal
/// neither the pixel to the left nor the one above.
#[inline(always)]
fn detail<S: Simd>(simd: S, words: &[u32], at: usize, up: usize) -> usize {
    let here = load(simd, words, at);
    let repeats =
        here.simd_eq(load(simd, words, at - 1)) | here.simd_eq(load(simd, words, at - up));
    LANES + 1 - repeats.to_bitmask().count_ones() as usize
}

/// Where the words from `at` stop equalling those `distance` before them.
#[inline(always)]
fn extend_forward<S: Simd>(
    simd: S,
    words: &[u32],
    at: usize,
    distance: usize,
    end: usize,
) -> usize {
    const WIDE: usize = 2 * LANES;
    let ours = words[at..end + WIDE - 1].as_chunks::<WIDE>().0;
    let theirs = words[at - distance..].as_chunks::<WIDE>().0;
    for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        let low = load(simd, ours, 0).simd_eq(load(simd, theirs, 0));
        let high = load(simd, ours, LANES).simd_eq(load(simd, theirs, LANES));
        if !(low & high).all_true() {
            let equal = low.to_bitmask() | high.to_bitmask() << LANES;
            return end.min(at + index * WIDE + equal.trailing_ones() as usize);
        }
    }
    end
}

/// Where the words before `at` start equalling those `distance` before them.
#[inline(always)]
fn extend_back<S: Simd>(
    simd: S,
    words: &[u32],
    mut at: usize,
    distance: usize,
    earliest: usize,
) -> usize {
    while at > earliest && at >= distance + LANES {
        let equal = load(simd, words, at - LANES).simd_eq(load(simd, words, at - LANES - distance));
        let len = (equal.to_bitmask() as u8).leading_ones() as usize;
        at -= len;
        if len < LANES {
            break;
        }
    }
    at.max(earliest)
}
