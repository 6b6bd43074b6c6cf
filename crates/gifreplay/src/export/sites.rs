//! Each site's rules, and the crop and the size that a site asks for. `docs/topics/size-and-quality.md` says
//! which rules have been checked. `size/site.rs` and `video/site.rs` apply the limits.

use std::time::Duration;

use super::{GifOptions, size::is_pixel_art};
use crate::{
    clip::Clip,
    error::{Error, Result},
    frame::{Filter, Shape, Size},
};

pub struct Site {
    pub id: &'static str,
    pub name: &'static str,
    pub picture: Option<(u32, Option<u32>)>,
    pub gif: Limits,
    pub video: Limits,
}

#[cfg_attr(not(feature = "video"), expect(dead_code, reason = "only a video has some of these"))]
pub struct Limits {
    /// Zero if the site does not take this format.
    pub bytes: u64,
    /// A GIF's width and height, or a video's longer and shorter side.
    pub sides: Size,
    pub shortest_side: u32,
    /// The most that the longer side may be over the shorter.
    pub aspect_ratio: u32,
    pub frame_pixels: u64,
    /// Width × height × frames.
    pub total_pixels: Option<u64>,
    pub fps: u32,
    pub frames: Option<usize>,
    pub shortest: Duration,
    pub longest: Duration,
}

const fn up_to(bytes: u64) -> Limits {
    Limits {
        bytes,
        sides: (u32::MAX, u32::MAX),
        shortest_side: 1,
        aspect_ratio: u32::MAX,
        frame_pixels: u64::MAX,
        total_pixels: None,
        fps: u32::MAX,
        frames: None,
        shortest: Duration::ZERO,
        longest: Duration::MAX,
    }
}

const fn lasting(seconds: u64, bytes: u64) -> Limits {
    Limits { longest: Duration::from_secs(seconds), ..up_to(bytes) }
}

const MB: u64 = 1_000_000;
const REFUSED: Limits = up_to(0);

/// In the order of [`SizeCap`](super::SizeCap).
pub static SITES: [Site; 8] = [
    Site {
        id: "github",
        name: "GitHub",
        picture: None,
        gif: up_to(10 * MB),
        video: up_to(10 * MB),
    },
    Site {
        id: "discord",
        name: "Discord",
        picture: None,
        gif: up_to(20 * MB),
        video: up_to(20 * MB),
    },
    Site {
        id: "x",
        name: "X",
        picture: None,
        gif: Limits {
            sides: (1280, 1080),
            frames: Some(350),
            total_pixels: Some(300_000_000),
            ..up_to(15 * MB)
        },
        video: Limits {
            sides: (1280, 1024),
            shortest_side: 32,
            aspect_ratio: 3,
            fps: 60,
            shortest: Duration::from_millis(500),
            ..lasting(140, 512 * MB)
        },
    },
    Site {
        id: "mastodon",
        name: "Mastodon",
        picture: None,
        gif: Limits { frame_pixels: 921_600, ..up_to(16 * MB) },
        video: Limits {
            frame_pixels: 3840 * 2160,
            fps: 120,
            frames: Some(36_000),
            ..up_to(99 << 20)
        },
    },
    Site {
        id: "bluesky",
        name: "Bluesky",
        picture: None,
        gif: REFUSED,
        video: lasting(600, 300 * MB),
    },
    Site {
        id: "itch-cover",
        name: "itch.io cover",
        picture: Some((630, Some(500))),
        gif: up_to(3 * MB),
        video: REFUSED,
    },
    Site {
        id: "steam",
        name: "Steam",
        picture: Some((1170, None)),
        gif: lasting(12, 15 * MB),
        video: lasting(12, 15 * MB),
    },
    Site {
        id: "shorts",
        name: "Shorts",
        picture: Some((1080, Some(1920))),
        gif: REFUSED,
        video: Limits { fps: 60, ..lasting(180, 2000 * MB) },
    },
];

impl GifOptions {
    /// The clip as an export takes it: at the size that the site wants, if it wants one. A format or a
    /// length that the site does not take is refused.
    pub(super) fn framed(&self, clip: &Clip, is_video: bool) -> Result<Clip> {
        let Some(site) = self.site.filter(|_| !clip.is_empty()) else {
            return Ok(clip.for_export(is_video));
        };
        let (kind, Limits { shortest, longest, .. }) =
            (if is_video { "video" } else { "GIF" }, site.limits(is_video));
        if !site.takes(is_video) {
            return Err(Error::invalid("size cap", format_args!("{site} takes no {kind}")));
        }
        if !(shortest..=longest).contains(&&clip.duration()) {
            let (shortest, longest) = (shortest.as_millis() as u64, longest.as_secs());
            let reason = format_args!("{site} takes a {kind} of {shortest} ms to {longest} s");
            return Err(Error::invalid("size cap", reason));
        }
        let Some(picture) = site.picture() else { return Ok(clip.for_export(is_video)) };
        let filled = clip.filling(picture)?;
        // Only a recorder finds art's grid, so a clip from a file is known by its few colours.
        let is_enlarged_art = clip.height() * 2 <= filled.height() && is_pixel_art(clip)?;
        Ok(if is_enlarged_art { filled.with_filter(Filter::Nearest) } else { filled })
    }

    /// A size that a site wants is kept, as one that the caller keeps is.
    pub(super) fn keeps_size(&self) -> bool {
        self.keeps_size || self.site.is_some_and(|site| site.picture().is_some())
    }
}

impl Clip {
    /// Scaled to a width and, if there is a height, cropped to that shape. Enlarged pixel art stays sharp.
    pub(crate) fn filling(&self, (width, height): (u32, Option<u32>)) -> Result<Self> {
        let clip = match height {
            _ if self.width() == width && height.is_none_or(|height| self.height() == height) => {
                return Ok(self.clone());
            }
            Some(height) => self.crop_to(Shape::new(width, height)?)?.with_size(width, height)?,
            None => self.with_width(width)?,
        };
        let is_enlarged_art =
            self.framing().art_size().is_some_and(|art| art.1 * 2 <= clip.height());
        Ok(if is_enlarged_art { clip.with_filter(Filter::Nearest) } else { clip })
    }
}
