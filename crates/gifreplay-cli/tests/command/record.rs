//! What only `record` does.

use serde_json::Value;

use crate::harness::{Folder, Gif, each_lasting, noise, numbered};

#[test]
fn last_trims_the_gif_and_not_the_buffer() {
    let gif = Folder::new().piped_gif("record - --size 4x2 --last 3", &numbered(100));
    assert_eq!(gif.numbers(), each_lasting(40..100, 5));
    assert_eq!(gif.report["buffered_frames"], 100);
    assert_eq!(gif.report["dropped_frames"], 0);
    assert!(gif.report["buffer_bytes"].as_u64() > Some(0));
    assert!(gif.report["working_bytes"].as_u64() > Some(0));
}

#[test]
fn the_buffer_holds_thirty_seconds_unless_last_asks_for_more() {
    let folder = Folder::with_frames(1000);
    assert_eq!(folder.gif("record in.raw --size 4x2").numbers(), each_lasting(400..1000, 5));
    let longer = folder.gif("record in.raw --size 4x2 --last 45");
    assert_eq!(longer.numbers(), each_lasting(100..1000, 5));
}

#[test]
fn slow_and_fast_input_keeps_its_true_timing() {
    let gif = |count, flags| {
        Folder::new().piped_gif(&format!("record - --size 4x2 {flags}"), &numbered(count))
    };
    assert_eq!(gif(5, "--input-fps 1/5").numbers(), each_lasting(0..5, 500));
    assert_eq!(gif(60, "--input-fps 60").numbers(), each_lasting((0..60).step_by(3), 5));
    assert_eq!(gif(50, "--input-fps 50 --fps 50").numbers(), each_lasting(0..50, 2));
    assert_eq!(gif(100, "--input-fps 30").centiseconds(), 333);
    assert_eq!(gif(1000, "--input-fps 144 --last 2").centiseconds(), 200);
}

#[test]
fn wide_frames_are_shrunk_unless_width_says_otherwise() {
    let folder = Folder::new();
    folder.write("in.raw", &[9; 1280 * 720 * 4]);
    assert_eq!(folder.gif("record in.raw --size 1280x720").size, (640, 360));
    assert_eq!(folder.gif("record in.raw --size 1280x720 --width 1280").size, (1280, 720));
    assert_eq!(folder.gif("encode in.raw --size 1280x720").size, (1280, 720));
}

#[test]
fn enlarged_pixel_art_is_exact_with_no_flag() {
    let (folder, art) = (Folder::new(), noise(480 * 270 * 3));
    let colour = |x: usize, y: usize| [art[y * 480 + x] & 0xF0, 90, 200];
    let window: Vec<_> = (0..1440 * 810).map(|at| colour(at % 1440 / 3, at / 1440 / 3)).collect();
    folder.write("in.raw", window.as_flattened());
    let gif = folder.gif("record in.raw --size 1440x810 --pixel-format rgb");
    assert_eq!(gif.size, (480, 270));
    assert!(gif.frames[0].0.iter().enumerate().all(|(at, &it)| it == colour(at % 480, at / 480)));
}

#[test]
fn the_default_rate_divides_the_inputs() {
    let folder = Folder::with_frames(60);
    for (fps, step) in [(24, 1), (30, 2), (50, 3), (60, 3)] {
        let gif = folder.gif(&format!("record in.raw --size 4x2 --input-fps {fps}"));
        let numbers = gif.numbers();
        assert!(numbers.windows(2).all(|pair| pair[1].0 - pair[0].0 == step), "{numbers:?}");
    }
}

#[test]
fn the_budget_evicts_old_frames_and_drops_none() {
    let folder = Folder::new();
    folder.write("in.raw", &noise(96 * 64 * 4 * 300));
    let held = |flags| {
        let gif = folder.gif(&format!("record in.raw --size 96x64 --budget 4MB --last 1 {flags}"));
        assert!(gif.report["buffer_bytes"].as_u64().unwrap() <= 4_000_000);
        assert_eq!((gif.centiseconds(), &gif.report["dropped_frames"]), (100, &Value::from(0)));
        gif.report["buffered_frames"].as_u64().unwrap()
    };
    let (lossless, compact) = (held(""), held("--compact"));
    assert!(lossless < 300 && compact > lossless, "{lossless} and {compact} frames");
}

#[test]
fn a_pipe_that_breaks_mid_frame_is_an_error_that_loses_nothing() {
    let folder = Folder::new();
    folder.write("out.gif", b"precious");
    let output = folder.pipe("record - --size 4x2 -o out.gif --force", &numbered(4)[..100]);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("out_001.gif") && message.contains("frame 4 is truncated"));
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1));
    assert_eq!(folder.read("out.gif"), b"precious");
    let saved = Gif::decode(folder.read("out_001.gif"), Value::Null);
    assert_eq!(saved.numbers(), each_lasting(0..3, 5));
}
