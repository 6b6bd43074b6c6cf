//! PNG and APNG, of any colour type and depth.
//!
//! This uses the `png` crate directly. `image` wraps it too, but hides the chunks that describe
//! colours, refuses a 16-bit APNG, and misdraws a frame that restores one which was cleared.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, anyhow};
use image::{DynamicImage, ImageBuffer, metadata::Orientation};
use png::{BitDepth, ColorType, Decoder, DecodingError, Info, Reader, Transformations};

use super::{
    canvas::Canvas,
    colour::ColourSpace,
    picture::{Metadata, PictureFile, STILL_BYTES_PER_PIXEL, StoredFrame},
};
use crate::input::{memory::Memory, pixels::zeroed};

pub fn open(file: impl BufRead + Seek + 'static, memory: &Memory) -> Result<PictureFile> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = header.size();
    let sample_bytes = if header.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    memory.reserve(width, height, STILL_BYTES_PER_PIXEL * sample_bytes)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let metadata = metadata(reader.info());
    let has_alpha =
        matches!(reader.output_color_type().0, ColorType::Rgba | ColorType::GrayscaleAlpha);

    let Some(animation) = reader.info().animation_control.filter(|it| it.num_frames > 0) else {
        let still = move || Ok(StoredFrame { pixels: next_image(&mut reader)?, delay: None });
        let frames = Box::new(std::iter::once_with(still));
        return Ok(PictureFile { frames, metadata, is_animated: false, has_alpha });
    };
    // The picture for viewers that know no APNG may be left out of the animation.
    if reader.info().frame_control.is_none() {
        next_image(&mut reader)?;
    }
    let mut canvas = Canvas::new(width, height, memory)?;
    let frames = (0..animation.num_frames).map(move |_| {
        let image = next_image(&mut reader)?.into_rgba8();
        let control = reader.info().frame_control.context("a frame has no fcTL chunk")?;
        let place = (control.x_offset.into(), control.y_offset.into());
        let pixels = canvas.draw(&image, place, control.blend_op, control.dispose_op).into();
        // The specification reads a denominator of 0 as 100.
        let denominator = if control.delay_den == 0 { 100 } else { control.delay_den };
        let delay = f64::from(control.delay_num) / f64::from(denominator);
        Ok(StoredFrame { pixels, delay: (delay > 0.0).then_some(delay) })
    });
    Ok(PictureFile { frames: Box::new(frames), metadata, is_animated: true, has_alpha: true })
}

fn next_image(reader: &mut Reader<impl BufRead + Seek>) -> Result<DynamicImage> {
    use DynamicImage::*;

    let mut bytes = zeroed(reader.output_buffer_size().context("it is too large")?)?;
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    bytes.truncate(frame.buffer_size());
    let (width, height) = (frame.width, frame.height);
    let image = if frame.bit_depth == BitDepth::Sixteen {
        // HDR needs all of the bits.
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
        match frame.color_type {
            ColorType::Rgb => ImageBuffer::from_raw(width, height, words).map(ImageRgb16),
            ColorType::Rgba => ImageBuffer::from_raw(width, height, words).map(ImageRgba16),
            ColorType::GrayscaleAlpha => {
                ImageBuffer::from_raw(width, height, words).map(ImageLumaA16)
            }
            _ => ImageBuffer::from_raw(width, height, words).map(ImageLuma16),
        }
    } else {
        match frame.color_type {
            ColorType::Rgb => ImageBuffer::from_raw(width, height, bytes).map(ImageRgb8),
            ColorType::Rgba => ImageBuffer::from_raw(width, height, bytes).map(ImageRgba8),
            ColorType::GrayscaleAlpha => {
                ImageBuffer::from_raw(width, height, bytes).map(ImageLumaA8)
            }
            _ => ImageBuffer::from_raw(width, height, bytes).map(ImageLuma8),
        }
    };
    image.context("it is not a valid PNG: a frame is too short")
}

fn metadata(info: &Info) -> Metadata {
    // In the specification's order of precedence.
    let colour_space = if let Some(cicp) = info.coding_independent_code_points {
        ColourSpace::Cicp { primaries: cicp.color_primaries, curve: cicp.transfer_function }
    } else if let Some(profile) = &info.icc_profile {
        ColourSpace::Icc(profile.to_vec())
    } else if info.srgb.is_some() {
        ColourSpace::Srgb
    } else {
        ColourSpace::Gamma {
            // The file holds the exponent that encoded it, which is the inverse of the display's.
            gamma: info.gamma().map(|gamma| gamma.into_value().recip()),
            chromaticities: info.chromaticities().map(|it| {
                [it.white, it.red, it.green, it.blue].map(|(x, y)| [x.into_value(), y.into_value()])
            }),
        }
    };
    let orientation = info.exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    Metadata {
        colour_space,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        pixel_aspect: info.pixel_dims.map_or(1.0, |it| f64::from(it.yppu) / f64::from(it.xppu)),
    }
}

fn damaged(error: DecodingError) -> anyhow::Error {
    anyhow!("it is not a valid PNG: {error}")
}
