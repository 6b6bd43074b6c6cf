//! The upload limits of common sites.

use std::{fmt, str::FromStr};

use crate::error::Error;

/// A site's limit on GIFs, for [`GifOptions::size_cap`](crate::GifOptions::size_cap).
///
/// The figures follow the sites, so a later release may change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeCap {
    /// 10 MB.
    GitHub,
    /// 10 MiB, the limit for an account that does not pay.
    Discord,
    /// 15 MB and 350 frames.
    X,
    /// 16 MB.
    Mastodon,
}

impl SizeCap {
    /// Every site, from the smallest cap.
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
            Self::Discord => 10 << 20,
            Self::X => 15_000_000,
            Self::Mastodon => 16_000_000,
        }
    }

    /// The most frames that the site takes, if it has a limit.
    pub const fn frames(self) -> Option<usize> {
        match self {
            Self::X => Some(350),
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
