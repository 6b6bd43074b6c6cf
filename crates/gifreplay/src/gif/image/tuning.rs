//! What each preset and quality means, in numbers.

use std::{fmt, str::FromStr};

use super::source::Source;
use crate::{
    error::Error,
    gif::{
        lzw::{Beam, Capacity},
        palette::ColourSet,
    },
};

/// How much time the encoder spends on making the file small.
///
/// In each, a pixel that the game holds still is repainted within about six frames if it is far off: at the default
/// quality, by more than 32 levels. Fainter errors are repaired over the next second in `Fast`, and the next few in
/// the others. On a still, colourful scene these repairs cost about as much again as the first image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// Each pixel takes its nearest colour. Over twice as fast as `Balanced`.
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

/// How many later frames are looked at to see which pixels will last. More make no smaller file.
pub const LOOKAHEAD: usize = 2;

/// [`Tuning::glaring_error`] and [`Tuning::rare_error`] at the default quality.
const GLARING_ERROR: f32 = 22.0;
const RARE_ERROR: f32 = 14.0;
/// Below the default quality, bytes matter more than streaks. The ordered dither fades out by this one.
const UNDITHERED: f32 = 60.0;
/// A frame with less [`Source::brightness`] than this is dark.
const DARK: f32 = 110.0;
/// Added to the tolerance for pixel art. Its exact form is small already, so only large changes pay.
const FEW_COLOUR_EXTRA: f32 = 350.0;

/// How much work goes into a palette.
#[derive(Clone, Copy)]
pub struct Effort {
    /// See [`crate::gif::palette::Sampling`]. The spacing is for a frame that changes everywhere.
    pub row_step: usize,
    pub spacing: usize,
    /// For each pixel to be painted, the weighted error that a colour must remove to be added to a
    /// palette that is half full. More colours make LZW's strings shorter.
    pub thrift: f32,
    /// How many times an error on a colour axis counts in median cut.
    pub hue_weight: f32,
    /// Rounds of k-means.
    pub rounds: usize,
}

/// For a frame whose pixels mostly stay on screen for long. It is time well spent in any preset.
const CAREFUL: Effort =
    Effort { row_step: 1, spacing: 16, thrift: 0.0, hue_weight: 1.0, rounds: 4 };

/// The thirty-seconds of the error above a pixel that it makes up. Making up all of it costs
/// more bytes than it is worth. Colour gets more, since the eye averages colour over a wider area.
#[derive(Clone, Copy, Default)]
pub struct Diffusion {
    pub light: i32,
    pub colour: i32,
}

#[derive(Clone, Copy)]
pub struct Tuning {
    /// Whether frames of at most 256 colours come out exact.
    pub(super) keeps_exact: bool,
    /// The squared error that a pixel of a flat, moving area may have to save bytes.
    pub(super) tolerance: f32,
    /// The same for pixel art. It falls to nothing as quality nears 100, which lets a size cap
    /// approach the exact size.
    pub(super) few_colour_tolerance: f32,
    /// A still pixel with this error in red, green or blue is repaired, however busy its surroundings.
    pub(super) glaring_error: u8,
    /// A pixel that has been still for this many frames gets no more repairs.
    pub(super) settled_frames: u8,
    /// A colour with a larger error than this, in levels, gets its own place in the palette, however rare.
    pub(super) rare_error: i32,
    pub(super) quantizer: Quantizer,
    /// A frame that changes this many pixels can be sampled lightly, and searched as two strips: it
    /// fills several dictionaries anyway.
    pub(super) busy: usize,
    /// The effort for most frames, and for one whose pixels mostly stay on screen for long.
    pub(super) effort: Effort,
    pub(super) lasting_effort: Effort,
    /// Whether exact frames search for the best places to end their strings, however busy they are.
    pub(super) always_looks_ahead: bool,
    /// The width of the dictionary search. Without one, each pixel takes its nearest colour.
    pub(super) beam: Option<Beam>,
    /// The trie's capacity. Used only when there is no dictionary search.
    pub(super) capacity: Capacity,
    pub(super) diffusion: Diffusion,
    /// The strength of the ordered dither in gradients, from 0 to 1.
    pub(super) dither: f32,
}

impl Tuning {
    /// `quality` is from 1 to 100, and need not be whole.
    pub fn new(
        preset: Preset,
        quality: Option<f32>,
        quantizer: Quantizer,
        keeps_exact: bool,
    ) -> Self {
        // The scale of the tolerances makes a quality look alike in each preset.
        let (effort, beam, tolerance_scale) = match preset {
            // Without a search, fewer colours save more bytes than they cost in quality.
            Preset::Fast => (
                Effort { row_step: 4, spacing: 128, thrift: 0.0017, rounds: 0, ..CAREFUL },
                None,
                0.85,
            ),
            Preset::Balanced => (
                Effort { row_step: 2, spacing: 64, rounds: 1, ..CAREFUL },
                Some(Beam::Narrow),
                0.98,
            ),
            Preset::Best => (Effort { spacing: 8, rounds: 10, ..CAREFUL }, Some(Beam::Wide), 0.95),
        };
        let quality = quality.unwrap_or(DEFAULT_QUALITY);
        let coarseness = (tolerance(quality) / tolerance(DEFAULT_QUALITY)).sqrt();
        let fade = (10.0 - quality / 10.0).min(1.0);
        let few_colours = (tolerance(quality) + FEW_COLOUR_EXTRA) * tolerance_scale;
        Self {
            keeps_exact,
            tolerance: tolerance(quality) * tolerance_scale,
            few_colour_tolerance: (few_colours * fade).max(0.1),
            glaring_error: (GLARING_ERROR * coarseness.max(1.0)) as u8,
            settled_frames: if preset == Preset::Fast { 24 } else { 96 },
            rare_error: (RARE_ERROR * coarseness.sqrt()) as i32,
            quantizer,
            busy: 60_000,
            effort,
            lasting_effort: if preset == Preset::Best { effort } else { CAREFUL },
            always_looks_ahead: preset == Preset::Best,
            beam,
            capacity: Capacity::Small,
            diffusion: Diffusion { light: 16, colour: 20 },
            dither: ((quality - UNDITHERED) / (DEFAULT_QUALITY - UNDITHERED)).clamp(0.0, 1.0),
        }
    }

    /// Whether `frame` comes out exact.
    pub fn is_exact(&self, frame: &Source) -> bool {
        self.exact_colours(frame).is_some()
    }

    /// The frame's colours, if it is to come out exact.
    pub(super) fn exact_colours<'a>(&self, frame: &'a Source) -> Option<&'a ColourSet> {
        frame.few_colours().filter(|_| self.keeps_exact)
    }

    /// The eye adapts to a dark picture, and then sees errors that a bright one would hide. `light` is
    /// from 0 for a black frame to 1 for one that is not dark.
    fn for_light(self, light: f32) -> Self {
        let stronger = |share: i32| share + ((1.0 - light) * 24.0).min(10.0) as i32;
        let Diffusion { light: of_light, colour } = self.diffusion;
        let diffusion = Diffusion { light: stronger(of_light), colour: stronger(colour) };
        let tolerance = self.tolerance * (light * light * light).max(0.05);
        if light >= 0.5 {
            return Self { tolerance, diffusion, ..self };
        }
        // A very dark frame has so few levels of lightness that its palette can afford more hues, which
        // k-means would undo. The lookup table alone is too coarse for it.
        let effort = Effort { hue_weight: 8.0, rounds: 0, ..CAREFUL };
        let beam = self.beam.or(Some(Beam::Narrow));
        Self { tolerance, diffusion, effort, lasting_effort: effort, beam, ..self }
    }

    pub(super) fn suited_to(self, frame: &Source) -> Self {
        if !frame.has_few_colours() {
            return self.for_light((frame.brightness() / DARK).min(1.0));
        }
        // Diffusion and dither would only add noise to pixel art.
        let (diffusion, capacity) = (Diffusion::default(), Capacity::Large);
        Self { tolerance: self.few_colour_tolerance, diffusion, dither: 0.0, capacity, ..self }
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
