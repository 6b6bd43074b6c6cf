//! What a caller says about a size cap: the site whose rules it follows, and what it must keep.

use std::{fmt, str::FromStr, time::Duration};

use super::sites::{self, Limits, Site};
use crate::error::Error;

/// A site that a file is made for, with [`GifOptions::size_cap`](crate::GifOptions::size_cap).
///
/// The rules follow the sites, so a later release may change them.
///
/// X's limit on width × height × images lowers the rate, unless that would fall below 14 frames a second: then it
/// shrinks the picture. A still picture counts as one image however long it lasts. In a video for X, a shape past
/// 3:1 gets black bars, and a side under 32 is enlarged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeCap {
    /// An issue or a pull request.
    GitHub,
    /// An account that does not pay.
    Discord,
    /// A post.
    X,
    /// A post on a server with the usual settings.
    Mastodon,
    /// A post. It takes only video.
    Bluesky,
    /// A game's cover on itch.io: a GIF of 630x500.
    ItchCover,
    /// A loop in a Steam page's description: 1170 wide.
    Steam,
    /// A YouTube Short: a video of 1080x1920.
    Shorts,
}

impl SizeCap {
    /// Every site.
    pub const ALL: &[Self] = {
        use SizeCap::*;
        &[GitHub, Discord, X, Mastodon, Bluesky, ItchCover, Steam, Shorts]
    };

    /// The name that players see.
    pub const fn name(self) -> &'static str {
        self.site().name
    }

    /// The name that programs use, such as `itch-cover`. [`FromStr`] reads it in any letter case.
    pub const fn id(self) -> &'static str {
        self.site().id
    }

    /// Whether the site takes a video, or else a GIF.
    pub const fn takes(self, is_video: bool) -> bool {
        self.limits(is_video).bytes > 0
    }

    /// The largest GIF that the site takes.
    pub const fn bytes(self) -> u64 {
        self.limits(false).bytes
    }

    /// The largest video that the site takes from an account that does not pay.
    pub const fn video_bytes(self) -> u64 {
        self.limits(true).bytes
    }

    /// The most frames that the site takes in a GIF, if it has a limit.
    pub const fn frames(self) -> Option<usize> {
        self.limits(false).frames
    }

    /// The width that the site wants, if it has one, and the height if that is set too.
    pub const fn picture(self) -> Option<(u32, Option<u32>)> {
        self.site().picture
    }

    pub(crate) const fn longest(self, is_video: bool) -> Duration {
        self.limits(is_video).longest
    }

    pub(super) const fn limits(self, is_video: bool) -> &'static Limits {
        if is_video { &self.site().video } else { &self.site().gif }
    }

    const fn site(self) -> &'static Site {
        &sites::SITES[self as usize]
    }
}

impl fmt::Display for SizeCap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for SizeCap {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().find(|cap| cap.id().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| {
            let ids = Self::ALL.iter().fold(String::new(), |all, site| all + " " + site.id());
            Error::invalid("size cap", format_args!("\"{name}\" is not one of:{ids}"))
        })
    }
}

/// What a size cap may not lower, for [`GifOptions::keep`](crate::GifOptions::keep).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// The width and height. Quality and frame rate give way.
    Size,
    /// The frame rate. Quality and size give way.
    Rate,
    /// The size and the rate. Only quality gives way.
    Both,
}

impl FromStr for Keep {
    type Err = Error;

    /// Reads `size`, `rate` or `both`, in any letter case.
    fn from_str(name: &str) -> Result<Self, Error> {
        let names = [("size", Self::Size), ("rate", Self::Rate), ("both", Self::Both)];
        let known = names.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        known.map(|&(_, keep)| keep).ok_or_else(|| {
            Error::invalid("keep", format_args!("\"{name}\" is not size, rate or both"))
        })
    }
}
