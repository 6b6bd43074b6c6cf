//! Scaling, against plain arithmetic.

use gifreplay::{Filter, Frame, Image, PixelFormat};
use proptest::prelude::*;

use test_models::footage::{noise, offline, painted, take, tick};

use crate::{
    frames::stored,
    scripts::seeded,
    shown::{pictures, pixel},
};

/// Each source pixel's share of output pixel `at`: what a box one pixel wide, on the coarser of the
/// two grids, covers of it.
fn shares(at: u32, from: u32, to: u32) -> Vec<(u32, f64)> {
    let scale = f64::from(from) / f64::from(to);
    let (centre, reach) = ((f64::from(at) + 0.5) * scale, scale.max(1.0) / 2.0);
    let (low, high) = ((centre - reach).max(0.0), (centre + reach).min(from.into()));
    let share = |n: u32| (high.min(f64::from(n + 1)) - low.max(n.into())) / (high - low);
    (low as u32..high.ceil() as u32).map(|n| (n, share(n))).collect()
}

fn averaged(source: &Image, width: u32, height: u32) -> Image {
    painted(width, height, |x, y| {
        let mut sums = [0.0; 3];
        for (row, down) in shares(y, source.height(), height) {
            for (column, across) in shares(x, source.width(), width) {
                let channels = sums.iter_mut().zip(pixel(source, column, row));
                channels.for_each(|(sum, value)| *sum += f64::from(value) * down * across);
            }
        }
        sums.map(|sum| sum.round() as u8)
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_layout_scales_to_any_size_as_plain_arithmetic_does(
        from in (1..90u32, 1..60u32),
        (width, height) in (1..70u32, 1..40u32),
        format in prop::sample::select(&[PixelFormat::Rgba, PixelFormat::Bgra, PixelFormat::Rgb]),
        padding in 0..9usize,
        bottom_up: bool,
    ) {
        let source = noise(from.0, from.1, padding as u64);
        let stride = from.0 as usize * format.bytes_per_pixel() + padding;
        let (bytes, layout) = stored(&source, format, stride, bottom_up);
        let frame = layout.frame(&bytes).unwrap();

        let smooth = frame.resized(width, height, Filter::Smooth).unwrap();
        prop_assert_eq!(&smooth, &source.as_frame().resized(width, height, Filter::Smooth).unwrap());
        // Rows are weighted in 256ths, which can add one to the rounding.
        let plain = averaged(&source, width, height);
        prop_assert!(smooth.rgba().iter().zip(plain.rgba()).all(|(a, b)| a.abs_diff(*b) <= 2));

        let centre = |at: u32, from: u32, to: u32| (2 * at + 1) * from / (2 * to);
        let nearest = |x, y| pixel(&source, centre(x, from.0, width), centre(y, from.1, height));
        prop_assert_eq!(frame.resized(width, height, Filter::Nearest).unwrap(), painted(width, height, nearest));
    }
}

#[test]
fn pixel_art_shrunk_by_its_own_scale_is_exact_with_either_filter() {
    let art = noise(40, 22, 1);
    for scale in [2, 3, 5, 7, 12] {
        let window = painted(40 * scale, 22 * scale, |x, y| pixel(&art, x / scale, y / scale));
        for filter in [Filter::Smooth, Filter::Nearest] {
            let mut recorder = offline().max_width(40).filter(filter).build().unwrap();
            take(&mut recorder, &window, tick(0));
            assert_eq!(pictures(&recorder.clip()), std::slice::from_ref(&art));
            let enlarged = recorder.clip().with_filter(Filter::Nearest).with_width(40 * scale);
            assert_eq!(pictures(&enlarged.unwrap()), std::slice::from_ref(&window));
        }
    }
}

#[test]
fn a_thin_moving_line_keeps_its_brightness() {
    for step in 0..24 {
        let vertical = painted(137, 77, |x, _| [if x == 40 + step { 255 } else { 0 }; 3]);
        let horizontal = painted(137, 77, |_, y| [if y == 20 + step { 255 } else { 0 }; 3]);
        let [vertical, horizontal] = [vertical, horizontal]
            .map(|line| line.as_frame().resized(64, 36, Filter::Smooth).unwrap());
        let across: u32 = (0..64).map(|x| u32::from(pixel(&vertical, x, 9)[0])).sum();
        let down: u32 = (0..36).map(|y| u32::from(pixel(&horizontal, 9, y)[0])).sum();
        assert!(across.abs_diff(255 * 64 / 137) <= 2 && down.abs_diff(255 * 36 / 77) <= 2);
    }
}

#[test]
fn an_8k_window_is_recorded_exactly_within_a_budget_smaller_than_itself() {
    let art = noise(640, 360, 8);
    let mut window = Vec::new();
    for row in art.as_frame().rows() {
        let wide: Vec<_> = row.as_chunks::<4>().0.iter().flat_map(|&pixel| [pixel; 12]).collect();
        (0..12).for_each(|_| window.extend_from_slice(wide.as_flattened()));
    }
    let mut recorder = offline().budget_mb(20).build().unwrap();
    recorder.push(Frame::rgba(&window, 7680, 4320).unwrap(), tick(0)).unwrap();
    assert_eq!(pictures(&recorder.clip()), [art]);
}
