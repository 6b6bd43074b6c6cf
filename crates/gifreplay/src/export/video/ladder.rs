//! The order in which a video's size cap gives things up.
//!
//! Quality goes first. It is measured as H.264's *QP*, from 0 to 51, where higher is coarser. Once
//! blocks would show, a smaller or slower video at a better quality looks better, so each *rung* has a
//! QP past which the next one takes over.

use crate::{
    clip::Clip,
    error::Result,
    export::{FormatOptions, size::ln},
    frame::{area, even_size},
};

/// The coarsest that H.264 codes a frame.
pub const MAX_QP: f64 = 51.0;
/// How much one more QP lowers the logarithm of a file's size, as measured on gameplay.
pub const QP_SLOPE: f64 = 0.115;
const QP_PER_QUALITY: f64 = 0.405;
const DEFAULT_QUALITY: u8 = 80;

/// Each rung's scale, highest frame rate and highest QP.
const RUNGS: [(f64, f64, f64); 10] = [
    (1.0, f64::MAX, 31.0),
    (1.0, 31.0, 33.0),
    (0.75, 31.0, 34.0),
    (0.5, 31.0, 36.0),
    (0.375, 31.0, 37.0),
    (0.25, 31.0, 38.0),
    (0.25, 16.0, 40.0),
    (0.125, 16.0, 42.0),
    (0.0625, 8.0, 44.0),
    (0.0, 1.0, MAX_QP),
];
/// A rung allows at least this much more than the caller's QP. That is about what the next rung
/// saves, so a cap does not give up size to gain a quality that nobody asked for.
const LEAST_RISE: f64 = 6.0;
/// A file's size is about proportional to these powers of its frames and of its pixels.
const FRAMES_EXPONENT: f64 = 0.6;
const PIXELS_EXPONENT: f64 = 0.8;

impl FormatOptions {
    /// The caller's quality, as H.264's QP.
    pub fn qp(&self) -> f64 {
        (MAX_QP - f64::from(self.quality().unwrap_or(DEFAULT_QUALITY) - 1) * QP_PER_QUALITY).round()
    }
}

/// The inverse of [`FormatOptions::qp`].
pub fn quality_of(qp: f64) -> u8 {
    ((MAX_QP - qp) / QP_PER_QUALITY + 1.0).round().min(100.0) as u8
}

#[derive(Debug)]
pub struct Rung {
    pub clip: Clip,
    pub max_qp: f64,
    /// How many QPs would shrink the first rung's file as much as this rung does.
    pub saved_qps: f64,
}

/// The rungs that differ, from the clip as it is to the smallest that the options allow.
pub fn rungs(clip: &Clip, least_side: u32, options: &FormatOptions) -> Result<Vec<Rung>> {
    let (width, height) = (clip.width(), clip.height());
    let least_scale = if options.keeps_size() {
        1.0
    } else {
        f64::from(least_side) / f64::from(width.min(height))
    };
    let mut rungs: Vec<Rung> = Vec::new();
    for (scale, max_fps, max_qp) in RUNGS {
        let (mut lowered, scale) = (clip.clone(), scale.max(least_scale));
        if scale < 1.0 {
            let side = |full: u32| ((f64::from(full) * scale / 2.0).round() as u32).max(1) * 2;
            lowered = lowered.with_size(side(width), side(height))?;
        }
        if clip.fps() > max_fps && !options.keeps_rate() {
            // Every nth frame, since any other rate would judder.
            lowered = lowered.with_fps(clip.fps() / (clip.fps() / max_fps).ceil())?;
        }
        let max_qp = max_qp.max(options.qp() + LEAST_RISE).min(MAX_QP);
        let saved_qps = shrinkage(clip, &lowered) / QP_SLOPE;
        match rungs.last_mut() {
            Some(last) if last.saved_qps >= saved_qps => last.max_qp = max_qp,
            _ => rungs.push(Rung { clip: lowered, max_qp, saved_qps }),
        }
    }
    Ok(rungs)
}

/// The logarithm of the full clip's bytes over the lowered one's.
fn shrinkage(full: &Clip, lowered: &Clip) -> f64 {
    let pixels = |clip: &Clip| area(even_size(clip.width(), clip.height())) as f64;
    let frames = full.frame_count() as f64 / lowered.frame_count() as f64;
    PIXELS_EXPONENT * ln(pixels(full) / pixels(lowered)) + FRAMES_EXPONENT * ln(frames)
}
