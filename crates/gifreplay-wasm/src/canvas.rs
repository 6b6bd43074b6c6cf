//! Turns what a canvas showed into opaque pixels.

use gifreplay::{Filter, adapter::GpuRead};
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

/// The size to read a part of a canvas at. The core's scaler is the same in every browser, so it does
/// the last step of an average, and the browser only brings a huge canvas within reach.
fn read_size(read: &GpuRead) -> (u32, u32) {
    let ([.., width, height], size) = (read.area(), read.size());
    match read.filter() {
        Filter::Nearest => size,
        _ if read.is_pixel_art() => (width, height),
        _ => {
            // From 3 or 6 times the size, a step to 2 would cut through the blocks of the last step.
            let times = if width.is_multiple_of(size.0 * 3) { 3 } else { 2 };
            (width.min(size.0 * times), height.min(size.1 * times))
        }
    }
}

/// A part of the bitmap, as RGBA with straight alpha, and its size.
pub fn read(
    context: &OffscreenCanvasRenderingContext2d,
    bitmap: &ImageBitmap,
    read: &GpuRead,
) -> Result<(Vec<u8>, (u32, u32))> {
    let size @ (width, height) = read_size(read);
    let canvas = context.canvas();
    if (canvas.width(), canvas.height()) != size {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let [x, y, part_width, part_height] = read.area().map(f64::from);
    let (width, height) = (f64::from(width), f64::from(height));
    context.set_global_composite_operation("copy")?;
    context.set_image_smoothing_enabled(read.filter() != Filter::Nearest);
    context.unchecked_ref::<Smoothing>().set_image_smoothing_quality("high");
    context.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
        bitmap,
        x,
        y,
        part_width,
        part_height,
        0.0,
        0.0,
        width,
        height,
    )?;
    Ok((context.get_image_data(0.0, 0.0, width, height)?.data().0, size))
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
#[inline(never)]
pub fn composite(rgba: &mut [u8], background: Option<[u8; 3]>, premultiplied: bool) -> Reading {
    const ALPHA: u32 = 0xFF00_0000;
    let pixels = rgba.as_chunks_mut::<4>().0;
    let words = pixels.iter().map(|&pixel| u32::from_le_bytes(pixel));
    let (any, all) = words.fold((0, u32::MAX), |(any, all), word| (any | word, all & word));
    if all & ALPHA == ALPHA {
        return if any == ALPHA { Reading::Black } else { Reading::Picture };
    }
    match background {
        Some(background) => {
            pixels.iter_mut().for_each(|it| *it = over(*it, background, premultiplied))
        }
        None if premultiplied => pixels.iter_mut().for_each(straighten),
        None => {}
    }
    if any == 0 { Reading::Transparent } else { Reading::Picture }
}

/// On whole words, which vectorises to a fraction of the code that bytes do.
fn over(pixel: [u8; 4], [red, green, blue]: [u8; 3], premultiplied: bool) -> [u8; 4] {
    let word = u32::from_le_bytes(pixel);
    let alpha = word >> 24;
    let weight = if premultiplied { 255 } else { alpha };
    let channel = |shift: u32, behind: u8| {
        let sum = (word >> shift & 255) * weight + u32::from(behind) * (255 - alpha);
        ((sum + 127) / 255).min(255) << shift
    };
    (channel(0, red) | channel(8, green) | channel(16, blue) | alpha << 24).to_le_bytes()
}

fn straighten([channels @ .., alpha]: &mut [u8; 4]) {
    let alpha = u32::from(*alpha);
    for channel in channels {
        *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha.max(1)).min(255) as u8;
    }
}
