//! Brings a clip within a site's limits for video, other than the one on bytes.

use crate::{
    clip::Clip,
    error::{Error, Result},
    export::{GifOptions, SizeCap, sites::Limits, size::shrink},
    frame::{Filter, Size, area, even_size},
};

pub fn limit(clip: &Clip, site: SizeCap, options: &GifOptions) -> Result<Clip> {
    let limits = site.limits(true);
    let (fps, frames) = (f64::from(limits.fps), limits.frames.unwrap_or(usize::MAX));
    let seconds = clip.duration().as_secs_f64();
    let fps =
        if clip.frame_count() > frames { fps.min((frames - 1) as f64 / seconds) } else { fps };
    let limited = limit_picture(clip, site, limits, options.keeps_size())?.with_mean_fps(fps)?;
    // Only a last frame that is cut short can go without changing the rate.
    if options.keeps_rate && limited.frame_count() + 1 < clip.frame_count() {
        let reason = format_args!("at its rate the video has more frames than {site} takes");
        return Err(Error::invalid("keep", reason));
    }
    Ok(limited)
}

/// A picture that is too narrow gets bars, since a crop would lose some of it.
fn limit_picture(clip: &Clip, site: SizeCap, limits: &Limits, keeps_size: bool) -> Result<Clip> {
    let with_bars = |(width, height): (u32, u32)| {
        let least = coded_sides((width, height)).0.div_ceil(limits.aspect_ratio);
        (width.max(least), height.max(least))
    };
    let full_size = (clip.width(), clip.height());
    let (width, height) = shrink(full_size, |size| {
        let sides @ (longer, shorter) = coded_sides(size);
        longer <= limits.sides.0 && shorter <= limits.sides.1 && area(sides) <= limits.frame_pixels
    });
    // A whole multiple keeps a tiny picture sharp.
    let is_large_enough = |times: &u32| {
        coded_sides(with_bars((width * times, height * times))).1 >= limits.shortest_side
    };
    let times = (1..limits.shortest_side).find(is_large_enough).unwrap_or(limits.shortest_side);
    let scaled = (width * times, height * times);
    let size @ (width, height) = with_bars(scaled);
    if keeps_size && size != full_size {
        let reason =
            format_args!("{site} takes this video only at a size such as {width}x{height}");
        return Err(Error::invalid("keep", reason));
    }

    let mut limited = clip.clone();
    if scaled != full_size {
        limited = limited.with_size(scaled.0, scaled.1)?;
    }
    if times > 1 {
        limited = limited.with_filter(Filter::Nearest);
    }
    if size == scaled { Ok(limited) } else { limited.letterboxed(width, height) }
}

/// The longer first.
fn coded_sides((width, height): Size) -> Size {
    even_size(width.max(height), width.min(height))
}
