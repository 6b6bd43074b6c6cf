use std::{fs, path::Path, process::Command, time::Duration};

use gifreplay::{Clip, Destination, GifOptions, Recorder, WhenBusy};
use gifreplay_capture::{AviSink, Error, GifSink, PngSink, Recording, file_sink};

use crate::support::{
    Decoded, assert_is_card, card, decode, names_in, record_cards, run, wait_until,
};

/// Each extension, its codec, and how far a flat colour may be off.
const VIDEOS: [(&str, &str, u8); 6] = [
    ("y4m", "rawvideo", 2),
    ("AVI", "mjpeg", 3),
    ("mp4", "h264", 4),
    ("mov", "h264", 4),
    ("mkv", "h264", 4),
    ("webm", "vp9", 4),
];

fn assert_lasts(decoded: &Decoded, seconds: f64) {
    let duration: f64 = decoded.facts["duration"].parse().unwrap();
    assert!((duration - seconds).abs() < 0.002, "{duration} s, not {seconds} s");
}

#[test]
fn every_video_has_each_frame_once_with_its_rate_and_colours() {
    let folder = tempfile::tempdir().unwrap();
    for (extension, codec, tolerance) in VIDEOS {
        let path = folder.path().join(format!("-my take; $(100%) é.{extension}"));
        let recorded = record_cards(file_sink(&path).unwrap(), 60.0, (128, 96), 30).unwrap();
        assert_eq!((recorded.path(), recorded.frames()), (Some(&*path), 30));

        let video = decode(&path);
        assert_eq!((&*video.facts["codec_name"], &*video.facts["r_frame_rate"]), (codec, "60/1"));
        assert_eq!(video.frames.len(), 30, "{extension}");
        assert_lasts(&video, 0.5);
        (0..).zip(&video.frames).for_each(|(frame, image)| assert_is_card(image, frame, tolerance));
        if let "h264" | "vp9" = codec {
            let format = (&*video.facts["pix_fmt"], &*video.facts["color_space"]);
            assert_eq!(format, ("yuv420p", "bt709"));
            let curve = (&*video.facts["color_primaries"], &*video.facts["color_transfer"]);
            assert_eq!(curve, ("bt709", "iec61966-2-1"), "{extension}");
        }
    }
    assert_eq!(names_in(folder.path()).len(), VIDEOS.len());
}

#[test]
fn odd_sizes_and_fractional_rates_work() {
    let folder = tempfile::tempdir().unwrap();
    for (extension, size) in [("y4m", (129, 97)), ("avi", (129, 97)), ("mp4", (130, 98))] {
        let path = folder.path().join("odd").with_extension(extension);
        record_cards(file_sink(&path).unwrap(), 30_000.0 / 1001.0, (129, 97), 8).unwrap();
        let video = decode(&path);
        assert_eq!((video.frames.len(), &*video.facts["r_frame_rate"]), (8, "30000/1001"));
        assert_eq!((video.frames[7].width(), video.frames[7].height()), size);
        assert_is_card(&video.frames[7], 7, 4);

        let dot = record_cards(file_sink(&path).unwrap(), 240.0, (1, 1), 3).unwrap();
        assert_eq!(decode(dot.path().unwrap()).frames.len(), 3);
    }
}

#[test]
fn a_png_sequence_is_exact_and_has_a_folder_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let first = PngSink::new(folder.path().join("run")).unwrap();
    let second =
        record_cards(file_sink(folder.path().join("run.png")).unwrap(), 60.0, (65, 37), 25);
    record_cards(first, 60.0, (8, 8), 2).unwrap();

    assert_eq!(names_in(&folder.path().join("run")), ["000000.png", "000001.png"]);
    assert_eq!(second.unwrap().path(), Some(&*folder.path().join("run_001")));
    let cards: Vec<_> = (0..25).map(|frame| card(65, 37, frame)).collect();
    assert_eq!(decode(&folder.path().join("run_001/%06d.png")).frames, cards);
}

/// In centiseconds.
fn gif_delays(path: &Path) -> Vec<u32> {
    let probe = "-v error -min_delay 0 -show_entries packet=duration -of csv=p=0";
    let text = run(Command::new("ffprobe").args(probe.split(' ')).arg(path));
    String::from_utf8(text).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_gif_is_resampled_to_at_most_50_fps_and_keeps_its_duration() {
    let folder = tempfile::tempdir().unwrap();
    for (fps, max_fps, shown) in [(20, 50, 20), (60, 50, 50), (240, 50, 50), (60, 20, 20)] {
        let sink = GifSink::new(folder.path().join("take.gif"), GifOptions::default()).unwrap();
        let sink = sink.max_fps(max_fps.into()).unwrap();
        let recorded = record_cards(sink, fps as f64, (32, 32), fps).unwrap();

        let path = recorded.path().unwrap();
        assert_eq!(gif_delays(path), vec![100 / shown; shown as usize]);
        for (tick, image) in (0..).zip(&decode(path).frames) {
            assert_is_card(image, tick * fps / u64::from(shown), 0);
        }
    }
}

/// Ten frames at 20 fps, with the fifth held for three intervals.
fn clip() -> Clip {
    let mut recorder = Recorder::builder().when_busy(WhenBusy::Wait).build().unwrap();
    for frame in (0..5).chain(7..12) {
        recorder.push(card(128, 96, frame).as_frame(), Duration::from_millis(frame * 50)).unwrap();
    }
    recorder.flush().unwrap();
    recorder.clip()
}

#[test]
fn a_clip_goes_to_any_file_sink_and_keeps_its_timing() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, settings: gifreplay_capture::RecordingBuilder| {
        let sink = file_sink(folder.path().join(name)).unwrap();
        settings.save_clip(&clip(), sink).unwrap().wait().unwrap().path().unwrap().to_owned()
    };
    for name in ["clip.y4m", "clip.avi", "clip.mp4", "clip.png"] {
        let path = save(name, Recording::builder());
        let video = decode(&if path.is_dir() { path.join("%06d.png") } else { path });
        assert_eq!(video.frames.len(), 12);
        for (image, frame) in video.frames.iter().zip([0, 1, 2, 3, 4, 4, 4, 7, 8, 9, 10, 11]) {
            assert_is_card(image, frame, 4);
        }
    }
    assert_eq!(
        gif_delays(&save("clip.gif", Recording::builder())),
        [5, 5, 5, 5, 15, 5, 5, 5, 5, 5]
    );
    for (fps, frames) in [(10.0, 6), (60.0, 36)] {
        let video = decode(&save("rate.avi", Recording::builder().fps(fps)));
        assert_eq!(video.frames.len(), frames);
        assert_lasts(&video, 0.6);
    }
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["gif", "y4m", "avi", "mp4"] {
        let path = folder.path().join("take").with_extension(extension);
        fs::write(&path, "precious").unwrap();
        let numbered = record_cards(file_sink(&path).unwrap(), 50.0, (16, 16), 2).unwrap();
        assert!(numbered.path().unwrap().ends_with(format!("take_001.{extension}")));
        assert_eq!(fs::read(&path).unwrap(), b"precious");

        let sink = file_sink(Destination::from(&path).overwrite(true)).unwrap();
        record_cards(sink, 50.0, (16, 16), 2).unwrap();
        assert_ne!(fs::read(&path).unwrap(), b"precious");
    }
}

#[test]
fn a_cancelled_or_empty_recording_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.gif", "a.png", "a.y4m", "a.avi", "a.mp4"] {
        let sink = || file_sink(folder.path().join(name)).unwrap();
        assert!(matches!(record_cards(sink(), 60.0, (8, 8), 0), Err(Error::NoFrames)));

        let mut recording = Recording::builder().start(sink()).unwrap();
        (0..5).for_each(|frame| recording.push(card(64, 64, frame).as_frame()).unwrap());
        wait_until(|| recording.waiting() == 0);
        assert!(matches!(recording.cancel().wait(), Err(Error::Cancelled)));
        assert_eq!(names_in(folder.path()), [""; 0]);
    }
}

#[test]
fn a_dropped_recording_is_still_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.y4m");
    let mut recording = Recording::builder().start(file_sink(&path).unwrap()).unwrap();
    recording.push(card(8, 8, 0).as_frame()).unwrap();
    drop(recording);
    wait_until(|| path.exists());
}

#[test]
fn bad_names_and_settings_are_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let unknown = file_sink("take.wmv").err().unwrap().to_string();
    assert!(unknown.starts_with("invalid file name: take.wmv does not end in one of .gif, .png"));

    fs::write(folder.path().join("file"), "").unwrap();
    for name in ["a.gif", "a.png", "a.y4m", "a.avi", "a.mp4"] {
        let refused = file_sink(folder.path().join("file").join(name));
        assert!(matches!(refused, Err(Error::File { .. })), "{name}");
    }
    let avi = || AviSink::new(folder.path().join("a.avi")).unwrap();
    assert!(avi().quality(0).is_err() && avi().quality(101).is_err());
    let empty = Recording::builder().save_clip(&Recorder::new().clip(), avi()).unwrap_err();
    assert!(matches!(empty, Error::Core(gifreplay::Error::EmptyClip)));
    let new = Recording::builder;
    for settings in [new().fps(0.0), new().fps(f64::NAN), new().queue_frames(0), new().max_width(0)]
    {
        assert!(matches!(settings.start(avi()), Err(Error::InvalidOption { .. })));
    }
    assert_eq!(names_in(folder.path()), ["file"]);
}
