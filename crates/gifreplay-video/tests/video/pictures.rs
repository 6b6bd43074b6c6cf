//! Colours, sizes and times.

use std::time::Duration;

use gifreplay::{Alpha, ClipBuilder, Corner, Frame, GifOptions, Preset, Watermark};
use gifreplay_video::Mp4Writer;

use crate::{
    footage::{busy, clip, draw, waves},
    player::{Player, export, mp4, number, psnr},
};

fn pixel(frame: &[u8], width: u32, x: u32, y: u32) -> [u8; 3] {
    frame.as_chunks().0[(y * width + x) as usize]
}

#[track_caller]
fn assert_near(shown: [u8; 3], wanted: [u8; 3]) {
    assert!((0..3).all(|c| shown[c].abs_diff(wanted[c]) <= 3), "{shown:?} is not {wanted:?}");
}

#[test]
fn colours_are_true_and_tagged() {
    let colours = [
        [0; 3],
        [255; 3],
        [128; 3],
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
        [200, 120, 40],
        [9, 60, 70],
    ];
    let bars = clip((256, 32), 2, 30, |_| draw((256, 32), |x, _| colours[x as usize / 32]));
    let (bytes, _) = export(&bars, mp4());
    let player = Player::new(&bytes);
    let frame = &player.frames()[1];
    for (bar, colour) in (0..).zip(colours) {
        assert_near(pixel(frame, 256, bar * 32 + 16, 16), colour);
    }
    let video = &player.probe("streams")[0];
    let tags = ["pix_fmt", "color_range", "color_primaries", "color_transfer", "color_space"];
    assert_eq!(tags.map(|tag| &video[tag]), ["yuv420p", "tv", "bt709", "iec61966-2-1", "bt709"]);
    let place = |name: &[u8]| bytes.windows(name.len()).position(|it| it == name).unwrap();
    assert!(place(b"moov") < place(b"colrnclx\0\x01\0\x0D\0\x01\0"));
    assert!(place(b"colr") < place(b"mdat"));
}

/// Without luma adjustment, these lines would give 40% of their light.
#[test]
fn thin_red_lines_keep_their_brightness() {
    let lines = draw((64, 64), |x, _| if x % 8 == 3 { [255, 0, 0] } else { [0; 3] });
    let shown = &Player::of(&clip((64, 64), 1, 30, |_| lines.clone()), mp4()).frames()[0];
    let light = |frame: &[u8]| -> f64 {
        let weighted = frame.iter().zip([0.2126, 0.7152, 0.0722].iter().cycle());
        weighted.map(|(&value, weight)| (f64::from(value) / 255.0).powf(2.2) * weight).sum()
    };
    let share = light(shown) / light(&lines);
    assert!((0.8..1.5).contains(&share), "{share}");
}

#[test]
fn every_preset_and_quality_shows_the_clip() {
    // Three segments, and sides that are no multiple of 16.
    let (size, mut sizes) = ((100, 58), Vec::new());
    let clip = busy(size, 110, 30);
    for (options, least_psnr) in [
        (mp4().quality(100), 39.0),
        (mp4().preset(Preset::Fast), 36.0),
        (mp4(), 36.0),
        (mp4().preset(Preset::Best), 36.0),
        (mp4().quality(40), 27.0),
        (mp4().quality(1), 15.0),
    ] {
        let (bytes, summary) = export(&clip, options);
        let frames = Player::new(&bytes).frames();
        assert_eq!((frames.len(), summary.frames()), (110, 110));
        let scores = (0..).zip(&frames).map(|(number, shown)| psnr(&waves(size, number), shown));
        let worst = scores.fold(f64::MAX, f64::min);
        assert!(worst > least_psnr, "{worst} is under {least_psnr}");
        sizes.push(bytes.len());
    }
    // `Best` spends its search on the picture as well as on the size.
    let best = sizes.remove(3);
    assert!(best < sizes[1] && sizes.is_sorted_by(|larger, smaller| larger > smaller), "{sizes:?}");
}

#[test]
fn an_odd_side_gains_a_pixel_and_any_size_plays() {
    for (size, even) in [((1, 1), (2, 2)), ((33, 18), (34, 18)), ((2, 301), (2, 302))] {
        for preset in [Preset::Fast, Preset::Balanced, Preset::Best] {
            let clip = clip(size, 3, 30, |n| draw(size, |_, _| [200, n as u8 * 50, 90]));
            let (bytes, summary) = export(&clip, mp4().preset(preset));
            assert_eq!((summary.width(), summary.height()), even);
            let last = &Player::new(&bytes).frames()[2];
            assert_eq!(last.len() as u32, even.0 * even.1 * 3);
            assert_near(pixel(last, even.0, even.0 - 1, even.1 - 1), [200, 100, 90]);
        }
    }
}

#[test]
fn each_frame_keeps_its_own_time() {
    let mut builder = ClipBuilder::default();
    for (grey, millis) in [(0, 33), (50, 7), (99, 0), (100, 2500), (150, 1), (200, 400)] {
        let pixels = [grey; 16 * 16 * 3];
        builder.push(Frame::rgb(&pixels, 16, 16).unwrap(), Duration::from_millis(millis)).unwrap();
    }
    let (bytes, summary) = export(&builder.finish(30.0).unwrap(), mp4());
    let player = Player::new(&bytes);
    assert_eq!(player.frame_times(), [0.0, 0.033, 0.04, 2.54, 2.541]);
    assert_eq!(number(&player.probe("format")["duration"]), 2.941);
    assert_eq!((summary.duration(), summary.frames()), (Duration::from_millis(2941), 5));
}

#[test]
fn a_still_scene_needs_few_key_frames() {
    let still = clip((96, 64), 300, 30, |_| waves((96, 64), 0));
    let key_frames = |clip| {
        let packets = Player::of(clip, mp4()).probe("packets");
        let flags = packets.as_array().unwrap().iter().map(|it| it["flags"].as_str().unwrap());
        flags.filter(|flags| flags.starts_with('K')).count()
    };
    assert_eq!((key_frames(&still), key_frames(&busy((32, 32), 300, 30))), (1, 6));
}

#[test]
fn the_watermark_the_alpha_and_the_comment_apply() {
    let mark = Watermark::corner(Frame::rgb(&[240; 16 * 16 * 3], 16, 16).unwrap(), Corner::TopLeft);
    let options = GifOptions::default().watermark(mark.margin(0)).comment("{resolution}, é");
    let half_clear = [200, 200, 0, 128].repeat(48 * 48);
    for (options, ground) in
        [(options.clone(), [100, 100, 0]), (options.alpha(Alpha::Over([0, 0, 200])), [100; 3])]
    {
        let (mut writer, mut bytes) = (Mp4Writer::new(&options, 1.0).unwrap(), Vec::new());
        let frame = Frame::rgba(&half_clear, 48, 48).unwrap().with_alpha(Alpha::Keep);
        writer.push(frame, Duration::from_secs(1)).unwrap();
        writer.finish(None, &mut bytes).unwrap();
        let player = Player::new(&bytes);
        let frame = &player.frames()[0];
        assert_near(pixel(frame, 48, 8, 8), [240; 3]);
        assert_near(pixel(frame, 48, 40, 40), ground);
        assert_eq!(player.probe("format")["tags"]["comment"], "48x48, é");
    }
}
