//! What a viewer sees, in every preset.

use std::time::Duration;

use gifreplay::{GifOptions, Image, Preset};

use crate::{
    player::{Shown, TICK, distance, encode, encode_timed, play},
    scenes::{HEIGHT, WIDTH, bold_art, draw, draw_sized, gradient, landscape, random, shaded_art},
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
fn the_repairs_of_a_still_background_die_away() {
    let is_sprite = |x: u32, y: u32, n: u32| x / 8 == n % 20 && y / 8 == 5;
    let images =
        draw(60, |x, y, n| if is_sprite(x, y, n) { [255, 0, 0] } else { gradient(x, y, n) });
    in_each_preset(&images, |preset, shown| {
        let top = |n: usize| shown[n].rgba.as_chunks::<4>().0[..WIDTH as usize * 40].iter();
        let repainted = |from, to| top(from).zip(top(to)).filter(|(a, b)| a != b).count();
        assert!(repainted(0, 19) > 1000 && repainted(40, 59) < 64, "{preset}");
        let small = shown.iter().filter(|shown| shown.area <= 16 * 8).count();
        assert!(small >= 38, "{preset}: only {small} images are the sprite's alone");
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
fn a_still_pixel_only_ever_gets_closer() {
    let images =
        draw(16, |x, y, n| if y < 30 && x < 100 { confetti(x, y) } else { landscape(x, y, n) });
    in_each_preset(&images, |preset, shown| {
        for (x, y) in (0..3000).map(|at| (at % 100, at / 100)) {
            let error = |shown: &Shown| -> u32 {
                shown
                    .at(x, y)
                    .iter()
                    .zip(confetti(x, y))
                    .map(|(a, b)| u32::from(a.abs_diff(b)).pow(2))
                    .sum()
            };
            for pair in shown.windows(2).filter(|pair| pair[0].at(x, y) != pair[1].at(x, y)) {
                assert!(error(&pair[1]) < error(&pair[0]), "{preset} at {x},{y}");
            }
        }
    });
}

/// Patches of every hue, each shaded, which no one palette can show well.
fn confetti(x: u32, y: u32) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        (random(x / 6 + channel * 1000, y / 6) * 7 / 8 + x % 6 * 2 + y % 6 * 3) as u8
    })
}

/// The largest error in any channel of the pixels that are `inside`.
fn worst(shown: &Shown, image: &Image, inside: impl Fn(u32, u32) -> bool) -> u8 {
    let pixels = image.rgba().as_chunks::<4>().0.iter().zip(0..);
    let places =
        pixels.map(|(&[r, g, b, _], at)| ([r, g, b], at % image.width(), at / image.width()));
    places
        .filter(|&(_, x, y)| inside(x, y))
        .map(|(rgb, x, y)| distance(shown.at(x, y), rgb))
        .max()
        .unwrap()
}

#[test]
fn a_still_picture_ends_up_with_more_colours_than_a_palette() {
    let images = draw(25, |x, y, n| if x / 6 == n && y > 80 { [255; 3] } else { confetti(x, y) });
    in_each_preset(&images, |preset, shown| {
        let errors = [0, 6, 24].map(|n| worst(&shown[n], &images[n], |_, y| y <= 80));
        assert!(errors[0] > 32 && errors[1] <= 32 && errors[2] <= 22, "{preset}: {errors:?}");
        assert!(shown[24].error(&images[24]) < shown[0].error(&images[0]) * 0.7, "{preset}");
    });
}

#[test]
fn no_error_is_stuck_six_frames_after_the_camera_stops() {
    // Soft colours everywhere fill a palette, and glints of every hue are more than it has places for.
    let scene = |x: u32, y: u32| {
        let glint = [0, 1, 2].map(|channel| random(x + channel * 1000, y) as u8);
        if random(y, x) < 12 { glint } else { landscape(x, y, 0) }
    };
    // While the camera rests, a cursor moves on in every frame, or in every fourth or fifth.
    for (stop, pace) in [(1, 1), (2, 1), (3, 1), (1, 4), (2, 5)] {
        let images = draw(stop + 7, |x, y, n| {
            let is_cursor = y == 0 && x == n.saturating_sub(stop) / pace;
            if is_cursor { [255; 3] } else { scene(x + n.min(stop) * 7, y) }
        });
        for &preset in Preset::ALL {
            let shown = play(&encode(&images, GifOptions::default().preset(preset)));
            let error = worst(shown.last().unwrap(), images.last().unwrap(), |_, y| y > 0);
            assert!(error <= 27, "{preset}: {error} after a stop at {stop}, at a pace of {pace}");
        }
    }
}

#[test]
fn a_held_frame_gets_more_images_only_for_glaring_errors() {
    for &preset in Preset::ALL {
        let held = |image: &Image| {
            let options = GifOptions::default().preset(preset).comment("{frames} images");
            let (gif, summary) = encode_timed([(image, TICK); 20], options);
            let (shown, comment) = (play(&gif), format!("{} images", summary.frames()));
            assert!(
                shown.len() == summary.frames()
                    && gif.windows(comment.len()).any(|text| text == comment.as_bytes())
            );
            shown
        };
        let image = &draw(1, |x, y, _| confetti(x, y))[0];
        let shown = held(image);
        let delays: Vec<_> = shown.iter().map(|shown| shown.delay).collect();
        assert!(delays == [10, 90] || delays == [10, 10, 80], "{preset}: {delays:?}");
        assert!(worst(&shown[shown.len() - 1], image, |_, _| true) <= 32, "{preset}");
        assert_eq!(held(&draw(1, gradient)[0]).len(), 1, "{preset}");
    }
}

#[test]
fn bars_lines_and_sparks_keep_their_colours_at_any_position() {
    // A bar gains a column a frame. A line of each direction, and a spark, move through every phase
    // of the palette's sample.
    let drawn = |x: u32, y: u32, n: u32| match (x, y) {
        (_, 20..23) if (390 - n..395).contains(&x) => Some([255, 0, 255]),
        _ if x == 101 + n * 5 => Some([0, 255, 0]),
        _ if y == 61 + n * 5 => Some([0, 40, 255]),
        _ if (x, y) == (300 + n * 3, 150 + n) => Some([255, 30, 0]),
        _ => None,
    };
    let images = draw_sized((400, 200), 9, |x, y, n| drawn(x, y, n).unwrap_or(landscape(x, y, n)));
    in_each_preset(&images, |preset, shown| {
        for ((shown, image), n) in shown.iter().zip(&images).zip(0..) {
            let error = worst(shown, image, |x, y| drawn(x, y, n).is_some());
            assert!(error <= 8, "{preset}: {error} in frame {n}");
        }
    });
}

#[test]
fn a_pure_spark_shows_on_a_busy_ground_of_its_own_hue() {
    // A block of the same cyan makes it a common colour, and only red tells it from the ground.
    let is_cyan = |x: u32, y: u32, n: u32| (x + n * 3) % 17 == 1 && y % 13 == 1 || x < 20 + n;
    let images = draw(6, |x, y, n| {
        let shade = (random(x / 2 + n * 100, y / 2) / 2) as u8;
        if is_cyan(x, y, n) {
            [0, 255, 255]
        } else {
            [100 + (y / 2) as u8, 255 - shade, 255 - shade]
        }
    });
    in_each_preset(&images, |preset, shown| {
        for ((shown, image), n) in shown.iter().zip(&images).zip(0..) {
            let error = worst(shown, image, |x, y| is_cyan(x, y, n));
            assert!(error <= 24, "{preset}: {error} in frame {n}");
        }
    });
}

#[test]
fn a_flat_shape_has_no_specks() {
    let centred = |x: u32, y: u32, n: u32| {
        let (x, y) = (f64::from((x + 160 - n * 8) % 40) - 20.3, f64::from(y % 30) - 14.6);
        x.hypot(y)
    };
    let images = draw(16, |x, y, n| {
        let (cover, ground) = ((9.0 - centred(x, y, n)).clamp(0.0, 1.0), landscape(x, y, 0));
        [0, 1, 2]
            .map(|c| (f64::from(ground[c]) * (1.0 - cover) + [150.0, 40.0, 170.0][c] * cover) as u8)
    });
    in_each_preset(&images, |preset, shown| {
        for ((shown, image), n) in shown.iter().zip(&images).zip(0..) {
            let error = worst(shown, image, |x, y| centred(x, y, n) < 7.0);
            assert!(error <= 16, "{preset}: {error} in frame {n}");
        }
    });
}

#[test]
fn a_panel_shows_no_ghost_of_what_it_covers() {
    let is_panel = |x: u32, y: u32| (30..130).contains(&x) && (20..70).contains(&y);
    let images = draw(14, |x, y, n| {
        if n >= 6 && is_panel(x, y) {
            [255; 3]
        } else {
            landscape(x, y, n).map(|value| 255 - value / 8)
        }
    });
    in_each_preset(&images, |preset, shown| {
        let error = worst(&shown[13], &images[13], is_panel);
        assert!(error <= 2, "{preset}: {error}");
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
            let blocks = (0..WIDTH / 8 * (HEIGHT / 8)).map(|n| (n % 20 * 8, n / 20 * 8));
            for ((left, top), channel) in blocks.flat_map(|block| [0, 1, 2].map(|c| (block, c))) {
                let byte =
                    |at: u32| ((top + at / 8) * WIDTH + left + at % 8) as usize * 4 + channel;
                let error = |at| i32::from(shown.rgba[at]) - i32::from(image.rgba()[at]);
                let mean = f64::from((0..64).map(byte).map(error).sum::<i32>()) / 64.0;
                assert!(mean.abs() <= 2.0, "{preset}: off by {mean} at {left},{top}");
            }
        }
    });
}

/// The root mean square error of runs of eight pixels, across and then down.
fn errors_of_runs(shown: &Shown, image: &Image) -> [f64; 2] {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let error = |at: usize| f64::from(shown.rgba[at]) - f64::from(image.rgba()[at]);
    [4, 4 * width].map(|step| {
        let starts =
            (0..4 * width * (height - 7)).filter(|at| at % 4 < 3 && at / 4 % width < width - 7);
        let means = starts.map(|at| (0..8).map(|n| error(at + n * step)).sum::<f64>() / 8.0);
        let squares: Vec<_> = means.map(|mean| mean * mean).collect();
        (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
    })
}

#[test]
fn a_rich_gradient_has_no_streaks() {
    let gradients: [fn(f64, f64) -> [f64; 3]; 4] = [
        |x, y| [40.0 + x, 40.0 + y * 1.6, 230.0 - y * 0.8 - x * 0.4],
        |x, y| [40.0 + y * 1.8, 60.0 + x * 0.9, 230.0 - y * 0.6 - x * 0.5],
        |x, y| [240.0 - (x - 70.0).hypot(y - 40.0) * 1.5, 40.0 + x, 60.0 + y * 1.5],
        |x, y| [x / 30.0, y / 25.0, (x + y) / 40.0].map(|angle| 128.0 + 90.0 * angle.sin()),
    ];
    for (kind, gradient) in gradients.into_iter().enumerate() {
        let images = draw_sized((163, 93), 4, |x, y, n| {
            gradient(x.into(), y.into()).map(|value| value as u8 + n as u8)
        });
        in_each_preset(&images, |preset, shown| {
            for n in [0, 3] {
                let [across, down] = errors_of_runs(&shown[n], &images[n]);
                // A streak of under two levels does not show.
                let most = (1.5 * down).max(2.0);
                assert!(across <= most, "{preset}, gradient {kind}: {across} and {down}");
            }
        });
    }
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
