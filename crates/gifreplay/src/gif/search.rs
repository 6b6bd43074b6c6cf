//! Lossy LZW: chooses the indices and compresses them in one step.
//!
//! Every code costs about the same, so a file is small when its strings are long. At each position a
//! beam search looks through the dictionary for the string that earns the most: each pixel that it
//! covers earns a reward, less its squared error. The errors are diffused, which leaves them at a
//! scale too fine to see.

use fearless_simd::{Level, Simd, dispatch, i16x16, i32x8, prelude::*, u32x8};

use super::{
    codes::CodeWriter,
    dictionary::{Children, Dictionary, Point, in_every_lane, in_lane_zero},
};

const MAX_BEAM: usize = 16;
const MAX_GROUPS: usize = 32;

/// What one pixel should look like, and how much that matters.
#[derive(Clone, Copy, Default)]
pub struct Goal {
    pub wanted: Point,
    /// What the transparent index would show.
    pub screen: Point,
    /// The squared error at which covering this pixel with a longer string gains nothing.
    pub reward: i32,
    /// The largest squared error allowed. Zero pins the pixel: it takes no diffused error either.
    pub limit: i32,
}

/// What stays the same over one image.
pub struct Search<'a> {
    pub level: Level,
    pub colours: &'a [Point],
    /// For each colour, the nearest ones, itself first. A string may start with any of them.
    pub neighbours: Vec<[u8; 14]>,
    pub transparent: Option<u8>,
    pub index_bits: u8,
    pub width: usize,
    /// How many strings are followed at once, 1 to 16.
    pub beam: usize,
    /// The sixty-fourths of an error that go right, below left, below and below right.
    pub diffusion: [i16; 4],
}

pub struct SearchLzw<'a> {
    search: Search<'a>,
    dictionary: &'a mut Dictionary,
    codes: CodeWriter,
    starts: Vec<[Children; 2]>,
    points: [Point; 256],
    /// The last string written, its first index, and the code that it will have with one more index.
    unfinished: Option<(u16, u8, u16)>,
    /// The error that each pixel takes from the row above.
    from_above: Vec<Point>,
    from_left: Point,
}

#[derive(Clone, Copy, Default)]
struct Path {
    code: u16,
    carry: Point,
    /// How much more error it has than the best path of its length.
    behind: i32,
}

const MAX_ERROR: i16 = 160;

#[inline(always)]
fn add(a: Point, b: Point) -> Point {
    std::array::from_fn(|i| a[i] + b[i])
}

#[inline(always)]
fn share(error: Point, sixty_fourths: i16) -> Point {
    error.map(|value| (value.clamp(-MAX_ERROR, MAX_ERROR) * sixty_fourths + 32) >> 6)
}

impl<'a> SearchLzw<'a> {
    pub fn new(dictionary: &'a mut Dictionary, search: Search<'a>) -> Self {
        dictionary.clear();
        let mut points = [[0; 4]; 256];
        points[..search.colours.len()].copy_from_slice(search.colours);
        let starts = search.neighbours.iter().map(|near| {
            let mut groups = [Children::NONE; 2];
            for (n, &index) in near.iter().take(search.colours.len()).enumerate() {
                groups[n / 7].set(1 + n % 7, points[usize::from(index)], index.into());
            }
            if let Some(index) = search.transparent {
                groups[0].set(0, [0; 4], index.into());
            }
            groups
        });
        Self {
            dictionary,
            codes: CodeWriter::new(search.index_bits),
            starts: starts.collect(),
            points,
            unfinished: None,
            from_above: Vec::new(),
            from_left: [0; 4],
            search,
        }
    }

    /// Codes whole rows, and says in `chosen` which index each pixel got. `nearest` finds a colour
    /// near a point.
    pub fn push(
        &mut self,
        goals: &[Goal],
        chosen: &mut [u8],
        mut nearest: impl FnMut(Point) -> u8,
    ) {
        self.from_above.resize(goals.len() + self.search.width + 1, [0; 4]);
        dispatch!(self.search.level, simd => self.code_rows(simd, goals, chosen, &mut nearest));
        self.from_above.drain(..goals.len());
    }

    pub fn finish(self) -> Vec<u8> {
        self.codes.finish()
    }

    #[inline(always)]
    fn code_rows<S: Simd>(
        &mut self,
        simd: S,
        goals: &[Goal],
        chosen: &mut [u8],
        nearest: &mut impl FnMut(Point) -> u8,
    ) {
        let mut at = 0;
        while at < goals.len() {
            // The unfinished string may be used at once by one that starts as it does. No other
            // string can reach it, so it is safe to add before the next index is chosen.
            if let Some((last, first, code)) = self.unfinished {
                self.dictionary.insert(last, first, self.point(first), code);
            }
            let start = nearest(wanted(&goals[at], self.from_above[at], self.from_left));
            let (code, length) =
                self.best_string(simd, start, &goals[at..], &self.from_above[at..]);
            let mut node = code;
            for index in chosen[at..at + length].iter_mut().rev() {
                let step = self.dictionary.nodes[usize::from(node)];
                (*index, node) = (step.index, step.parent);
            }
            let first = chosen[at];
            if let Some((last, guess, code)) = self.unfinished
                && guess != first
            {
                self.dictionary.remove(last, code);
                self.dictionary.insert(last, first, self.point(first), code);
            }
            self.unfinished = self.codes.write(code).map(|next| (code, first, next));
            if self.unfinished.is_none() {
                self.dictionary.clear();
            }
            for at in at..at + length {
                self.diffuse(at, &goals[at], chosen[at]);
            }
            at += length;
        }
    }

    #[inline(always)]
    fn point(&self, index: u8) -> Option<Point> {
        (Some(index) != self.search.transparent).then(|| self.points[usize::from(index)])
    }

    #[inline(always)]
    fn diffuse(&mut self, at: usize, goal: &Goal, index: u8) {
        let shown = self.point(index).unwrap_or(goal.screen);
        let wanted = wanted(goal, self.from_above[at], self.from_left);
        let error: Point = std::array::from_fn(|i| wanted[i] - shown[i]);
        let [right, below @ ..] = self.search.diffusion;
        self.from_left = share(error, right);
        let row_below = &mut self.from_above[at + self.search.width - 1..][..3];
        for (taken, part) in row_below.iter_mut().zip(below) {
            *taken = add(*taken, share(error, part));
        }
    }

    #[inline(always)]
    fn best_string<S: Simd>(
        &self,
        simd: S,
        start: u8,
        goals: &[Goal],
        from_above: &[Point],
    ) -> (u16, usize) {
        let mut paths = [Path::default(); MAX_BEAM];
        paths[0].carry = self.from_left;
        let mut count = 1;
        let (mut best, mut best_earned, mut earned) = ((u16::from(start), 1), i32::MIN, 0);
        let lanes = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut keys = [u32x8::splat(simd, 0); MAX_GROUPS];
        let mut misses = [[i16x16::splat(simd, 0); 2]; MAX_GROUPS];
        let mut groups = [&Children::NONE; MAX_GROUPS];
        let slack = (crate::t!(SLACK, 1.0) * 16.0) as i32;
        let give_up = (crate::t!(GIVEUP, 1.0) * 16.0) as i32;
        let wide = crate::t!(WIDE, 0.0) > 0.0;
        let chain = crate::t!(CHAIN, 1.0) > 0.0;
        for (depth, (goal, &above)) in goals.iter().zip(from_above).enumerate() {
            let screen = in_lane_zero(simd, goal.screen);
            let limit = if depth == 0 && goal.limit != 0 { 1 << 22 } else { goal.limit };
            let mut seen = 0;
            for path in &paths[..count] {
                let wanted = in_every_lane(simd, wanted(goal, above, path.carry));
                let mut at = usize::from(path.code);
                let mut group = if depth == 0 {
                    &self.starts[usize::from(start)][0]
                } else {
                    &self.dictionary.groups[at]
                };
                while seen < MAX_GROUPS {
                    let [xy, z] = group.misses(simd, wanted, screen);
                    let error = xy.pairwise_dot_product(xy) + z.pairwise_dot_product(z);
                    let key = ((error + path.behind) << 8) | (lanes + (seen * 8) as i32);
                    keys[seen] = (key | error.simd_gt(limit).to_vector()).bitcast();
                    (misses[seen], groups[seen]) = ([xy, z], group);
                    seen += 1;
                    if depth == 0 {
                        if seen == 2 || !wide {
                            break;
                        }
                        group = &self.starts[usize::from(start)][1];
                        continue;
                    }
                    at = self.dictionary.nodes[at].older.into();
                    if at == 0 || !chain {
                        break;
                    }
                    group = &self.dictionary.groups[at];
                }
            }
            count = 0;
            let (mut floor, mut least) = (0u32, 0);
            while count < self.search.beam {
                let mut smallest = u32x8::splat(simd, u32::MAX);
                for &key in &keys[..seen] {
                    smallest = smallest.min(key - floor);
                }
                let key = smallest.reduce_min().wrapping_add(floor);
                if key == u32::MAX {
                    break;
                }
                let error = (key >> 8) as i32;
                if count == 0 {
                    least = error;
                } else if error - least > goal.reward * slack / 16 {
                    break;
                }
                let (group, lane) = ((key as usize >> 3) % MAX_GROUPS, key as usize % 8);
                let [xy, z] = &misses[group];
                let miss = [xy[lane * 2], xy[lane * 2 + 1], z[lane * 2], 0];
                paths[count] = Path {
                    code: groups[group].code(lane),
                    carry: share(miss, self.search.diffusion[0]),
                    behind: error - least,
                };
                count += 1;
                floor = key + 1;
                if count == seen * 8 {
                    break;
                }
            }
            if count == 0 {
                break;
            }
            earned += goal.reward - least;
            if earned >= best_earned {
                (best, best_earned, earned) = ((paths[0].code, depth + 1), 0, 0);
            } else if -earned > goal.reward * give_up / 16 {
                break;
            }
        }
        best
    }
}

#[inline(always)]
fn wanted(goal: &Goal, from_above: Point, from_left: Point) -> Point {
    let diffused = add(from_above, from_left).map(|value| value & -i16::from(goal.limit != 0));
    add(goal.wanted, diffused)
}
