//! GIF, APNG, WebP and JPEG input, lists of files, and what a picture says about its pixels.

use std::borrow::Cow;

use image::{ExtendedColorType, ImageEncoder, codecs::jpeg::JpegEncoder};
use moxcms::ColorProfile;
use png::{BlendOp, DisposeOp, ScaledFloat, chunk::ChunkType};

use crate::harness::{Folder, assert_near, each_lasting, noise, png};

/// A GIF of 2x1 whose frames have their number in red.
fn animation(delays: &[u16]) -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), 2, 1, &[]).unwrap();
    for (number, &delay) in (0..).zip(delays) {
        let frame = gif::Frame::from_palette_pixels(2, 1, [0, 0], [number, 0, 0], None);
        encoder.write_frame(&gif::Frame { delay, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

fn jpeg(side: u32, rgb: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut file, 100);
    encoder.write_image(rgb, side, side, ExtendedColorType::Rgb8).unwrap();
    file
}

/// A PNG of 2x1, with metadata.
fn described(rgb: [u8; 6], describe: impl FnOnce(&mut png::Info)) -> Vec<u8> {
    let (mut file, mut info) = (Vec::new(), png::Info::with_size(2, 1));
    info.color_type = png::ColorType::Rgb;
    describe(&mut info);
    let encoder = png::Encoder::with_info(&mut file, info).unwrap();
    encoder.write_header().unwrap().write_image_data(&rgb).unwrap();
    file
}

#[test]
fn a_gif_keeps_its_delays_as_viewers_play_them() {
    let folder = Folder::new();
    folder.write("in.gif", &animation(&[10, 4, 100, 0, 1, 25]));
    let played = [(0, 10), (1, 4), (2, 100), (3, 10), (4, 10), (5, 25)];
    assert_eq!(folder.gif("encode in.gif").numbers(), played);
    assert_eq!(folder.gif("encode in.gif --start 1 --end 1.2").numbers(), [(2, 14), (3, 6)]);
    assert_eq!(folder.gif("encode in.gif --input-fps 5").numbers(), each_lasting(0..6, 20));
    for lower_rate in ["encode in.gif --fps 10", "record in.gif", "record in.gif --fps 50"] {
        assert_eq!(folder.gif(lower_rate).centiseconds(), 159, "{lower_rate}");
    }
}

#[test]
fn a_gif_with_a_fault_plays_as_far_as_it_does_in_browsers() {
    let (folder, whole) = (Folder::new(), animation(&[5; 3]));
    let body = &whole[..whole.len() - 1];
    for (case, gif, frames) in [
        ("no trailer", body.to_vec(), 3),
        ("zeros", [body, &[0; 50]].concat(), 3),
        ("junk after the trailer", [&whole[..], b"junk"].concat(), 3),
        ("an unknown extension", [body, b"!\x42\x01a\0;"].concat(), 3),
        ("cut in a frame", body[..body.len() - 3].to_vec(), 2),
        ("a screen of no size", [&whole[..6], &[0; 4], &whole[10..]].concat(), 3),
    ] {
        folder.write("in.gif", &gif);
        let (played, warnings) = folder.warned_gif("encode in.gif");
        assert_eq!(played.numbers(), each_lasting(0..frames, 5), "{case}");
        assert!(frames == 3 || warnings.contains("cut short"), "{case}: {warnings}");
    }
}

#[test]
fn hdr_pictures_and_videos_are_tone_mapped_alike() {
    let folder = Folder::new();
    // Orange at paper white's scale, a dark grey, and a white of 1000 nits, in BT.2020.
    for (curve, name, stored) in [
        (16, "smpte2084", [[0.4908, 0.4126, 0.2730], [0.2929; 3], [0.7518; 3]]),
        (18, "arib-std-b67", [[0.5700, 0.4000, 0.1900], [0.2500; 3], [1.0; 3]]),
    ] {
        let words = stored.as_flattened().iter().map(|value: &f64| (value * 65535.0) as u16);
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 3, 1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_depth(png::BitDepth::Sixteen);
        let mut writer = encoder.write_header().unwrap();
        writer.write_chunk(ChunkType(*b"cICP"), &[9, curve, 0, 1]).unwrap();
        writer.write_image_data(&Vec::from_iter(words.flat_map(u16::to_be_bytes))).unwrap();
        drop(writer);
        folder.write("in.png", &file);
        folder.ffmpeg(&format!(
            "-i in.png -vf setparams=color_primaries=bt2020:color_trc={name} \
             -color_primaries bt2020 -color_trc {name} -c:v ffv1 in.mkv"
        ));
        let [picture, video] = ["encode in.png", "encode in.mkv"].map(|words| folder.gif(words));
        assert_near(picture.first(), video.first(), 4);
        if name == "smpte2084" {
            assert_near(picture.first(), &[[200, 110, 30], [60; 3], [254; 3]], 6);
        }
    }
}

#[test]
fn our_own_gif_comes_back_the_same() {
    let folder = Folder::new();
    folder.write("in.raw", &noise(8 * 8 * 4 * 9));
    let first = folder.gif("encode in.raw --size 8x8 --input-fps 30");
    folder.write("first.gif", &first.bytes);
    assert!(folder.gif("encode first.gif").frames == first.frames);
}

#[test]
fn an_apng_restores_what_was_there_before_a_frame() {
    let file = {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(png::ColorType::GrayscaleAlpha);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_animated(3, 0).unwrap();
        let mut writer = encoder.write_header().unwrap();
        for (pixels, dispose, delay) in [
            ([10, 255, 20, 255], DisposeOp::Background, 7),
            ([30, 255, 0, 0], DisposeOp::Previous, 50),
            ([0, 0, 40, 255], DisposeOp::None, 3),
        ] {
            writer.set_dispose_op(dispose).unwrap();
            writer.set_blend_op(BlendOp::Over).unwrap();
            writer.set_frame_delay(delay, 100).unwrap();
            writer.write_image_data(pixels.map(|byte| [byte; 2]).as_flattened()).unwrap();
        }
        writer.finish().unwrap();
        file
    };
    let folder = Folder::new();
    folder.write("in.png", &file);
    let expected = [([10, 20], 7), ([30, 0], 50), ([0, 40], 3)];
    let expected = expected.map(|(greys, delay)| (greys.map(|grey| [grey; 3]).to_vec(), delay));
    assert_eq!(folder.gif("encode in.png --alpha 000000").frames, expected);
}

#[test]
fn an_animated_webp_keeps_its_delays() {
    let folder = Folder::new();
    folder.write("in.gif", &animation(&[10, 30, 10]));
    folder.ffmpeg("-i in.gif -c:v libwebp_anim -lossless 1 -pix_fmt bgra in.webp");
    assert_eq!(folder.gif("encode in.webp").numbers()[..2], [(0, 10), (1, 30)]);
}

#[test]
fn a_folder_of_jpegs_plays_unless_it_has_pngs() {
    let folder = Folder::new();
    folder.write("shots/10.JPG", &jpeg(1, &[200, 40, 90]));
    folder.write("shots/9.jpeg", &jpeg(1, &[20, 140, 190]));
    let frames = folder.gif("encode shots").frames;
    assert_near(&[frames[0].0[0], frames[1].0[0]], &[[20, 140, 190], [200, 40, 90]], 2);

    // Its contents are what count.
    folder.write("shots/1.png", &jpeg(1, &[255; 3]));
    let (gif, warnings) = folder.warned_gif("encode shots");
    assert_eq!((gif.frames.len(), gif.first()), (1, &[[255; 3]][..]));
    assert!(warnings.contains("skipped the JPEG files in shots"), "{warnings}");
}

#[test]
fn files_play_as_listed_with_keep_order_and_skipped_ones_are_named() {
    let folder = Folder::new();
    for number in 0..3 {
        folder.write(format!("{number}.png"), &png((2, 1), &[number, 0, 0, 0, 0, 0], |_| {}));
    }
    let listed = folder.gif("encode 2.png 0.png 1.png 0.png --keep-order");
    assert_eq!(listed.numbers(), each_lasting([2, 0, 1, 0].into_iter(), 5));

    folder.write("notes.txt", b"junk");
    folder.write("old.gif", &animation(&[30, 40]));
    let (sorted, warnings) = folder.warned_gif("encode 2.png old.gif notes.txt 1.png");
    assert_eq!(sorted.numbers(), each_lasting(1..3, 5));
    assert!(warnings.contains("skipped old.gif") && warnings.contains("skipped notes.txt"));
    let mixed = folder.gif("encode 2.png old.gif --keep-order");
    assert_eq!(mixed.numbers(), [(2, 5), (0, 30), (1, 40)]);
}

#[test]
fn colours_are_converted_to_srgb_and_srgb_stays_exact() {
    const STORED: [u8; 6] = [128, 128, 128, 200, 100, 50];
    let folder = Folder::new();
    let shown = |file: Vec<u8>| {
        folder.write("in.png", &file);
        folder.gif("encode in.png").first().to_vec()
    };
    let with_gamma =
        |gamma| described(STORED, |it| it.source_gamma = Some(ScaledFloat::new(gamma)));
    let with_profile = |profile: ColorProfile| {
        described(STORED, |it| it.icc_profile = Some(Cow::Owned(profile.encode().unwrap())))
    };
    assert_eq!(shown(with_gamma(0.45455)).concat(), STORED);
    assert_eq!(shown(with_gamma(0.50994)).concat(), STORED);
    assert_eq!(shown(with_profile(ColorProfile::new_srgb())).concat(), STORED);
    assert_near(&shown(with_gamma(1.0)), &[[188; 3], [229, 168, 122]], 1);
    let from_p3 = [[128; 3], [215, 93, 31]];
    assert_near(&shown(with_profile(ColorProfile::new_display_p3())), &from_p3, 2);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().unwrap();
    writer.write_chunk(ChunkType(*b"cICP"), &[12, 13, 0, 1]).unwrap();
    writer.write_image_data(&STORED).unwrap();
    drop(writer);
    assert_near(&shown(file), &from_p3, 2);
}

#[test]
fn a_picture_is_turned_upright() {
    // One TIFF entry: orientation 6, a quarter turn clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let folder = Folder::new();
    folder
        .write("in.png", &described([1, 1, 1, 2, 2, 2], |it| it.exif_metadata = Some(exif.into())));
    let gif = folder.gif("encode in.png");
    assert_eq!((gif.size, gif.first()), ((1, 2), &[[1; 3], [2; 3]][..]));
}

#[test]
fn what_cannot_be_honoured_is_named_once() {
    let file = described([9; 6], |info| {
        info.icc_profile = Some(b"not a profile".into());
        info.pixel_dims = Some(png::PixelDimensions { xppu: 1, yppu: 2, unit: png::Unit::Meter });
    });
    let folder = Folder::new();
    folder.write("1.png", &file);
    folder.write("2.png", &file);
    let (gif, warnings) = folder.warned_gif("encode .");
    assert_eq!((gif.first(), warnings.lines().count()), (&[[9; 3]; 2][..], 2), "{warnings}");
    assert!(warnings.contains("colour profile") && warnings.contains("pixel shape"), "{warnings}");
}

#[test]
fn damaged_and_huge_pictures_are_refused_by_name() {
    let (folder, gif, photo) = (Folder::new(), animation(&[5; 3]), jpeg(32, &noise(3072)));
    let huge_gif = [&gif[..6], &[0xFF; 4], &gif[10..]].concat();
    let size_at = photo.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap() + 5;
    let huge_photo = [&photo[..size_at], &[0xEE; 4], &photo[size_at + 4..]].concat();
    for (name, bytes, cause) in [
        ("in.gif", &gif[..20], "in.gif: it is not a valid GIF"),
        ("in.gif", &[], "in.gif: it is not a valid GIF"),
        ("in.gif", &huge_gif, "past the limit"),
        ("in.jpg", &photo[..photo.len() / 2], "in.jpg: it is not a valid JPEG"),
        ("in.jpg", &huge_photo, "past the limit"),
        ("in.webp", b"RIFF\x10\0\0\0WEBPVP8 ", "in.webp: it is not a valid WebP"),
    ] {
        folder.write(name, bytes);
        folder.refuses(&format!("encode {name} -o out.gif"), &[], cause);
    }
    folder.refuses("encode - -o out.gif", &gif, "GIFs cannot be piped");
}
