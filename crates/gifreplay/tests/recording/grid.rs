//! Pixel art is found and recorded exactly with no setting, and nothing else is taken for it.

use gifreplay::{Clip, Filter, Frame, Image, Recorder, RecorderBuilder, Shape};
use proptest::prelude::*;

use test_models::footage::{noise, offline, painted, take, tick};

use crate::{
    scripts::seeded,
    shown::{gif_bytes, pictures, pixel, play},
};

type Size = (u32, u32);

/// Blotches of one to a few pixels, in far more than 256 colours.
fn art((width, height): Size, seed: u64) -> Image {
    let colours = noise(width, height, seed);
    painted(width, height, |x, y| {
        let block = 1 + (x / 16 + y / 8) % 3;
        pixel(&colours, x - x % block, y - y % block)
    })
}

/// `art` enlarged to `shown`, in the middle of a black window.
fn window(art: &Image, shown: Size, window: Size) -> Image {
    let enlarged = art.as_frame().resized(shown.0, shown.1, Filter::Nearest).unwrap();
    let (left, top) = ((window.0 - shown.0) / 2, (window.1 - shown.1) / 2);
    painted(window.0, window.1, |x, y| match (x.wrapping_sub(left), y.wrapping_sub(top)) {
        (x, y) if x < shown.0 && y < shown.1 => pixel(&enlarged, x, y),
        _ => [0; 3],
    })
}

fn times(art: &Image, multiple: u32) -> Image {
    let size = (art.width() * multiple, art.height() * multiple);
    window(art, size, size)
}

fn smooth((width, height): Size, seed: u64) -> Image {
    noise(width / 7, height / 7, seed).as_frame().resized(width, height, Filter::Smooth).unwrap()
}

fn recorded(settings: RecorderBuilder, frames: &[&Image]) -> Clip {
    let mut recorder = settings.build().unwrap();
    (0..).zip(frames).for_each(|(index, frame)| take(&mut recorder, frame, tick(index)));
    recorder.clip()
}

fn last(clip: &Clip) -> Image {
    clip.reader().frame_at(clip.duration()).unwrap().clone()
}

fn size(clip: &Clip) -> Size {
    (clip.width(), clip.height())
}

/// Does what a GPU adapter does, and returns the pixels that it read back.
fn read_back(recorder: &mut Recorder, frame: &Image, index: u64) -> u32 {
    let mut pixels = 0;
    for read in recorder.reads(tick(index), frame.width(), frame.height()) {
        let ([x, y, width, height], size) = (read.area(), read.size());
        let part = frame.as_frame().cropped(x, y, width, height).unwrap();
        let scaled = part.resized(size.0, size.1, read.filter()).unwrap();
        recorder.submit_read(read, scaled.as_frame()).unwrap();
        pixels += size.0 * size.1;
    }
    recorder.flush().unwrap();
    pixels
}

/// The art's size, its size on the screen, the window's size, and the clip's multiple of the art.
const GAMES: [(Size, Size, Size, u32); 9] = [
    ((480, 270), (1920, 1080), (1920, 1080), 1),
    ((426, 240), (1278, 720), (1280, 720), 1),
    ((384, 216), (1152, 648), (1280, 720), 2),
    ((128, 128), (640, 640), (1280, 720), 4),
    ((960, 540), (1920, 1080), (1920, 1080), 1),
    ((480, 270), (1280, 720), (1280, 720), 1),
    ((256, 224), (878, 768), (1366, 768), 2),
    ((640, 360), (1600, 900), (1600, 900), 1),
    ((180, 320), (720, 1280), (720, 1280), 2),
];

#[test]
fn enlarged_art_comes_out_exact_without_its_bars() {
    for (size, shown, whole, multiple) in GAMES {
        let art = art(size, 1);
        let frame = window(&art, shown, whole);
        // The second budget is too small to queue the window, so the game's thread scales it.
        for settings in [offline(), offline().budget_mb(48)] {
            let clip = recorded(settings, &[&frame]);
            assert_eq!(pictures(&clip), [times(&art, multiple)], "{size:?} in {whole:?}");
        }
    }
}

#[test]
fn a_game_on_a_black_ground_loses_its_bars_too() {
    let tiles = art((256, 192), 1);
    let is_sky = |y: u32| (20..172).contains(&y);
    let art = painted(
        256,
        192,
        |x, y| if is_sky(y) { [0; 3] } else { crate::shown::pixel(&tiles, x, y) },
    );
    let clip = recorded(offline(), &[&window(&art, (1440, 1080), (1920, 1080))]);
    assert_eq!(pictures(&clip), [times(&art, 2)]);
}

#[test]
fn a_gpu_reads_little_more_than_the_art_and_keeps_it_exact() {
    for (size, shown, whole, multiple) in GAMES {
        let (art, mut recorder) = (art(size, 2), offline().build().unwrap());
        let frame = window(&art, shown, whole);
        let pixels: Vec<_> = (0..4).map(|index| read_back(&mut recorder, &frame, index)).collect();
        assert!(pixels[3] <= whole.0 * whole.1 / 4, "{size:?} in {whole:?}: {pixels:?}");
        assert_eq!(pictures(&recorder.clip()), vec![times(&art, multiple); 4], "{size:?}");
    }
}

#[test]
fn the_games_own_thread_looks_for_the_grid_only_four_times_a_second() {
    let art = art((384, 216), 3);
    let (title, play, exact) = (smooth((1920, 1080), 1), times(&art, 5), times(&art, 2));
    let frames = [&[&title], &[&play; 12][..]].concat();
    let first_exact = |budget_mb| {
        let clip = recorded(offline().budget_mb(budget_mb), &frames);
        pictures(&clip).iter().position(|picture| *picture == exact)
    };
    // The smaller budget has no room to queue such frames, so the game's thread scales them.
    assert_eq!([150, 40].map(first_exact), [Some(1), Some(5)]);
}

#[test]
fn a_gpu_notices_when_play_begins() {
    let (art, mut recorder) = (art((384, 216), 3), offline().build().unwrap());
    let (title, play) = (smooth((1152, 648), 1), times(&art, 3));
    for index in 0..20 {
        read_back(&mut recorder, if index < 6 { &title } else { &play }, index);
    }
    assert_eq!(pictures(&recorder.clip())[12..], vec![times(&art, 2); 8]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn art_at_any_scale_is_exact(
        size in (120..330u32, 100..200u32),
        scale in prop_oneof![(2..6).prop_map(f64::from), 1.3..5.0],
        bars in (0..90u32, 0..50u32),
    ) {
        let shown = |side: u32| (f64::from(side) * scale).round() as u32;
        let (art, shown) = (art(size, 4), (shown(size.0), shown(size.1)));
        let frame = window(&art, shown, (shown.0 + 2 * bars.0, shown.1 + 2 * bars.1));
        let clip = recorded(offline(), &[&frame]);
        prop_assert_eq!(last(&clip), times(&art, clip.width() / size.0));
    }

    #[test]
    fn smooth_footage_is_never_taken_for_art(size in (700..1400u32, 500..800u32), seed in 0..99u64) {
        for frame in [smooth(size, seed), noise(size.0, size.1, seed)] {
            let clip = recorded(offline(), &[&frame]);
            prop_assert_eq!(clip.framing().art_multiple, None);
            let plain = frame.as_frame().resized(clip.width(), clip.height(), Filter::Smooth);
            prop_assert_eq!(last(&clip), plain.unwrap());
        }
    }
}

#[test]
fn a_wall_of_plain_bricks_is_not_art() {
    let wall = painted(1280, 720, |x, y| {
        let [column, row] = [(x as f32 + 0.5 - 30.72) / 102.4, (y as f32 + 0.5 - 57.6) / 39.6];
        let is_on_wall = (0.0..12.0).contains(&column) && (0.0..5.0).contains(&row);
        let is_brick = is_on_wall && column.fract() < 0.9 && row.fract() < 0.764;
        if is_brick { [240 - 45 * row as u8, 70, 90] } else { [24, 48, 96] }
    });
    assert_eq!(size(&recorded(offline(), &[&wall; 8])), (640, 360));
}

#[test]
fn flat_tiles_under_smooth_sprites_are_not_art() {
    let (colours, sprite) = (noise(80, 45, 1), smooth((140, 140), 1));
    for (tile, line) in [(16, 0), (41, 2), (44, 2)] {
        let frame = painted(1280, 720, |x, y| match (x.wrapping_sub(303), y.wrapping_sub(201)) {
            (x, y) if x < 60 && y < 60 => pixel(&sprite, x, y),
            _ if x % tile < line || y % tile < line => [0; 3],
            _ => pixel(&colours, x / tile, y / tile),
        });
        assert_eq!(recorded(offline(), &[&frame; 8]).framing().art_multiple, None, "{tile}");
    }
}

#[test]
fn a_hud_at_the_windows_resolution_is_averaged_and_the_art_stays_exact() {
    let art = art((320, 180), 5);
    let plain = times(&art, 4);
    let frame = painted(1280, 720, |x, y| match y < 60 && x < 500 {
        true => [if x % 2 == 0 { 200 } else { 0 }; 3],
        false => pixel(&plain, x, y),
    });
    let (shown, wanted) = (last(&recorded(offline(), &[&frame])), times(&art, 2));
    assert_eq!(shown.rgba()[640 * 30 * 4..], wanted.rgba()[640 * 30 * 4..]);
    assert_eq!(pixel(&shown, 100, 10), [100; 3]);
}

#[test]
fn a_camera_that_moves_by_less_than_an_art_pixel_makes_no_new_colours() {
    let world = times(&art((400, 200), 6), 4);
    let view = |step: u32| world.as_frame().cropped(step * 3, step, 1280, 720).unwrap().to_image();
    let frames: Vec<_> = (0..8).map(view).collect();
    let clip = recorded(offline(), &Vec::from_iter(&frames));
    let colours = std::collections::HashSet::<_>::from_iter(world.rgba().chunks(4));
    assert_eq!(size(&clip), (640, 360));
    assert!(pictures(&clip).iter().all(|it| it.rgba().chunks(4).all(|it| colours.contains(it))));
}

#[test]
fn a_title_screen_or_a_flash_does_not_cost_play_its_grid() {
    let art = art((480, 270), 7);
    let (play, flash) = (times(&art, 2), smooth((960, 540), 2));
    for title in [painted(960, 540, |_, _| [0; 3]), smooth((960, 540), 1)] {
        let frames = [vec![&title; 80], vec![&play; 12], vec![&flash; 3], vec![&play; 12]].concat();
        let shown = pictures(&recorded(offline(), &frames));
        assert!(shown[80..92].iter().chain(&shown[95..]).all(|picture| *picture == art));
    }
}

#[test]
fn art_stays_exact_while_the_window_changes() {
    let art = art((384, 216), 8);
    let windows =
        [((1152, 648), (1280, 720)), ((1920, 1080), (1920, 1080)), ((768, 432), (800, 600))];
    let frames = windows.map(|(shown, whole)| window(&art, shown, whole));
    for order in [[0, 1, 2], [2, 0, 1], [1, 2, 0]] {
        let clip = recorded(offline(), &order.map(|index| &frames[index]));
        assert_eq!(pictures(&clip), vec![times(&art, 2); 3], "{order:?}");
    }
}

#[test]
fn what_is_drawn_in_a_bar_is_kept() {
    let frame = window(&art((256, 240), 9), (768, 720), (1278, 720));
    let with_score = painted(1278, 720, |x, y| match x < 30 && y < 30 {
        true => [255; 3],
        false => pixel(&frame, x, y),
    });
    let clip = recorded(offline(), &[&frame, &with_score]);
    assert_eq!((size(&clip), pixel(&last(&clip), 0, 0)), ((426, 240), [255; 3]));
    assert_eq!(size(&clip.range(..tick(1))), (512, 480));
}

#[test]
fn a_width_or_a_filter_that_was_set_is_obeyed() {
    let frame = times(&art((480, 270), 10), 3);
    for (width, filter) in [(640, Filter::Smooth), (300, Filter::Nearest)] {
        let clip = recorded(offline().max_width(width).filter(filter), &[&frame]);
        let wanted = frame.as_frame().resized(width, clip.height(), filter).unwrap();
        assert_eq!((last(&clip), clip.framing().default_size(false)), (wanted, size(&clip)));
    }
    let clip = recorded(offline(), &[&frame]).with_width(960).unwrap();
    assert_eq!(last(&clip), times(&art((480, 270), 10), 2));
    assert_ne!(last(&clip.with_filter(Filter::Smooth)), last(&clip));
}

#[test]
fn an_engine_can_say_that_its_game_is_art() {
    let (art, mut recorder) = (noise(720, 400, 11), offline().build().unwrap());
    recorder.set_art_scale(Some(1.0));
    take(&mut recorder, &art, tick(0));
    assert_eq!(last(&recorder.clip()), art);
}

#[test]
fn any_shape_of_window_gets_about_as_many_pixels() {
    let recorder = Recorder::new();
    let sizes = [(1920, 1080), (1024, 768), (3440, 1440), (1080, 1920), (5120, 1440), (1000, 1000)];
    assert_eq!(
        sizes.map(|(width, height)| recorder.capture_size(width, height)),
        [(640, 360), (640, 480), (640, 268), (360, 640), (905, 255), (480, 480)]
    );
}

#[test]
fn scanlines_leave_no_moire_on_any_path() {
    for (height, period) in [(900, 2), (1000, 3), (768, 2)] {
        let frame =
            painted(height * 16 / 9, height, |_, y| [if y % period == 0 { 70 } else { 200 }; 3]);
        let mut recorder = offline().build().unwrap();
        (0..3).for_each(|index| _ = read_back(&mut recorder, &frame, index));
        let resized = frame.as_frame().resized(640, 360, Filter::Smooth).unwrap();
        for shown in [last(&recorded(offline(), &[&frame])), last(&recorder.clip()), resized] {
            let levels = || (8..352).map(|y| pixel(&shown, 9, y)[0]);
            assert!(levels().max().unwrap() - levels().min().unwrap() <= 8, "{height}");
        }
    }
}

#[test]
fn a_minimised_window_is_no_part_of_the_clip() {
    let (game, tiny) = (smooth((64, 36), 1), Frame::rgb(&[0; 3], 1, 1).unwrap());
    for (before, minimised) in [(20, 140), (20, 30), (0, 140)] {
        let mut recorder = offline().build().unwrap();
        for index in 0..before + minimised + 60 {
            let is_minimised = (before..before + minimised).contains(&index);
            recorder.push(if is_minimised { tiny } else { game.as_frame() }, tick(index)).unwrap();
        }
        let clip = recorder.clip();
        assert_eq!((size(&clip), clip.duration()), ((64, 36), tick(before + 60)));
    }
}

#[test]
fn a_default_size_is_large_enough_to_see_and_no_larger() {
    let sizes = |clip: &Clip| [false, true].map(|is_video| clip.framing().default_size(is_video));
    let upright = |clip: &Clip| clip.crop_to(Shape::new(9, 16).unwrap()).unwrap();
    let of_art = |size, scale| recorded(offline(), &[&times(&art(size, 12), scale)]);
    assert_eq!(sizes(&of_art((480, 270), 4)), [(480, 270), (960, 540)]);
    assert_eq!(sizes(&of_art((240, 160), 3)), [(480, 320), (960, 640)]);
    assert_eq!(sizes(&of_art((128, 128), 6)), [(512, 512), (768, 768)]);
    assert_eq!(sizes(&upright(&of_art((320, 180), 4))), [(303, 540), (404, 720)]);

    let game = recorded(offline(), &[&smooth((1280, 720), 1)]);
    assert_eq!((sizes(&game), sizes(&upright(&game))), ([(640, 360); 2], [(360, 640); 2]));
    let (picture, _) = &play(&gif_bytes(&upright(&game)))[0];
    assert_eq!((picture.width(), picture.height()), (360, 640));
    #[cfg(feature = "video")]
    {
        let game = recorded(offline().for_video(), &[&smooth((1280, 720), 1)]);
        assert_eq!(sizes(&game), [(640, 360), (1280, 720)]);
        assert_eq!(sizes(&upright(&game)), [(360, 640), (720, 1280)]);
    }
}
