//! Converts a picture's colours to sRGB, which is how every viewer shows a GIF.

use std::{ops::Range, sync::Arc};

use anyhow::{Result, bail, ensure};
use image::{DynamicImage, RgbaImage};
use moxcms::{
    Chromaticity, CicpProfile, ColorPrimaries, ColorProfile, DataColorSpace, Layout,
    MatrixCoefficients, ToneReprCurve, TransferCharacteristics, Transform8BitExecutor,
    TransformOptions,
};

use super::tone_map::ToneMap;

/// Many programs write a gamma of 2.2 when they mean sRGB, whose curve is close to that. ffmpeg
/// writes 1.961 for the frames of a BT.709 video, which must look as the video itself does.
const SRGB_GAMMAS: [Range<f32>; 2] = [2.15..2.25, 1.95..1.97];
/// A profile that moves no colour further than this is sRGB, but for rounding.
const SRGB_TOLERANCE: u8 = 2;

/// How a file says what its numbers mean.
#[derive(Clone, Default, PartialEq)]
pub enum ColourSpace {
    #[default]
    Srgb,
    /// An embedded ICC profile.
    Icc(Vec<u8>),
    /// The numbers that ITU-T H.273 gives to primaries and a transfer curve, from PNG's cICP chunk.
    Cicp { primaries: u8, curve: u8 },
    /// PNG's gAMA and cHRM chunks. The chromaticities are those of white, red, green and blue.
    Gamma { gamma: Option<f32>, chromaticities: Option<[[f32; 2]; 4]> },
}

pub enum ToSrgb {
    Colour(Arc<Transform8BitExecutor>),
    /// The sRGB value for each grey.
    Grey(Box<[u8; 256]>),
    Hdr(ToneMap),
}

impl ToSrgb {
    /// `None` if the colours are sRGB already. They are then left exact, which pixel art needs.
    pub fn new(space: &ColourSpace) -> Result<Option<Self>> {
        let Some(profile) = profile(space)? else { return Ok(None) };
        if let Some(tone_map) = ToneMap::new(&profile) {
            return Ok(Some(Self::Hdr(tone_map)));
        }
        let transform = |layout| {
            let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
            profile.create_transform_8bit(layout, &srgb, Layout::Rgba, options)
        };
        let conversion = match profile.color_space {
            DataColorSpace::Rgb => Self::Colour(transform(Layout::Rgba)?),
            DataColorSpace::Gray => {
                let (greys, mut rgba) = (Vec::from_iter(0..=u8::MAX), [0; 1024]);
                transform(Layout::Gray)?.transform(&greys, &mut rgba)?;
                Self::Grey(Box::new(std::array::from_fn(|grey| rgba[grey * 4 + 1])))
            }
            other => bail!("it is for {other:?}"),
        };
        Ok(conversion.changes_colours().then_some(conversion))
    }

    pub fn convert(&self, image: DynamicImage) -> RgbaImage {
        match self {
            Self::Colour(transform) => {
                let source = image.into_rgba8();
                let mut rgba = source.clone();
                transform.transform(&source, &mut rgba).expect("both sides are whole pixels");
                rgba
            }
            Self::Grey(table) => {
                let mut rgba = image.into_rgba8();
                for [colour @ .., _alpha] in rgba.as_chunks_mut::<4>().0 {
                    *colour = colour.map(|grey| table[usize::from(grey)]);
                }
                rgba
            }
            Self::Hdr(tone_map) => tone_map.apply(image),
        }
    }

    /// Tries a grid of colours. It stays away from 0, where sRGB's steep curve magnifies the rounding
    /// in a profile's matrix.
    fn changes_colours(&self) -> bool {
        const LEVELS: [u8; 4] = [60, 120, 190, 255];
        let before = RgbaImage::from_fn(65, 1, |at, _| match at as usize {
            64 => [16, 16, 16, u8::MAX].into(),
            at => [LEVELS[at % 4], LEVELS[at / 4 % 4], LEVELS[at / 16], u8::MAX].into(),
        });
        let after = self.convert(before.clone().into());
        before.iter().zip(&*after).any(|(before, &after)| before.abs_diff(after) > SRGB_TOLERANCE)
    }
}

fn profile(space: &ColourSpace) -> Result<Option<ColorProfile>> {
    let mut profile = ColorProfile::new_srgb();
    // The sRGB tag would take the place of any curve that is set below.
    profile.cicp = None;
    match *space {
        ColourSpace::Srgb | ColourSpace::Gamma { gamma: None, chromaticities: None } => {
            return Ok(None);
        }
        ColourSpace::Icc(ref bytes) => profile = ColorProfile::new_from_slice(bytes)?,
        ColourSpace::Cicp { primaries, curve } => {
            use TransferCharacteristics::{Bt601, Bt709, Srgb};
            let curve = match curve.try_into()? {
                // A frame of a game's video holds sRGB values, whatever curve the video was tagged with.
                Bt709 | Bt601 => Srgb,
                curve => curve,
            };
            profile.update_rgb_colorimetry_from_cicp(CicpProfile {
                color_primaries: primaries.try_into()?,
                transfer_characteristics: curve,
                matrix_coefficients: MatrixCoefficients::Identity,
                full_range: true,
            });
        }
        ColourSpace::Gamma { gamma, chromaticities } => {
            if let Some(gamma) =
                gamma.filter(|gamma| !SRGB_GAMMAS.iter().any(|it| it.contains(gamma)))
            {
                ensure!((0.1..=10.0).contains(&gamma), "its gamma is {gamma}");
                let curve = Some(ToneReprCurve::Parametric(vec![gamma]));
                (profile.red_trc, profile.green_trc) = (curve.clone(), curve.clone());
                profile.blue_trc = curve;
            }
            if let Some(points) = chromaticities {
                ensure!(points.iter().all(|&[_, y]| y > 0.0), "its chromaticities are not valid");
                let [white, red, green, blue] = points.map(|[x, y]| Chromaticity { x, y });
                profile
                    .update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
            }
        }
    }
    Ok(Some(profile))
}
