//! Loops, shapes, blending and alpha, in `encode` and `record` alike.

use crate::harness::{Folder, each_lasting, png};

const COMMANDS: [&str; 2] = ["encode", "record"];

#[test]
fn backwards_and_there_and_back() {
    let folder = Folder::with_frames(10);
    for command in COMMANDS {
        let numbers = |flags| folder.gif(&format!("{command} in.raw --size 4x2 {flags}")).numbers();
        assert_eq!(numbers("--reverse"), each_lasting((0..10).rev(), 5));
        assert_eq!(
            numbers("--ping-pong --fps 10"),
            each_lasting([0, 2, 4, 6, 8, 6, 4, 2].into_iter(), 10)
        );
        assert_eq!(
            numbers("--ping-pong --reverse --start 0.35 --speed 0.5 --max-size 1KB"),
            each_lasting([9, 8, 7, 8].into_iter(), 10)
        );
        // The last frame is half of frame 8 and half of frame 0.
        assert_eq!(
            numbers("--crossfade 0.05 --start 0 --end 0.45 --enlarge 2"),
            each_lasting([1, 2, 3, 4, 5, 6, 7, 4].into_iter(), 5)
        );
    }
}

#[test]
fn seamless_keeps_one_round_and_says_where_it_was() {
    // A dot goes round a row of 24 pixels, after 10 frames of something else.
    let frame = |n: usize| {
        (0..24 * 24).map(move |at| match n {
            ..10 => [n as u8 * 20, 90, 0],
            _ => [if at / 24 == 12 && at % 24 == n % 24 { 255 } else { 0 }; 3],
        })
    };
    let folder = Folder::new();
    folder.write("in.raw", &(0..70).flat_map(frame).flatten().collect::<Vec<_>>());
    for command in COMMANDS {
        let run = |flags| {
            folder.gif(&format!("{command} {flags} in.raw --size 24x24 --pixel-format rgb"))
        };
        for (flags, frames) in
            [("--seamless", 24), ("--seamless 2", 48), ("--seamless=2 --crossfade 0.2", 48)]
        {
            assert_eq!(run(flags).frames.len(), frames, "{command} {flags}");
        }
        let report = run("--start 0.25 --speed 0.5 --fps 10 --seamless").report;
        let [start, end] = ["loop_start", "loop_end"].map(|key| report[key].as_f64().unwrap());
        assert!(start >= 0.5 && (end - start - 1.2).abs() < 1e-5, "{report}");
        assert_eq!(report["loop_match"], 1.0);
        let words = format!("{command} in.raw --size 24x24 --pixel-format rgb -o no.gif");
        folder.refuses(&format!("{words} --seamless 9"), &[], "lasts only 3500 ms");
        folder.refuses(&format!("{words} --crossfade 2"), &[], "more than half");
    }
}

#[test]
fn a_shape_is_centred_unless_it_is_moved() {
    let folder = Folder::new();
    let pixels: Vec<u8> =
        (0..32 * 16).flat_map(|at| [(at % 32) as u8, (at / 32) as u8, 0]).collect();
    folder.write("in.png", &png((32, 16), &pixels, |_| {}));
    for command in COMMANDS {
        for (flags, size, corner) in [
            ("--crop 9:16", (9, 16), [11, 0, 0]),
            ("--crop 1:1 --crop-position right", (16, 16), [16, 0, 0]),
            ("--crop 1:0.25 --crop-position 25%", (32, 8), [0, 2, 0]),
            ("--crop 9:16 --height 32 --filter nearest", (18, 32), [11, 0, 0]),
            ("--height 400 --filter nearest", (800, 400), [0; 3]),
            ("--width 64 --height 16 --filter nearest --reverse", (64, 16), [0; 3]),
        ] {
            let gif = folder.gif(&format!("{command} in.png --quality 100 {flags}"));
            assert_eq!(gif.size, size, "{command} {flags}");
            assert!(size.0 * size.1 > 1000 || gif.first()[0] == corner, "{command} {flags}");
        }
    }
    folder.refuses("encode in.png -o no.gif --crop 0:1", &[], "a shape such as 9:16");
    folder.refuses(
        "encode in.png -o no.gif --crop 2x2+0+0 --crop-position top",
        &[],
        "is for a shape",
    );
}

#[test]
fn blending_keeps_what_blinks() {
    let folder = Folder::new();
    let frame = |n: u8| [[n % 2 * 200, 0, 0], [n * 2, 0, 0]];
    folder.write("in.raw", &(0..60).flat_map(frame).flatten().collect::<Vec<_>>());
    for command in COMMANDS {
        let reds = |flags| {
            let input = "in.raw --size 2x1 --pixel-format rgb --input-fps 60";
            let gif = folder.gif(&format!("{command} {input} {flags}"));
            assert_eq!(gif.centiseconds(), 100);
            Vec::from_iter(gif.frames.iter().map(|(pixels, _)| pixels[0][0]))
        };
        assert_eq!(reds("--fps 30"), [0; 30]);
        assert_eq!(reds("--fps 30 --blend"), [100; 30]);
        assert_eq!(reds("--fps 30 --blend --reverse"), [100; 30]);
        assert_eq!(reds("--fps 24 --blend")[..4], [80, 80, 120, 120]);
        let mut capped = reds("--blend --max-size 400");
        // The last frame has only what is left of the second.
        capped.pop();
        assert!(
            capped.len() < 15 && capped.iter().all(|red| (60..140).contains(red)),
            "{capped:?}"
        );
    }
}

#[test]
fn a_kept_sprite_leaves_no_trail_through_any_edit() {
    let folder = Folder::new();
    let frame = |n| (0..8).map(move |x| if x / 2 == n { [200, 0, 0, 255] } else { [0, 0, 255, 0] });
    folder.write("in.raw", &(0..4).flat_map(frame).flatten().collect::<Vec<_>>());
    for command in COMMANDS {
        for (flags, order) in [
            ("", &[0, 1, 2, 3][..]),
            ("--max-size 1KB", &[0, 1, 2, 3]),
            ("--ping-pong", &[0, 1, 2, 3, 2, 1]),
        ] {
            let gif =
                folder.gif(&format!("{command} in.raw --size 8x1 --width 4 --alpha keep {flags}"));
            // A clear pixel reads as black.
            let expected = |n| Vec::from_iter((0..4).map(|x| [if x == n { 200 } else { 0 }, 0, 0]));
            let shown: Vec<_> = gif.frames.into_iter().map(|(pixels, _)| pixels).collect();
            assert_eq!(
                shown,
                Vec::from_iter(order.iter().copied().map(expected)),
                "{command} {flags}"
            );
        }
    }
}

#[test]
fn a_files_alpha_is_kept_unless_it_is_ignored_or_laid_on_a_colour() {
    let folder = Folder::new();
    let pixels = [[0, 0, 255, 0], [255, 0, 0, 128], [0, 255, 0, 255]];
    folder.write(
        "in.png",
        &png((3, 1), pixels.as_flattened(), |png| png.set_color(png::ColorType::Rgba)),
    );
    folder.write("opaque.png", &png((3, 1), &[9; 9], |_| {}));
    folder.write("in.raw", pixels.as_flattened());
    for command in COMMANDS {
        let last_alphas = |input| {
            folder.gif(&format!("{command} {input}"));
            let shown = folder.ffmpeg("-i out.gif -pix_fmt rgba -f rawvideo -");
            [9, 5, 1].map(|from_end| shown[shown.len() - from_end])
        };
        assert_eq!(last_alphas("in.png"), [0, 255, 255]);
        assert_eq!(last_alphas("opaque.png in.png --keep-order"), [0, 255, 255]);
        assert_eq!(last_alphas("in.raw --size 3x1"), [255; 3]);
        let first =
            |alpha| folder.gif(&format!("{command} in.png --alpha {alpha}")).first().to_vec();
        assert_eq!(first("ignore"), [[0, 0, 255], [255, 0, 0], [0, 255, 0]]);
        assert_eq!(first("#ffffff"), [[255; 3], [255, 127, 127], [0, 255, 0]]);
    }
    assert_eq!(folder.warnings("encode in.png -o frames.png"), "");
    assert_eq!(folder.gif("encode frames").first(), [[0; 3], [128, 0, 0], [0, 255, 0]]);
    folder.refuses("encode in.png -o no.avi --alpha keep", &[], "--alpha keep is for a GIF");
    folder.refuses(
        "encode in.png -o no.gif --alpha yes",
        &[],
        "expected keep, ignore, or a colour",
    );
}
