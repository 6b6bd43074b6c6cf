//! The order in which a size cap gives things up.
//!
//! Quality goes first. Once blocks would show, a smaller or slower video at a better quality looks
//! better, so each rung has a QP past which the next one takes over.

use gifreplay::{Clip, FormatOptions, Result};

use crate::{h264::MAX_QP, video_track::even_size};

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
/// The longer side of the smallest picture.
const SMALLEST_SIDE: f64 = 32.0;
/// A rung allows at least this much more than the caller's QP. That is about what the next rung
/// saves, so a cap does not give up size to gain a quality that nobody asked for.
const LEAST_RISE: f64 = 6.0;
/// A file's size is about proportional to these powers of its frames and of its pixels.
const FRAMES_EXPONENT: f64 = 0.6;
const PIXELS_EXPONENT: f64 = 0.8;

pub struct Rung {
    pub clip: Clip,
    pub max_qp: f64,
}

impl Rung {
    pub fn size(&self) -> (u32, u32) {
        even_size(self.clip.width(), self.clip.height())
    }

    /// Its bytes, in a unit that serves only to compare it with other rungs at the same QP.
    pub fn weight(&self) -> f64 {
        let pixels = f64::from(self.size().0) * f64::from(self.size().1);
        pixels.powf(PIXELS_EXPONENT) * (self.clip.frame_count() as f64).powf(FRAMES_EXPONENT)
    }
}

/// The rungs that differ, from the clip as it is to the smallest that the options allow.
pub fn rungs(clip: &Clip, callers_qp: f64, options: &FormatOptions) -> Result<Vec<Rung>> {
    let (width, height) = (clip.width(), clip.height());
    let least_scale =
        if options.keeps_size() { 1.0 } else { SMALLEST_SIDE / f64::from(width.max(height)) };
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
        let rung = Rung { clip: lowered, max_qp: max_qp.max(callers_qp + LEAST_RISE).min(MAX_QP) };
        match rungs.last_mut() {
            Some(last) if last.weight() <= rung.weight() => last.max_qp = rung.max_qp,
            _ => rungs.push(rung),
        }
    }
    Ok(rungs)
}
