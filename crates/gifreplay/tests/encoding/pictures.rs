//! What a viewer sees, in every preset.

use std::time::Duration;

use gifreplay::{GifOptions, Image, Preset};

use crate::{
    player::{Shown, TICK, distance, encode, encode_timed, play},
    scenes::{HEIGHT, WIDTH, bold_art, draw, draw_sized, gradient, landscape, shaded_art},
};

fn in_each_preset(images: &[Image], check: impl Fn(Preset, Vec<Shown>)) {
    for &preset in Preset::ALL {
        let shown = play(&encode(images, GifOptions::default().preset(preset)));
        assert_eq!(shown.len(), images.len());
        check(preset, shown);
    }
}

fn assert_exact(images: &[Image]) {
    in_each_preset(images, |preset, shown| {
        assert!(
            shown.iter().zip(images).all(|(shown, image)| shown.rgba == image.rgba()),
            "{preset}"
        );
    });
}

#[test]
fn few_colours_come_out_exact() {
    assert_exact(&draw(6, shaded_art));
    assert_exact(&draw(6, bold_art));
    // All 256 change, so no index is left for transparency; then each frame has 256 new ones.
    assert_exact(&draw(4, |x, y, n| [(x + y * 7 + n) as u8, 0, 1]));
    assert_exact(&draw(4, |x, y, n| [(x + y * 7) as u8, n as u8, 1]));
}

#[test]
fn close_colours_that_swap_places_each_keep_their_own() {
    assert_exact(&draw(4, |x, _, n| [100, 100, 100 + (x / 80 + n) as u8 % 2]));
}

#[test]
fn pixel_art_after_true_colour_is_exact() {
    let images =
        draw(
            4,
            |x, y, n| if n % 2 == 0 || y < 1 { shaded_art(x, y, 0) } else { landscape(x, y, n) },
        );
    in_each_preset(&images, |preset, shown| assert!(shown[2].rgba == images[2].rgba(), "{preset}"));
}

#[test]
fn colours_that_appear_later_join_the_global_table() {
    let images = draw(10, |x, _, n| [if x < 20 { x as u8 } else { 100 + n as u8 }, 0, 0]);
    assert_exact(&images);
    assert!(play(&encode(&images, GifOptions::default())).iter().all(|shown| !shown.has_own_table));
}

#[test]
fn true_colour_stays_close_at_any_size() {
    for size in [(17, 33), (161, 91), (1, 700), (700, 1)] {
        let images = draw_sized(size, 5, landscape);
        in_each_preset(&images, |preset, shown| {
            for (shown, image) in shown.iter().zip(&images) {
                assert!(shown.error(image) < 6.0, "{preset} at {size:?}: {}", shown.error(image));
            }
        });
    }
}

#[test]
fn a_still_background_is_written_once() {
    let images =
        draw(10, |x, y, n| if x / 8 == n && y / 8 == 5 { [255, 0, 0] } else { gradient(x, y, n) });
    in_each_preset(&images, |_, shown| {
        assert!(shown[1..].iter().all(|shown| shown.area <= 16 * 8))
    });
}

#[test]
fn a_faint_square_leaves_no_trail() {
    for (grey, side) in [(250, 10), (251, 7), (250, 3), (249, 5), (251, 1)] {
        let images = draw(14, |x, y, n| match (x / side == n, y) {
            (true, 40..50) => [grey; 3],
            (_, ..60) => [255; 3],
            _ => landscape(x, y, n),
        });
        in_each_preset(&images, |preset, shown| {
            for (shown, n) in shown[..12].iter().zip(0..) {
                let behind = (0..n * side).flat_map(|x| (40..50).map(move |y| (x, y)));
                let trail = behind.map(|(x, y)| distance(shown.at(x, y), [255; 3])).max();
                assert!(trail.unwrap_or(0) <= 2, "{preset}: {trail:?} in frame {n} of {side}");
            }
        });
    }
}

#[test]
fn a_fixed_hud_never_changes() {
    let images =
        draw(12, |x, y, n| if y < 12 && x < 100 { gradient(x, y, n) } else { landscape(x, y, n) });
    in_each_preset(&images, |preset, shown| {
        for (x, y) in (0..1200).map(|at| (at % 100, at / 100)) {
            assert!(shown.iter().all(|frame| frame.at(x, y) == shown[0].at(x, y)), "{preset}");
        }
    });
}

#[test]
fn a_small_sprite_keeps_its_colour_in_a_busy_frame() {
    let is_sprite =
        |x: u32, y: u32, n: u32| x.wrapping_sub(n * 37) < 4 && y.wrapping_sub(n * 21) < 4;
    let images = draw_sized((400, 200), 6, |x, y, n| {
        if is_sprite(x, y, n) { [255, 0, 255] } else { landscape(x, y, n) }
    });
    in_each_preset(&images, |preset, shown| {
        for (shown, n) in shown.iter().zip(0..) {
            assert!(distance(shown.at(n * 37 + 1, n * 21 + 1), [255, 0, 255]) <= 12, "{preset}");
        }
    });
}

#[test]
fn a_flash_gets_its_own_palette() {
    let flash = |[r, g, b]: [u8; 3]| [255 - b / 2, 255 - r / 2, g / 3];
    let images =
        draw(5, |x, y, n| if n == 2 { flash(landscape(x, y, n)) } else { landscape(x, y, n) });
    in_each_preset(&images, |preset, shown| {
        assert!(shown[2].has_own_table && shown[2].error(&images[2]) < 6.0, "{preset}");
    });
}

#[test]
fn a_dark_fade_has_no_bands() {
    let images =
        draw(12, |x, y, n| gradient(x, y, n).map(|value| (u32::from(value) * (24 - n) / 96) as u8));
    in_each_preset(&images, |preset, shown| {
        // A band is an area that is wrong on average, where dither is right on average.
        for (shown, image) in shown.iter().zip(&images) {
            for (left, top) in (0..WIDTH / 16 * (HEIGHT / 16)).map(|n| (n % 10 * 16, n / 10 * 16)) {
                let green = |at: u32| ((top + at / 16) * WIDTH + left + at % 16) as usize * 4 + 1;
                let error = |at| i32::from(shown.rgba[at]) - i32::from(image.rgba()[at]);
                let mean = f64::from((0..256).map(green).map(error).sum::<i32>()) / 256.0;
                assert!(mean.abs() < 2.0, "{preset}: off by {mean} at {left},{top}");
            }
        }
    });
}

#[test]
fn a_frame_that_stays_long_is_kept_closer() {
    let images = draw(3, landscape);
    let error = |held| {
        let (gif, _) = encode_timed(images.iter().zip([TICK, held, TICK]), GifOptions::default());
        play(&gif)[1].error(&images[1])
    };
    assert!(error(Duration::from_secs(2)) < error(TICK) * 0.9);
}

#[cfg(feature = "neuquant")]
#[test]
fn neuquant_makes_a_usable_palette() {
    let images = draw(2, landscape);
    let gif = encode(&images, GifOptions::default().quantizer(gifreplay::Quantizer::NeuQuant));
    assert!(gif != encode(&images, GifOptions::default()));
    assert!(play(&gif)[1].error(&images[1]) < 8.0);
}
