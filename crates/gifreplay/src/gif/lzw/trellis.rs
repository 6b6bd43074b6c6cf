//! Finds the cheapest way to cover some pixels with strings from the dictionary.
//!
//! A *path* is a choice of strings for the pixels so far. Its cost is the sum of its pixels' squared
//! errors, plus a price for each code. This is a beam search (the M-algorithm) over such paths. At
//! each pixel, every path in the *beam* tries each child of its last string, and the cheapest path
//! also tries to start a new string. The cheapest few results are the next beam.
//!
//! A step has no branches and sorts nothing. A path is one number, its *key*: its cost, above the
//! code of its last string. A string's children fill the lanes of a vector, and the least key in each
//! lane survives.

use fearless_simd::{Simd, i16x16, prelude::*, u32x4, u32x8};

use super::{
    codes::UNUSED_CODE,
    dictionary::{Children, ColourTrie, Point, SCALE_BITS, index_bit},
};
use crate::gif::palette::round;

const CODE_BITS: u32 = 2 * SCALE_BITS;
const CODE_MASK: u32 = (1 << CODE_BITS) - 1;
/// A lane with no child has a greater error than this, so a path that costs this much is dropped.
const DEAD_COST: u32 = 300 * 300;
const DEAD: u32 = DEAD_COST << CODE_BITS;
/// The highest price of a code. With a higher one, starting a string could cost [`DEAD_COST`] even
/// where it makes no error.
const MAX_PRICE: i32 = 50_000;
/// Keeps a rate of exchange within what [`round`] takes. Only a pixel with no tolerance comes near it.
const MAX_EXCHANGE: f32 = 500.0;
/// The most pixels in one search.
pub const SPAN: usize = 32;

/// What each pixel of a row should look like, and how much that matters. Each slice has [`SPAN`] more
/// values than the row has pixels.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    pub width: usize,
    /// The wanted [`Point`]'s first coordinate in the low half, and its second in the high.
    pub xy: &'a [i32],
    /// Its third coordinate in the low half.
    pub z: &'a [i32],
    /// The squared error of the transparent index here.
    pub keep_error: &'a [i32],
    /// The squared error that is worth about as much as a code here. Zero allows none.
    pub tolerance: &'a [i32],
    /// The index of a colour near the target.
    pub nearest: &'a [u8],
}

impl Targets<'_> {
    /// The `xy` of a pixel that must stay as it is. No colour is near it, so only the transparent index
    /// can meet it.
    pub const KEEP: i32 = 511 << 16 | 511;

    /// Whether a colour, shifted by [`SCALE_BITS`], or else transparency, is within pixel `at`'s tolerance.
    pub(super) fn accepts(&self, at: usize, colour: Option<Point>) -> bool {
        let wanted = [self.xy[at], self.xy[at] >> 16, self.z[at]].map(|half| half as i16);
        let miss =
            |colour: Point, n: usize| i32::from(colour[n] >> SCALE_BITS) - i32::from(wanted[n]);
        let error = |colour| (0..3).map(|n| miss(colour, n).pow(2)).sum();
        colour.map_or(self.keep_error[at], error) <= self.tolerance[at]
    }
}

/// The one-index strings that may start near a colour.
#[derive(Clone, Copy)]
pub(super) struct Starts {
    strings: Children,
    /// Each one's [`index_bit`].
    bits: [u32; 8],
}

/// For each colour, the fourteen nearest, and the transparent index.
pub(super) type StartTable = [[Starts; 2]; 256];

impl Starts {
    pub const NONE: Self = Self { strings: Children::NONE, bits: [0; 8] };

    pub fn set(&mut self, lane: usize, point: Point, index: u8) {
        self.strings.set(lane, point, index.into());
        self.bits[lane] = index_bit(index);
    }
}

/// How many vectors of eight paths the widest beam has.
const MOST_VECTORS: usize = 4;

/// One search: its targets, as the steps want them, its beam and its result.
pub(super) struct Trellis {
    /// The coordinates, shifted by [`SCALE_BITS`].
    xy: [u32; SPAN],
    z: [u32; SPAN],
    /// The transparent index's error, as a key.
    keep: [u32; SPAN],
    nearest: [u8; SPAN],
    /// What a code costs at each pixel.
    price: [u32; SPAN + 1],
    /// The next pixel's price over this one's, above [`CODE_BITS`] bits of fraction. Costs are kept in
    /// the current pixel's own squared error, so they are converted at this rate. That weighs each
    /// pixel by its tolerance with one multiplication, rather than one for every child.
    exchange: [u32; SPAN],
    /// The beam's keys. Their codes are stored early as well, so that the children can load while
    /// the costs are still being converted.
    keys: [[u32; 8]; MOST_VECTORS],
    codes: [[u32; 8]; MOST_VECTORS],
    cheapest: u32,
    /// For each pixel, the last string of the cheapest path that ends there.
    pub ends: [u16; SPAN],
}

impl Trellis {
    pub const EMPTY: Self = Self {
        xy: [0; SPAN],
        z: [0; SPAN],
        keep: [0; SPAN],
        nearest: [0; SPAN],
        price: [1; SPAN + 1],
        exchange: [0; SPAN],
        keys: [[DEAD; 8]; MOST_VECTORS],
        codes: [[0; 8]; MOST_VECTORS],
        cheapest: 0,
        ends: [0; SPAN],
    };

    /// Prepares to search from pixel `start`, which may go on with the `open` string. A code costs
    /// `price` times a pixel's tolerance.
    #[inline(always)]
    pub fn begin(&mut self, targets: &Targets<'_>, start: usize, open: Option<u16>, price: f32) {
        let (xy, z) = (&targets.xy[start..][..SPAN], &targets.z[start..][..SPAN]);
        let keep_error = &targets.keep_error[start..][..SPAN];
        let tolerance = &targets.tolerance[start..][..SPAN];
        for at in 0..SPAN {
            self.xy[at] = (xy[at] as u32 & 0x03FF_03FF) << SCALE_BITS;
            self.z[at] = (z[at] as u32 & 0x3FF) << SCALE_BITS;
            self.keep[at] = (keep_error[at] as u32).min(DEAD_COST) << CODE_BITS;
            self.price[at] = round(tolerance[at] as f32 * price).clamp(1, MAX_PRICE) as u32;
        }
        for at in 0..SPAN {
            let rate = self.price[at + 1] as i32 as f32 / self.price[at] as i32 as f32;
            // In wasm a float's `min` is a call, which would keep this loop from being vectorised.
            let rate = rate.clamp(0.0, MAX_EXCHANGE);
            self.exchange[at] = round(rate * (1 << CODE_BITS) as f32) as u32;
        }
        self.nearest.copy_from_slice(&targets.nearest[start..][..SPAN]);
        self.reset_beam(open);
    }

    /// Takes the beam over pixel `at`. It has four `PATHS`, or whole vectors of eight.
    #[inline(always)]
    pub fn step<S: Simd, const PATHS: usize>(
        &mut self,
        simd: S,
        strings: &ColourTrie<'_>,
        starts: &StartTable,
        at: usize,
    ) {
        let at = at % SPAN;
        let (price, least) =
            (self.price[at], self.candidates::<S, PATHS>(simd, strings, starts, at));
        let (low, high) = least[0].split();
        let cheapest = low.min(high);
        let cheapest = cheapest.min(cheapest.rotate_elements_left::<2>());
        let cheapest = cheapest.min(cheapest.rotate_elements_left::<1>());
        self.cheapest = cheapest[0];
        self.ends[at] = (self.cheapest & CODE_MASK) as u16;
        if self.cheapest >= DEAD {
            return self.start_afresh(at);
        }
        // A path that is far behind by this pixel's standard could still win at a later pixel that
        // allows more error, and leave a speck here. So one that is a code and a half behind dies.
        let base = cheapest & !CODE_MASK;
        let limit = (base + ((price * 3) << (CODE_BITS - 1) | CODE_MASK)).min(DEAD - 1);
        let exchange = self.exchange[at];
        if PATHS == 4 {
            let keys = about_the_least_four([least[0], least[1]]);
            keys.store_slice(&mut self.codes[0][..4]);
            converted::<S, _>(simd, keys, [base, limit], exchange)
                .store_slice(&mut self.keys[0][..4]);
        }
        for (n, &keys) in least[..PATHS / 8].iter().enumerate() {
            keys.store_array(&mut self.codes[n]);
            converted::<S, _>(simd, keys, [base.combine(base), limit.combine(limit)], exchange)
                .store_array(&mut self.keys[n]);
        }
    }

    /// The keys of the cheapest ways to cover pixel `at`. The very cheapest is in the first vector.
    #[inline(always)]
    fn candidates<S: Simd, const PATHS: usize>(
        &self,
        simd: S,
        strings: &ColourTrie<'_>,
        starts: &StartTable,
        at: usize,
    ) -> [u32x8<S>; MOST_VECTORS] {
        let is_colour = !u32x8::load_array(simd, [u32::MAX, 0, 0, 0, 0, 0, 0, 0]);
        let target = Target {
            xy: (is_colour & self.xy[at]).bitcast(),
            z: (is_colour & self.z[at]).bitcast(),
        };
        let mut least = [u32x8::splat(simd, u32::MAX); MOST_VECTORS];
        let sorted = &mut least[..(PATHS / 8).max(2)];
        for n in 0..PATHS {
            let (code, key) = (self.codes[n / 8][n % 8], self.keys[n / 8][n % 8]);
            keep_least(sorted, target.errors(strings.children(code)) + key);
        }
        // A new string makes the decoder add the last one plus its first index. If the dictionary has
        // that already, one of its places is wasted, which costs about a quarter of a code.
        let (price, known) = (self.price[at], strings.child_bits(self.cheapest));
        let useful = u32x8::splat(simd, price << CODE_BITS);
        let wasteful = u32x8::splat(simd, (price * (5 << (CODE_BITS - 2))) & !CODE_MASK);
        for starts in &starts[usize::from(self.nearest[at])][..PATHS.div_ceil(8).min(2)] {
            let is_new = (u32x8::load_array_ref(simd, &starts.bits) & known).simd_eq(0);
            keep_least(sorted, target.errors(&starts.strings) + is_new.select(useful, wasteful));
        }
        for keys in sorted {
            *keys += !is_colour & self.keep[at];
        }
        least
    }

    /// Every path has died, since no colour is anywhere near pixel `at`. The nearest must do.
    #[cold]
    #[inline(never)]
    fn start_afresh(&mut self, at: usize) {
        self.ends[at] = self.nearest[at].into();
        self.reset_beam(Some(self.ends[at]));
    }

    #[inline(always)]
    fn reset_beam(&mut self, only: Option<u16>) {
        self.cheapest = only.unwrap_or(UNUSED_CODE).into();
        self.codes = [[self.cheapest; 8]; MOST_VECTORS];
        self.keys = [[DEAD; 8]; MOST_VECTORS];
        self.keys[0][0] = only.map_or(DEAD, u32::from);
    }
}

/// The keys for the next pixel: their costs count from `base` and are converted at the rate of
/// `exchange`, and those over `limit` are dead.
#[inline(always)]
fn converted<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    keys: V,
    [base, limit]: [V; 2],
    exchange: u32,
) -> V {
    let costs = (((keys - base) >> CODE_BITS) * exchange) & !CODE_MASK;
    keys.simd_gt(limit).select(V::splat(simd, DEAD), costs | (keys & CODE_MASK))
}

/// Four of the least keys, and always the very least, from each lane's least and second least. Good
/// paths often meet in one lane, so each key is compared with those of several others.
#[inline(always)]
fn about_the_least_four<S: Simd>([first, second]: [u32x8<S>; 2]) -> u32x4<S> {
    let ((a, b), (c, d)) = (first.split(), second.split());
    let (mut kept, mut rest) =
        (a.min(d.rotate_elements_left::<1>()), b.min(c.rotate_elements_left::<2>()));
    for _ in 0..4 {
        (kept, rest) = (kept.min(rest), kept.max(rest).rotate_elements_left::<1>());
    }
    kept
}

/// Sorts `keys` into each lane of `least`, and drops the greatest.
#[inline(always)]
fn keep_least<S: Simd>(least: &mut [u32x8<S>], mut keys: u32x8<S>) {
    for least in least {
        (*least, keys) = (least.min(keys), least.max(keys));
    }
}

/// One pixel's wanted point, laid out as [`Children`] are.
struct Target<S: Simd> {
    xy: i16x16<S>,
    z: i16x16<S>,
}

impl<S: Simd> Target<S> {
    /// What each child adds to its parent's key. The transparent lane's error is left out.
    ///
    /// Points are scaled so that a square lands above the code, and the multiplication that squares
    /// the third coordinate takes the code in with it. A difference that saturates gives a dead path.
    #[inline(always)]
    fn errors(&self, children: &Children) -> u32x8<S> {
        let simd = self.xy.simd;
        let xy = i16x16::from_slice(simd, children.xy.as_flattened()).saturating_sub(self.xy);
        let z_code =
            i16x16::from_slice(simd, children.z_code.as_flattened()).saturating_sub(self.z);
        // A code is never negative, so its factor comes out as one unless the code is zero.
        let z_one = z_code.min(i16x16::from_fn(simd, |lane| [i16::MAX, 1][lane % 2]));
        xy.pairwise_dot_product(xy).bitcast::<u32x8<S>>()
            + z_code.pairwise_dot_product(z_one).bitcast::<u32x8<S>>()
    }
}
