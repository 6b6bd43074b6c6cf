//! The file around the pictures: loops, comments, streaming and repeatability.

use gifreplay::{Encoder, Error, Frame, GifOptions, Loop, Preset, Step};

use crate::{
    player::{TICK, encode, play},
    scenes::{HEIGHT, WIDTH, blinks, clip, draw, draw_sized, landscape, shaded_art},
};

fn holds(gif: &[u8], text: &str) -> bool {
    gif.windows(text.len()).any(|bytes| bytes == text.as_bytes())
}

#[test]
fn loops_count_as_browsers_do() {
    let gif = |looping| encode(&blinks(), GifOptions::default().looping(looping));
    let repeat = |looping| gif::Decoder::new(&gif(looping)[..]).unwrap().repeat();
    assert_eq!(repeat(Loop::Forever), gif::Repeat::Infinite);
    assert_eq!(repeat(Loop::Times(3)), gif::Repeat::Finite(2));
    assert!(!holds(&gif(Loop::Once), "NETSCAPE") && !holds(&gif(Loop::Times(1)), "NETSCAPE"));
}

#[test]
fn the_comment_has_every_variable_and_expands_no_value() {
    let options = GifOptions::default()
        .comment("{project_name} {timestamp} {resolution} {duration} {fps} {frames} {level}")
        .project_name("{fps}")
        .timestamp("noon")
        .variable("level", "3");
    assert!(holds(&encode(&blinks(), options), "{fps} noon 2x2 0.10 20 2 3"));
}

#[test]
fn bad_options_are_refused_before_any_frame() {
    let error = |options| Encoder::new(Vec::new(), options).unwrap_err().to_string();
    let unknown = error(GifOptions::default().comment("{levle}").variable("level", "3"));
    assert!(
        ["levle", "level", "resolution"].iter().all(|name| unknown.contains(name)),
        "{unknown}"
    );
    assert!(error(GifOptions::default().comment("{timestamp}")).contains("not set"));
    assert!(error(GifOptions::default().quality(0)).contains("quality"));
    assert!(error(GifOptions::default().looping(Loop::Times(0))).contains("loop"));
}

#[test]
fn no_frames_is_an_error() {
    for options in [GifOptions::default(), GifOptions::default().max_bytes(1000)] {
        let finished = Encoder::new(Vec::new(), options).unwrap().finish();
        assert!(matches!(finished, Err(Error::EmptyClip)));
    }
}

#[test]
fn any_thread_count_gives_the_same_bytes() {
    // Pixel art that gains colours, true colour, then pixel art again.
    let images = draw(60, |x, y, n| match n {
        0..20 => [(x / 8 + n) as u8, 0, 0],
        20..45 => landscape(x, y, n),
        _ => shaded_art(x, y, n),
    });
    let presets = Preset::ALL.iter().map(|&preset| GifOptions::default().preset(preset));
    for options in
        presets.chain([GifOptions::default().quality(50), GifOptions::default().max_bytes(90_000)])
    {
        let one = encode(&images, options.clone().threads(1));
        for threads in [2, 7] {
            assert!(encode(&images, options.clone().threads(threads)) == one, "{options:?}");
        }
    }
}

#[test]
fn every_layout_of_a_picture_gives_the_same_gif() {
    let images = draw_sized((65, 20), 1, landscape);
    // BGRA, bottom-up, with junk in the alpha and in the padding.
    let mut padded = vec![77; 512 * 20];
    for (row, padded) in images[0].rgba().chunks(65 * 4).zip(padded.chunks_mut(512).rev()) {
        for (n, (rgba, bgra)) in row.chunks(4).zip(padded.chunks_mut(4)).enumerate() {
            bgra.copy_from_slice(&[rgba[2], rgba[1], rgba[0], (n % 2 * n) as u8]);
        }
    }
    let mut encoder = Encoder::new(Vec::new(), GifOptions::default()).unwrap();
    let frame = Frame::bgra(&padded, 65, 20).unwrap().with_stride(512).unwrap().bottom_up();
    encoder.push(frame, TICK).unwrap();
    assert!(encoder.finish().unwrap().0 == encode(&images, GifOptions::default()));
}

#[test]
fn a_frame_of_another_shape_is_letterboxed() {
    let mut images = draw_sized((64, 36), 1, |_, _, _| [255, 0, 0]);
    images.extend(draw_sized((36, 64), 1, |_, _, _| [0, 255, 0]));
    let shown = &play(&encode(&images, GifOptions::default()))[1];
    assert_eq!((shown.at(2, 18), shown.at(32, 18)), ([0; 3], [0, 255, 0]));
}

#[test]
fn an_export_streams_and_its_progress_rises() {
    let clips = [landscape, shaded_art].map(|scene| clip(&draw(80, scene)));
    for (clip, threads) in clips.iter().flat_map(|clip| [(clip, 1), (clip, 2)]) {
        let mut export = clip.export(GifOptions::default().threads(threads)).unwrap();
        let (mut gif, mut last, mut written_early) = (Vec::new(), 0.0, 0);
        let summary = loop {
            match export.step(&mut gif).unwrap() {
                Step::Working(done) => {
                    assert!(last < done && done < 1.0);
                    (last, written_early) = (done, gif.len());
                }
                Step::Done(summary) => break summary,
            }
        };
        // On two threads, later segments may be ready first, and be written in the last step.
        assert!(threads > 1 || written_early > gif.len() * 3 / 4);
        assert_eq!(summary.bytes(), gif.len() as u64);
        assert_eq!((summary.width(), summary.height(), summary.frames()), (WIDTH, HEIGHT, 80));
    }
}
