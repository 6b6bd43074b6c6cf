//! The sound of input files: its tracks, its channels, its level and its clock.

use std::f64::consts::TAU;

use window_test::Video;

use crate::harness::Folder;

const RATE: usize = 48_000;
const PICTURE: &str = "-f lavfi -i color=s=16x16:r=5:d=1";

/// Encodes an MP4, and gives its warnings and its left and right channels.
fn hear(folder: &Folder, words: &str) -> (String, [Vec<f32>; 2]) {
    hear_in("out.mp4", folder, words)
}

fn hear_in(file: &str, folder: &Folder, words: &str) -> (String, [Vec<f32>; 2]) {
    let warnings = folder.warnings(&format!("encode {words} -o {file} --force"));
    let side = |speaker| {
        let one = format!("-af pan=mono|c0={speaker}+FC");
        let bytes = folder.ffmpeg(&format!("-i {file} {one} -ar {RATE} -f f32le -"));
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    };
    (warnings, ["FL", "FR"].map(side))
}

/// The amplitude of one pitch, from 0.25 s to 0.75 s.
fn level(samples: &[f32], hertz: u32) -> f64 {
    let part = &samples[RATE / 4..][..RATE / 2];
    let sum = |wave: fn(f64) -> f64| -> f64 {
        let angle = |index: usize| index as f64 / RATE as f64 * f64::from(hertz) * TAU;
        part.iter().enumerate().map(|(index, &it)| f64::from(it) * wave(angle(index))).sum()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / part.len() as f64
}

/// An input with one note in each channel, given as its amplitude and its pitch.
fn notes(channels: &[(f64, u32)], options: &str) -> String {
    let waves = channels.iter().map(|(level, hertz)| format!("{level}*sin(2*PI*{hertz}*t)"));
    format!("-f lavfi -i aevalsrc={}:d=1{options}", Vec::from_iter(waves).join("|"))
}

#[test]
fn the_default_track_is_named_and_others_can_be_chosen_or_mixed() {
    let folder = Folder::new();
    let tracks = [notes(&[(0.3, 400)], ""), notes(&[(0.3, 600); 2], ""), notes(&[(0.3, 900)], "")];
    folder.ffmpeg(&format!(
        "{PICTURE} {} -map 0 -map 1 -map 2 -map 3 -disposition:a:0 0 -disposition:a:1 default \
         -c:a flac in.mkv",
        tracks.join(" ")
    ));
    for (flag, expected) in [
        ("", [0.0, 0.3, 0.0]),
        ("--audio-track 1", [0.3, 0.0, 0.0]),
        ("--audio-track 1,3", [0.3, 0.0, 0.3]),
        ("--audio-track all", [0.3; 3]),
    ] {
        let (warnings, [left, _]) = hear(&folder, &format!("in.mkv {flag}"));
        assert_eq!(warnings.contains("only track 2 is used"), flag.is_empty(), "{warnings}");
        for (hertz, expected) in [400, 600, 900].into_iter().zip(expected) {
            assert!((level(&left, hertz) - expected).abs() < 0.01, "{flag}: {hertz} Hz");
        }
    }
    folder.refuses("encode in.mkv --audio-track 4 -o no.mp4", &[], "the input has 3");
    folder.refuses("encode in.mkv --audio-track 0 -o no.mp4", &[], "number from 1");
}

#[test]
fn every_channel_is_heard_and_the_front_ones_keep_their_level_and_side() {
    let folder = Folder::new();
    for count in [1, 2, 3, 6, 8, 12] {
        let channels = Vec::from_iter((0..count).map(|index| (0.1, 300 + 100 * index)));
        folder.ffmpeg(&format!("{} in.wav", notes(&channels, "")));
        folder.ffmpeg(&format!("{PICTURE} -i in.wav -c:a pcm_s16le in.mkv"));
        for words in ["in.mkv", "in.mkv --audio in.wav"] {
            let (warnings, [left, right]) = hear(&folder, words);
            let case = format!("{count} channels, {words}: {warnings}");
            assert!(warnings.is_empty() && (level(&left, 300) - 0.1).abs() < 0.005, "{case}");
            assert!(count == 1 || level(&right, 300) < 0.005, "{case}");
            for &(_, hertz) in &channels {
                assert!(level(&left, hertz).max(level(&right, hertz)) > 0.045, "{hertz}: {case}");
            }
        }
    }
}

#[test]
fn sound_that_would_clip_is_turned_down_with_a_warning() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{} surround.wav", notes(&[(0.8, 220); 6], ":c=5.1")));
    folder.ffmpeg(&format!("{} -c:a pcm_f32le float.wav", notes(&[(1.3, 220)], "")));
    folder.ffmpeg(&format!("{PICTURE} -i surround.wav -c:a flac in.mkv"));
    for words in ["in.mkv", "in.mkv --audio surround.wav", "in.mkv --audio float.wav"] {
        let (warnings, [left, _]) = hear(&folder, words);
        assert!(warnings.contains("turned down by"), "{words}: {warnings}");
        assert!(level(&left, 220) > 0.95 && level(&left, 660) < 0.005, "{words}");
    }
}

#[test]
fn a_clock_that_drifts_leaves_no_hole() {
    let folder = Folder::new();
    for clock in [1.005, 0.995] {
        folder.ffmpeg(&format!(
            "-f lavfi -i color=s=16x16:r=1:d=10 -f lavfi -i aevalsrc=0.3*sin(2765*t):d=10 \
             -af asetpts=PTS*{clock} -c:a pcm_s16le in.mkv"
        ));
        let (_, [left, _]) = hear(&folder, "in.mkv");
        let is_heard = |part: &[f32]| part.iter().any(|sample| sample.abs() > 0.2);
        assert!(left[RATE / 10..RATE * 98 / 10].chunks(120).all(is_heard), "{clock}");
    }
}

#[test]
fn sound_stays_with_the_picture_whichever_starts_first() {
    let folder = Folder::new();
    // Both are at 9 s on the file's clock, whose zero is where the earlier of them starts.
    let inputs = |picture_start: u32, sound_start: u32| {
        let (flash, beep) = (9 - picture_start, 9 - sound_start);
        format!(
            "-itsoffset {picture_start} -f lavfi -i color=black:16x16:r=10:d={flash}.5,\
             negate=enable=gte(t\\,{flash}) -itsoffset {sound_start} -f lavfi \
             -i aevalsrc=gte(t\\,{beep})*sin(t*5000)/2:d={beep}.5 -fps_mode passthrough"
        )
    };
    for (picture_start, sound_start) in [(0, 8), (2, 0)] {
        for name in ["in.mkv", "in.mp4", "in.ts"] {
            folder.ffmpeg(&format!("{} {name}", inputs(picture_start, sound_start)));
            for start in [0, 7] {
                let case = format!("{name}, {picture_start}, {sound_start}, from {start}");
                let words = format!("encode {name} --start {start} -o out.mp4 --force");
                assert_eq!(folder.warnings(&words), "", "{case}");
                let video = Video::open(folder.path("out.mp4"));
                let (flash, beep) = (video.flash(), video.beep());
                assert!((flash - beep).abs() < 0.015, "{case}: {flash}, {beep}");
                assert!((flash - f64::from(9 - start)).abs() < 0.05, "{case}: {flash}");
            }
        }
    }
}

#[test]
fn the_containers_that_ffmpeg_writes_keep_the_sound() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{PICTURE} {} -c:a flac in.mkv", notes(&[(0.3, 400), (0.3, 900)], "")));
    for (file, flags) in [
        ("out.mkv", ""),
        ("out.mov", ""),
        ("out.webm", "--reverse"),
        ("out.mp4", "--encoder libx264"),
    ] {
        let (warnings, [left, right]) = hear_in(file, &folder, &format!("in.mkv {flags}"));
        let levels = [level(&left, 400), level(&right, 900)];
        assert!(levels.iter().all(|level| (level - 0.3).abs() < 0.03), "{file}: {levels:?}");
        assert_eq!(warnings, "");
    }
}
