//! The ways in which ffmpeg can let a game down.

use gifreplay_capture::{Error, Ffmpeg, FfmpegSink, LiveSink};

use crate::support::{decode, names_in, record_cards};

/// Records enough to fill any pipe, and checks that nothing is left.
fn failure(ffmpeg: &Ffmpeg, name: &str) -> Error {
    let folder = tempfile::tempdir().unwrap();
    let sink = FfmpegSink::new(folder.path().join(name), ffmpeg);
    let error = sink.and_then(|sink| record_cards(sink, 60.0, (320, 240), 20)).unwrap_err();
    assert_eq!(names_in(folder.path()), [""; 0]);
    error
}

#[test]
fn a_missing_ffmpeg_is_named() {
    let ffmpeg = Ffmpeg::new().program("./no-such-ffmpeg");
    let live = LiveSink::new(&ffmpeg, drop).unwrap_err();
    for error in [failure(&ffmpeg, "a.mp4"), ffmpeg.check().unwrap_err(), live] {
        assert!(matches!(error, Error::FfmpegMissing { .. }));
        assert!(error.to_string().starts_with("cannot start ./no-such-ffmpeg (is ffmpeg"));
    }
}

#[test]
fn a_refusal_comes_in_ffmpegs_own_words() {
    let unknown = Ffmpeg::new().encoder("h264_abacus");
    for error in [failure(&unknown, "a.mp4"), unknown.check().unwrap_err()] {
        assert!(error.to_string().contains("Unknown encoder 'h264_abacus'"), "{error}");
    }
    let mismatch = failure(&Ffmpeg::new().encoder("libx264"), "a.webm").to_string();
    assert!(mismatch.contains("supported for WebM") && !mismatch.contains('\n'), "{mismatch}");
    Ffmpeg::new().check().unwrap();
}

#[test]
fn the_encoder_and_its_options_can_be_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mkv");
    let ffmpeg = Ffmpeg::new().encoder("ffv1").args(["-pix_fmt", "yuv444p"]);
    record_cards(FfmpegSink::new(&path, &ffmpeg).unwrap(), 60.0, (64, 64), 3).unwrap();
    let facts = decode(&path).facts;
    assert_eq!((&*facts["codec_name"], &*facts["pix_fmt"]), ("ffv1", "yuv444p"));
}

#[test]
fn hevc_has_the_tag_that_apples_players_need() {
    let folder = tempfile::tempdir().unwrap();
    let hevc = Ffmpeg::new().encoder("libx265");
    for (name, ffmpeg, tag) in [
        ("a.mp4", hevc.clone(), "hvc1"),
        ("a.mov", hevc.clone(), "hvc1"),
        ("a.mkv", hevc.clone(), "[0][0][0][0]"),
        ("chosen.mp4", hevc.args(["-tag:v", "hev1"]), "hev1"),
        ("h264.mp4", Ffmpeg::new(), "avc1"),
    ] {
        let path = folder.path().join(name);
        record_cards(FfmpegSink::new(&path, &ffmpeg).unwrap(), 60.0, (64, 64), 2).unwrap();
        let facts = decode(&path).facts;
        assert_eq!((&*facts["codec_tag_string"], &*facts["color_transfer"]), (tag, "iec61966-2-1"));
    }
}

#[test]
fn settings_that_suit_only_a_file_pass_the_check() {
    Ffmpeg::new().encoder("ffv1").check().unwrap();
    Ffmpeg::new().args(["-pix_fmt", "yuv444p"]).check().unwrap();
}

#[cfg(unix)]
mod with_a_stand_in {
    use std::{fs, process::Command, time::Duration};

    use gifreplay_capture::Recording;
    use tempfile::TempDir;

    use super::*;
    use crate::support::{card, run, wait_until};

    fn stand_in(script: &str) -> (Ffmpeg, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let (draft, program) = (folder.path().join("draft"), folder.path().join("ffmpeg"));
        fs::write(&draft, format!("#!/bin/sh\n{script}\n")).unwrap();
        // A file that this process wrote could still be open in another test's child, and so busy.
        run(Command::new("install").arg(&draft).arg(&program));
        (Ffmpeg::new().program(program), folder)
    }

    #[test]
    fn every_kind_of_death_is_an_error() {
        for (script, ending) in [
            (
                "head -c 300000 >/dev/null; echo Disk full >&2; exit 3",
                "(exit status: 3): Disk full",
            ),
            ("head -c 300000 >/dev/null; kill -9 $$", "ended early (signal: 9 (SIGKILL))"),
            ("cat >/dev/null; echo No index >&2; exit 1", "failed (exit status: 1): No index"),
            ("cat >/dev/null", "wrote nothing (exit status: 0)"),
            ("yes noise | head -n 100000 >&2; echo The end >&2; exit 1", "noise; The end"),
        ] {
            let (ffmpeg, _folder) = stand_in(script);
            let error = failure(&ffmpeg, "a.mp4").to_string();
            assert!(error.ends_with(ending), "{error}");
        }
    }

    #[test]
    fn the_check_tries_the_live_options() {
        let script =
            r#"case "$*" in *zerolatency*) echo No such tune >&2; exit 1;; esac; exec ffmpeg "$@""#;
        let (ffmpeg, _folder) = stand_in(script);
        for ffmpeg in [ffmpeg.clone(), ffmpeg.args(["-refs", "1"])] {
            let error = ffmpeg.check().unwrap_err().to_string();
            assert!(error.ends_with("No such tune"), "{error}");
        }
    }

    #[test]
    fn a_stuck_ffmpeg_times_out() {
        for script in ["exec sleep 600", "cat >/dev/null; exec sleep 600"] {
            let (ffmpeg, _folder) = stand_in(script);
            let error = failure(&ffmpeg.timeout(Duration::from_millis(500)), "a.mp4");
            assert_eq!(error.to_string(), "ffmpeg did not respond for 500ms");
        }
    }

    #[test]
    fn a_cancel_does_not_wait_for_a_stuck_ffmpeg() {
        let (ffmpeg, folder) = stand_in("exec sleep 600");
        let sink = FfmpegSink::new(folder.path().join("a.mp4"), &ffmpeg.timeout(Duration::MAX));
        let mut recording = Recording::builder().queue_frames(1).start(sink.unwrap()).unwrap();
        (0..2).for_each(|frame| recording.push(card(1280, 720, frame).as_frame()).unwrap());
        let finishing = recording.cancel();
        wait_until(|| finishing.is_finished());
        assert!(matches!(finishing.wait(), Err(Error::Cancelled)));
    }

    #[test]
    fn one_process_takes_the_whole_recording() {
        let (ffmpeg, folder) = stand_in(r#"echo started >>"$0.log"; exec ffmpeg "$@""#);
        let sink = FfmpegSink::new(folder.path().join("a.mp4"), &ffmpeg).unwrap();
        record_cards(sink, 60.0, (64, 64), 20).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("ffmpeg.log")).unwrap(), "started\n");
    }
}
