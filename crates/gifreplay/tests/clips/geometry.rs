use gifreplay::{Clip, Error, Filter, GifOptions, Image, Shape};

use crate::{millis, picture, pixel, play, record};

/// Each pixel's colour is its place.
fn grid() -> Clip {
    record(10.0, [picture(16, 12, |x, y| [x as u8, y as u8, 0])])
}

fn first(clip: &Clip) -> Image {
    let (image, _) = play(clip, GifOptions::default()).swap_remove(0);
    assert_eq!((image.width(), image.height()), (clip.width(), clip.height()));
    image
}

#[test]
fn crops_compose() {
    let clip = grid().crop(2, 3, 10, 8).unwrap().crop(1, 1, 4, 2).unwrap();
    assert_eq!(first(&clip), picture(4, 2, |x, y| [x as u8 + 3, y as u8 + 4, 0]));
}

#[test]
fn a_crop_after_scaling_is_in_the_scaled_picture() {
    let doubled = grid().with_filter(Filter::Nearest).with_width(32).unwrap();
    let expected = picture(6, 4, |x, y| [(x + 25) as u8 / 2, (y + 20) as u8 / 2, 0]);
    assert_eq!(first(&doubled.crop(25, 20, 6, 4).unwrap()), expected);
}

#[test]
fn scaling_after_a_crop_keeps_its_shape_and_exact_colours() {
    let clip = grid().crop(4, 4, 4, 2).unwrap().with_width(12).unwrap();
    let expected = picture(12, 6, |x, y| [4 + x as u8 / 3, 4 + y as u8 / 3, 0]);
    assert_eq!(first(&clip.with_filter(Filter::Nearest)), expected);
}

#[test]
fn scaling_down_and_back_loses_nothing() {
    assert_eq!(first(&grid().with_size(3, 9).unwrap().with_size(16, 12).unwrap()), first(&grid()));
}

#[test]
fn bad_sizes_are_errors() {
    assert_eq!(
        grid().crop(10, 0, 7, 12).unwrap_err().to_string(),
        "invalid crop: 7x12 at 10,0 reaches outside the 16x12 picture"
    );
    assert!(matches!(grid().crop(u32::MAX, 0, 2, 2), Err(Error::InvalidOption { .. })));
    assert!(matches!(grid().crop(0, 0, 0, 2), Err(Error::ZeroDimension { .. })));
    assert!(matches!(grid().with_width(0), Err(Error::ZeroDimension { .. })));
    assert!(matches!(grid().with_width(u32::MAX), Err(Error::TooLarge { .. })));
    assert!(matches!(grid().with_size(60_000, 60_000), Err(Error::TooLarge { .. })));
}

fn resized_window() -> Clip {
    let wide = (0..3).map(|_| picture(64, 36, |_, _| [255, 0, 0]));
    record(10.0, wide.chain((0..2).map(|_| picture(36, 64, |_, _| [255; 3]))))
}

#[test]
fn a_resized_window_is_letterboxed_not_stretched() {
    let shown = play(&resized_window(), GifOptions::default());
    let (tall, _) = &shown[1];
    assert_eq!((tall.width(), tall.height()), (64, 36));
    let lit: Vec<_> = (0..64).filter(|&x| pixel(tall, x, 18) != [0; 3]).collect();
    assert_eq!(lit, Vec::from_iter(22..42));
}

#[test]
fn a_trim_takes_the_size_of_the_frames_that_are_left() {
    let trimmed_first = resized_window().last(millis(200)).with_width(18).unwrap();
    let scaled_first = resized_window().with_width(18).unwrap().last(millis(200));
    for clip in [trimmed_first, scaled_first] {
        assert_eq!(first(&clip), picture(18, 32, |_, _| [255; 3]));
    }
    let cropped = resized_window().crop(40, 0, 24, 36).unwrap().last(millis(200));
    assert_eq!(first(&cropped), picture(24, 36, |x, _| if x < 2 { [255; 3] } else { [0; 3] }));
}

#[test]
fn a_shape_is_the_largest_such_rectangle_and_a_height_keeps_the_shape() {
    let clip = record(10.0, [picture(64, 32, |x, y| [x as u8, y as u8, 0])]);
    let corner_and_size = |shape| {
        let cropped = clip.crop_to(shape).unwrap();
        (pixel(cropped.reader().frame(0).unwrap(), 0, 0), cropped.width(), cropped.height())
    };
    let (upright, wide) = (Shape::new(9, 16).unwrap(), Shape::new(4, 1).unwrap());
    assert_eq!(corner_and_size(upright), ([23, 0, 0], 18, 32));
    assert_eq!(corner_and_size(upright.at(0.0).unwrap()), ([0, 0, 0], 18, 32));
    assert_eq!(corner_and_size(wide.at(1.0).unwrap()), ([0, 16, 0], 64, 16));
    assert_eq!(corner_and_size(Shape::new(1, u32::MAX).unwrap()), ([31, 0, 0], 1, 32));
    assert!(Shape::new(0, 1).is_err() && wide.at(f32::NAN).is_err());
    assert_eq!(clip.crop_to(upright).unwrap().with_height(48).unwrap().width(), 27);
}
