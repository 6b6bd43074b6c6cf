//! The order in which a size cap gives things up.
//!
//! Quality goes first, until it costs more than it saves. Then a lower frame rate looks better than a
//! smaller picture, until motion breaks up. Between rungs everything changes smoothly, so that some
//! depth meets any cap closely.

use std::time::Duration;

use crate::{
    clip::Clip,
    error::Result,
    export::{GifOptions, quality::Quality},
    frame::Filter,
    gif::image::{DEFAULT_QUALITY, Preset},
};

/// The quality of the second rung, at which pixel art is tried to see what loss saves.
pub const TRIAL_QUALITY: f32 = 60.0;
/// Any scaling blurs, so a picture that would be nearly as large stays as it is.
const WORTH_SCALING: f64 = 0.98;
/// The longer side of the smallest picture.
const SMALLEST_SIDE: f64 = 16.0;
/// A file's size goes as these powers of the frame rate and of the scale.
const PER_FPS: f64 = 0.9;
const PER_SCALE: f64 = 1.8;

#[derive(Clone, Copy)]
struct Rung {
    quality: f64,
    fps: f64,
    scale: f64,
}

/// Each is an upper limit: what the caller chose is never raised.
const RUNGS: [Rung; 7] = [
    Rung { quality: 70.0, fps: 50.0, scale: 1.0 },
    Rung { quality: TRIAL_QUALITY as f64, fps: 20.0, scale: 1.0 },
    Rung { quality: 58.0, fps: 14.0, scale: 1.0 },
    Rung { quality: 55.0, fps: 12.0, scale: 0.65 },
    Rung { quality: 50.0, fps: 10.0, scale: 0.35 },
    Rung { quality: 35.0, fps: 6.0, scale: 0.15 },
    Rung { quality: 1.0, fps: 1.0, scale: 0.0 },
];

/// What a clip holds. Pixel art starts from exact, and must not be blurred into many colours.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    TrueColour,
    PixelArt,
    /// Pixel art whose colours are too far apart for a lower quality to save much.
    BoldPixelArt,
}

#[derive(Clone)]
pub struct Ladder {
    pub content: Content,
    clip: Clip,
    quality: Option<f32>,
    preset: Preset,
    smallest_scale: f64,
}

impl Ladder {
    pub fn new(clip: Clip, options: &GifOptions) -> Self {
        let longer_side = f64::from(clip.width().max(clip.height()));
        Self {
            content: Content::TrueColour,
            clip,
            quality: options.quality.map(f32::from),
            preset: options.preset,
            smallest_scale: (SMALLEST_SIDE / longer_side).min(1.0),
        }
    }

    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// The clip at a rate that gives at most `max_frames`.
    pub fn within_frames(clip: &Clip, max_frames: Option<usize>) -> Result<Clip> {
        match max_frames {
            Some(most) if clip.frame_count() > most && !clip.duration().is_zero() => {
                // Only a rate below the nominal one thins the frames out.
                clip.with_fps((most as f64 / clip.duration().as_secs_f64()).min(clip.fps() * 0.999))
            }
            _ => Ok(clip.clone()),
        }
    }

    /// The depth of the last rung. A step of one down the ladder shrinks a file by a factor of about e.
    pub fn bottom(&self) -> f64 {
        self.spans().map(|(_, _, length)| length).sum()
    }

    /// The clip and the quality at `depth`. At zero they are as the caller gave them.
    pub fn at(&self, depth: f64) -> Result<(Clip, Quality)> {
        if depth <= 0.0 {
            return Ok((self.clip.clone(), Quality::Callers));
        }
        let (rung, (clip, quality)) = (self.rung(depth), self.rest_at(depth, Duration::ZERO)?);
        if rung.scale >= WORTH_SCALING {
            return Ok((clip, quality));
        }
        let side = |full: u32| ((f64::from(full) * rung.scale + 0.5) as u32).max(1);
        let clip = clip.with_size(side(clip.width()), side(clip.height()))?;
        let is_art = self.content != Content::TrueColour;
        Ok((if is_art { clip.with_filter(Filter::Nearest) } else { clip }, quality))
    }

    /// The frames from `start` on at the rate of `depth`, but not at its size, and its quality.
    pub fn rest_at(&self, depth: f64, start: Duration) -> Result<(Clip, Quality)> {
        let rung = self.rung(depth);
        let quality = match self.content {
            Content::TrueColour => Quality::TrueColour(rung.quality as f32),
            Content::PixelArt => Quality::PixelArt(rung.quality as f32),
            Content::BoldPixelArt => Quality::Callers,
        };
        Ok((self.clip.range(start..).with_fps(rung.fps)?, quality))
    }

    /// A ladder that gives up only quality and frame rate, and the depth on it that has those of `depth`.
    pub fn without_scaling(&self, depth: f64) -> (Self, f64) {
        let depth = depth - ln(1.0 / self.rung(depth).scale) * PER_SCALE;
        (Self { smallest_scale: 1.0, ..self.clone() }, depth)
    }

    fn rung(&self, depth: f64) -> Rung {
        let (mut left, mut rung) = (depth, self.top());
        let is_bottom = depth >= self.bottom();
        for (upper, lower, length) in self.spans() {
            rung = upper.towards(lower, if is_bottom { 1.0 } else { left / length });
            left -= length;
            if left < 0.0 && !is_bottom {
                break;
            }
        }
        rung
    }

    fn top(&self) -> Rung {
        let quality = self.quality.unwrap_or(if self.content == Content::TrueColour {
            DEFAULT_QUALITY
        } else {
            100.0
        });
        Rung { quality: quality.into(), fps: self.clip.fps().max(f64::MIN_POSITIVE), scale: 1.0 }
    }

    /// Each rung, the next, and the depth between them.
    fn spans(&self) -> impl Iterator<Item = (Rung, Rung, f64)> {
        let per_quality = match self.content {
            Content::TrueColour if self.preset == Preset::Fast => 0.005,
            Content::TrueColour => 0.014,
            Content::PixelArt => 0.009,
            Content::BoldPixelArt => 0.0,
        };
        let spans = RUNGS.iter().scan(self.top(), move |upper, limit| {
            let lower = Rung {
                quality: limit.quality.min(upper.quality),
                fps: limit.fps.min(upper.fps),
                scale: limit.scale.max(self.smallest_scale),
            };
            let length = (upper.quality - lower.quality) * per_quality
                + ln(upper.fps / lower.fps) * PER_FPS
                + ln(upper.scale / lower.scale) * PER_SCALE;
            Some((std::mem::replace(upper, lower), lower, length))
        });
        spans.filter(|&(_, _, length)| length > 0.0)
    }
}

impl Rung {
    /// Rates and sizes change by equal factors, as the file's size does.
    fn towards(self, lower: Self, share: f64) -> Self {
        let share = share.min(1.0);
        let mix = |from: f64, to: f64| {
            if from == to { to } else { to * exp(ln(from / to) * (1.0 - share)) }
        };
        Self {
            quality: self.quality + (lower.quality - self.quality) * share,
            fps: mix(self.fps, lower.fps),
            scale: mix(self.scale, lower.scale),
        }
    }
}

/// Close to the logarithm, from operations whose results are the same on every platform.
pub fn ln(value: f64) -> f64 {
    ((0..8).fold(value, |root, _| root.sqrt()) - 1.0) * 256.0
}

/// The inverse of [`ln`].
pub fn exp(value: f64) -> f64 {
    (0..8).fold(1.0 + value / 256.0, |power, _| power * power)
}
