//! Tells picture formats apart, and opens each with its decoder.

use std::{
    fmt,
    fs::File,
    io::{BufRead, BufReader, Cursor, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, ensure};
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError,
    codecs::{jpeg::JpegDecoder, webp::WebPDecoder},
};

use super::{
    canvas,
    colour::ColourSpace,
    gif,
    picture::{Metadata, PictureFile, STILL_BYTES_PER_PIXEL, StoredFrame},
    png,
};
use crate::input::memory::Memory;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Png,
    Jpeg,
    WebP,
    Gif,
}

impl Format {
    pub fn of_name(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" | "apng" => Self::Png,
            "jpg" | "jpeg" | "jfif" => Self::Jpeg,
            "webp" => Self::WebP,
            "gif" => Self::Gif,
            _ => return None,
        })
    }

    pub fn of_bytes(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1A, b'\n', ..] => Self::Png,
            [0xFF, 0xD8, 0xFF, ..] => Self::Jpeg,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Self::Gif,
            _ => return None,
        })
    }

    fn damaged(self, error: ImageError) -> anyhow::Error {
        // The outer message only repeats the format's name.
        let error = anyhow::Error::from(error);
        anyhow!("it is not a valid {self}: {}", error.root_cause().to_string().trim())
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
        })
    }
}

impl PictureFile {
    /// The file's contents decide its format, since downloads often have the wrong extension.
    pub fn open(path: &Path, memory: &Memory) -> Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        let head = file.fill_buf()?;
        let format = Format::of_bytes(head).or(Format::of_name(path));
        let format = format.context("it is not a valid PNG, JPEG, WebP or GIF")?;
        let damaged = move |error| format.damaged(error);
        match format {
            Format::Png => png::open(file, memory),
            Format::Jpeg => {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes)?;
                let (is_whole, pixel_aspect) = (is_whole_jpeg(&bytes), jfif_pixel_aspect(&bytes));
                let decoder = JpegDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
                let picture = Self::still(decoder, format, pixel_aspect, memory)?;
                // The decoder would fill the rest with grey.
                ensure!(is_whole, "it is not a valid JPEG: it is cut short");
                Ok(picture)
            }
            Format::WebP => match WebPDecoder::new(file).map_err(damaged)? {
                decoder if decoder.has_animation() => Self::animation(decoder, format, memory),
                decoder => Self::still(decoder, format, 1.0, memory),
            },
            Format::Gif => {
                let stated_aspect = head.get(12).filter(|&&byte| byte > 0);
                let pixel_aspect =
                    stated_aspect.map_or(1.0, |&byte| (f64::from(byte) + 15.0) / 64.0);
                gif::open(file, path, pixel_aspect, memory)
            }
        }
    }

    fn still(
        mut decoder: impl ImageDecoder + 'static,
        format: Format,
        aspect: f64,
        memory: &Memory,
    ) -> Result<Self> {
        let ((width, height), has_alpha) = (decoder.dimensions(), decoder.color_type().has_alpha());
        memory.reserve(width, height, STILL_BYTES_PER_PIXEL)?;
        let metadata = read_metadata(&mut decoder, format, aspect)?;
        let frames = std::iter::once_with(move || {
            let pixels = DynamicImage::from_decoder(decoder).map_err(|it| format.damaged(it))?;
            Ok(StoredFrame { pixels, delay: None })
        });
        Ok(Self { frames: Box::new(frames), metadata, is_animated: false, has_alpha })
    }

    fn animation<D>(mut decoder: D, format: Format, memory: &Memory) -> Result<Self>
    where
        D: ImageDecoder + AnimationDecoder<'static>,
    {
        let (width, height) = decoder.dimensions();
        memory.reserve(width, height, canvas::BYTES_PER_PIXEL)?;
        let metadata = read_metadata(&mut decoder, format, 1.0)?;
        let frames = decoder.into_frames().map(move |frame| {
            let frame = frame.map_err(|error| format.damaged(error))?;
            let (above, below) = frame.delay().numer_denom_ms();
            let delay = f64::from(above) / f64::from(below) / 1000.0;
            Ok(StoredFrame {
                pixels: frame.into_buffer().into(),
                delay: (delay > 0.0).then_some(delay),
            })
        });
        Ok(Self { frames: Box::new(frames), metadata, is_animated: true, has_alpha: true })
    }
}

fn read_metadata(decoder: &mut dyn ImageDecoder, format: Format, aspect: f64) -> Result<Metadata> {
    let profile = decoder.icc_profile().map_err(|error| format.damaged(error))?;
    Ok(Metadata {
        colour_space: profile.map_or(ColourSpace::Srgb, ColourSpace::Icc),
        orientation: decoder.orientation().map_err(|error| format.damaged(error))?,
        pixel_aspect: aspect,
    })
}

/// Whether the end-of-image marker comes after the header's segments. They are skipped by their
/// lengths, since a thumbnail inside one has that marker too.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xFF, 0xC0..=0xD9 | 0xDB..=0xFE, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xFF, 0xD9])
}

/// From the pixels per inch, across and down, in the JFIF segment that opens most JPEGs.
fn jfif_pixel_aspect(bytes: &[u8]) -> f64 {
    match bytes.get(6..18) {
        Some(&[b'J', b'F', b'I', b'F', 0, _, _, _, a, b, c, d]) => {
            f64::from(u16::from_be_bytes([c, d])) / f64::from(u16::from_be_bytes([a, b]))
        }
        _ => 1.0,
    }
}
