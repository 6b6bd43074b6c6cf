use gifreplay::{Corner, Error, Frame, GifOptions, Image, Watermark};

use crate::{Rgb, picture, pixel, play, record};

const GREY: Rgb = [100; 3];
const WHITE: Rgb = [255; 3];

fn white(width: u32, height: u32) -> Image {
    picture(width, height, |_, _| WHITE)
}

/// A grey 40x30 frame after a trip through a GIF with the watermark.
fn marked(watermark: Watermark) -> Image {
    let clip = record(10.0, [picture(40, 30, |_, _| GREY)]);
    play(&clip, GifOptions::default().watermark(watermark)).swap_remove(0).0
}

fn white_box(left: u32, top: u32, width: u32, height: u32) -> Image {
    let inside = |x, y| (left..left + width).contains(&x) && (top..top + height).contains(&y);
    picture(40, 30, |x, y| if inside(x, y) { WHITE } else { GREY })
}

#[test]
fn a_fill_covers_the_frame_at_five_percent() {
    assert_eq!(marked(Watermark::fill(white(3, 7).as_frame())), picture(40, 30, |_, _| [108; 3]));
}

#[test]
fn each_corner_has_its_margin() {
    for (corner, left, top) in [
        (Corner::TopLeft, 8, 8),
        (Corner::TopRight, 26, 8),
        (Corner::BottomLeft, 8, 18),
        (Corner::BottomRight, 26, 18),
    ] {
        let watermark = Watermark::corner(white(6, 4).as_frame(), corner);
        assert_eq!(marked(watermark), white_box(left, top, 6, 4), "{corner:?}");
    }
}

#[test]
fn a_corner_is_scaled_on_request_or_to_fit() {
    let logo = Watermark::corner(white(200, 100).as_frame(), Corner::BottomRight).margin(0);
    assert_eq!(marked(logo.clone()), white_box(0, 10, 40, 20));
    assert_eq!(marked(logo.clone().margin(u32::MAX)), white_box(0, 5, 40, 20));
    assert_eq!(marked(logo.relative_width(0.25)), white_box(30, 25, 10, 5));
}

#[test]
fn a_colour_key_leaves_no_fringe_when_scaled() {
    let logo = picture(7, 7, |x, y| if (x + y) % 3 == 0 { GREY } else { [255, 0, 255] });
    let image = marked(Watermark::fill(logo.as_frame()).opacity(1.0).color_key([255, 0, 255]));
    let worst = image.rgba().chunks(4).flat_map(|p| &p[..3]).map(|c| c.abs_diff(100)).max();
    assert!(worst <= Some(2), "{worst:?}");
}

#[test]
fn alpha_counts_only_on_request() {
    let pixels = [[0, 0, 200, 0], [0, 0, 200, 128], [0, 0, 200, 255]];
    let logo = Frame::bgra(pixels.as_flattened(), 3, 1).unwrap();
    let watermark = Watermark::corner(logo, Corner::TopLeft).margin(0);
    let row = |image: Image| [0, 1, 2].map(|x| pixel(&image, x, 0));
    assert_eq!(row(marked(watermark.clone())), [[200, 0, 0]; 3]);
    assert_eq!(row(marked(watermark.use_alpha())), [GREY, [150, 50, 50], [200, 0, 0]]);
}

#[test]
fn a_screenshot_gets_the_same_pixels_as_a_gif() {
    let watermark = Watermark::corner(white(6, 4).as_frame(), Corner::TopRight).opacity(0.5);
    let mut screenshot = picture(40, 30, |_, _| GREY);
    watermark.apply(&mut screenshot).unwrap();
    assert_eq!(pixel(&screenshot, 28, 9), [178; 3]);
    assert_eq!(screenshot, marked(watermark));
}

#[test]
fn bad_settings_are_errors() {
    let good = Watermark::corner(white(1, 1).as_frame(), Corner::TopLeft);
    for value in [-0.1, 1.1, f32::NAN] {
        for bad in [good.clone().opacity(value), good.clone().relative_width(value)] {
            assert!(matches!(bad.apply(&mut white(2, 2)), Err(Error::InvalidOption { .. })));
            assert!(GifOptions::default().watermark(bad).validate().is_err());
        }
    }
}
