//! Lossy mode: what becomes a JPEG, what stays exact, and what holds still.

use gifreplay::{Alpha, Capture, Frame, GifOptions, Image, Recorder};

use test_models::footage::{noise, offline, painted, take, tick};

use crate::shown::pixel;

/// Neither is a whole number of JPEG's blocks.
const WIDTH: u32 = 150;
const HEIGHT: u32 = 100;

/// It allows a frame about 1.5 bits a pixel, as 200 MB does at 720p.
fn recorder() -> Recorder {
    offline().lossy(true).max_width(WIDTH).seconds(60).budget_mb(5).build().unwrap()
}

/// Smooth waves of colour with a little grain, different in every pixel for each `phase`.
fn busy(phase: u64) -> Image {
    let grain = noise(WIDTH, HEIGHT, phase);
    painted(WIDTH, HEIGHT, |x, y| {
        let wave = |scale: f32| (x as f32 / scale + y as f32 / 9.0 + phase as f32).sin() * 100.0;
        [7.0, 11.0, 17.0].map(|scale| (wave(scale) + 120.0) as u8 + pixel(&grain, x, y)[0] % 4)
    })
}

fn recorded(mut recorder: Recorder, images: &[Image]) -> Vec<Image> {
    (0..).zip(images).for_each(|(index, image)| take(&mut recorder, image, tick(index)));
    let mut reader = recorder.clip().reader();
    // Backwards, so that no frame can lean on the one before having been unpacked.
    let kept = (0..images.len()).rev().map(|index| reader.frame(index).unwrap().clone());
    kept.collect::<Vec<_>>().into_iter().rev().collect()
}

fn mean_error(a: &Image, b: &Image) -> f64 {
    let errors = a.rgba().iter().zip(b.rgba()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    errors.sum::<f64>() / f64::from(a.width() * a.height() * 3)
}

#[test]
fn a_busy_scene_keeps_its_whole_history_and_stays_close() {
    let images: Vec<_> = (0..10).map(busy).collect();
    let [exact, lossy] = [false, true].map(|lossy| {
        let mut recorder = offline().lossy(lossy).seconds(20).budget_mb(5).build().unwrap();
        (0..420).for_each(|index| take(&mut recorder, &images[index % 10], tick(index as u64)));
        recorder.clip()
    });
    assert!(exact.frame_count() < 200 && lossy.frame_count() == 400, "{exact:?} {lossy:?}");
    let mut reader = lossy.reader();
    for (index, image) in images.iter().enumerate() {
        let kept = reader.frame(index).unwrap();
        assert!((0.1..3.0).contains(&mean_error(image, kept)), "{}", mean_error(image, kept));
        assert!(kept.rgba().chunks(4).all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn a_busy_scene_that_the_budget_can_hold_stays_exact() {
    let images: Vec<_> = (0..20).map(busy).collect();
    assert!(recorded(offline().for_video().fps(20).build().unwrap(), &images) == images);
}

#[test]
fn pixel_art_stays_exact_however_busy() {
    let few_colours = |seed| {
        let grain = noise(WIDTH, HEIGHT, seed);
        painted(WIDTH, HEIGHT, |x, y| [pixel(&grain, x, y)[0], 90, 200])
    };
    // Thousands of colours, enlarged and scrolling.
    let world = noise(100, 40, 1);
    let enlarged = |at| painted(WIDTH, HEIGHT, |x, y| pixel(&world, (x + at) / 3, y / 3));
    let images: Vec<_> = (0..30).map(enlarged).chain((0..30).map(few_colours)).collect();
    assert!(recorded(recorder(), &images) == images);
}

#[test]
fn sprites_over_a_still_scene_stay_exact_through_a_cut() {
    let scenes = [busy(0), busy(1)];
    let with_sprite = |at: u32| {
        painted(WIDTH, HEIGHT, |x, y| match (x.abs_diff(at * 2), y.abs_diff(50)) {
            (..5, ..5) => [255, 0, x as u8],
            _ => pixel(&scenes[at as usize / 41], x, y),
        })
    };
    let images: Vec<_> = (0..70).map(with_sprite).collect();
    assert!(recorded(recorder(), &images) == images);
}

#[test]
fn a_still_panel_beside_a_busy_scene_does_not_flicker_or_grow_a_gif() {
    let panel = noise(WIDTH, HEIGHT, 7);
    let with_panel = |phase| {
        let scene = busy(phase);
        painted(WIDTH, HEIGHT, |x, y| pixel(if x < 48 { &scene } else { &panel }, x, y))
    };
    let images: Vec<_> = (0..60).map(with_panel).collect();
    let kept = recorded(recorder(), &images);
    let panel_of = |image: &Image| painted(WIDTH - 48, HEIGHT, |x, y| pixel(image, x + 48, y));
    assert!(kept[5] != images[5]);
    assert!(kept[5..].iter().all(|image| panel_of(image) == panel_of(&kept[5])));

    let [exact, lossy] = [offline().build().unwrap(), recorder()].map(|mut recorder| {
        (0..).zip(&images).for_each(|(index, image)| take(&mut recorder, image, tick(index)));
        let mut gif = Vec::new();
        recorder.clip().write_gif(&mut gif, GifOptions::default()).unwrap();
        gif.len()
    });
    assert!(lossy < exact * 12 / 10, "{lossy} bytes against {exact}");
}

#[test]
fn a_scene_that_calms_down_becomes_exact_and_a_short_rest_changes_nothing() {
    let phases = (0..10).chain([9; 30]).chain(10..20).chain([19; 90]);
    let images: Vec<_> = phases.map(busy).collect();
    let kept = recorded(recorder(), &images);
    let is_exact: Vec<_> = kept.iter().zip(&images).map(|(kept, image)| kept == image).collect();
    let runs: Vec<_> = is_exact.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    assert_eq!((is_exact[0], &runs[..]), (true, &[2, 107, 31][..]));
}

#[test]
fn any_layout_and_shape_packs_alike_and_alpha_stays_exact() {
    for (width, height) in [(1, 1), (1, 700), (700, 1), (3, 400), (17, 33), (20_000, 9)] {
        let images: Vec<_> = (0..6).map(|seed| noise(width, height, seed)).collect();
        let settings = offline().lossy(true).max_width(width).seconds(f64::INFINITY);
        let plain = recorded(settings.clone().build().unwrap(), &images);
        // Wrong rows or channels would be off by about 85.
        assert!(plain.iter().zip(&images).all(|(kept, image)| mean_error(kept, image) < 25.0));

        for alpha in [Alpha::Ignore, Alpha::Keep] {
            let mut recorder = settings.clone().build().unwrap();
            for (index, image) in (0..).zip(&images) {
                let rows = image.rgba().chunks(width as usize * 4).rev();
                let padded: Vec<_> = rows.flat_map(|row| [row, &[7; 12]].concat()).collect();
                let frame = Frame::rgba(&padded, width, height).unwrap().bottom_up();
                let frame = frame.with_stride(width as usize * 4 + 12).unwrap().with_alpha(alpha);
                assert_eq!(recorder.push(frame, tick(index)).unwrap(), Capture::Taken);
            }
            let expected = if alpha == Alpha::Keep { &images[5] } else { &plain[5] };
            assert!(recorder.clip().reader().frame(5).unwrap().rgba() == expected.rgba());
        }
    }
}
