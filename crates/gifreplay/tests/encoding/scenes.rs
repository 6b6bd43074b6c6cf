//! Drawn footage. A painter gives the colour at a place in a frame.

use gifreplay::{Clip, Frame, Image, Recorder, WhenBusy};

use crate::player::TICK;

pub const WIDTH: u32 = 160;
pub const HEIGHT: u32 = 90;

pub fn draw(frames: u32, paint: impl Fn(u32, u32, u32) -> [u8; 3]) -> Vec<Image> {
    draw_sized((WIDTH, HEIGHT), frames, paint)
}

pub fn draw_sized(
    (width, height): (u32, u32),
    frames: u32,
    paint: impl Fn(u32, u32, u32) -> [u8; 3],
) -> Vec<Image> {
    let image = |n| {
        let rgb: Vec<u8> =
            (0..width * height).flat_map(|at| paint(at % width, at / width, n)).collect();
        Frame::rgb(&rgb, width, height).unwrap().to_image()
    };
    (0..frames).map(image).collect()
}

pub fn clip(images: &[Image]) -> Clip {
    let mut recorder = Recorder::builder().when_busy(WhenBusy::Wait).build().unwrap();
    for (image, n) in images.iter().zip(0..) {
        recorder.push(image.as_frame(), TICK * n).unwrap();
    }
    recorder.clip()
}

pub fn random(x: u32, y: u32) -> u32 {
    let mixed = x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA6B);
    (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35) >> 24
}

pub fn gradient(x: u32, y: u32, _: u32) -> [u8; 3] {
    [(40 + x) as u8, (30 + y * 2) as u8, (200 - y) as u8]
}

/// Thousands of colours, with grain, scrolling.
pub fn landscape(x: u32, y: u32, n: u32) -> [u8; 3] {
    let x = x + n * 3;
    let (grain, patch) = (random(x, y) / 16, random(x / 9, y / 7) / 4);
    [(x % 400).abs_diff(200) / 2 + patch + grain, y % 120 + patch + grain, 60 + patch * 2 + grain]
        .map(|value| value as u8)
}

/// Scrolling pixel art with close shades, which can stand in for each other.
pub fn shaded_art(x: u32, y: u32, n: u32) -> [u8; 3] {
    let shade = random(x + n * 3, y) / 32 + random((x + n * 3) / 8, y / 8) / 8;
    [40 + shade * 4, 30 + shade * 3, 20 + shade * 2].map(|value| value as u8)
}

/// Scrolling pixel art whose eight colours are far apart.
pub fn bold_art(x: u32, y: u32, n: u32) -> [u8; 3] {
    let colour = random((x + n * 3) / 2, y / 2);
    [1, 2, 4].map(|bit| if colour & bit == 0 { 0 } else { 255 })
}

/// Two colours, swapping every frame, for tests of time alone.
pub fn blinks() -> Vec<Image> {
    draw_sized((2, 2), 2, |_, _, n| [n as u8 * 255; 3])
}
