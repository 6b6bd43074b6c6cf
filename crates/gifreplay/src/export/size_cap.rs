//! What a caller says about a size cap: the site whose limits it follows, and what it must keep.

use std::{fmt, str::FromStr};

use crate::error::Error;

/// A site's limits, for [`GifOptions::size_cap`](crate::GifOptions::size_cap).
///
/// These figures are for GIFs, and most sites take more of a video. They follow the sites, so a later release may change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeCap {
    /// 10 MB.
    GitHub,
    /// 20 MB, the limit for an account that does not pay.
    Discord,
    /// 15 MB, 350 frames, 1280x1080, and 300 million for width × height × frames.
    X,
    /// 16 MB, and 921,600 pixels a frame.
    Mastodon,
}

impl SizeCap {
    /// Every site.
    pub const ALL: &[Self] = &[Self::GitHub, Self::Discord, Self::X, Self::Mastodon];

    /// The site's name, which [`FromStr`] reads in any letter case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::GitHub => "GitHub",
            Self::Discord => "Discord",
            Self::X => "X",
            Self::Mastodon => "Mastodon",
        }
    }

    /// The largest file that the site takes.
    pub const fn bytes(self) -> u64 {
        match self {
            Self::GitHub => 10_000_000,
            Self::Discord => 20_000_000,
            Self::X => 15_000_000,
            Self::Mastodon => 16_000_000,
        }
    }

    /// The largest video that the site takes from an account that does not pay.
    pub const fn video_bytes(self) -> u64 {
        match self {
            Self::GitHub | Self::Discord => self.bytes(),
            Self::X => 512_000_000,
            Self::Mastodon => 99 << 20,
        }
    }

    /// The most frames that the site takes, if it has a limit.
    pub const fn frames(self) -> Option<usize> {
        match self {
            Self::X => Some(350),
            _ => None,
        }
    }

    /// The largest width and height that the site takes, if it has a limit.
    pub const fn dimensions(self) -> Option<(u32, u32)> {
        match self {
            Self::X => Some((1280, 1080)),
            _ => None,
        }
    }

    /// The most that the site takes for width × height, if it has a limit.
    pub const fn frame_pixels(self) -> Option<u64> {
        match self {
            Self::Mastodon => Some(921_600),
            _ => None,
        }
    }

    /// The most that the site takes for width × height × frames, if it has a limit.
    pub const fn total_pixels(self) -> Option<u64> {
        match self {
            Self::X => Some(300_000_000),
            _ => None,
        }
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
        let known = Self::ALL.iter().find(|cap| cap.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| {
            Error::invalid(
                "size cap",
                format_args!("\"{name}\" is not github, discord, x or mastodon"),
            )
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
