//! What each preset and quality means, in numbers.

use std::{fmt, str::FromStr};

use super::Source;
use crate::{
    error::Error,
    gif::{
        lzw::{Beam, Room},
        palette::{MAX_COLOURS, MedianCut},
    },
};

/// How much time the encoder spends on making the file small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// Each pixel takes its nearest colour. About three times as fast as `Balanced`.
    Fast,
    /// The LZW dictionary helps to choose each pixel's colour.
    #[default]
    Balanced,
    /// A wider search of the dictionary, for the smallest file.
    Best,
}

impl Preset {
    /// Every preset, from the fastest.
    pub const ALL: &[Self] = &[Self::Fast, Self::Balanced, Self::Best];

    /// The name that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fast => "fast",
            Self::Balanced => "balanced",
            Self::Best => "best",
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().find(|preset| preset.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| {
            Error::invalid("preset", format_args!("\"{name}\" is not fast, balanced or best"))
        })
    }
}

/// How palettes are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantizer {
    /// Median cut, refined by k-means.
    #[default]
    MedianCut,
    /// NeuQuant, from the `color_quant` crate. It is many times slower.
    #[cfg(feature = "neuquant")]
    NeuQuant,
}

/// The quality of true-colour frames when the caller sets none.
pub const DEFAULT_QUALITY: f32 = 80.0;

/// The weighted error that a colour must remove to be worth its place in a table.
const COLOUR_COST: f32 = 6.0;
/// About half of Floyd and Steinberg's strength. More costs bytes faster than it gains quality.
const DIFFUSION: [i16; 2] = [17, 9];
const FEW_COLOUR_EXTRA: f32 = 350.0;

#[derive(Clone, Copy)]
pub struct Tuning {
    /// Whether frames of at most 256 colours come out exact.
    pub keeps_exact: bool,
    /// How many later frames show which pixels will last. At least two.
    pub lookahead: usize,
    /// Scales the tolerances, so that a quality looks alike in each preset.
    pub boldness: f32,
    /// The squared error that a pixel of a flat, moving area may have to save bytes.
    pub tolerance: f32,
    pub quantizer: Quantizer,
    /// The same for pixel art. Its exact form is small already, so only bolder changes pay. It falls to
    /// nothing as quality nears 100, which lets a size cap approach the exact size.
    pub few_colour_tolerance: f32,
    /// A frame that changes this many pixels can be sampled lightly, and searched as two parts: it fills
    /// several dictionaries anyway.
    pub busy: usize,
    /// See [`crate::gif::palette::Sampling`]. The spacing is for a frame that changes everywhere.
    pub row_step: usize,
    pub spacing: usize,
    /// Whether exact frames search for the best places to end their strings, however busy they are.
    pub always_looks_ahead: bool,
    pub cut: MedianCut,
    /// The width of the dictionary search, if there is one.
    pub beam: Option<Beam>,
    /// The trie's size, if there is not.
    pub room: Room,
    /// The sixty-fourths of an error that go to the pixel below, and to each of its neighbours.
    pub diffusion: [i16; 2],
}

impl Tuning {
    /// `quality` is from 1 to 100, and need not be whole.
    pub fn new(preset: Preset, quality: Option<f32>, quantizer: Quantizer) -> Self {
        let (lookahead, row_step, spacing, rounds, beam, boldness) = match preset {
            Preset::Fast => (2, 4, 128, 0, None, 1.1),
            Preset::Balanced => (4, 2, 64, 1, Some(Beam::Four), 1.0),
            Preset::Best => (4, 1, 8, 6, Some(Beam::Sixteen), 0.86),
        };
        let mut tuning = Self {
            keeps_exact: quality.is_none_or(|quality| quality >= 100.0),
            lookahead,
            boldness,
            tolerance: 0.0,
            few_colour_tolerance: 0.0,
            quantizer,
            busy: 60_000,
            row_step,
            spacing,
            always_looks_ahead: preset == Preset::Best,
            cut: MedianCut { max_colours: MAX_COLOURS, colour_cost: COLOUR_COST, rounds },
            beam,
            room: Room::Tight,
            diffusion: DIFFUSION,
        };
        tuning.set_quality(quality);
        tuning
    }

    /// It leaves [`Self::keeps_exact`] alone: a job relies on the one before having had the same.
    pub fn set_quality(&mut self, quality: Option<f32>) {
        let quality = quality.unwrap_or(DEFAULT_QUALITY);
        self.tolerance = tolerance(quality) * self.boldness;
        let few_colours = self.tolerance + FEW_COLOUR_EXTRA * self.boldness;
        self.few_colour_tolerance = (few_colours * (10.0 - quality / 10.0).min(1.0)).max(0.1);
    }

    pub(super) fn suited_to(self, frame: &Source) -> Self {
        if !frame.has_few_colours() {
            return self;
        }
        // Dither would only add noise to pixel art.
        Self { tolerance: self.few_colour_tolerance, diffusion: [0; 2], room: Room::Ample, ..self }
    }
}

/// The tolerance at each tenth quality. From 80 down, each step makes a file about 13% smaller.
const TOLERANCES: [f32; 11] =
    [16_000.0, 9_000.0, 5_200.0, 3_100.0, 1_900.0, 1_150.0, 700.0, 440.0, 280.0, 130.0, 30.0];

fn tolerance(quality: f32) -> f32 {
    let step = (quality as usize / 10).min(9);
    let (lower, higher) = (TOLERANCES[step], TOLERANCES[step + 1]);
    lower + (higher - lower) * (quality / 10.0 - step as f32)
}
