//! Transparency, from a frame through the buffer and the edits.

use gifreplay::{
    Alpha, Clip, ClipBuilder, Corner, Filter, Frame, GifOptions, Image, Recorder, Watermark,
    WhenBusy,
};

use crate::{millis, pixel, play, record};

const RED: [u8; 4] = [220, 40, 40, 255];

/// A red square with a half-clear top row, on a clear ground that hides blue.
fn sprite(frame: u32, (width, height): (u32, u32)) -> Vec<u8> {
    let color_at = |x: u32, y: u32| match (x.wrapping_sub(3 * frame + 1), y) {
        (0..9, 4) => [220, 40, 40, 100],
        (0..9, 5..13) => RED,
        _ => [0, 0, 255, 0],
    };
    (0..width * height).flat_map(|at| color_at(at % width, at / width)).collect()
}

fn kept(frame: u32) -> Image {
    let pixels = sprite(frame, (40, 17));
    Frame::rgba(&pixels, 40, 17).unwrap().with_alpha(Alpha::Keep).to_image()
}

fn rgba(image: &Image, x: u32, y: u32) -> [u8; 4] {
    image.rgba().as_chunks().0[(y * image.width() + x) as usize]
}

fn sticker() -> Clip {
    record(20.0, (0..10).map(kept))
}

#[track_caller]
fn assert_no_fringe(image: &Image) {
    let pixels = image.rgba().as_chunks::<4>().0;
    assert!(pixels.iter().all(|pixel| *pixel == [0; 4] || pixel[..3] == RED[..3]), "{pixels:?}");
    assert!(pixels.iter().any(|pixel| (1..255).contains(&pixel[3])) && pixels.contains(&[0; 4]));
}

#[test]
fn a_recorder_and_a_builder_keep_alpha_exactly() {
    assert_eq!([0, 4, 5].map(|y| rgba(&kept(0), 1, y)), [[0; 4], [220, 40, 40, 100], RED]);
    let mut builder = ClipBuilder::default();
    (0..10).for_each(|n| builder.push(kept(n).as_frame(), millis(50)).unwrap());
    for clip in [sticker(), builder.finish(20.0).unwrap()] {
        assert!(clip.has_alpha());
        let mut reader = clip.reverse().reader();
        (0..10).for_each(|n| assert_eq!(reader.frame(n as usize).unwrap(), &kept(9 - n)));
    }
}

#[test]
fn compact_mode_keeps_a_frame_with_alpha_exact() {
    let gradient = (0..64 * 64).flat_map(|at| [at as u8, (at / 64) as u8, 9, (at * 7) as u8]);
    let pixels: Vec<_> = gradient.collect();
    let frame = Frame::rgba(&pixels, 64, 64).unwrap().with_alpha(Alpha::Keep);
    let mut recorder = Recorder::builder().compact(true).build().unwrap();
    recorder.push(frame, millis(0)).unwrap();
    assert!(*recorder.clip().reader().frame(0).unwrap() == frame.to_image());
}

#[test]
fn no_edit_brings_out_a_hidden_colour() {
    let clip = sticker();
    for edited in [
        clip.with_width(23).unwrap(),
        clip.crop(0, 2, 30, 14).unwrap().with_height(40).unwrap(),
        clip.with_blended_fps(7.0).unwrap(),
        clip.crossfade(millis(200)).unwrap().reverse(),
    ] {
        assert_no_fringe(edited.reader().frame(0).unwrap());
    }
    let pixels = sprite(0, (40, 17));
    let frame = Frame::rgba(&pixels, 40, 17).unwrap().with_alpha(Alpha::Keep);
    assert_no_fringe(&frame.letterboxed(30, 30, Filter::Smooth).unwrap());
}

#[test]
fn a_recorder_that_shrinks_on_either_thread_keeps_alpha() {
    let pixels = sprite(0, (1000, 600));
    let frame = Frame::rgba(&pixels, 1000, 600).unwrap().with_alpha(Alpha::Keep);
    // The smaller budget has no room to queue whole frames.
    for budget in [150, 12] {
        let builder = Recorder::builder().max_width(300).budget_mb(budget);
        let mut recorder = builder.when_busy(WhenBusy::Wait).build().unwrap();
        recorder.push(frame, millis(0)).unwrap();
        assert_no_fringe(recorder.clip().reader().frame(0).unwrap());
    }
}

#[test]
fn a_watermark_shows_on_a_clear_ground_in_its_own_colour() {
    let logo = Frame::rgb(&[0, 200, 0], 1, 1).unwrap();
    let mut image = kept(0);
    Watermark::fill(logo).opacity(0.5).apply(&mut image).unwrap();
    assert_eq!([0, 5].map(|y| rgba(&image, 1, y)), [[0, 200, 0, 128], [110, 120, 20, 255]]);
    let mut image = kept(0);
    Watermark::corner(logo, Corner::TopLeft).margin(0).apply(&mut image).unwrap();
    assert_eq!([0, 1].map(|x| rgba(&image, x, 0)), [[0, 200, 0, 255], [0; 4]]);
}

#[test]
fn a_clip_can_be_laid_on_a_colour() {
    let shown = play(&sticker(), GifOptions::default().alpha(Alpha::Over([255; 3])));
    let column = [0, 4, 5].map(|y| pixel(&shown[0].0, 1, y));
    assert_eq!(column, [[255; 3], [241, 171, 171], [220, 40, 40]]);
    assert_eq!(pixel(&shown[9].0, 1, 5), [255; 3]);
}

/// The images of a transparent GIF, in RGBA.
fn decoded(images: impl IntoIterator<Item = Image>) -> Vec<gif::Frame<'static>> {
    let mut gif = Vec::new();
    record(10.0, images).write_gif(&mut gif, GifOptions::default().alpha(Alpha::Keep)).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(&gif[..]).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_true_colour_frame_may_follow_one_that_is_all_clear() {
    let gradient: Vec<_> =
        (0..64 * 64).flat_map(|at| [at as u8, (at / 64) as u8, 9, 255]).collect();
    let images = [&vec![0; gradient.len()], &gradient]
        .map(|pixels| Frame::rgba(pixels, 64, 64).unwrap().with_alpha(Alpha::Keep).to_image());
    let frames = decoded(images);
    assert!(frames[0].buffer.chunks(4).all(|pixel| pixel[3] == 0));
    assert_eq!(frames[1].buffer.len(), gradient.len());
    assert!(
        frames[1].buffer.iter().zip(gradient).all(|(shown, source)| shown.abs_diff(source) < 32)
    );
}

fn column(pixels: impl Iterator<Item = [u8; 4]>) -> Image {
    let rgba: Vec<_> = pixels.flatten().collect();
    Frame::rgba(&rgba, 1, rgba.len() as u32 / 4).unwrap().with_alpha(Alpha::Keep).to_image()
}

/// Each pixel that `frame` shows wrongly: its place, and its largest error in any channel.
fn errors(frame: &gif::Frame<'_>, image: &Image) -> Vec<(usize, u8)> {
    assert_eq!(frame.buffer.len(), image.rgba().len());
    let error = |(shown, source): (&[u8], &[u8])| match (shown[3], source[3]) {
        (0, 0) => 0,
        _ => shown.iter().zip(source).map(|(a, b)| a.abs_diff(*b)).max().unwrap(),
    };
    let errors = frame.buffer.chunks(4).zip(image.rgba().chunks(4)).map(error);
    errors.enumerate().filter(|&(_, error)| error > 0).collect()
}

/// 256 colours that are far apart.
fn cube(n: u8) -> [u8; 4] {
    [n & 0xE0, n << 3 & 0xE0, n << 6, 255]
}

#[test]
fn a_transparent_gif_keeps_255_colours_exact_and_gives_up_only_the_256th() {
    for (last, lost) in [(254, 0), (255, 1)] {
        let ramp = (0..=last).map(|red| [red, 0, 0, 255]);
        let image = column([[0; 4]].into_iter().chain(ramp).rev().chain([[255 - last, 0, 0, 255]]));
        let errors = errors(&decoded([image.clone()])[0], &image);
        assert!(errors.len() == lost && errors.iter().all(|&(_, error)| error == 1), "{errors:?}");
    }
}

#[test]
fn the_colour_that_is_given_up_is_the_rarer_of_the_closest_two() {
    let near = [2, 0, 0, 255];
    let image = column([near, near, [0; 4]].into_iter().chain((0..255).map(cube)));
    assert_eq!(errors(&decoded([image.clone()])[0], &image), [(3, 2)]);
}

#[test]
fn a_lone_opaque_picture_keeps_all_256_colours() {
    let image = column((0..=255).map(cube));
    assert_eq!(errors(&decoded([image.clone()])[0], &image), []);
}

#[test]
fn an_opaque_frame_of_256_colours_leaves_room_for_a_clear_one() {
    let full = column((0..=255).map(|red| [red, 0, 0, 255]));
    let frames = decoded([full.clone(), column([[0; 4]; 256].into_iter())]);
    assert!(frames[0].transparent.is_some());
    assert!(matches!(errors(&frames[0], &full)[..], [(_, 1)]));
}
