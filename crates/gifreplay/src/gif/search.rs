//! Lossy LZW: chooses the indices and compresses them in one step.
//!
//! Every code costs about the same, so a file is small when its strings are long. At each position a
//! beam search looks through the dictionary for the string that earns the most: each pixel that it
//! covers earns a reward, less its squared error.
//!
//! The beam has no branches and sorts nothing. A candidate is one number, its error above its code,
//! and of the children of all the strings in the beam, the best in each SIMD lane survives.

use fearless_simd::{Level, Simd, dispatch, i16x16, prelude::*, u32x8};

use super::{
    codes::{CodeWriter, UNUSED_CODE},
    dictionary::{Children, Dictionary, Point, SCALE_BITS},
};

const CODE_BITS: u32 = 2 * SCALE_BITS;
const CODE_MASK: u32 = (1 << CODE_BITS) - 1;
/// Errors stop here, which marks a string as no match. A missing child's is at least this.
const HOPELESS: i32 = 300 * 300;
/// The key of every such string. Its code has no children, so a search that takes it stays lost.
const LOST: u32 = (HOPELESS as u32) << CODE_BITS | UNUSED_CODE as u32;
/// The largest reward that leaves a hopeless string hopeless.
pub const MAX_REWARD: i32 = HOPELESS * 2 / 3 - 1;

/// What each of some pixels should look like, and how much that matters.
#[derive(Clone, Copy)]
pub struct Goals<'a> {
    /// The wanted [`Point`]'s first coordinate in the low half, and its second in the high.
    pub xy: &'a [i32],
    /// Its third coordinate in the low half.
    pub z: &'a [i32],
    /// The squared error of the transparent index here.
    pub keep_error: &'a [i32],
    /// The squared error at which covering this pixel with a longer string gains nothing.
    pub reward: &'a [i32],
}

impl Goals<'_> {
    /// Lets the compiler see that the four are of one length.
    #[inline(always)]
    fn evened(self) -> Self {
        let (xy, n) = (self.xy, self.xy.len());
        Self { xy, z: &self.z[..n], keep_error: &self.keep_error[..n], reward: &self.reward[..n] }
    }

    #[inline(always)]
    fn error(&self, at: usize, point: Option<Point>) -> i32 {
        let Some([x, y, z, _]) = point else { return self.keep_error[at] };
        let wanted = [self.xy[at], self.xy[at] >> 16, self.z[at]].map(|half| half as i16);
        [x, y, z].into_iter().zip(wanted).map(|(a, b)| i32::from(a - b).pow(2)).sum()
    }
}

/// How many strings the search follows at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beam {
    Four,
    Sixteen,
}

/// What stays the same over one image.
pub struct Search<'a> {
    pub level: Level,
    pub colours: &'a [Point],
    /// For each colour, the nearest ones, itself first. A string may start with any of them.
    pub neighbours: &'a [[u8; 14]],
    pub transparent: Option<u8>,
    pub index_bits: u8,
    pub beam: Beam,
}

pub struct SearchLzw<'a> {
    level: Level,
    beam: Beam,
    dictionary: &'a mut Dictionary,
    codes: CodeWriter,
    starts: Vec<[Children; 2]>,
    /// Each index's colour, or `None` for the transparent one.
    points: [Option<Point>; 256],
    /// The last string chosen. It is not written yet, since the next row may extend it.
    open: Option<u16>,
}

impl<'a> SearchLzw<'a> {
    pub fn new(dictionary: &'a mut Dictionary, search: &Search<'_>) -> Self {
        let &Search { level, colours, neighbours, transparent, index_bits, beam } = search;
        dictionary.clear();
        let starts = neighbours.iter().map(|near| {
            let mut groups = [Children::NONE; 2];
            for (n, &index) in near.iter().take(colours.len()).enumerate() {
                groups[n / 7].set(1 + n % 7, colours[usize::from(index)], index.into());
            }
            if let Some(index) = transparent {
                groups[0].set(0, [0; 4], index.into());
            }
            groups
        });
        Self {
            level,
            beam,
            dictionary,
            codes: CodeWriter::new(index_bits),
            starts: starts.collect(),
            points: std::array::from_fn(|index| colours.get(index).copied()),
            open: None,
        }
    }

    /// Codes some pixels, and says in `chosen` which index each got. That needs seven bytes to spare.
    /// `nearest` gives the index of a colour near the goal at a position.
    pub fn push(
        &mut self,
        goals: Goals<'_>,
        chosen: &mut [u8],
        mut nearest: impl FnMut(usize) -> u8,
    ) {
        dispatch!(self.level, simd => match self.beam {
            Beam::Four => self.code::<_, 4>(simd, goals, chosen, &mut nearest),
            Beam::Sixteen => self.code::<_, 16>(simd, goals, chosen, &mut nearest),
        });
    }

    pub fn finish(mut self) -> Vec<u8> {
        if let Some(code) = self.open {
            self.codes.write(code);
        }
        self.codes.finish()
    }

    #[inline(always)]
    fn code<S: Simd, const WIDTH: usize>(
        &mut self,
        simd: S,
        goals: Goals<'_>,
        chosen: &mut [u8],
        nearest: &mut impl FnMut(usize) -> u8,
    ) {
        let (goals, mut at) = (goals.evened(), 0);
        if let Some(code) = self.open {
            let mut beam = [LOST; WIDTH];
            beam[0] = code.into();
            let (code, length) = self.extend(simd, beam, code.into(), goals, 0);
            if length > 0 {
                self.dictionary.spell(code, chosen, 0, length);
            }
            (self.open, at) = (Some(code), length);
        }
        while at < goals.xy.len() {
            let starts = &self.starts[usize::from(nearest(at))];
            let step = Step::new(simd, goals, at, 0);
            let keys = [step.keys(&starts[0], 0), step.keys(&starts[1], 0)];
            let (beam, mut least) = step.survivors::<WIDTH>(keys);
            if least == LOST {
                least = starts[0].z_code[1][1] as u32;
            }
            let written = self.open.map(|last| (last, self.codes.write(last)));
            if let Some((_, None)) = written {
                self.dictionary.clear();
            }
            let (mut code, mut end) = self.extend(simd, beam, least, goals, at + 1);
            self.dictionary.spell(code, chosen, at, end - at);
            if let Some((last, Some(new))) = written {
                let first = chosen[at];
                let point = self.points[usize::from(first)];
                self.dictionary.insert(last, first, point, new);
                // The search could not see the new string. A repeat of the last can grow into it,
                // which is how runs get long.
                if code == last
                    && end < goals.xy.len()
                    && goals.error(end, point) <= goals.reward[end]
                {
                    (code, chosen[end]) = (new, first);
                    end += 1;
                }
            }
            (self.open, at) = (Some(code), end);
        }
    }

    /// The string that earns the most of all that start with one in `beam`, whose best is `least`,
    /// and the position at which it ends.
    #[inline(always)]
    fn extend<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        mut beam: [u32; WIDTH],
        mut least: u32,
        goals: Goals<'_>,
        from: usize,
    ) -> (u16, usize) {
        let (mut best, mut end, mut deficit) = (least, from, 0);
        for at in from..goals.xy.len() {
            let step = Step::new(simd, goals, at, least);
            let mut keys = [u32x8::splat(simd, u32::MAX); 2];
            for (n, &string) in beam.iter().enumerate() {
                let side = if WIDTH > 8 { (n + n / 8) % 2 } else { 0 };
                let children = self.dictionary.children(string);
                keys[side] = keys[side].min(step.keys(children, string));
            }
            (beam, least) = step.survivors(keys);
            deficit += (least >> CODE_BITS) as i32 - goals.reward[at];
            if deficit > goals.reward[at] >> 1 {
                break;
            }
            let gains = deficit <= 0;
            best = std::hint::select_unpredictable(gains, least, best);
            end = std::hint::select_unpredictable(gains, at + 1, end);
            deficit = deficit.max(0);
        }
        ((best & CODE_MASK) as u16, end)
    }
}

/// One pixel's goal, laid out to meet [`Children`].
struct Step<S: Simd> {
    xy: i16x16<S>,
    z: i16x16<S>,
    /// What each lane's key gains: the transparent lane has no colour to measure.
    extra: u32x8<S>,
}

impl<S: Simd> Step<S> {
    /// Errors count from that of `least`, the best key so far, so that they stay small.
    #[inline(always)]
    fn new(simd: S, goals: Goals<'_>, at: usize, least: u32) -> Self {
        let colours = !u32x8::load_array(simd, [u32::MAX, 0, 0, 0, 0, 0, 0, 0]);
        let keep_error = (goals.keep_error[at].min(HOPELESS) as u32) << CODE_BITS;
        Self {
            xy: (colours & goals.xy[at] as u32).bitcast::<i16x16<S>>() << SCALE_BITS,
            z: ((colours & 0xFFFF) & goals.z[at] as u32).bitcast::<i16x16<S>>() << SCALE_BITS,
            extra: (!colours & keep_error) - (least & !CODE_MASK),
        }
    }

    /// The keys of the children of the string whose key is `parent`, short of [`Self::extra`].
    ///
    /// Points are scaled so that a square lands above the code, and the multiplication that squares
    /// the third coordinate takes the code in with it. A difference that saturates is hopeless.
    #[inline(always)]
    fn keys(&self, children: &Children, parent: u32) -> u32x8<S> {
        let simd = self.extra.simd;
        let xy = i16x16::from_slice(simd, children.xy.as_flattened()).saturating_sub(self.xy);
        let z_code =
            i16x16::from_slice(simd, children.z_code.as_flattened()).saturating_sub(self.z);
        let z_one: i16x16<S> = ((z_code.bitcast::<u32x8<S>>() & 0xFFFF) | (1 << 16)).bitcast();
        xy.pairwise_dot_product(xy).bitcast::<u32x8<S>>()
            + (parent & !CODE_MASK)
            + z_code.pairwise_dot_product(z_one).bitcast::<u32x8<S>>()
    }

    /// The strings that go on, and the best of them. A narrow beam uses only the first `keys`.
    #[inline(always)]
    fn survivors<const WIDTH: usize>(&self, [first, second]: [u32x8<S>; 2]) -> ([u32; WIDTH], u32) {
        let (first, mut beam) = ((first + self.extra).min(LOST), [0; WIDTH]);
        if WIDTH > 8 {
            let second = (second + self.extra).min(LOST);
            first.store_slice(&mut beam[..8]);
            second.store_slice(&mut beam[8..]);
            (beam, first.min(second).reduce_min())
        } else {
            let (low, high) = first.split();
            let four = low.min(high);
            four.store_slice(&mut beam);
            (beam, four.reduce_min())
        }
    }
}
