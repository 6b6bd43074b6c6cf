//! Packs alpha as more colour, so that the codec, and every opaque game, need know nothing of it.
//!
//! The *stacked* picture is the frame with extra rows beneath it. Each of those holds the alpha of
//! three rows, as its red, green and blue. Alpha moves and repeats as the colours do, so it packs well.

use crate::frame::{Frame, Image};

/// The height of the stacked picture.
pub(super) fn stacked_height(height: u32) -> u32 {
    height + height.div_ceil(3)
}

/// `frame` is RGBA.
pub(super) fn stack(frame: Frame, stacked: &mut Image) {
    let width = frame.width() as usize;
    stacked.reshape(frame.width(), stacked_height(frame.height()));
    let (colours, alphas) = stacked.pixels.split_at_mut(width * frame.height() as usize);
    for (y, (row, colours)) in frame.rows().zip(colours.chunks_exact_mut(width)).enumerate() {
        colours.as_flattened_mut().copy_from_slice(row);
        for (alpha, pixel) in alphas[y / 3 * width..].iter_mut().zip(colours) {
            alpha[y % 3] = pixel[3];
        }
    }
}

/// Turns a stacked picture back into the frame, which is `height` high.
pub(super) fn unstack(image: &mut Image, height: u32) {
    let width = image.width as usize;
    let (colours, alphas) = image.pixels.split_at_mut(width * height as usize);
    for (y, row) in colours.chunks_exact_mut(width).enumerate() {
        for (pixel, alpha) in row.iter_mut().zip(&alphas[y / 3 * width..]) {
            pixel[3] = alpha[y % 3];
        }
    }
    image.pixels.truncate(width * height as usize);
    (image.height, image.has_alpha) = (height, true);
}
