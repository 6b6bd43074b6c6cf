//! PNG and APNG, of any colour type and depth.
//!
//! This uses the `png` crate directly. `image` wraps it too, but hides the chunks that describe
//! colours, refuses a 16-bit APNG, and misdraws a frame that restores one which was cleared.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, anyhow};
use image::{DynamicImage, ImageBuffer, RgbaImage, imageops, metadata::Orientation};
use png::{
    BlendOp, ColorType, Decoder, DecodingError, DisposeOp, FrameControl, Info, Reader,
    Transformations,
};

use super::{
    colour::ColourSpace,
    picture::{Metadata, StoredFrame, StoredFrames},
};
use crate::input::source::zeroed;

/// The file's frames and metadata, and whether it is animated.
pub fn open(file: impl BufRead + Seek + 'static) -> Result<(StoredFrames, Metadata, bool)> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    gifreplay::check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let metadata = metadata(reader.info());

    let Some(animation) = reader.info().animation_control.filter(|it| it.num_frames > 0) else {
        let still = move || Ok(StoredFrame { pixels: next_image(&mut reader)?, delay: None });
        return Ok((Box::new(std::iter::once_with(still)), metadata, false));
    };
    // The picture for viewers that know no APNG may be left out of the animation.
    if reader.info().frame_control.is_none() {
        next_image(&mut reader)?;
    }
    let canvas = zeroed(width as usize * height as usize * 4)?;
    let mut canvas = RgbaImage::from_raw(width, height, canvas).context("it is too large")?;
    let frames = (0..animation.num_frames).map(move |_| {
        let image = next_image(&mut reader)?.into_rgba8();
        let control = reader.info().frame_control.context("a frame has no fcTL chunk")?;
        Ok(draw(&mut canvas, &image, control))
    });
    Ok((Box::new(frames), metadata, true))
}

fn next_image(reader: &mut Reader<impl BufRead + Seek>) -> Result<DynamicImage> {
    let mut bytes = zeroed(reader.output_buffer_size().context("it is too large")?)?;
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    bytes.truncate(frame.buffer_size());
    let (width, height) = (frame.width, frame.height);
    let image = match frame.color_type {
        ColorType::Rgb => ImageBuffer::from_raw(width, height, bytes).map(DynamicImage::ImageRgb8),
        ColorType::Rgba => {
            ImageBuffer::from_raw(width, height, bytes).map(DynamicImage::ImageRgba8)
        }
        ColorType::GrayscaleAlpha => {
            ImageBuffer::from_raw(width, height, bytes).map(DynamicImage::ImageLumaA8)
        }
        _ => ImageBuffer::from_raw(width, height, bytes).map(DynamicImage::ImageLuma8),
    };
    image.context("it is not a valid PNG: a frame is too short")
}

/// Draws an APNG's frame, and leaves `canvas` as the next frame must find it.
fn draw(canvas: &mut RgbaImage, image: &RgbaImage, control: FrameControl) -> StoredFrame {
    let (x, y) = (control.x_offset.into(), control.y_offset.into());
    let mut shown = canvas.clone();
    match control.blend_op {
        BlendOp::Source => imageops::replace(&mut shown, image, x, y),
        BlendOp::Over => imageops::overlay(&mut shown, image, x, y),
    }
    if control.dispose_op != DisposeOp::Previous {
        canvas.clone_from(&shown);
    }
    if control.dispose_op == DisposeOp::Background {
        imageops::replace(canvas, &RgbaImage::new(image.width(), image.height()), x, y);
    }
    // The specification reads a denominator of 0 as 100.
    let denominator = if control.delay_den == 0 { 100 } else { control.delay_den };
    let delay = f64::from(control.delay_num) / f64::from(denominator);
    StoredFrame { pixels: shown.into(), delay: (delay > 0.0).then_some(delay) }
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
