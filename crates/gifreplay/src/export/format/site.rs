//! Brings a clip within a site's limits for video, other than the one on bytes.

use std::time::Duration;

use super::compositor::even;
use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{GifOptions, SizeCap, size::shrink},
};

struct VideoLimits {
    /// The longer side and the shorter, since a video may be upright.
    sides: (u32, u32),
    frame_pixels: u64,
    fps: f64,
    frames: usize,
    shortest: Duration,
    longest: Duration,
}

const NO_LIMITS: VideoLimits = VideoLimits {
    sides: (u32::MAX, u32::MAX),
    frame_pixels: u64::MAX,
    fps: f64::MAX,
    frames: usize::MAX,
    shortest: Duration::ZERO,
    longest: Duration::MAX,
};

fn limits(site: SizeCap) -> VideoLimits {
    match site {
        SizeCap::GitHub | SizeCap::Discord => NO_LIMITS,
        SizeCap::X => VideoLimits {
            sides: (1280, 1024),
            fps: 60.0,
            shortest: Duration::from_millis(500),
            longest: Duration::from_secs(140),
            ..NO_LIMITS
        },
        SizeCap::Mastodon => {
            VideoLimits { frame_pixels: 3840 * 2160, fps: 120.0, frames: 36_000, ..NO_LIMITS }
        }
    }
}

pub fn limit(clip: &Clip, site: SizeCap, options: &GifOptions) -> Result<Clip> {
    let VideoLimits { sides, frame_pixels, fps, frames, shortest, longest } = limits(site);
    if !(shortest..=longest).contains(&clip.duration()) {
        let (shortest, longest) = (shortest.as_millis() as u64, longest.as_secs());
        let reason = format_args!("{site} takes a video of {shortest} ms to {longest} s");
        return Err(Error::invalid("size cap", reason));
    }

    let mut limited = clip.clone();
    let full_size = (clip.width(), clip.height());
    let (width, height) = shrink(full_size, |(width, height)| {
        let (longer, shorter) = (even(width.max(height)), even(width.min(height)));
        let pixels = u64::from(longer) * u64::from(shorter);
        longer <= sides.0 && shorter <= sides.1 && pixels <= frame_pixels
    });
    if (width, height) != full_size {
        if options.keeps_size {
            let reason = format_args!("{site} takes this video at no more than {width}x{height}");
            return Err(Error::invalid("keep", reason));
        }
        limited = limited.with_size(width, height)?;
    }

    if clip.fps() > fps || clip.frame_count() > frames {
        if options.keeps_rate {
            let reason = format_args!("at its rate the video has more frames than {site} takes");
            return Err(Error::invalid("keep", reason));
        }
        limited = limited.with_fps(fps.min((frames - 1) as f64 / clip.duration().as_secs_f64()))?;
    }
    Ok(limited)
}
