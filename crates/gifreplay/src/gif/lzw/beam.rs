//! One step of the search through the dictionary: which strings best go on to one more pixel.
//!
//! It has no branches and sorts nothing. A candidate is one number, its error above its code, and of
//! the children of all the strings in the beam, the best in each SIMD lane survives.

use fearless_simd::{Simd, i16x16, prelude::*, u32x4, u32x8, u32x16};

use super::{
    codes::UNUSED_CODE,
    dictionary::{Children, Point, SCALE_BITS},
};

pub(super) const CODE_BITS: u32 = 2 * SCALE_BITS;
pub(super) const CODE_MASK: u32 = (1 << CODE_BITS) - 1;
/// Errors stop here, which marks a string as no match. A missing child's is more.
const HOPELESS: i32 = 300 * 300;
/// The key of every such string. Its code has no children, so a search that takes it stays lost.
pub(super) const LOST: u32 = (HOPELESS as u32) << CODE_BITS | UNUSED_CODE as u32;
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
    /// The index of a colour near the goal.
    pub nearest: &'a [u8],
}

/// One pixel's [`Goals`], as a step wants them.
#[derive(Clone, Copy, Default)]
pub(super) struct Goal {
    /// Two halves each. The coordinates are shifted by [`SCALE_BITS`].
    xy: u32,
    z_nearest: u32,
    keep_key: u32,
    pub reward: i32,
}

impl Goal {
    #[inline(always)]
    pub fn all(goals: Goals<'_>) -> impl Iterator<Item = Self> {
        let Goals { xy, z, keep_error, reward, nearest } = goals;
        let (points, worths) = (xy.iter().zip(z).zip(nearest), keep_error.iter().zip(reward));
        points.zip(worths).map(|(((&xy, &z), &nearest), (&keep_error, &reward))| {
            let xy = (xy as u32 & 0x03FF_03FF) << SCALE_BITS;
            let z_nearest = (z as u32 & 0x3FF) << SCALE_BITS | u32::from(nearest) << 16;
            let keep_key = (keep_error.min(HOPELESS + 1) as u32) << CODE_BITS;
            Self { xy, z_nearest, keep_key, reward }
        })
    }

    pub fn nearest(&self) -> u8 {
        (self.z_nearest >> 16) as u8
    }

    /// Whether a colour, shifted as the goal is, or else transparency, earns anything here.
    pub fn accepts(&self, colour: Option<Point>) -> bool {
        let point = [self.xy, self.xy >> 16, self.z_nearest].map(|half| half as i16);
        let miss = |colour: Point, n: usize| i32::from(colour[n]) - i32::from(point[n]);
        let error = |colour| (0..3).map(|n| (miss(colour, n) >> SCALE_BITS).pow(2)).sum();
        colour.map_or((self.keep_key >> CODE_BITS) as i32, error) <= self.reward
    }
}

/// A [`Goal`], laid out to meet [`Children`].
pub(super) struct Step<S: Simd> {
    xy: i16x16<S>,
    z: i16x16<S>,
    /// What each lane's key gains: the transparent lane has no colour to measure.
    extra: u32x8<S>,
    margin: u32,
}

impl<S: Simd> Step<S> {
    /// Errors count from that of `least`, the best key so far, so that they stay small.
    #[inline(always)]
    pub fn new(simd: S, goal: &Goal, least: u32) -> Self {
        let colours = !u32x8::load_array(simd, [u32::MAX, 0, 0, 0, 0, 0, 0, 0]);
        Self {
            xy: (colours & goal.xy).bitcast(),
            z: ((colours & 0xFFFF) & goal.z_nearest).bitcast(),
            extra: (!colours & goal.keep_key) - (least & !CODE_MASK),
            margin: (goal.reward as u32 * 3) << (CODE_BITS - 1) | CODE_MASK,
        }
    }

    /// The keys of the children of the string whose key is `parent`, short of [`Self::extra`].
    ///
    /// Points are scaled so that a square lands above the code, and the multiplication that squares
    /// the third coordinate takes the code in with it. A difference that saturates is hopeless.
    #[inline(always)]
    pub fn keys(&self, children: &Children, parent: u32) -> u32x8<S> {
        let simd = self.extra.simd;
        let xy = i16x16::from_slice(simd, children.xy.as_flattened()).saturating_sub(self.xy);
        let z_code =
            i16x16::from_slice(simd, children.z_code.as_flattened()).saturating_sub(self.z);
        let is_z = i16x16::from_fn(simd, |lane| lane as i16 % 2).simd_eq(0);
        let z_one = is_z.select(z_code, i16x16::splat(simd, 1));
        xy.pairwise_dot_product(xy).bitcast::<u32x8<S>>()
            + parent
            + z_code.pairwise_dot_product(z_one).bitcast::<u32x8<S>>()
    }

    /// Fills a `beam` of four or sixteen with the strings that go on, and returns the best of them.
    /// The narrow one uses only the first `keys`.
    ///
    /// A string that is far behind by this pixel's standard is lost. It could otherwise win at a later
    /// pixel that allows more error, and leave a trail here. Some string must start, so a `FIRST` step
    /// measures from its own best, and others from the last step's.
    #[inline(always)]
    pub fn survivors<const FIRST: bool>(&self, [a, b]: [u32x8<S>; 2], beam: &mut [u32]) -> u32 {
        let (a, simd) = (a + self.extra, a.simd);
        let limit = |least: u32| if FIRST { (least + self.margin).min(LOST) } else { self.margin };
        if beam.len() > 8 {
            let all = a.combine(b + self.extra);
            let least = all.reduce_min().min(LOST);
            all.simd_gt(limit(least)).select(u32x16::splat(simd, LOST), all).store_slice(beam);
            least
        } else {
            let (low, high) = a.split();
            let (all, least) = (low.min(high), low.min(high).reduce_min().min(LOST));
            all.simd_gt(limit(least)).select(u32x4::splat(simd, LOST), all).store_slice(beam);
            least
        }
    }
}
