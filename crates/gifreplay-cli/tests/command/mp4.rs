//! The built-in MP4, with its sound and its caps.

use window_test::Video;

use crate::harness::{Folder, noise};

const BEEP: &str = "-f lavfi -i aevalsrc=between(t\\,2\\,2.2)*sin(t*5000)/2:d=3";

/// Three seconds at 20 fps in `in.raw`, which flash at 2 s, and `in.wav`, which beeps then.
fn game(wav_options: &str) -> Folder {
    let folder = Folder::new();
    let grey = |number| if (40..44).contains(&number) { 250 } else { 20 };
    folder.write("in.raw", &Vec::from_iter((0..60).flat_map(|number| [grey(number); 16 * 16 * 4])));
    folder.ffmpeg(&format!("{BEEP} {wav_options} in.wav"));
    folder
}

fn save(folder: &Folder, words: &str, has_ffmpeg: bool) -> Video {
    let mut command = folder.command(&format!("{words} -o out.mp4 --force"));
    if !has_ffmpeg {
        command.env("PATH", "");
    }
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{words}: {output:?}");
    Video::open(folder.path("out.mp4"))
}

#[track_caller]
fn assert_both_at(video: &Video, seconds: f64, case: &str) {
    let (flash, beep) = (video.flash(), video.beep());
    assert!(
        (flash - seconds).abs() < 0.002 && (beep - seconds).abs() < 0.01,
        "{case}: {flash}, {beep}"
    );
}

#[test]
fn a_wav_stays_with_the_frames_through_every_edit_and_needs_no_ffmpeg() {
    let folder = game("");
    for (words, seconds) in [
        ("encode", 2.0),
        ("encode --start 0.5 --end 2.5 --speed 2", 0.75),
        ("encode --start 1 --max-size 30KB", 1.0),
        ("encode --reverse", 0.8),
        ("record --start 0.5 --last 1.5 --speed 0.5 --max-size x", 1.0),
    ] {
        let video = save(&folder, &format!("{words} in.raw --size 16x16 --audio in.wav"), false);
        assert_both_at(&video, seconds, words);
    }
}

#[test]
fn every_usual_kind_of_wav_is_read() {
    for options in [
        "-c:a pcm_u8 -ar 8000",
        "-c:a pcm_s24le -ac 6",
        "-c:a pcm_s32le",
        "-c:a pcm_f64le",
        "-c:a pcm_mulaw",
        "-rf64 always",
        "-c:a pcm_f32le -ar 96000 -ac 2",
    ] {
        let folder = game(options);
        let video = save(&folder, "encode in.raw --size 16x16 --audio in.wav --start 1", false);
        assert_both_at(&video, 1.0, options);
    }
}

#[test]
fn a_wav_is_read_whatever_its_header_says() {
    let folder = game("-fflags +bitexact");
    let plain = folder.read("in.wav");
    let data_at = plain.windows(4).position(|name| name == b"data").unwrap();
    let (head, data) = plain.split_at(data_at);
    for (case, wav, needs_ffmpeg) in [
        ("piped", folder.ffmpeg("-i in.wav -f wav -"), false),
        ("an odd chunk", [head, b"JUNK\x03\0\0\0abc\0", data].concat(), false),
        ("a chunk at the end", [&plain[..], b"LIST\x04\0\0\0INFO"].concat(), false),
        ("no length", [head, b"data\0\0\0\0", &data[8..]].concat(), true),
        ("ADPCM", folder.ffmpeg("-i in.wav -c:a adpcm_ima_wav -f wav -"), true),
        ("FLAC", folder.ffmpeg("-i in.wav -f flac -"), true),
    ] {
        folder.write("in.wav", &wav);
        let words = "encode in.raw --size 16x16 --audio in.wav --end 2.5";
        assert_both_at(&save(&folder, words, needs_ffmpeg), 2.0, case);
    }
}

#[test]
fn a_wav_that_is_cut_short_is_used_with_a_warning() {
    let folder = game("");
    let wav = folder.read("in.wav");
    folder.write("in.wav", &wav[..wav.len() * 9 / 10]);
    let output = folder.pipe("encode in.raw --size 16x16 --audio in.wav -o out.mp4", &[]);
    assert_eq!(output.stderr, b"warning: in.wav is cut short, and the rest is silent\n");
    assert_both_at(&Video::open(folder.path("out.mp4")), 2.0, "cut short");
}

#[test]
fn a_videos_own_sound_is_kept() {
    let folder = game("");
    let frames = "-f rawvideo -s 16x16 -pix_fmt rgba -r 20 -i in.raw";
    folder.ffmpeg(&format!("{frames} -i in.wav -pix_fmt yuv420p even.mp4"));
    // Its sound starts a second after its frames.
    folder.ffmpeg("-ss 1 -i in.wav rest.wav");
    folder.ffmpeg(&format!(
        "{frames} -itsoffset 1 -i rest.wav -c:v ffv1 -pix_fmt gray -c:a flac late.mkv"
    ));
    for (words, seconds) in [
        ("encode even.mp4", 2.0),
        ("encode even.mp4 --start 1.5", 0.5),
        ("encode late.mkv --start 0.5", 1.5),
        ("record late.mkv --last 1.25", 0.25),
    ] {
        assert_both_at(&save(&folder, words, true), seconds, words);
    }
    assert!(!save(&folder, "encode even.mp4 --audio none", true).has_sound());
    for flag in ["--input-fps 30", "--speed 5"] {
        let warnings = folder.warnings(&format!("encode even.mp4 {flag} -o out.mp4 --force"));
        assert!(warnings.contains("the sound is left out"), "{flag}: {warnings}");
        assert!(!Video::open(folder.path("out.mp4")).has_sound(), "{flag}");
    }
}

#[test]
fn the_quality_and_a_cap_apply() {
    let folder = Folder::new();
    folder.write("in.raw", &noise(64 * 64 * 4 * 30));
    let bytes = |flags: &str| {
        let video =
            save(&folder, &format!("encode in.raw --size 64x64 --preset fast {flags}"), false);
        assert_eq!(video.duration(), 1.5);
        folder.read("out.mp4").len()
    };
    assert!(bytes("--quality 40") < bytes("") * 2 / 3);
    assert!((34_000..=40_000).contains(&bytes("--max-size 40KB")));
}

#[test]
fn a_long_one_needs_no_temporary_folder() {
    let folder = Folder::new();
    folder.write("in.raw", &crate::harness::noise(640 * 360 * 4 * 20));
    let mut command =
        folder.command("encode in.raw --size 640x360 -o out.mp4 --quality 100 --preset fast");
    let output =
        command.envs(["TMPDIR", "TMP"].map(|name| (name, folder.path("lost")))).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    // More than is held in memory.
    assert!(folder.read("out.mp4").len() > 5 << 20);
    assert_eq!(folder.names(), ["in.raw", "out.mp4"]);
}
