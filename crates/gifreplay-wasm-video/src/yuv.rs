//! Converts RGB to what video encoders take. A browser would do it too, but each with its own matrix.

/// BT.709's weights of red, green and blue in limited range, as 65536ths. Luma spans 219 steps of 255,
/// and each chroma 224. A chroma's weights add up to zero, so that grey stays grey.
const LUMA: [i32; 3] = [11_966, 40_254, 4_064];
const BLUE_CHROMA: [i32; 3] = [-6_596, -22_188, 28_784];
const RED_CHROMA: [i32; 3] = [28_784, -26_145, -2_639];

/// A plane of luma, and then two of chroma with a sample for each 2x2 pixels. Both sides are even.
pub fn i420(rgba: &[u8], width: usize) -> Vec<u8> {
    let pixels = rgba.as_chunks::<4>().0;
    let mut planes = vec![0; pixels.len() * 3 / 2];
    let (luma, chroma) = planes.split_at_mut(pixels.len());
    for (luma, &pixel) in luma.iter_mut().zip(pixels) {
        *luma = (16 + weigh(rgb(pixel), LUMA, 16)) as u8;
    }
    let (blue, red) = chroma.split_at_mut(pixels.len() / 4);
    let chroma_rows = blue.chunks_exact_mut(width / 2).zip(red.chunks_exact_mut(width / 2));
    for ((blue, red), two_rows) in chroma_rows.zip(pixels.chunks_exact(width * 2)) {
        let (upper, lower) = two_rows.as_chunks::<2>().0.split_at(width / 2);
        for ((blue, red), (upper, lower)) in blue.iter_mut().zip(red).zip(upper.iter().zip(lower)) {
            let (a, b, c, d) = (rgb(upper[0]), rgb(upper[1]), rgb(lower[0]), rgb(lower[1]));
            let of_four = |channel: usize| a[channel] + b[channel] + c[channel] + d[channel];
            let sum = [of_four(0), of_four(1), of_four(2)];
            *blue = (128 + weigh(sum, BLUE_CHROMA, 18)) as u8;
            *red = (128 + weigh(sum, RED_CHROMA, 18)) as u8;
        }
    }
    planes
}

/// Read as one word, a pixel fits a vector's lane.
#[inline(always)]
fn rgb(pixel: [u8; 4]) -> [i32; 3] {
    let word = i32::from_le_bytes(pixel);
    [word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF]
}

/// The weighted sum, divided by 2 to the `shift` and rounded.
#[inline(always)]
fn weigh([red, green, blue]: [i32; 3], weights: [i32; 3], shift: u32) -> i32 {
    (red * weights[0] + green * weights[1] + blue * weights[2] + (1 << (shift - 1))) >> shift
}
