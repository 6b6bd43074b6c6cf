//! A decoded picture, and the corrections that its file asks for.

use std::{collections::HashSet, path::Path};

use anyhow::Result;
use gifreplay::Frame;
use image::{DynamicImage, metadata::Orientation};

use super::colour::{ColourSpace, ToSrgb};
use crate::{input::pixels::is_square, report::warning};

/// What a still picture takes: its decoded pixels, their corrected copy, and the picture before.
pub const STILL_BYTES_PER_PIXEL: u64 = 12;

/// A file whose header has been read and checked against the limits.
pub struct PictureFile {
    pub frames: StoredFrames,
    pub metadata: Metadata,
    pub is_animated: bool,
    /// Whether it has an alpha channel, which may well be opaque.
    pub has_alpha: bool,
}

/// A file's frames, as they are stored.
pub type StoredFrames = Box<dyn Iterator<Item = Result<StoredFrame>>>;

pub struct StoredFrame {
    pub pixels: DynamicImage,
    /// In seconds. A still picture has none, and neither has a frame whose delay is too short to mean it.
    pub delay: Option<f64>,
}

/// What a file says about its own pixels.
pub struct Metadata {
    pub colour_space: ColourSpace,
    pub orientation: Orientation,
    /// A pixel's width over its height.
    pub pixel_aspect: f64,
}

/// An upright picture in 8-bit sRGB, with straight alpha if it has any.
pub struct Picture(DynamicImage);

impl Picture {
    pub fn as_frame(&self) -> Result<Frame<'_>> {
        let Self(image) = self;
        let frame = if image.color().has_alpha() { Frame::rgba } else { Frame::rgb };
        Ok(frame(image.as_bytes(), image.width(), image.height())?)
    }
}

/// Applies metadata to pictures. The files of a sequence usually share theirs, so it keeps the last
/// colour conversion, and gives each warning only once.
#[derive(Default)]
pub struct Corrector {
    colour_space: ColourSpace,
    to_srgb: Option<ToSrgb>,
    warned: HashSet<String>,
}

impl Corrector {
    pub fn correct(
        &mut self,
        mut image: DynamicImage,
        metadata: &Metadata,
        path: &Path,
    ) -> Picture {
        if self.colour_space != metadata.colour_space {
            self.colour_space = metadata.colour_space.clone();
            self.to_srgb = ToSrgb::new(&self.colour_space).unwrap_or_else(|cause| {
                self.warn(path, format!("its colour profile is ignored: {cause}"));
                None
            });
        }
        // Browsers and most viewers ignore this too, so stretching would come as a surprise.
        if !is_square(metadata.pixel_aspect) {
            let aspect = metadata.pixel_aspect;
            self.warn(
                path,
                format!("its pixel shape (aspect ratio {aspect:.2}:1) is taken as square"),
            );
        }
        image = match (&self.to_srgb, image) {
            (Some(to_srgb), image) => to_srgb.convert(image).into(),
            (None, image @ DynamicImage::ImageRgb8(_)) => image,
            (None, image) => image.into_rgba8().into(),
        };
        image.apply_orientation(metadata.orientation);
        Picture(image)
    }

    fn warn(&mut self, path: &Path, text: String) {
        if !self.warned.contains(&text) {
            warning(&format!("{}: {text}", path.display()));
            self.warned.insert(text);
        }
    }
}
