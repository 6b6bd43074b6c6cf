//! Quality, size caps and estimates.

use gifreplay::{Clip, GifOptions, Preset, Step};

use crate::{
    player::{centiseconds, encode, play, write},
    scenes::{WIDTH, bold_art, clip, draw, draw_sized, landscape, random, shaded_art},
};

type Painter = fn(u32, u32, u32) -> [u8; 3];

const SCENES: [(&str, Painter); 3] =
    [("landscape", landscape), ("shaded art", shaded_art), ("bold art", bold_art)];

#[test]
fn a_lower_quality_is_never_larger() {
    for (name, scene) in SCENES {
        let images = draw(8, scene);
        for &preset in Preset::ALL {
            let size = |quality| {
                encode(&images, GifOptions::default().preset(preset).quality(quality)).len()
            };
            let sizes = [1, 20, 40, 60, 70, 80, 90, 100].map(size);
            assert!(sizes.is_sorted(), "{name}, {preset}: {sizes:?}");
            assert!(
                name == "bold art" || sizes[0] * 3 < sizes[7] * 2,
                "{name}, {preset}: {sizes:?}"
            );
        }
    }
}

#[test]
fn a_cap_is_nearly_filled_and_the_duration_kept() {
    for (name, scene) in SCENES {
        let clip = clip(&draw(60, scene));
        let plain = write(&clip, GifOptions::default()).unwrap().1.bytes();
        for percent in [97, 75, 40, 10] {
            let cap = plain * percent / 100;
            let (gif, summary) = write(&clip, GifOptions::default().max_bytes(cap)).unwrap();
            assert!(
                (cap * 9 / 10..=cap).contains(&(gif.len() as u64)),
                "{name}: {summary:?} for {cap}"
            );
            assert_eq!((summary.bytes(), centiseconds(&gif)), (gif.len() as u64, 300));
            assert_eq!(summary.width(), play(&gif)[0].width);
        }
    }
}

#[test]
fn a_cap_takes_at_most_three_and_a_half_times_the_steps_however_uneven_the_clip() {
    let uneven: [(&str, Painter); 4] = [
        ("busy, then still", |x, y, n| landscape(x, y, n.min(50))),
        ("still, then busy", |x, y, n| landscape(x, y, n.saturating_sub(70))),
        ("a cut to pixel art", |x, y, n| [landscape, bold_art][n as usize / 50](x, y, n)),
        ("a cut from pixel art", |x, y, n| [shaded_art, landscape][n as usize / 50](x, y, n)),
    ];
    for (name, scene) in SCENES.into_iter().chain(uneven) {
        let clip = clip(&draw(100, scene));
        let run = |options: GifOptions| {
            // On more threads, a step takes in as many results as happen to be ready.
            let mut export = clip.export(options.threads(1)).unwrap();
            let mut steps = (1..).map(|n| (n, export.step(&mut std::io::sink()).unwrap()));
            let done = steps.find_map(|(n, step)| match step {
                Step::Done(summary) => Some((n, summary.bytes())),
                Step::Working(_) => None,
            });
            done.unwrap()
        };
        let (plain_steps, plain) = run(GifOptions::default());
        for cap in [95, 80, 50, 25].map(|percent| plain * percent / 100) {
            let (steps, bytes) = run(GifOptions::default().max_bytes(cap));
            assert!((cap * 9 / 10..=cap).contains(&bytes), "{name}: {bytes} for {cap}");
            assert!(2 * steps <= 7 * plain_steps, "{name}: {steps} steps for {cap} of {plain}");
        }
    }
}

#[test]
fn a_capped_file_is_the_same_on_any_number_of_threads() {
    let clip = clip(&draw(60, landscape));
    let cap = write(&clip, GifOptions::default()).unwrap().1.bytes() * 2 / 3;
    let [one, five] =
        [1, 5].map(|threads| write(&clip, GifOptions::default().max_bytes(cap).threads(threads)));
    assert!(one.unwrap() == five.unwrap());
}

#[test]
fn a_cap_is_filled_though_scaling_smooths_grain_away_at_once() {
    let grain =
        |x, y, n| [0, 1, 2].map(|channel| (100 + random(x + channel * 999, y + n * 99) / 4) as u8);
    let clip = clip(&draw(60, grain));
    let plain = write(&clip, GifOptions::default()).unwrap().1.bytes();
    for cap in [55, 51, 47, 43].map(|percent| plain * percent / 100) {
        let bytes = write(&clip, GifOptions::default().max_bytes(cap)).unwrap().1.bytes();
        assert!((cap * 9 / 10..=cap).contains(&bytes), "{bytes} for {cap}");
    }
}

#[test]
fn quality_goes_before_frame_rate_and_that_before_size() {
    let clip = clip(&draw(60, landscape));
    let plain = write(&clip, GifOptions::default()).unwrap().1.bytes();
    let chosen = |percent: u64| {
        write(&clip, GifOptions::default().max_bytes(plain * percent / 100)).unwrap().1
    };
    let [slight, middling, harsh] = [95, 65, 15].map(chosen);
    assert!(
        slight.quality() < Some(80) && slight.fps() == 20.0 && slight.width() == WIDTH,
        "{slight:?}"
    );
    assert!(middling.fps() < 20.0 && middling.width() == WIDTH, "{middling:?}");
    assert!(harsh.fps() >= 9.0 && harsh.width() < WIDTH, "{harsh:?}");
}

#[test]
fn a_cap_that_does_not_bind_changes_nothing() {
    for (name, scene) in SCENES {
        let clip = clip(&draw(20, scene));
        let plain = write(&clip, GifOptions::default()).unwrap();
        for cap in [plain.1.bytes(), u64::MAX] {
            assert!(write(&clip, GifOptions::default().max_bytes(cap)).unwrap() == plain, "{name}");
        }
    }
}

#[test]
fn progress_under_a_cap_never_falls() {
    let options = GifOptions::default().max_bytes(20_000);
    let mut export = clip(&draw(40, shaded_art)).export(options).unwrap();
    let mut shares = Vec::new();
    while let Step::Working(done) = export.step(&mut Vec::new()).unwrap() {
        shares.push(done);
    }
    assert!(shares.is_sorted() && shares.last().is_some_and(|done| (0.5..1.0).contains(done)));
}

#[track_caller]
fn assert_estimated(name: &str, clip: &Clip) {
    let estimate = clip.estimate_bytes(&GifOptions::default()).unwrap() as f64;
    let real = write(clip, GifOptions::default()).unwrap().1.bytes() as f64;
    assert!((estimate / real - 1.0).abs() < 0.15, "{name}, {clip:?}: {estimate} for {real}");
}

#[test]
fn an_estimate_is_within_15_percent() {
    let still_then_busy: Painter = |x, y, n| landscape(x, y, n.saturating_sub(70));
    for (name, scene) in SCENES.into_iter().chain([("still, then busy", still_then_busy)]) {
        let images = draw(100, scene);
        for clip in [clip(&images), clip(&images[..1]), clip(&images).with_fps(10.0).unwrap()] {
            assert_estimated(name, &clip);
        }
    }
}

#[test]
fn an_estimate_is_within_15_percent_on_quiet_clips_and_at_small_sizes() {
    // The sprite shows the landscape of another place.
    fn sprite(x: u32, y: u32, n: u32) -> Option<[u8; 3]> {
        (x.wrapping_sub(n) < 12 && y.wrapping_sub(40) < 12).then(|| landscape(x - n, y + 500, 0))
    }
    let scenes: [(&str, Painter); 6] = [
        ("a sprite", |x, y, n| sprite(x, y, n).unwrap_or(landscape(x, y, 0))),
        ("a rare move", |x, y, n| sprite(x, y, n / 12).unwrap_or(landscape(x, y, 0))),
        ("a cut", |x, y, n| sprite(x, y, n).unwrap_or(landscape(x, y, n / 67 * 99))),
        ("a cut on a key frame", |x, y, n| sprite(x, y, n).unwrap_or(landscape(x, y, n / 60 * 99))),
        ("slides", |x, y, n| landscape(x, y, n / 13 * 20)),
        ("busy", landscape),
    ];
    for (name, scene) in scenes {
        let clip = clip(&draw_sized((288, 162), 100, scene));
        for clip in [288, 96, 32].map(|width| clip.with_width(width).unwrap()) {
            assert_estimated(name, &clip);
        }
    }
}

#[test]
fn an_estimate_is_within_15_percent_where_the_camera_stops_and_starts() {
    for (moving, period) in [(2, 25), (3, 9), (3, 19)] {
        let images = draw_sized((400, 225), 150, |x, y, n| {
            let is_sprite = x.wrapping_sub(n) < 150 && y.wrapping_sub(40) < 60;
            let place = n / period * moving + (n % period).min(moving);
            if is_sprite { landscape(x, y + 500, n * 200) } else { landscape(x, y, place * 200) }
        });
        assert_estimated(&format!("{moving} in {period} frames"), &clip(&images));
    }
}

#[test]
fn an_estimate_heeds_the_cap() {
    let estimate =
        clip(&draw(20, landscape)).estimate_bytes(&GifOptions::default().max_bytes(10_000));
    assert!((9_000..=10_000).contains(&estimate.unwrap()));
}
