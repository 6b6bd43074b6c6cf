//! The values that flags take. clap puts the flag and the text in front of each error.

use std::{collections::BTreeSet, fmt, str::FromStr, time::Duration};

use anyhow::{Context, Error, Result, ensure};
use gifreplay::{Alpha, Loop, Shape, SizeCap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (width, height) =
            pair(text, &['x', 'X', '×']).context("expected WIDTHxHEIGHT, such as 640x360")?;
        gifreplay::check_size(width, height)?;
        Ok(Self { width, height })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[derive(Clone, Copy)]
pub enum Crop {
    Rectangle { size: Size, x: u32, y: u32 },
    Shape(Shape),
}

impl FromStr for Crop {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str =
            "expected a shape such as 9:16, or WIDTHxHEIGHT+X+Y, such as 320x180+40+0";
        if let Ok(shape) = text.parse() {
            return Ok(Self::Shape(shape));
        }
        let (size, origin) = text.split_once('+').context(FORM)?;
        let (x, y) = pair(origin, &['+']).context(FORM)?;
        Ok(Self::Rectangle { size: size.parse()?, x, y })
    }
}

#[derive(Clone, Copy)]
pub enum MaxSize {
    Bytes(u64),
    Site(SizeCap),
}

impl FromStr for MaxSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self::Site).or_else(|_| bytes(text).map(Self::Bytes)).with_context(|| {
            let sites: Vec<_> = SizeCap::ALL.iter().map(|site| site.id()).collect();
            format!("expected a size such as 10MB, or one of: {}", sites.join(", "))
        })
    }
}

#[derive(Clone)]
pub enum TrackChoice {
    All,
    /// From 1, each once.
    Numbers(BTreeSet<usize>),
}

impl FromStr for TrackChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("all") {
            return Ok(Self::All);
        }
        let numbers = text.split(',').map(|number| number.trim().parse().ok().filter(|&it| it > 0));
        let numbers = numbers.collect::<Option<_>>();
        numbers
            .map(Self::Numbers)
            .context("expected a track's number from 1, several such as 1,3, or all")
    }
}

pub fn bytes(text: &str) -> Result<u64> {
    let bytes = parse_size::parse_size(text.trim()).ok().filter(|&bytes| bytes > 0);
    bytes.context("expected a size above 0 in B, KB, MB or MiB, such as 150MB")
}

/// A decimal or a fraction.
pub fn rate(text: &str) -> Result<f64> {
    let fraction = pair::<f64>(text, &['/', ':']).map(|(above, below)| above / below);
    let rate = fraction.or_else(|| text.trim().parse().ok());
    rate.filter(|rate| (0.001..=1000.0).contains(rate))
        .context("expected a number or a fraction from 0.001 to 1000")
}

/// Seconds, after any hours and minutes.
pub fn time(text: &str) -> Result<Duration> {
    let mut fields = text.trim().trim_end_matches('s').splitn(3, ':');
    let seconds = fields.try_fold(0.0, |total: f64, field| {
        Some(total * 60.0 + field.parse::<f64>().ok().filter(|n| n.is_sign_positive())?)
    });
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.context("expected seconds, such as 2.5 or 1:30")
}

pub fn length(text: &str) -> Result<Duration> {
    let length = time(text)?;
    ensure!(!length.is_zero(), "it must be above 0");
    Ok(length)
}

pub fn hold(text: &str) -> Result<Duration> {
    let time = time(text)?;
    ensure!(time.as_secs() < 3600, "it must be under an hour");
    Ok(time)
}

pub fn looping(text: &str) -> Result<Loop> {
    Ok(match text.trim().to_lowercase().as_str() {
        "forever" => Loop::Forever,
        "once" | "1" => Loop::Once,
        // Other tools read 0 as forever or as no repeat, so it is refused.
        plays => Loop::Times(
            (plays.parse().ok().filter(|&plays| plays > 0))
                .context("expected forever, once, or a number of plays from 1 to 65535")?,
        ),
    })
}

pub fn variable(text: &str) -> Result<(String, String)> {
    let named = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = named.context("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

pub fn share(text: &str) -> Result<f32> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |n| (n, 100.0));
    let share = number.trim().parse::<f32>().ok().map(|number| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .context("expected a number from 0 to 1, or a percentage such as 40%")
}

pub fn color(text: &str) -> Result<[u8; 3]> {
    let digits = text.trim().trim_start_matches('#');
    let is_color = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    ensure!(is_color, "expected six hexadecimal digits, such as ff00ff");
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16)?.to_be_bytes();
    Ok(rgb)
}

/// How far a crop lies from the left or the top, from 0 to 1.
pub fn position(text: &str) -> Result<f32> {
    match text.trim().to_lowercase().as_str() {
        "left" | "top" => Ok(0.0),
        "center" | "centre" => Ok(0.5),
        "right" | "bottom" => Ok(1.0),
        text => share(text)
            .ok()
            .context("expected left, right, top, bottom, center, or a share such as 25%"),
    }
}

pub fn alpha(text: &str) -> Result<Alpha> {
    match text.trim().to_lowercase().as_str() {
        "keep" => Ok(Alpha::Keep),
        "ignore" => Ok(Alpha::Ignore),
        text => color(text)
            .ok()
            .map(Alpha::Over)
            .context("expected keep, ignore, or a colour such as ff00ff"),
    }
}

fn pair<T: FromStr>(text: &str, separators: &[char]) -> Option<(T, T)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

#[cfg(test)]
mod tests {
    use gifreplay::Preset;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_is_accepted_is_within_its_range(
            text in "([0-9]{1,4}|[0-9]{20}|[-+x:./=%#e ]|MB|ms|inf|NaN|discord|é){0,7}"
        ) {
            check_ranges(&text);
        }
    }

    fn check_ranges(text: &str) {
        if let Ok(size) = text.parse::<Size>() {
            gifreplay::check_size(size.width, size.height).unwrap();
            assert_eq!(size.to_string().parse::<Size>().unwrap(), size);
        }
        if let Ok(Crop::Rectangle { size, x, y }) = text.parse() {
            let Ok(Crop::Rectangle { size: again, x: left, y: top }) =
                format!("{size}+{x}+{y}").parse()
            else {
                panic!("a crop does not read back")
            };
            assert_eq!((again, left, top), (size, x, y));
        }
        if let Ok(Crop::Shape(shape)) = text.parse() {
            let (x, y, width, height) = shape.within(640, 360);
            assert!(width > 0 && height > 0 && x + width <= 640 && y + height <= 360);
        }
        match text.parse() {
            Ok(MaxSize::Bytes(count)) => {
                assert_eq!(bytes(&format!("{count}B")).unwrap(), count);
            }
            Ok(MaxSize::Site(site)) => assert!(text.trim().eq_ignore_ascii_case(site.name())),
            Err(_) => {}
        }
        if let Ok((name, value)) = variable(text) {
            assert_eq!(format!("{name}={value}"), text);
        }
        assert!(rate(text).map_or(true, |rate| (0.001..=1000.0).contains(&rate)));
        assert!(share(text).map_or(true, |share| (0.0..=1.0).contains(&share)));
        assert!(length(text).map_or(true, |length| !length.is_zero()));
        assert_ne!(looping(text).ok(), Some(Loop::Times(0)));
        assert!(position(text).map_or(true, |share| (0.0..=1.0).contains(&share)));
        _ = (alpha(text), color(text), text.parse::<Preset>());
    }

    #[test]
    fn sizes_in_bytes() {
        for (text, expected) in [
            ("512", 512),
            ("512B", 512),
            ("1.1KB", 1100),
            ("150MB", 150_000_000),
            ("10 mb", 10_000_000),
            ("10MiB", 10 << 20),
        ] {
            assert_eq!(bytes(text).unwrap(), expected, "{text}");
        }
        for text in ["", "0", "-1MB", "MB", "1,5MB", "1e30MB", "10 parsecs"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn rates() {
        assert_eq!(rate("30000/1001").unwrap(), 30000.0 / 1001.0);
        assert_eq!(rate("29.97").unwrap(), 29.97);
        for text in ["0", "-5", "1/0", "0/0", "NaN", "inf", "29,97", "1001"] {
            assert!(rate(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times() {
        for (text, millis) in
            [("2.5", 2500), ("8s", 8000), ("1:30", 90_000), ("1:00:01", 3_601_000)]
        {
            assert_eq!(time(text).unwrap(), Duration::from_millis(millis), "{text}");
        }
        for text in ["", "-1", "1:-30", "500ms", "NaN", "inf", "1e30", "1:2:3:4"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn shares_colors_and_picture_sizes() {
        assert_eq!((share("40%").unwrap(), share("0.4").unwrap()), (0.4, 0.4));
        assert!(share("40").is_err());
        assert_eq!(color("#FF0080").unwrap(), [255, 0, 128]);
        assert!(color("+f0080").is_err());
        assert_eq!("64 × 36".parse::<Size>().unwrap(), Size { width: 64, height: 36 });
    }
}
