//! Input that is huge or endless, with memory and disk capped.

use std::{
    fs,
    io::Write,
    process::{Command, Output},
};

use crate::{
    harness::{Folder, noise},
    png_input::with_header,
};

fn under(limit: &str, folder: &Folder, words: &str) -> Output {
    Command::new("sh")
        .args(["-c", &format!(r#"trap "" XFSZ; ulimit {limit}; exec "$0" "$@""#)])
        .arg(env!("CARGO_BIN_EXE_gifreplay"))
        .args(words.split(' '))
        .current_dir(folder.path(""))
        .output()
        .unwrap()
}

/// Runs a command that must fail under a `ulimit`, name `cause` once, and leave no file.
#[track_caller]
fn refuses_under(limit: &str, folder: &Folder, words: &str, cause: &str) {
    let before = folder.names();
    let output = under(limit, folder, &format!("{words} -o out.gif"));
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((message.matches(cause).count(), message.lines().count()), (1, 1), "{message}");
    assert!(matches!(output.status.code(), Some(1 | 2)), "{words}: {}", output.status);
    assert_eq!(folder.names(), before, "{words}");
}

#[test]
fn huge_sizes_are_refused_in_little_memory() {
    let folder = Folder::with_frames(1);
    folder.write("huge.png", &with_header(60_000, false, &[0]));
    folder.write("huge.y4m", b"YUV4MPEG2 W60000 H60000\nFRAME\n");
    // Within the limits, but not within the memory.
    folder.write("large.y4m", b"YUV4MPEG2 W11000 H11000 C444p16\nFRAME\n");
    for (input, cause) in [
        ("huge.png", "past the limit"),
        ("huge.y4m", "past the limit"),
        ("/dev/zero --size 60000x60000", "past the limit"),
        ("in.raw --size 4x2 --watermark huge.png", "past the limit"),
        ("in.raw --size 4x2 --width 60000", "past the limit"),
        ("in.raw --size 4x2 --width 400 --enlarge 64", "past the limit"),
        ("large.y4m", "not enough memory"),
        ("/dev/zero --size 11000x11000", "not enough memory"),
        ("/dev/zero --size 640x360 --enlarge 24", "the system will not give"),
        ("/dev/zero --size 640x360 --enlarge 8 --max-size x", "the system will not give"),
        ("/dev/zero --size 640x360 --enlarge 3 --max-memory 20MB", "its limit is 20 MB"),
    ] {
        for command in ["encode", "record"] {
            refuses_under("-v 400000", &folder, &format!("{command} {input} --threads 1"), cause);
        }
    }
}

#[test]
fn max_memory_refuses_input_before_it_is_decoded() {
    let folder = Folder::with_frames(1);
    let mut gif = gif::Encoder::new(Vec::new(), 9000, 9000, &[]).unwrap();
    gif.write_frame(&gif::Frame::from_palette_pixels(1, 1, [0], [0; 3], None)).unwrap();
    folder.write("large.gif", &gif.into_inner().unwrap());
    folder.write("large.png", &with_header(9000, false, &[0]));
    folder.write("large.y4m", b"YUV4MPEG2 W9000 H9000\nFRAME\n");
    folder.ffmpeg("-f lavfi -i color=s=3000x3000:d=0.04 -c:v mjpeg large.mkv");
    for input in [
        "large.gif",
        "large.png",
        "large.y4m",
        "large.mkv",
        "/dev/zero --size 9000x9000",
        "in.raw --size 4x2 --watermark large.gif",
    ] {
        for command in ["encode", "record"] {
            let words = format!("{command} {input} --width 16 --max-memory 60MB -o out.gif");
            let cause = if input == "large.mkv" { "--max-memory" } else { "its limit is 60 MB" };
            folder.refuses(&words, &[], cause);
        }
    }
}

#[test]
fn long_sound_is_never_held_whole() {
    let folder = Folder::with_frames(1);
    // Five minutes, which are 58 MB as floats.
    folder.ffmpeg("-f lavfi -i anullsrc=r=48000:cl=mono:d=300 -c:a pcm_u8 in.wav");
    let words = "encode in.raw --size 4x2 --input-fps 0.0033 --audio in.wav --threads 1";
    let output = under("-d 60000", &folder, &format!("{words} -o out.mp4"));
    assert!(output.status.success(), "{output:?}");
    assert!(window_test::Video::open(folder.path("out.mp4")).has_sound());
}

#[test]
fn a_disk_that_fills_leaves_no_file() {
    // A limit on file size fails a write as a full disk does.
    for words in ["encode /dev/urandom --size 64x48", "record /dev/urandom --size 64x48 --end 1"] {
        refuses_under("-f 8", &Folder::new(), words, "File too large");
    }
}

#[test]
fn an_endless_still_picture_ends_at_the_longest_gif() {
    for cap in ["", " --max-size 1MB"] {
        let words = format!("encode /dev/zero --size 1x1 --input-fps 0.001 --threads 1{cap}");
        refuses_under("-v 400000", &Folder::new(), &words, "hours");
    }
}

/// The command's peak memory in KiB after `frames` of noise, and after ten times as many.
fn peaks(command: &str, (width, height): (usize, usize), frames: usize) -> [u64; 2] {
    let (folder, bytes) = (Folder::new(), width * height * 4);
    let words = format!("{command} - --size {width}x{height} --preset fast --threads 2 -o out.gif");
    let (mut child, pixels) = (folder.start(&words, &[]), noise(bytes * 3));
    let peaks = [frames, frames * 9].map(|count| {
        for frame in pixels.chunks(bytes).cycle().take(count) {
            child.stdin.as_mut().unwrap().write_all(frame).unwrap();
        }
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.split_once("VmHWM:").unwrap().1;
        peak.split_whitespace().next().unwrap().parse().unwrap()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    peaks
}

#[test]
fn memory_does_not_grow_with_length() {
    // The longer input is 20 MB, even once it is packed.
    for command in ["encode", "record --budget 3MB"] {
        let [short, long] = peaks(command, (128, 64), 80);
        assert!(long < short + 6000, "{command}: {short} KiB, then {long}");
    }
}

#[test]
fn memory_grows_no_faster_than_area() {
    let [small, large] = [(160, 90), (506, 285)].map(|size| peaks("encode", size, 3)[1]);
    assert!(large < small * 10, "{small} KiB, then {large}");
}
