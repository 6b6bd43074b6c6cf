//! A palette, and exact searches through it.

use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16, prelude::*};

use super::MAX_COLOURS;
use super::tone::{LANES, Tone, distance, rgb_distance, tone, worst_case_error};
use crate::frame::Pixel;

/// A colour, and how much the pixels that it stands for matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub tone: Tone,
    pub pixel: Pixel,
    pub weight: f32,
}

/// Up to 256 colours. An empty one, as an all-clear frame has, must not be searched.
#[derive(Clone)]
pub struct Palette {
    colours: Vec<[u8; 3]>,
    /// The same colours as opaque pixels, and as tones.
    pixels: Vec<Pixel>,
    tones: Vec<Tone>,
    /// Their reds, greens and blues, with the last repeated up to whole vectors.
    channels: [Vec<u8>; 3],
    groups: Vec<Group>,
    /// The colours from this index on are rare ones, added by [`Self::with`].
    first_rare: usize,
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
        let pixels: Vec<Pixel> = colours.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        let tones: Vec<Tone> = pixels.iter().copied().map(tone).collect();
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
        let padded = colours.iter().chain(colours.last().into_iter().cycle());
        let length = colours.len().next_multiple_of(64);
        let channels =
            [0, 1, 2].map(|n| padded.clone().take(length).map(|colour| colour[n]).collect());
        Self { first_rare: colours.len(), channels, colours, pixels, tones, groups }
    }

    pub fn colours(&self) -> &[[u8; 3]] {
        &self.colours
    }

    pub fn first_rare(&self) -> usize {
        self.first_rare
    }

    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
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

    /// The squared distance from a colour to `pixel` in plain red, green and blue.
    #[inline(always)]
    pub fn rgb_distance(&self, index: u8, pixel: Pixel) -> i32 {
        rgb_distance(self.pixels[usize::from(index)], pixel)
    }

    /// The index of the colour with the least [`Self::rgb_distance`].
    pub fn nearest_in_rgb(&self, level: Level, pixel: Pixel) -> u8 {
        let keys = self
            .pixels
            .iter()
            .zip(0..)
            .map(|(&colour, index)| rgb_distance(colour, pixel) << 8 | index);
        dispatch!(level, _ => keys.fold(i32::MAX, i32::min)) as u8
    }

    /// This palette with rare colours after its own. It has black if there are none at all.
    pub fn with(&self, more: &[Pixel]) -> Self {
        let more = more.iter().map(|&[r, g, b, _]| [r, g, b]);
        let colours: Vec<_> = self.colours.iter().copied().chain(more).collect();
        let colours = if colours.is_empty() { vec![[0; 3]] } else { colours };
        Self { first_rare: self.colours.len(), ..Self::new(colours) }
    }

    /// This palette with one more rare colour. A full one gives up the common colour that is nearest to
    /// another, or gives `None` if none is within `near` levels of another.
    pub fn with_one_more(&self, rare: Pixel, near: u8) -> Option<Self> {
        let (mut colours, mut first_rare) = (self.colours.clone(), self.first_rare);
        if colours.len() >= MAX_COLOURS {
            let gaps = (0..first_rare).map(|index| (self.gap(index), index));
            colours.remove(gaps.min().filter(|&(gap, _)| gap <= near)?.1);
            first_rare -= 1;
        }
        colours.push([rare[0], rare[1], rare[2]]);
        Some(Self { first_rare, ..Self::new(colours) })
    }

    /// How far colour `index` is from the nearest different one, in the channel where they differ most.
    pub(super) fn gap(&self, index: usize) -> u8 {
        let ([r, g, b], [reds, greens, blues]) = (self.colours[index], &self.channels);
        let colours = reds.iter().zip(greens).zip(blues);
        let gaps = colours.map(|((red, green), blue)| {
            red.abs_diff(r).max(green.abs_diff(g)).max(blue.abs_diff(b))
        });
        // The colour's own gap of zero wraps around to the greatest, which leaves it out with no branch.
        gaps.map(|gap| gap.wrapping_sub(1)).fold(u8::MAX, u8::min).saturating_add(1)
    }

    /// The least [`worst_case_error`] of showing `pixel` as one of the colours.
    #[inline(always)]
    pub(super) fn worst_case_error(&self, [r, g, b, _]: Pixel) -> i32 {
        let [reds, greens, blues] = &self.channels;
        let colours = reds.iter().zip(greens).zip(blues);
        let errors =
            colours.map(|((&red, &green), &blue)| worst_case_error([r, g, b], [red, green, blue]));
        errors.fold(u8::MAX, u8::min).into()
    }

    /// Whether this palette is worth its `cost` in weighted squared error when `other` is free. It is
    /// if it serves `samples` that much better, or if it has a colour that `other` misses by `far`.
    pub fn beats(
        &self,
        level: Level,
        other: &Self,
        samples: &[Sample],
        cost: f32,
        far: i32,
    ) -> bool {
        let step = samples.len().div_ceil(256).max(1);
        let (mut gain, mut is_missed) = (0.0, false);
        dispatch!(level, simd => {
            for sample in samples.iter().step_by(step) {
                for (palette, sign) in [(other, 1.0), (self, -1.0)] {
                    let shown = palette.tones[usize::from(palette.nearest(simd, sample.tone))];
                    gain += distance(shown, sample.tone) as f32 * sample.weight * sign;
                }
            }
            is_missed = self.pixels.iter().any(|&pixel| other.worst_case_error(pixel) > far);
        });
        is_missed || gain * step as f32 > cost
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
