//! The order in which a size cap gives things up.
//!
//! Quality goes first, until lowering it further would show more than it saves. Then a lower frame
//! rate looks better than a smaller picture, until motion breaks up. A *rung* is one such choice of
//! quality, frame rate and scale, and the *ladder* is the rungs in order.
//!
//! A *depth* is a place on the ladder, from zero (what the caller asked for) to the *bottom*. Settings
//! are interpolated between rungs, so some depth meets any cap closely. Depth is scaled so that one
//! unit shrinks a typical file by a factor of e: the logarithm of the size falls with a slope near 1.

use super::{
    search::{exp, ln},
    site::{self, FLUID_FPS},
};
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{GifOptions, segment::Coding, timing::MAX_GIF_FPS},
    frame::Filter,
    gif::image::{DEFAULT_QUALITY, Preset},
};

/// The share of a cap to aim for, which leaves room to miss on either side.
pub const TARGET_FILL: f64 = 0.955;
/// The quality of the second rung, at which pixel art is tried to see what loss saves.
pub const TRIAL_QUALITY: f32 = 60.0;
/// The quality of the last rung but one. A tiny picture has few colours whatever it shows, so the
/// last rung would not be the smallest file if such frames stayed exact.
const LAST_EXACT_QUALITY: f64 = 35.0;
/// Any scaling blurs, so above this scale the picture keeps its size.
const MAX_USEFUL_SCALE: f64 = 0.98;
/// The longer side of the smallest picture.
const SMALLEST_SIDE: f64 = 16.0;
/// A file's size is proportional to these powers of the frame rate and of the scale.
const FPS_EXPONENT: f64 = 0.9;
const SCALE_EXPONENT: f64 = 1.8;

#[derive(Clone, Copy)]
struct Rung {
    quality: f64,
    fps: f64,
    scale: f64,
}

/// Each value is an upper limit, so what the caller chose is never raised.
const RUNGS: [Rung; 7] = [
    Rung { quality: 70.0, fps: MAX_GIF_FPS, scale: 1.0 },
    Rung { quality: TRIAL_QUALITY as f64, fps: 20.0, scale: 1.0 },
    Rung { quality: 58.0, fps: FLUID_FPS, scale: 1.0 },
    Rung { quality: 55.0, fps: 12.0, scale: 0.65 },
    Rung { quality: 50.0, fps: 10.0, scale: 0.35 },
    Rung { quality: LAST_EXACT_QUALITY, fps: 6.0, scale: 0.15 },
    Rung { quality: 1.0, fps: 1.0, scale: 0.0 },
];

/// The kind of picture in a clip. Pixel art (at most 256 colours a frame) is exact at depth zero,
/// and is scaled by nearest neighbour, since blending would give it many colours.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    TrueColour,
    PixelArt,
    /// Pixel art whose colours are too far apart for a lower quality to save much.
    BoldPixelArt,
}

pub struct Ladder {
    pub content: Content,
    /// At the size of depth zero, but with all of its frames, so that any rate is resampled only once.
    clip: Clip,
    /// At depth zero.
    coding: Coding,
    preset: Preset,
    /// The scale of the last rung.
    smallest_scale: f64,
    keeps_rate: bool,
    /// The rate at depth zero. A limit on images may hold it below the clip's.
    top_fps: f64,
    /// See [`Self::pin`].
    pinned: Option<(f64, Rung)>,
}

impl Ladder {
    pub fn new(clip: Clip, options: &GifOptions) -> Self {
        let longer_side = f64::from(clip.width().max(clip.height()));
        Self {
            content: Content::TrueColour,
            coding: Coding::at(options.quality),
            preset: options.style.preset,
            smallest_scale: if options.keeps_size() {
                1.0
            } else {
                (SMALLEST_SIDE / longer_side).min(1.0)
            },
            keeps_rate: options.keeps_rate,
            pinned: None,
            top_fps: playable_fps(&clip),
            clip,
        }
    }

    /// Lowers the rate at depth zero, if it must, so that the clip has at most `max_images`.
    pub fn limit_images(&mut self, max_images: usize) -> Result<()> {
        let images = site::count_images(&self.clip)?;
        if images > max_images {
            if self.keeps_rate {
                let reason = format_args!(
                    "at its rate the clip has {images} frames, and the site takes {max_images}"
                );
                return Err(Error::invalid("keep", reason));
            }
            self.top_fps = site::highest_rate(&self.clip, max_images)?;
        }
        Ok(())
    }

    /// Below `depth`, lowers only the frame rate, which has no leaps. Returns whether it may and has not yet.
    pub fn pin(&mut self, depth: f64) -> bool {
        let may = !self.keeps_rate && self.pinned.is_none();
        if may {
            self.pinned = Some((depth, self.rung(depth)));
        }
        may
    }

    /// The depth of the last rung.
    pub fn bottom(&self) -> f64 {
        self.spans().map(|(_, _, length)| length).sum()
    }

    /// The clip and its coding at `depth`.
    pub fn at(&self, depth: f64) -> Result<(Clip, Coding)> {
        if depth <= 0.0 {
            return Ok((self.at_rate(self.clip.clone(), self.top())?, self.coding));
        }
        let rung = self.rung(depth);
        let mut clip = self.at_rate(self.clip.clone(), rung)?;
        if rung.scale < MAX_USEFUL_SCALE {
            let side = |full: u32| ((f64::from(full) * rung.scale + 0.5) as u32).max(1);
            clip = clip.with_size(side(clip.width()), side(clip.height()))?;
            if self.content != Content::TrueColour {
                clip = clip.with_filter(Filter::Nearest);
            }
        }
        Ok((clip, self.coding_at(rung)))
    }

    /// The frame rate and the quality at `depth`, each if it is lower than the caller's.
    pub fn lowered(&self, depth: f64) -> (Option<f64>, Option<u8>) {
        let rung = self.rung(depth);
        let is_lossier = rung.quality < self.top().quality && self.coding_at(rung) != self.coding;
        (self.lowered_fps(rung), is_lossier.then_some(rung.quality as u8))
    }

    fn lowered_fps(&self, rung: Rung) -> Option<f64> {
        // Interpolation gives a rate that should be unchanged only to within rounding.
        (rung.fps < playable_fps(&self.clip) * (1.0 - 1e-9)).then_some(rung.fps)
    }

    fn at_rate(&self, clip: Clip, rung: Rung) -> Result<Clip> {
        match self.lowered_fps(rung) {
            Some(fps) => clip.with_fps(fps),
            None => Ok(clip),
        }
    }

    fn coding_at(&self, rung: Rung) -> Coding {
        let lowered = Coding { quality: Some(rung.quality as f32), ..self.coding };
        let lossy = Coding { keeps_exact: false, is_undecided: false, ..lowered };
        match self.content {
            _ if rung.quality >= self.top().quality => self.coding,
            _ if rung.quality < LAST_EXACT_QUALITY => lossy,
            // Its frames of pixel art stay as exact as they were. Their loss would be a leap in size.
            Content::TrueColour => lowered,
            Content::PixelArt => lossy,
            Content::BoldPixelArt => self.coding,
        }
    }

    /// The settings at `depth`, interpolated between the rungs on either side.
    fn rung(&self, depth: f64) -> Rung {
        if let Some((from, rung)) = self.pinned.filter(|&(from, _)| depth > from) {
            return Rung { fps: rung.fps * exp((from - depth) / FPS_EXPONENT), ..rung };
        }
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

    /// The settings at depth zero.
    fn top(&self) -> Rung {
        let quality = self.coding.quality.unwrap_or(if self.content == Content::TrueColour {
            DEFAULT_QUALITY
        } else {
            100.0
        });
        Rung { quality: quality.into(), fps: self.top_fps, scale: 1.0 }
    }

    /// Each rung, the next, and the depth between them.
    fn spans(&self) -> impl Iterator<Item = (Rung, Rung, f64)> {
        // How much one point of quality lowers the logarithm of the size, as measured on gameplay.
        let per_quality = match self.content {
            Content::TrueColour if self.preset == Preset::Fast => 0.005,
            Content::TrueColour => 0.014,
            Content::PixelArt | Content::BoldPixelArt => 0.009,
        };
        let is_bold = self.content == Content::BoldPixelArt;
        let exact_from = if is_bold { LAST_EXACT_QUALITY } else { 100.0 };
        let spans = RUNGS.iter().scan(self.top(), move |upper, limit| {
            let lower = Rung {
                quality: limit.quality.min(upper.quality),
                fps: if self.keeps_rate { upper.fps } else { limit.fps.min(upper.fps) },
                scale: limit.scale.max(self.smallest_scale),
            };
            let length = (upper.quality.min(exact_from) - lower.quality.min(exact_from))
                * per_quality
                + ln(upper.fps / lower.fps) * FPS_EXPONENT
                + ln(upper.scale / lower.scale) * SCALE_EXPONENT;
            Some((std::mem::replace(upper, lower), lower, length))
        });
        spans.filter(|&(_, _, length)| length > 0.0)
    }
}

impl Rung {
    /// The settings `share` of the way to `lower`. Rate and scale are interpolated geometrically,
    /// so that the logarithm of the file's size falls evenly.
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

/// The rate at which a GIF shows the clip.
fn playable_fps(clip: &Clip) -> f64 {
    clip.fps().min(MAX_GIF_FPS)
}
