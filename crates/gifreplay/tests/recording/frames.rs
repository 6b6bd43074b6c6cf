//! Pixels in every layout that games have.

use std::time::Duration;

use gifreplay::{Capture, Error, Frame, FrameLayout, Image, PixelFormat};

use test_models::footage::{noise, offline, painted, take, tick};

use crate::shown::{gif_bytes, pictures, play};

const FORMATS: [PixelFormat; 3] = [PixelFormat::Rgba, PixelFormat::Bgra, PixelFormat::Rgb];

/// Stores a picture as a game might, with junk in the alpha and the padding.
pub fn stored(
    image: &Image,
    format: PixelFormat,
    stride: usize,
    bottom_up: bool,
) -> (Vec<u8>, FrameLayout) {
    let (height, step) = (image.height() as usize, format.bytes_per_pixel());
    let len = stride * (height - 1) + image.width() as usize * step;
    let mut bytes: Vec<_> = (0..len).map(|at| (at * 37 / 3) as u8).collect();
    for (y, row) in image.as_frame().rows().enumerate() {
        let start = stride * if bottom_up { height - 1 - y } else { y };
        for (x, &[r, g, b, _]) in row.as_chunks().0.iter().enumerate() {
            let colour = if format == PixelFormat::Bgra { [b, g, r] } else { [r, g, b] };
            bytes[start + x * step..][..3].copy_from_slice(&colour);
        }
    }
    let layout = FrameLayout::new(format, image.width(), image.height()).with_stride(stride);
    (bytes, if bottom_up { layout.bottom_up() } else { layout })
}

#[test]
fn every_format_stride_and_row_order_gives_the_same_upright_gif() {
    // Black at the top left, and different in every direction.
    let picture = painted(65, 36, |x, y| [(x / 5 * 19) as u8, (y / 4 * 28) as u8, 0]);
    let mut gifs = Vec::new();
    for format in FORMATS {
        for stride in [65 * format.bytes_per_pixel(), 512] {
            for bottom_up in [false, true] {
                let (bytes, layout) = stored(&picture, format, stride, bottom_up);
                let mut recorder = offline().build().unwrap();
                recorder.push(layout.frame(&bytes).unwrap(), Duration::ZERO).unwrap();
                gifs.push(gif_bytes(&recorder.clip()));
            }
        }
    }
    assert_eq!(play(&gifs[0]), [(picture, 5)]);
    assert!(gifs.iter().all(|gif| *gif == gifs[0]));
}

#[test]
fn black_stays_black_beside_pixels_with_no_alpha() {
    let rgba = [[0, 0, 0, 255], [200, 9, 9, 0], [0, 0, 0, 0], [9, 200, 9, 31]];
    let mut recorder = offline().build().unwrap();
    recorder.push(Frame::rgba(rgba.as_flattened(), 4, 1).unwrap(), Duration::ZERO).unwrap();
    let opaque = rgba.map(|[r, g, b, _]| [r, g, b, 255]);
    assert_eq!(play(&gif_bytes(&recorder.clip()))[0].0.rgba(), opaque.as_flattened());
}

#[test]
fn a_resized_window_goes_on_recording_and_nothing_is_stretched() {
    let mut recorder = offline().build().unwrap();
    let (wide, tall) = (painted(64, 36, |_, _| [255, 0, 0]), painted(36, 64, |_, _| [0, 255, 0]));
    for index in 0..5 {
        take(&mut recorder, if index < 3 { &wide } else { &tall }, tick(index));
    }
    let boxed = painted(64, 36, |x, _| if (22..42).contains(&x) { [0, 255, 0] } else { [0; 3] });
    assert_eq!(play(&gif_bytes(&recorder.clip())), [(wide, 15), (boxed, 10)]);
    assert_eq!(pictures(&recorder.clip().last(tick(1))), [tall]);
}

#[test]
fn a_handed_over_buffer_is_recorded_and_one_of_the_same_length_comes_back() {
    let mut recorder = offline().build().unwrap();
    let images: Vec<_> = (0..12).map(|seed| noise(65, 36, seed)).collect();
    let mut pixels = stored(&images[0], PixelFormat::Bgra, 512, true).0;
    let mut addresses = Vec::new();
    for (index, image) in (0..).zip(&images) {
        let (drawn, layout) = stored(image, PixelFormat::Bgra, 512, true);
        pixels.copy_from_slice(&drawn);
        let given = pixels.as_ptr();
        assert_eq!(recorder.hand_over(&mut pixels, layout, tick(index)).unwrap(), Capture::Taken);
        assert_eq!(pixels.as_ptr() != given, cfg!(feature = "native"));
        addresses.push(given);

        pixels.copy_from_slice(&drawn);
        assert_eq!(recorder.hand_over(&mut pixels, layout, tick(index)).unwrap(), Capture::Skipped);
        assert!(pixels == drawn);
    }
    addresses.sort();
    addresses.dedup();
    assert!(addresses.len() <= 5, "the game's buffer and the queue's four go round");
    assert_eq!(pictures(&recorder.clip()), images);
}

#[test]
fn bad_frames_name_their_fault() {
    let message = |frame: Result<Frame, Error>| frame.unwrap_err().to_string();
    let bytes = [0; 64];
    assert_eq!(message(Frame::rgba(&bytes, 0, 4)), "the size 0x4 has a zero dimension");
    assert!(message(Frame::rgba(&bytes, 5, 4)).ends_with("5x4 needs 80 bytes, not 64"));
    let frame = Frame::rgba(&bytes, 4, 4).unwrap();
    assert!(matches!(frame.with_stride(15), Err(Error::StrideTooSmall { .. })));
    assert!(matches!(frame.with_stride(17), Err(Error::BufferTooShort { needed: 67, .. })));
    assert!(matches!(frame.with_stride(usize::MAX), Err(Error::BufferTooShort { .. })));
    assert!(message(frame.cropped(u32::MAX, 0, 2, 2)).contains("not inside 4x4"));
    for (width, height) in [(65_536, 1), (20_000, 20_000), (u32::MAX, u32::MAX)] {
        assert!(matches!(Frame::rgb(&bytes, width, height), Err(Error::TooLarge { .. })));
        let resized = frame.resized(width, height, Default::default());
        assert!(matches!(resized, Err(Error::TooLarge { .. })));
    }
}

#[test]
fn a_crop_counts_from_the_top_in_either_row_order() {
    let colour = |x, y| [x as u8, y as u8, 0];
    for bottom_up in [false, true] {
        let (bytes, layout) = stored(&painted(9, 7, colour), PixelFormat::Rgb, 40, bottom_up);
        let part = layout.frame(&bytes).unwrap().cropped(2, 1, 7, 3).unwrap();
        assert_eq!(part.to_image(), painted(7, 3, |x, y| colour(x + 2, y + 1)));
    }
}
