//! Finds the runs of pixels that repeat earlier ones.
//!
//! Games move things in blocks, so the distance that worked just before or just above usually
//! works again. A hash table finds the first of each.

use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use super::{
    canvas::Canvas,
    colour::hash,
    copies::{Copies, MIN_COPY, Step},
};

const LANES: usize = 8;
/// Flat literals cost almost nothing, so a copy pays only if its length times its detail is this much.
const LEAST_WORTH: usize = 40;
/// Inside copies, a pattern this often is hashed, to find it again if it starts to move.
const COPIED_STRIDE: usize = 61 * LANES;

/// The low bits of a table entry hold more of the hash. The rest reach across two frames of 4K.
const TAG_BITS: u32 = 7;
const TAG: u32 = (1 << TAG_BITS) - 1;

/// Where nothing repeats, the probes spread out. A copy is followed back to its start, so only
/// short ones are missed.
struct Spread {
    /// It grows by one for every two to this power of literals.
    slowness: u32,
    most: usize,
}

/// Looking closely costs a fifth more time. It pays where literals are dear and the last frame had
/// at least this share of its pixels copied from afar.
const CLOSE_LOOK_SHARE: usize = 16;
const CLOSE_LOOK: Spread = Spread { slowness: 5, most: 40 };
const GLANCE: Spread = Spread { slowness: 2, most: 96 };

#[derive(Default)]
pub(super) struct Matcher {
    /// By hash, where a pattern was last seen, on a count of words that runs on from frame to frame.
    seen: Vec<u32>,
    origin: u32,
    /// The distance last used in each column of eight pixels.
    hints: Vec<u32>,
    glances: bool,
}

impl Matcher {
    pub(super) fn new(width: usize, pixels: usize) -> Self {
        let seen = vec![0; (pixels / 8).next_power_of_two()];
        Self { seen, origin: 0, hints: vec![1; width.div_ceil(LANES)], glances: false }
    }

    /// Says whether the next frame's literals are likely to cost little.
    pub(super) fn expect_cheap_literals(&mut self, are_cheap: bool) {
        self.glances |= are_cheap;
    }

    pub(super) fn find(
        &mut self,
        level: Level,
        canvas: &Canvas,
        is_key: bool,
        copies: &mut Copies,
    ) {
        copies.steps.clear();
        self.origin = self.origin.wrapping_add(canvas.start() as u32);
        dispatch!(level, simd => self.scan(simd, canvas, is_key, &mut copies.steps));
    }

    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, canvas: &Canvas, is_key: bool, steps: &mut Vec<Step>) {
        let (words, up, start, end) =
            (&canvas.words[..], canvas.up(), canvas.start(), canvas.end());
        let still = if is_key { 1 } else { start };
        let (mut at, mut row, mut literals_from) = (start, start, start);
        let (mut last, mut before_last) = (still, up);
        let Spread { slowness, most } = if self.glances { GLANCE } else { CLOSE_LOOK };
        let mut from_afar = 0;
        while at + MIN_COPY <= end {
            while at >= row + up {
                row += up;
            }
            let column = (at - row) / LANES;
            let hashed = self.remember(simd, words, at);
            let candidates = [still, up, last, before_last, self.hints[column] as usize, hashed];
            let (from, to, distance) = longest(simd, words, candidates, literals_from, at, end);
            if to == at || (to - from) * detail(simd, words, at, up) < LEAST_WORTH {
                // Uneven steps, or the probes of two equal rows could miss each other all along.
                let spread = ((at - literals_from) >> slowness).min(most);
                at += LANES + spread * hash((at as u32).wrapping_mul(at as u32), 8) / 256;
                continue;
            }

            let literals = (from - literals_from) as u32;
            steps.push(Step { literals, len: (to - from) as u32, distance: distance as u32 });
            if distance != still && distance != up {
                from_afar += to - from;
                let columns = from.saturating_sub(row) / LANES..(to - row).min(up).div_ceil(LANES);
                self.hints[columns].fill(distance as u32);
                if distance != last {
                    (last, before_last) = (distance, last);
                }
            }
            for inside in (at + COPIED_STRIDE..to).step_by(COPIED_STRIDE) {
                self.remember(simd, words, inside);
            }
            (at, literals_from) = (to, to);
        }
        steps.push(Step { literals: (end - literals_from) as u32, len: 0, distance: 1 });
        self.glances = from_afar < canvas.len() / CLOSE_LOOK_SHARE;
    }

    /// Records a pattern near `at`, and returns the distance back to where it was last seen.
    ///
    /// Of eight neighbouring patterns it takes the one with the lowest hash. The choice depends on
    /// the pixels and not on their place, so it tends to be the same one after they have moved.
    #[inline(always)]
    fn remember<S: Simd>(&mut self, simd: S, words: &[u32], at: usize) -> usize {
        let near = &words[at..at + 2 * LANES];
        let mut mixed = load(simd, near, 0);
        for offset in [2, 5, 7] {
            mixed = (mixed << 3) + load(simd, near, offset);
        }
        let lanes = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let lowest = ((mixed * 0x9E37_79B1) & !7 | lanes).reduce_min();
        let slot = (lowest >> 12) as usize & (self.seen.len() - 1);
        let place = self.origin.wrapping_add(at as u32 + (lowest & 7));
        let entry = place << TAG_BITS | lowest >> 4 & TAG;
        let difference = entry.wrapping_sub(std::mem::replace(&mut self.seen[slot], entry));
        // Looking at another pattern's place would cost a cache miss for nothing.
        std::hint::select_unpredictable(difference & TAG == 0, difference >> TAG_BITS, 1) as usize
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[u32], at: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &words[at..at + LANES])
}

/// The start, end and distance of the copy through `at` that reaches furthest. It is empty if no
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
            let reach = reach_forward(simd, words, at, distance, end);
            (to, best) = if reach > to { (reach, distance) } else { (to, best) };
        }
    }
    let from = if to > at { reach_back(simd, words, at, best, earliest) } else { at };
    (from, to, best)
}

/// One more than the number of the eight pixels at `at` that equal neither neighbour.
#[inline(always)]
fn detail<S: Simd>(simd: S, words: &[u32], at: usize, up: usize) -> usize {
    let here = load(simd, words, at);
    let repeats =
        here.simd_eq(load(simd, words, at - 1)) | here.simd_eq(load(simd, words, at - up));
    LANES + 1 - repeats.to_bitmask().count_ones() as usize
}

/// Where the words from `at` stop equalling those `distance` before them.
#[inline(always)]
fn reach_forward<S: Simd>(simd: S, words: &[u32], at: usize, distance: usize, end: usize) -> usize {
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
fn reach_back<S: Simd>(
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
