//! Size caps and estimates.

use std::time::Duration;

use gifreplay::{Clip, Error, Forecast, GifOptions, Keep, Preset, SizeCap};

use crate::{
    footage::{RATE, busy, clip, draw, music, waves},
    player::{Player, export, mp4, number, psnr},
};

const SIZE: (u32, u32) = (128, 72);

fn forecast(clip: &Clip, options: &GifOptions) -> Forecast {
    let mut estimate = clip.estimate(options).unwrap();
    while estimate.step().unwrap().is_none() {}
    estimate.forecast().unwrap()
}

#[test]
fn a_cap_that_binds_is_nearly_filled_and_never_passed() {
    let with_sound = busy(SIZE, 120, 30).with_sound(&music(4.0, RATE, 2), RATE, 2).unwrap();
    let still = clip(SIZE, 60, 30, |_| waves(SIZE, 0));
    // The probes' runs all miss the bursts.
    let bursts = clip(SIZE, 300, 60, |n| waves(SIZE, if n % 30 < 8 { n } else { n / 30 * 30 + 8 }));
    // Grain costs a great deal up to some QP, and next to nothing past it.
    let speck = |x: u32, y: u32, n: u32| {
        ((x * 7919 + y * 104_729 + n * 31) ^ (x * y + n))
            .wrapping_mul(0x9E37_79B9)
            .rotate_left(13)
            .wrapping_mul(0x85EB_CA6B)
    };
    let grain = clip(SIZE, 40, 30, |n| draw(SIZE, |x, y| [110 + (speck(x, y, n) >> 27) as u8; 3]));
    // Silence costs nothing, whatever bitrate it is given.
    let half_silent = still.with_sound(&music(1.0, RATE, 2), RATE, 2).unwrap();
    for (name, clip, shares) in [
        ("sound", with_sound, &[0.98, 0.6, 0.3, 0.1][..]),
        ("short", busy(SIZE, 12, 30), &[0.9, 0.7, 0.5, 0.2, 0.08]),
        ("grain", grain, &[0.5, 0.15, 0.04]),
        ("half silent", half_silent, &[0.8, 0.5]),
        ("still", still, &[0.9, 0.7, 0.5]),
        ("bursts", bursts, &[0.8, 0.3, 0.05]),
    ] {
        let plain = export(&clip, mp4().preset(Preset::Fast)).0.len() as f64;
        for share in shares {
            let cap = (plain * share) as u64;
            let (bytes, _) = export(&clip, mp4().preset(Preset::Fast).max_bytes(cap));
            let fill = bytes.len() as f64 / cap as f64;
            assert!((0.85..=1.0).contains(&fill), "{name} at {share} fills {fill}");
            let duration = number(&Player::new(&bytes).probe("format")["duration"]);
            assert!((duration - clip.duration().as_secs_f64()).abs() < 0.001);
        }
    }
}

/// Each segment states its own QP, in a header that is laid out differently in each preset.
#[test]
fn a_capped_video_shows_the_clip_and_is_the_same_on_any_threads() {
    let clip = busy((64, 48), 400, 30);
    for preset in [Preset::Fast, Preset::Balanced, Preset::Best] {
        let options = mp4().preset(preset).max_bytes(60_000).keep(Keep::Both);
        let (bytes, summary) = export(&clip, options.clone().threads(1));
        assert!(summary.quality().is_some_and(|quality| quality < 80));
        assert!(bytes == export(&clip, options.threads(7)).0);
        for (number, shown) in (0..).zip(Player::new(&bytes).frames()) {
            assert!(psnr(&waves((64, 48), number), &shown) > 27.0, "{preset:?}, frame {number}");
        }
    }
}

#[test]
fn a_cap_that_does_not_bind_changes_nothing() {
    let clip = busy(SIZE, 60, 30);
    let (plain, summary) = export(&clip, mp4());
    for options in [mp4().max_bytes(plain.len() as u64), mp4().size_cap(SizeCap::Discord)] {
        assert!(export(&clip, options) == (plain.clone(), summary.clone()));
    }
    let expected = forecast(&clip, &mp4().size_cap(SizeCap::Discord));
    assert!((0.8..1.2).contains(&(expected.bytes() as f64 / plain.len() as f64)), "{expected:?}");
    let lowered = (expected.lowered_size(), expected.lowered_fps(), expected.lowered_quality());
    assert_eq!(lowered, (None, None, None));
}

#[test]
fn keep_says_what_a_cap_may_not_lower() {
    let clip = busy(SIZE, 120, 60);
    let capped = mp4().max_bytes(12_000);
    for (keep, keeps) in
        [(Keep::Size, (true, false)), (Keep::Rate, (false, true)), (Keep::Both, (true, true))]
    {
        let options = capped.clone().keep(keep);
        let (expected, (bytes, summary)) = (forecast(&clip, &options), export(&clip, options));
        assert!((10_200..=12_000).contains(&bytes.len()), "{keep:?}: {}", bytes.len());
        assert_eq!((summary.width() == SIZE.0, summary.frames() == 120), keeps);
        assert_eq!((expected.lowered_size().is_none(), expected.lowered_fps().is_none()), keeps);
        assert!(expected.bytes() <= 12_000 && expected.lowered_quality().is_some());
    }
}

#[test]
fn a_cap_that_nothing_fits_is_an_error_and_writes_nothing() {
    let clip = busy(SIZE, 30, 30);
    for options in [mp4().max_bytes(500), mp4().max_bytes(1500).keep(Keep::Both)] {
        let mut bytes = Vec::new();
        let error = clip.write_gif(&mut bytes, options.clone()).unwrap_err();
        let Error::CannotFit { max_bytes, smallest, .. } = error else { panic!("{error}") };
        assert!(bytes.is_empty() && forecast(&clip, &options).bytes() > max_bytes);
        assert!(export(&clip, options.max_bytes(smallest)).0.len() as u64 <= smallest);
    }
}

#[test]
fn a_site_has_its_limits_for_video() {
    let blank = |size, frames, fps| clip(size, frames, fps, |_| draw(size, |_, _| [9; 3]));
    let for_x = mp4().preset(Preset::Fast).size_cap(SizeCap::X);
    // A GIF for X has at most 350 frames.
    assert_eq!(export(&blank((32, 32), 840, 120), for_x.clone()).1.frames(), 420);
    for (size, wanted) in [
        ((2560, 720), (1280, 428)),
        ((64, 1280), (428, 1280)),
        ((24, 24), (48, 48)),
        ((40, 2), (120, 40)),
        ((96, 32), (96, 32)),
    ] {
        let video = &Player::of(&blank(size, 1, 1), for_x.clone()).probe("streams")[0];
        assert_eq!((&video["width"], &video["height"]), (&wanted.0.into(), &wanted.1.into()));
    }
    let refusal = |clip: Clip, options| clip.export(options).unwrap_err().to_string();
    assert!(refusal(blank((2560, 64), 1, 1), for_x.clone().keep(Keep::Size)).contains("1280x427"));
    let long = blank((32, 32), 141, 1);
    assert!(refusal(long.clone(), for_x.clone()).contains("140 s"));
    assert!(long.last(Duration::from_secs(140)).export(for_x).is_ok());
}

#[test]
fn a_wide_picture_gets_bars_for_x_and_loses_nothing() {
    let wide = clip((192, 32), 1, 1, |_| draw((192, 32), |_, _| [200; 3]));
    let shown = Player::of(&wide, mp4().size_cap(SizeCap::X)).frames().remove(0);
    let expected = draw((192, 64), |_, y| [if (16..48).contains(&y) { 200 } else { 0 }; 3]);
    assert!(psnr(&expected, &shown) > 40.0);
}

#[test]
fn a_video_for_x_never_averages_over_60_frames_a_second() {
    let at = |fps| clip((32, 32), 2 * fps, fps, |number| vec![number as u8; 32 * 32 * 3]);
    let millis = Duration::from_millis;
    // A trim leaves part of a frame at each end.
    let trimmed = at(60).range(millis(12)..millis(605));
    for clip in [trimmed, at(61), at(144).last(millis(510)), at(60).with_speed(1.011).unwrap()] {
        let player = Player::of(&clip, mp4().preset(Preset::Fast).size_cap(SizeCap::X));
        let seconds = number(&player.probe("streams")[0]["duration"]);
        assert!((seconds - clip.duration().as_secs_f64()).abs() < 0.001);
        let fps = player.frame_times().len() as f64 / seconds;
        assert!((57.0..=60.0).contains(&fps), "{fps}");
    }
}

#[test]
fn discord_takes_20_mb() {
    let options = mp4().size_cap(SizeCap::Discord).for_format().unwrap();
    assert_eq!((options.max_bytes(), SizeCap::Discord.bytes()), (Some(20_000_000), 20_000_000));
}

#[test]
fn sound_takes_the_room_that_a_still_picture_leaves() {
    let still = clip(SIZE, 120, 30, |_| vec![90; SIZE.0 as usize * SIZE.1 as usize * 3]);
    let still = still.with_sound(&music(4.0, RATE, 2), RATE, 2).unwrap();
    let plain = export(&still, mp4()).0;
    assert!(export(&still, mp4().max_bytes(plain.len() as u64 * 5 / 4)).0 == plain);
    let cap = plain.len() as u64 / 2;
    let halved = export(&still, mp4().max_bytes(cap)).0;
    assert!((cap * 85 / 100..=cap).contains(&(halved.len() as u64)), "{} of {cap}", halved.len());
    assert!(Player::new(&halved).samples().iter().any(|&sample| sample > 0.3));
}
