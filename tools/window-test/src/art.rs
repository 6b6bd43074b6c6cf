//! Pixel art for the tests of every capture path. The C, GDScript and TypeScript tests draw the same.

use crate::Picture;

/// Its size. A default save has it twice as large.
pub const ART_SIZE: (u32, u32) = (300, 170);

fn art_at(x: u32, y: u32) -> [u8; 3] {
    let number = (x * x * 3 + y * y * 5 + x * y) / 2 % 7 + 1;
    [1, 2, 4].map(|bit| if number & bit == 0 { 40 } else { 200 })
}

/// The art at a size, in the middle of a black window.
pub fn pixel_art(shown: (u32, u32), (width, height): (u32, u32)) -> Picture {
    let cell = |at: u32, window: u32, shown: u32, cells: u32| {
        let at = at.checked_sub((window - shown) / 2).filter(|&at| at < shown)?;
        Some((2 * at + 1) * cells / (2 * shown))
    };
    let pixel = |at: u32| {
        let x = cell(at % width, width, shown.0, ART_SIZE.0);
        let place = x.zip(cell(at / width, height, shown.1, ART_SIZE.1));
        let [r, g, b] = place.map_or([0; 3], |(x, y)| art_at(x, y));
        [r, g, b, 255]
    };
    Picture::new(width, height, (0..width * height).flat_map(pixel).collect())
}

/// Panics unless the picture is exactly the art, at twice its size.
#[track_caller]
pub fn assert_pixel_art(picture: &Picture) {
    let size = (ART_SIZE.0 * 2, ART_SIZE.1 * 2);
    assert_eq!((picture.width, picture.height), size);
    assert_eq!(picture.distance(&pixel_art(size, size)), 0.0);
}
