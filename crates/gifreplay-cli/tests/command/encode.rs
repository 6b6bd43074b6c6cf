//! `encode`, and the flags that `record` shares with it.

use gif::Repeat;

use crate::harness::{Folder, Gif, each_lasting, noise, numbered, png};

/// Runs both commands on `in.raw`, which must give the same pictures and times.
fn both(folder: &Folder, flags: &str) -> Gif {
    let [encoded, recorded] =
        ["encode", "record"].map(|command| folder.gif(&format!("{command} in.raw {flags}")));
    assert_eq!((encoded.size, &encoded.frames), (recorded.size, &recorded.frames), "{flags}");
    encoded
}

#[test]
fn every_frame_plays_at_twenty_a_second_by_default() {
    let gif = both(&Folder::with_frames(100), "--size 4x2");
    assert_eq!((gif.size, gif.repeat), ((4, 2), Repeat::Infinite));
    assert_eq!(gif.numbers(), each_lasting(0..100, 5));
}

#[test]
fn the_bytes_depend_on_the_pixels_alone() {
    let (folder, pixels) = (Folder::new(), noise(64 * 48 * 4 * 12));
    folder.write("in.raw", &pixels);
    let from_file = folder.gif("encode in.raw --size 64x48 --threads 1");
    let piped = folder.piped_gif("encode - --size 64x48 --threads 3", &pixels);
    assert!(from_file.bytes == piped.bytes);
    assert!(!piped.contains(&jiff::Timestamp::now().strftime("%Y-").to_string()));
}

#[test]
fn a_file_of_large_frames_is_read_as_a_pipe_is() {
    // Large enough to be mapped, with frames that start anywhere in a page.
    let (folder, pixels) = (Folder::new(), noise(251 * 199 * 3 * 6));
    folder.write("in.raw", &pixels);
    let flags = "--size 251x199 --pixel-format rgb --start 0.05 --fps 10 --crop 9x9+242+190";
    let piped = folder.piped_gif(&format!("encode - {flags}"), &pixels);
    assert_eq!((both(&folder, flags).frames, piped.frames.len()), (piped.frames.clone(), 3));
}

#[test]
fn pixel_formats_and_flip() {
    let (folder, expected) = (Folder::new(), [[1, 2, 3], [4, 5, 6]]);
    for (flags, bytes) in [
        ("", &[1, 2, 3, 0, 4, 5, 6, 77][..]),
        ("--pixel-format BGRA", &[3, 2, 1, 0, 6, 5, 4, 77]),
        ("--pixel-format rgb", &[1, 2, 3, 4, 5, 6]),
        ("--pixel-format rgb24 --flip", &[4, 5, 6, 1, 2, 3]),
    ] {
        folder.write("in.raw", bytes);
        assert_eq!(both(&folder, &format!("--size 1x2 {flags}")).first(), expected, "{flags}");
    }
}

#[test]
fn any_input_rate_keeps_its_duration() {
    let folder = Folder::with_frames(60);
    for (rate, centiseconds) in [("60", 100), ("144", 42), ("30000/1001", 200), ("0.1", 60_000)] {
        let gif = folder.gif(&format!("encode in.raw --size 4x2 --input-fps {rate}"));
        assert_eq!(gif.centiseconds(), centiseconds, "{rate}");
        assert!(gif.frames.iter().all(|&(_, delay)| delay >= 2), "{rate}");
    }
}

#[test]
fn a_lower_rate_is_even_and_ends_with_the_input() {
    let folder = Folder::with_frames(7);
    let numbers = |flags| both(&folder, &format!("--size 4x2 {flags}")).numbers();
    assert_eq!(numbers("--fps 10"), [(0, 10), (2, 10), (4, 10), (6, 5)]);
    assert_eq!(numbers("--fps 12.5"), [(0, 8), (1, 8), (3, 8), (4, 8), (6, 3)]);
    assert_eq!(numbers("--fps 40"), each_lasting(0..7, 5));
}

#[test]
fn start_end_and_speed() {
    let folder = Folder::with_frames(20);
    let numbers = |flags| both(&folder, &format!("--size 4x2 --input-fps 10 {flags}")).numbers();
    assert_eq!(numbers("--start 0.3 --end 0.7"), each_lasting(3..7, 10));
    assert_eq!(numbers("--start 0.17 --end 0.44"), [(1, 3), (2, 10), (3, 10), (4, 4)]);
    assert_eq!(numbers("--start 1.8 --end 1:00"), each_lasting(18..20, 10));
    assert_eq!(numbers("--start 1 --speed 0.5"), each_lasting(10..20, 20));
    assert_eq!(numbers("--speed 4 --fps 10"), each_lasting((0..20).step_by(4), 10));
}

#[test]
fn end_stops_reading_an_endless_pipe() {
    let folder = Folder::new();
    let mut child = folder.start("encode - --size 4x2 --end 1 -o out.gif --json", &numbered(20));
    let _still_open = child.stdin.take();
    assert_eq!(folder.result(child.wait_with_output().unwrap()).centiseconds(), 100);
}

#[test]
fn crop_width_and_enlargement() {
    let folder = Folder::new();
    let blocks: Vec<_> = (0..32).flat_map(|i| [i % 8 / 2 * 60, i / 16 * 200, 0, 255]).collect();
    folder.write("in.raw", &blocks);
    let gif = |flags| both(&folder, &format!("--size 8x4 {flags}"));

    assert_eq!(gif("--crop 2x1+3+2").first(), [[60, 200, 0], [120, 200, 0]]);
    assert_eq!(gif("--width 4").size, (4, 2));
    assert_eq!(gif("--width 20").size, (20, 10));
    assert_eq!(gif("--width 4 --filter nearest --enlarge 2").first(), gif("").first());
    let row = [[[60, 0, 0]; 3], [[120, 0, 0]; 3]].concat();
    assert_eq!(gif("--crop 2x1+3+0 --enlarge 3").first(), row.repeat(3));
}

#[test]
fn loops() {
    let folder = Folder::with_frames(2);
    let gif = |plays| folder.gif(&format!("encode in.raw --size 4x2 --loop {plays}"));
    assert_eq!(gif("3").repeat, Repeat::Finite(2));
    assert!(gif("forever").contains("NETSCAPE") && !gif("once").contains("NETSCAPE"));
}

#[test]
fn the_comment_has_defaults_and_variables() {
    let folder = Folder::with_frames(2);
    let flags = "encode in.raw --size 4x2 --comment {project_name}/{resolution}/{a}/{timestamp}";
    let given = folder.gif(&format!("{flags} --var a=x={{fps}} --project-name P --timestamp T"));
    assert!(given.contains("P/4x2/x={fps}/T"));
    assert!(folder.gif(&format!("{flags} --var a=")).contains("in/4x2//20"));
}

#[test]
fn watermarks() {
    let folder = Folder::with_frames(1);
    folder.write("logo.png", &png((2, 1), &[200, 200, 200, 255, 0, 255], |_| {}));
    folder.write("white.png", &png((1, 1), &[255; 3], |_| {}));
    let gif = |flags| both(&folder, &format!("--size 4x2 --watermark {flags}"));
    assert_eq!(gif("white.png").first(), [[13; 3]; 8]);

    let corner = gif("logo.png --watermark-position bottom-right --watermark-margin 0 \
                      --watermark-opacity 50% --watermark-key ff00ff");
    let expected: Vec<_> = (0..8).map(|i| [if i == 6 { 100 } else { 0 }; 3]).collect();
    assert_eq!(corner.first(), expected);
}

#[test]
fn quality_and_a_size_cap_shrink_the_file() {
    let folder = Folder::new();
    folder.write("in.raw", &noise(64 * 48 * 4 * 20));
    for command in ["encode", "record"] {
        let gif = |flags: &str| folder.gif(&format!("{command} in.raw --size 64x48 {flags}"));
        assert!(gif("--quality 10").bytes.len() < gif("--quality 90").bytes.len());
        assert!(gif("--max-size Discord").bytes.len() > 20_000);
        let capped = gif("--max-size 20KB");
        assert!(capped.bytes.len() <= 20_000 && capped.centiseconds() == 100);
        assert!(capped.report["quality"].is_u64() && capped.report["fps"].is_number());
        let plain = gif("--max-size Discord").report;
        let [same_size, same_rate] =
            ["size", "Rate"].map(|keep| gif(&format!("--max-size 20KB --keep {keep}")).report);
        assert_eq!((&same_size["width"], &same_rate["fps"]), (&plain["width"], &plain["fps"]));
    }
}

#[test]
fn a_taken_name_is_numbered() {
    let folder = Folder::with_frames(3);
    folder.write("boss.gif", b"precious");
    let output = folder.pipe("encode in.raw --size 4x2 -o boss.gif", &[]);
    let line = String::from_utf8(output.stdout).unwrap();
    assert!(line.starts_with("Saved boss_001.gif: ") && line.contains("3 frames in 0.15 s"));
    assert_eq!(folder.read("boss.gif"), b"precious");
    assert_eq!(folder.names(), ["boss.gif", "boss_001.gif", "in.raw"]);
}

// Other systems' disks refuse names that are not Unicode.
#[cfg(target_os = "linux")]
#[test]
fn paths_may_hold_spaces_and_any_bytes() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let folder = Folder::new();
    let [input, output] = [&b"my \xff.raw"[..], b"new \xfe/a b.gif"].map(OsStr::from_bytes);
    folder.write(input, &numbered(2));
    let run = folder.command("encode --size 4x2 --json -o").args([output, input]).output().unwrap();
    let gif = Gif::decode(folder.read(output), serde_json::from_slice(&run.stdout).unwrap());
    assert_eq!(gif.numbers(), each_lasting(0..2, 5));
    assert_eq!(gif.report["path"], "new \u{fffd}/a b.gif");
}
