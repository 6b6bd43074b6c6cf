//! A palette, and exact searches through it.

use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*};

use super::{LANES, Sample, Tone, tone};

/// One to 256 colours.
#[derive(Clone)]
pub struct Palette {
    colours: Vec<[u8; 3]>,
    tones: Vec<Tone>,
    groups: Vec<Group>,
}

/// Sixteen colours, ready to be ranked by distance.
///
/// The distance from p to x is |p|² - 2p·x + |x|², and the last term is the same for every p. The
/// first two, times 256, leave room for the index in the low byte, so the smallest key names the
/// nearest colour.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Group {
    light_red: [[i16; 2]; LANES],
    blue: [[i16; 2]; LANES],
    base: [i32; LANES],
}

/// Room for the key of every colour.
pub(super) type Keys = [[i32; LANES]; 256 / LANES];

/// The two factors of -2 x 256, split so that each side fits in 16 bits.
const PALETTE_FACTOR: i16 = -32;
const WANTED_FACTOR: i16 = 16;

impl Palette {
    pub fn new(colours: Vec<[u8; 3]>) -> Self {
        let tones: Vec<Tone> = colours.iter().map(|&[r, g, b]| tone([r, g, b, 255])).collect();
        let unused =
            Group { light_red: [[0; 2]; LANES], blue: [[0; 2]; LANES], base: [i32::MAX; LANES] };
        let mut groups = vec![unused; tones.len().div_ceil(LANES)];
        for (index, &tone) in tones.iter().enumerate() {
            let (group, lane) = (&mut groups[index / LANES], index % LANES);
            let [light, red, blue, _] = tone.map(|value| value * PALETTE_FACTOR);
            group.light_red[lane] = [light, red];
            group.blue[lane] = [blue, 0];
            group.base[lane] = distance(tone, [0; 4]) * 256 + index as i32;
        }
        Self { colours, tones, groups }
    }

    pub fn colours(&self) -> &[[u8; 3]] {
        &self.colours
    }

    pub fn tones(&self) -> &[Tone] {
        &self.tones
    }

    /// The index of the nearest colour, and the lowest if several tie.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, simd: S, wanted: Tone) -> u8 {
        let wanted = spread(simd, wanted);
        let mut least = i32x16::splat(simd, i32::MAX);
        for group in &self.groups {
            least = least.min(group.keys(simd, wanted));
        }
        least.reduce_min() as u8
    }

    /// Fills `keys` with each colour's key for `wanted`, then with `i32::MAX` up to a whole vector.
    /// Returns the filled part, and its smallest key.
    #[inline(always)]
    pub(super) fn rank<'a, S: Simd>(
        &self,
        simd: S,
        wanted: Tone,
        keys: &'a mut Keys,
    ) -> (&'a mut [[i32; LANES]], i32) {
        let wanted = spread(simd, wanted);
        let mut least = i32x16::splat(simd, i32::MAX);
        for (group, keys) in self.groups.iter().zip(keys.iter_mut()) {
            let ranked = group.keys(simd, wanted);
            least = least.min(ranked);
            ranked.store_array(keys);
        }
        (&mut keys[..self.groups.len()], least.reduce_min())
    }

    /// For each colour, the `N` nearest, in order. A palette of fewer pads each list.
    pub fn neighbours<const N: usize>(&self, level: Level) -> Vec<[u8; N]> {
        let mut lists = vec![[0; N]; self.tones.len()];
        let mut keys = Keys::default();
        dispatch!(level, simd => for (&tone, list) in self.tones.iter().zip(&mut lists) {
            let (keys, mut least) = self.rank(simd, tone, &mut keys);
            for neighbour in list.iter_mut().take(self.tones.len()) {
                *neighbour = least as u8;
                keys.as_flattened_mut()[usize::from(*neighbour)] = i32::MAX;
                let mut rest = i32x16::splat(simd, i32::MAX);
                for keys in keys.iter() {
                    rest = rest.min(i32x16::load_array_ref(simd, keys));
                }
                least = rest.reduce_min();
            }
        });
        lists
    }

    /// The weighted squared error of showing each sample as its nearest colour.
    pub fn error<'a>(&self, level: Level, samples: impl Iterator<Item = &'a Sample>) -> f32 {
        let mut total = 0.0;
        dispatch!(level, simd => for sample in samples {
            let shown = self.tones[usize::from(self.nearest(simd, sample.tone))];
            total += distance(shown, sample.tone) as f32 * sample.weight;
        });
        total
    }
}

impl Group {
    #[inline(always)]
    fn keys<S: Simd>(&self, simd: S, [light_red, blue]: [i16x32<S>; 2]) -> i32x16<S> {
        i32x16::load_array_ref(simd, &self.base)
            + i16x32::from_slice(simd, self.light_red.as_flattened())
                .pairwise_dot_product(light_red)
            + i16x32::from_slice(simd, self.blue.as_flattened()).pairwise_dot_product(blue)
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, wanted: Tone) -> [i16x32<S>; 2] {
    let [light, red, blue, _] = wanted.map(|value| i32::from((value * WANTED_FACTOR) as u16));
    [i32x16::splat(simd, light | red << 16).bitcast(), i32x16::splat(simd, blue).bitcast()]
}

/// The squared distance between two tones.
#[inline(always)]
pub(super) fn distance(a: Tone, b: Tone) -> i32 {
    (0..3).map(|axis| (i32::from(a[axis]) - i32::from(b[axis])).pow(2)).sum()
}
