//! Turns what a canvas showed into opaque pixels.

use gifreplay::Filter;
use wasm_bindgen::prelude::*;
use web_sys::{ImageBitmap, OffscreenCanvasRenderingContext2d};

use crate::error::Result;

/// What a read of a canvas held. A canvas that was read too late gives one of the first two.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Reading {
    Transparent,
    Black,
    Picture,
}

/// The size to read a canvas at. The core's scaler is the same in every browser, so it does the
/// last step, and the browser only brings a huge canvas within reach.
pub fn read_size(source: (u32, u32), capture: (u32, u32), filter: Filter) -> (u32, u32) {
    // From 3 or 6 times the size, a step to 2 would blend the blocks of enlarged pixel art.
    let is_threefold = source.0.is_multiple_of(capture.0 * 3);
    let times = if is_threefold { 3 } else { 2 };
    let near = (capture.0 * times, capture.1 * times);
    if source.0 > near.0 && filter != Filter::Nearest { near } else { source }
}

/// The bitmap at that size, as RGBA with straight alpha.
pub fn read(
    context: &OffscreenCanvasRenderingContext2d,
    bitmap: &ImageBitmap,
    (width, height): (u32, u32),
) -> Result<Vec<u8>> {
    let canvas = context.canvas();
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let (width, height) = (f64::from(width), f64::from(height));
    context.set_global_composite_operation("copy")?;
    context.unchecked_ref::<Smoothing>().set_image_smoothing_quality("high");
    context.draw_image_with_image_bitmap_and_dw_and_dh(bitmap, 0.0, 0.0, width, height)?;
    Ok(context.get_image_data(0.0, 0.0, width, height)?.data().0)
}

// web-sys lacks this property.
#[wasm_bindgen]
extern "C" {
    type Smoothing;
    #[wasm_bindgen(method, setter = imageSmoothingQuality)]
    fn set_image_smoothing_quality(this: &Smoothing, quality: &str);
}

/// Lays the pixels over the background, as the page does. With none, they keep their alpha, and
/// are only made straight.
pub fn composite(rgba: &mut [u8], background: Option<[u8; 3]>, premultiplied: bool) -> Reading {
    const ALPHA: u32 = 0xFF00_0000;
    let pixels = rgba.as_chunks_mut::<4>().0;
    let words = pixels.iter().map(|&pixel| u32::from_le_bytes(pixel));
    let (any, all) = words.fold((0, u32::MAX), |(any, all), word| (any | word, all & word));
    if all & ALPHA == ALPHA {
        return if any == ALPHA { Reading::Black } else { Reading::Picture };
    }
    for pixel in pixels {
        let alpha = u32::from(pixel[3]);
        let weight = if premultiplied { 255 } else { alpha };
        let Some(background) = background else {
            for channel in &mut pixel[..3] {
                *channel =
                    ((u32::from(*channel) * weight + alpha / 2) / alpha.max(1)).min(255) as u8;
            }
            continue;
        };
        for (channel, behind) in pixel.iter_mut().zip(background) {
            let sum = u32::from(*channel) * weight + u32::from(behind) * (255 - alpha);
            *channel = ((sum + 127) / 255).min(255) as u8;
        }
    }
    if any == 0 { Reading::Transparent } else { Reading::Picture }
}
