//! Brings an HDR picture into sRGB, as `video/filters.rs` has ffmpeg do for a video.

use image::{DynamicImage, RgbaImage};
use moxcms::{ColorProfile, TransferCharacteristics};

/// HDR's paper white in nits (BT.2408), which becomes sRGB's white. Light is counted in that unit.
pub const PAPER_WHITE: f64 = 203.0;
/// Light up to this is left as it is. What is brighter is compressed, so that the peak becomes white.
pub const KNEE: f32 = 0.6;
const PEAK: f32 = 10.0;
/// Enough steps of light to tell sRGB's darkest values apart.
const LIGHT_STEPS: usize = 1 << 14;

pub struct ToneMap {
    /// The light of each 16-bit value.
    light: Vec<f32>,
    to_srgb_primaries: [[f32; 3]; 3],
    srgb: Vec<u8>,
}

impl ToneMap {
    /// `None` unless the profile's curve is PQ or HLG.
    pub fn new(profile: &ColorProfile) -> Option<Self> {
        let curve = profile.cicp?.transfer_characteristics;
        let nits = match curve {
            TransferCharacteristics::Smpte2084 => 10_000.0,
            TransferCharacteristics::Hlg => 1000.0,
            _ => return None,
        };
        let light = |value| curve.linearize(f64::from(value) / 65535.0) * nits / PAPER_WHITE;
        let srgb = |step| TransferCharacteristics::Srgb.gamma(step as f64 / LIGHT_STEPS as f64);
        let matrix = profile.transform_matrix(&ColorProfile::new_srgb());
        Some(Self {
            light: (0..=u16::MAX).map(|value| light(value) as f32).collect(),
            to_srgb_primaries: matrix.v.map(|row| row.map(|factor| factor as f32)),
            srgb: (0..=LIGHT_STEPS).map(|step| (srgb(step) * 255.0).round() as u8).collect(),
        })
    }

    pub fn apply(&self, image: DynamicImage) -> RgbaImage {
        let image = image.into_rgba16();
        RgbaImage::from_fn(image.width(), image.height(), |x, y| {
            let [colour @ .., alpha] = image[(x, y)].0;
            let [r, g, b] = colour.map(|value| self.light[usize::from(value)]);
            let light = self.to_srgb_primaries.map(|row| row[0] * r + row[1] * g + row[2] * b);
            // One gain for all three channels keeps the hue.
            let brightest = light.into_iter().fold(KNEE, f32::max);
            let gain = compress(brightest) / brightest * LIGHT_STEPS as f32;
            let [r, g, b] =
                light.map(|it| self.srgb[((it * gain + 0.5) as usize).min(LIGHT_STEPS)]);
            [r, g, b, (alpha >> 8) as u8].into()
        })
    }
}

/// The Möbius curve that leaves the knee with a slope of 1, and reaches 1 at the peak.
fn compress(light: f32) -> f32 {
    let bend = (1.0 - KNEE).recip() - (PEAK - KNEE).recip();
    KNEE + (light - KNEE) / (1.0 + bend * (light - KNEE))
}
