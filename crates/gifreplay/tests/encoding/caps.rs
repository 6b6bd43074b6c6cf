//! A site's limits, what a cap must keep, and the forecast of what it will lower.

use std::time::Duration;

use gifreplay::{Clip, Encoder, Error, Forecast, GifOptions, Image, Keep, SizeCap};

use crate::{
    player::{TICK, centiseconds, encode_timed, play, write},
    scenes::{
        HEIGHT, WIDTH, bold_art, clip, draw, draw_sized, gradient, landscape, random, shaded_art,
    },
};

fn forecast(clip: &Clip, options: &GifOptions) -> Forecast {
    let mut estimate = clip.estimate(options).unwrap();
    while estimate.step().unwrap().is_none() {
        assert_eq!(estimate.forecast(), None);
    }
    estimate.forecast().unwrap()
}

fn for_site(site: SizeCap) -> GifOptions {
    GifOptions::default().size_cap(site)
}

/// A dot that moves a pixel each frame, over a flat picture.
fn dot(x: u32, y: u32, n: u32) -> [u8; 3] {
    [if (x, y) == (n % 16, 0) { 255 } else { 0 }; 3]
}

#[test]
fn a_site_gets_no_more_frames_than_it_takes() {
    for scene in [bold_art, landscape] {
        let clip = clip(&draw_sized((24, 16), 500, scene));
        let (gif, summary) = write(&clip, for_site(SizeCap::X)).unwrap();
        assert!((340..=350).contains(&play(&gif).len()), "{summary:?}");
        assert_eq!(centiseconds(&gif), 2500);
    }
}

#[test]
fn a_site_counts_images_and_not_frames() {
    let still_then_busy = clip(&draw_sized((24, 16), 540, |x, y, n| landscape(x, y, n.max(440))));
    // Every frame changes, but only outside the crop.
    let busy_outside = |x, y, n: u32| landscape(x, y, if y < 16 { n / 5 } else { n });
    let cropped = clip(&draw_sized((24, 24), 500, busy_outside)).crop(0, 0, 24, 16).unwrap();
    // A GIF shows only half of these frames.
    let fast = clip(&draw_sized((24, 16), 600, bold_art)).with_speed(5.0).unwrap();
    for clip in [still_then_busy, cropped, fast] {
        let plain = write(&clip, GifOptions::default()).unwrap();
        assert!(plain.1.frames() <= 350);
        assert!(write(&clip, for_site(SizeCap::X).keep(Keep::Both)).unwrap() == plain, "{clip:?}");
        assert!(write(&clip, for_site(SizeCap::X)).unwrap() == plain, "{clip:?}");
        assert_eq!(forecast(&clip, &for_site(SizeCap::X)).lowered_fps(), None);
    }
}

#[test]
fn a_site_counts_the_images_that_repair_a_held_frame() {
    // One palette cannot hold this many colours, so each picture is repaired while it is held.
    let confetti = |x, y, n| [0, 1, 2].map(|channel| random(x + channel * 99, y + n * 99) as u8);
    for (pictures, fits) in [(100, true), (200, false)] {
        let images = draw_sized((32, 32), pictures, confetti);
        let frames = || images.iter().flat_map(|image| [(image, TICK); 6]);
        let plain = encode_timed(frames(), GifOptions::default());
        assert!(
            plain.1.frames() > pictures as usize && (plain.1.frames() <= 350) == fits,
            "{:?}",
            plain.1
        );
        let capped = encode_timed(frames(), for_site(SizeCap::X));
        assert!((pictures as usize..=350).contains(&play(&capped.0).len()), "{:?}", capped.1);
        assert_eq!((capped == plain, capped.1.fps()), (fits, 20.0));
    }
}

#[test]
fn a_long_still_takes_no_frames_from_the_action() {
    let images = draw_sized((24, 16), 401, landscape);
    for still in [0, 200, 400] {
        let duration = |n| Duration::from_millis(if n == still { 60_000 } else { 20 });
        let frames = images.iter().zip((0..).map(duration));
        let (gif, summary) = encode_timed(frames, for_site(SizeCap::X));
        assert!((340..=350).contains(&play(&gif).len()), "{summary:?}");
        assert_eq!((centiseconds(&gif), summary.width(), summary.quality()), (6800, 24, None));
    }
}

#[test]
fn a_long_still_takes_no_size_or_quality_from_the_action() {
    let images = draw(60, landscape);
    let action = || images.iter().map(|image| (image, TICK));
    let cap = encode_timed(action(), GifOptions::default()).1.bytes() / 4;
    let options = GifOptions::default().max_bytes(cap);
    let alone = encode_timed(action(), options.clone()).1;
    let as_one_frame = vec![(&images[0], TICK * 1200)];
    for still in [as_one_frame, vec![(&images[0], TICK); 1200]] {
        let summary = encode_timed(still.into_iter().chain(action()), options.clone()).1;
        let is_near = |a: usize, b: usize| a.abs_diff(b) * 6 < b;
        assert!(is_near(summary.frames(), alone.frames()), "{summary:?} against {alone:?}");
        assert!(is_near(summary.width() as usize, alone.width() as usize), "{summary:?}");
        assert!(summary.quality().unwrap() + 5 >= alone.quality().unwrap(), "{summary:?}");
    }
}

#[test]
fn a_site_gets_the_largest_picture_that_it_takes() {
    let small = clip(&draw_sized((16, 9), 2, gradient));
    for (site, size, wanted) in [
        (SizeCap::Mastodon, (1920, 1080), (1280, 720)),
        (SizeCap::Mastodon, (1000, 1000), (960, 960)),
        (SizeCap::X, (1920, 1080), (1280, 720)),
        (SizeCap::X, (720, 1280), (608, 1080)),
        (SizeCap::X, (1280, 90), (1280, 90)),
        (SizeCap::Discord, (2000, 90), (2000, 90)),
    ] {
        let clip = small.with_size(size.0, size.1).unwrap();
        let summary = write(&clip, for_site(site)).unwrap().1;
        assert_eq!((summary.width(), summary.height()), wanted, "{site}");
        assert_eq!(
            forecast(&clip, &for_site(site)).lowered_size(),
            (size != wanted).then_some(wanted)
        );
    }
}

#[test]
fn pixel_art_gains_no_colours_when_a_site_shrinks_it() {
    let clip = clip(&draw_sized((500, 10), 2, bold_art));
    let clip = clip.with_filter(gifreplay::Filter::Nearest).with_width(1500).unwrap();
    let wide = clip.reader().frame(0).unwrap().clone();
    let (gif, summary) = encode_timed([(&wide, TICK)], for_site(SizeCap::X));
    assert_eq!(summary.width(), 1280);
    assert!(play(&gif)[0].rgba.iter().all(|level| [0, 255].contains(level)));
}

#[test]
fn a_cap_leaves_alone_what_it_must_keep() {
    for scene in [landscape, shaded_art] {
        let clip = clip(&draw(60, scene));
        let plain = write(&clip, GifOptions::default()).unwrap().1.bytes();
        for (keep, percent) in [(Keep::Size, 20), (Keep::Rate, 20), (Keep::Both, 60)] {
            let cap = plain * percent / 100;
            let summary = write(&clip, GifOptions::default().max_bytes(cap).keep(keep)).unwrap().1;
            assert!((cap * 9 / 10..=cap).contains(&summary.bytes()), "{summary:?} for {cap}");
            let has_size = (summary.width(), summary.height()) == (WIDTH, HEIGHT);
            assert_eq!((has_size, summary.fps() == 20.0), (keep != Keep::Rate, keep != Keep::Size));
        }
    }
}

#[test]
fn keeping_what_a_site_refuses_is_an_error_that_names_the_limit() {
    let long = clip(&draw_sized((16, 2), 400, dot));
    let wide = long.last(TICK).with_width(1600).unwrap();
    for (clip, keep, limit) in [(long, Keep::Rate, "takes 350"), (wide, Keep::Size, "1280x160")] {
        let error = write(&clip, for_site(SizeCap::X).keep(keep)).unwrap_err();
        assert!(error.to_string().contains(limit), "{error}");
    }
}

#[test]
fn a_refusal_names_the_smallest_size_that_works() {
    for scene in [landscape, shaded_art, bold_art] {
        let clip = clip(&draw(40, scene));
        for keep in [None, Some(Keep::Size), Some(Keep::Rate)] {
            let capped =
                |cap| keep.into_iter().fold(GifOptions::default().max_bytes(cap), GifOptions::keep);
            let mut written = Vec::new();
            let error = clip.write_gif(&mut written, capped(60)).unwrap_err();
            let Error::CannotFit { smallest, .. } = error else { panic!("{error}") };
            assert!(written.is_empty() && forecast(&clip, &capped(60)).bytes() > 60);
            let (gif, _) = write(&clip, capped(smallest)).unwrap();
            assert!(gif.len() as u64 <= smallest && centiseconds(&gif) == 200);
            for cap in [0, smallest * 2 / 3, smallest * 9 / 10] {
                assert_eq!(
                    write(&clip, capped(cap))
                        .err()
                        .map(|error| error.to_string().ends_with(&format!(" {smallest} bytes"))),
                    Some(true),
                    "{keep:?}, {cap}"
                );
            }
        }
    }
}

#[test]
fn a_forecast_says_what_the_export_lowers() {
    let clip = clip(&draw(60, landscape));
    let plain = write(&clip, GifOptions::default()).unwrap().1.bytes();
    for (percent, lowered) in [(200, 0), (85, 1), (65, 2), (15, 3)] {
        let options = GifOptions::default().max_bytes(plain * percent / 100);
        let (told, summary) = (forecast(&clip, &options), write(&clip, options).unwrap().1);
        let lowers = [
            told.lowered_quality().is_some(),
            told.lowered_fps().is_some(),
            told.lowered_size().is_some(),
        ];
        assert_eq!(lowers, [1, 2, 3].map(|order| order <= lowered), "{told:?} at {percent}%");
        assert_eq!(
            told.lowered_size().unwrap_or((WIDTH, HEIGHT)),
            (summary.width(), summary.height())
        );
        assert!(
            (told.lowered_fps().unwrap_or(20.0) - summary.fps()).abs() < 2.5,
            "{told:?}, {summary:?}"
        );
        assert!(told.bytes().abs_diff(summary.bytes()) * 100 < summary.bytes() * 15, "{told:?}");
    }
}

#[test]
fn an_encoder_refuses_frames_that_would_pass_its_memory_limit() {
    let images = draw(100, landscape);
    let pushed = |options: GifOptions| {
        let mut encoder = Encoder::new(Vec::new(), options.threads(1)).unwrap();
        let error = images
            .iter()
            .enumerate()
            .find_map(|(n, image)| Some((n, encoder.push(image.as_frame(), TICK).err()?)));
        error.map(|(n, error)| (n, matches!(error, Error::NotEnoughMemory { .. })))
    };
    assert_eq!(pushed(GifOptions::default().max_memory(1_000_000)), Some((0, true)));
    let enough_to_stream = GifOptions::default().max_memory(6_500_000);
    assert_eq!(pushed(enough_to_stream.clone()), None);
    assert!(matches!(pushed(enough_to_stream.max_bytes(100_000)), Some((5.., true))));
}

#[test]
fn an_encoder_loses_nothing_however_it_holds_its_frames() {
    // The file is so small beside its frames that most of them must be packed.
    let stripes = |x: u32, y: u32, n: u32| [((x + y + n.min(25) + n / 40) / 8 % 2 * 255) as u8; 3];
    for images in [draw(60, stripes), draw(30, |x, y, n| dot(x, y, n / 2)), draw(25, landscape)] {
        let frames = || images.iter().map(|image: &Image| (image, TICK));
        let plain = encode_timed(frames(), GifOptions::default());
        for cap in [plain.1.bytes(), u64::MAX] {
            assert!(encode_timed(frames(), GifOptions::default().max_bytes(cap)) == plain);
        }
    }
}
