//! Brings a clip within a site's limits on pixels and on images.
//!
//! A site counts the images in the file, and those are fewer than the clip's frames: a frame that
//! *repeats* the one before only lengthens its image, and frames above 50 a second are left out. So
//! before a clip loses any of its rate, a [`RepeatScan`] finds its repeats, and images are counted as
//! a pass will write them.

use crate::{
    clip::{Clip, ClipReader},
    error::{Error, Result},
    export::{
        GifOptions, SizeCap,
        sites::Limits,
        timing::{self, Delays, MAX_GIF_FPS},
    },
    frame::{Filter, Size, area, scaled_side},
    gif::palette::ColourSet,
};

/// Below this frame rate, a smaller picture looks better than a lower rate.
pub const FLUID_FPS: f64 = 14.0;

/// Reads a clip a frame at a time, to find the frames that repeat.
pub struct RepeatScan {
    reader: ClipReader,
    /// The frames that look like repeats from their probes, the last first.
    suspects: Vec<usize>,
    repeats: Vec<bool>,
}

impl RepeatScan {
    /// It has nothing to read if the clip is within the site's limit on images even with no repeats.
    pub fn new(clip: &Clip, site: Option<SizeCap>) -> Result<Self> {
        let limit = site.and_then(|site| max_images(site, largest_size(site, picture_size(clip))));
        let has_too_many =
            limit.map_or(Ok(false), |limit| count_images(clip).map(|it| it > limit))?;
        let frames = (1..clip.frame_count()).rev().filter(|_| has_too_many);
        let suspects =
            frames.filter(|&index| clip.glimpse(index, Some(index - 1)).change.any == 0.0);
        let repeats = vec![false; clip.frame_count()];
        Ok(Self { reader: clip.reader(), suspects: suspects.collect(), repeats })
    }

    /// Checks one frame. After the last, gives a clip that knows its repeats.
    pub fn step(&mut self) -> Result<Option<Clip>> {
        let Some(index) = self.suspects.pop() else {
            return Ok(Some(self.reader.clip().with_repeats(&self.repeats)));
        };
        let before = self.reader.frame(index - 1)?.clone();
        self.repeats[index] = before == *self.reader.frame(index)?;
        Ok(None)
    }
}

/// The clip at a size that the site takes, and the most images that it takes of that size.
pub fn limit(clip: &Clip, site: SizeCap, options: &GifOptions) -> Result<(Clip, Option<usize>)> {
    let mut size = largest_size(site, picture_size(clip));
    if options.keeps_size() && size != picture_size(clip) {
        let (width, height) = size;
        let reason = format_args!("{site} takes this picture at no more than {width}x{height}");
        return Err(Error::invalid("keep", reason));
    }
    // Either a smaller picture or fewer images can meet a limit on their product. As on the ladder,
    // the rate goes first, but only while motion stays fluid.
    if let (Some(total), Some(limit), false) =
        (site.limits(false).total_pixels, max_images(site, size), options.keeps_size())
    {
        let images = count_images(clip)?;
        if images > limit && (options.keeps_rate || highest_rate(clip, limit)? < FLUID_FPS) {
            let pixels = total / images.min(site.frames().unwrap_or(images)) as u64;
            size = shrink(picture_size(clip), |smaller| {
                smaller.0 <= size.0 && area(smaller) <= pixels
            });
        }
    }
    let mut limited = clip.clone();
    if size != picture_size(clip) {
        limited = clip.with_size(size.0, size.1)?;
        if is_pixel_art(clip)? {
            limited = limited.with_filter(Filter::Nearest);
        }
    }
    Ok((limited, max_images(site, size)))
}

/// The images that a plain export of the clip writes, as far as its repeats are known.
pub fn count_images(clip: &Clip) -> Result<usize> {
    let (mut delays, mut images, mut delay, mut has_changed) = (Delays::default(), 0, 0, false);
    for index in 0..clip.frame_count() {
        has_changed |= !clip.repeats(index);
        if !delays.advance(clip.frame_length(index))? {
            continue;
        }
        if std::mem::take(&mut has_changed) {
            images += timing::split(std::mem::take(&mut delay)).len();
        }
        delay += delays.take(1);
    }
    Ok(images + timing::split(delay).len())
}

/// The highest frame rate at which the clip has at most `max_images`. A still picture is one image at
/// any rate, so the whole allowance goes to the frames that move.
pub fn highest_rate(clip: &Clip, max_images: usize) -> Result<f64> {
    let (mut fits, mut too_high) = (0.0, clip.fps().min(MAX_GIF_FPS));
    // Halves the interval until it is narrow beside the rate, however low that is.
    for _ in 0..40 {
        let fps = f64::midpoint(fits, too_high);
        let is_within = count_images(&clip.with_fps(fps)?)? <= max_images;
        *(if is_within { &mut fits } else { &mut too_high }) = fps;
        if too_high < fits * 1.001 {
            return Ok(fits);
        }
    }
    Err(Error::invalid("size cap", format_args!("the clip is too long for {max_images} frames")))
}

fn max_images(site: SizeCap, size: Size) -> Option<usize> {
    let by_pixels = site.limits(false).total_pixels.map(|total| (total / area(size)) as usize);
    site.frames().into_iter().chain(by_pixels).min()
}

/// The largest picture of this shape that the site takes, and never a larger one than `size`.
fn largest_size(site: SizeCap, size: Size) -> Size {
    let &Limits { sides: (max_width, max_height), frame_pixels: max_pixels, .. } =
        site.limits(false);
    shrink(size, |size| size.0 <= max_width && size.1 <= max_height && area(size) <= max_pixels)
}

/// Shortens the longer side, keeping the shape, until the picture `fits`.
pub fn shrink((width, height): Size, fits: impl Fn(Size) -> bool) -> Size {
    let longer = width.max(height);
    let scaled = |side| (scaled_side(width, side, longer), scaled_side(height, side, longer));
    (1..=longer).rev().map(scaled).find(|&size| fits(size)).unwrap_or((1, 1))
}

/// Looks at three frames, since a true-colour clip may well have a blank one.
pub fn is_pixel_art(clip: &Clip) -> Result<bool> {
    let mut reader = clip.reader();
    for quarter in 1..=3 {
        if ColourSet::of(&reader.frame(clip.frame_count() * quarter / 4)?.pixels).is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn picture_size(clip: &Clip) -> Size {
    (clip.width(), clip.height())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{ClipBuilder, Frame, Keep};

    /// A whole export would take long here, since these files have 300 million pixels.
    #[test]
    fn a_limit_on_all_pixels_lowers_the_rate_or_else_the_size() {
        let mut builder = ClipBuilder::default();
        for number in 0..340 {
            let frame = [number as u8; 3];
            builder.push(Frame::rgb(&frame, 1, 1).unwrap(), Duration::from_millis(50)).unwrap();
        }
        let (clip, any) = (builder.finish(20.0).unwrap(), GifOptions::default());
        for (height, options, wanted) in [
            (720, any.clone(), ((1280, 720), 325)),
            (720, any.clone().keep(Keep::Rate), ((1252, 704), 340)),
            // 217 images would be under 13 a second.
            (1080, any.clone(), ((1022, 862), 340)),
            (1080, any.keep(Keep::Size), ((1280, 1080), 217)),
        ] {
            let clip = clip.with_size(1280, height).unwrap();
            let (limited, max_images) = limit(&clip, SizeCap::X, &options).unwrap();
            assert_eq!((picture_size(&limited), max_images.unwrap()), wanted);
        }
    }
}
