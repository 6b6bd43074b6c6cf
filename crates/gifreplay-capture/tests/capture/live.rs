use std::{
    fs,
    sync::mpsc,
    time::{Duration, Instant},
};

use gifreplay_capture::{AccessUnit, Ffmpeg, LiveSink, Recording};

use crate::support::{PATIENCE, assert_is_card, card, decode, wait_until};

/// The units alone, as a viewer gets them, must show the frames that they name.
fn assert_plays(units: &[AccessUnit]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stream.h264");
    fs::write(&path, units.iter().map(AccessUnit::data).collect::<Vec<_>>().concat()).unwrap();
    let video = decode(&path);
    assert_eq!(video.facts["profile"], "Constrained Baseline");
    assert_eq!(video.frames.len(), units.len());
    for (image, unit) in video.frames.iter().zip(units) {
        assert_is_card(image, unit.frame(), 4);
    }
}

#[test]
fn each_frame_comes_out_whole_before_the_next_goes_in() {
    let (deliver, delivered) = mpsc::channel();
    let ffmpeg = Ffmpeg::new().keyframe_interval(10);
    let sink = LiveSink::new(&ffmpeg, move |unit| deliver.send(unit).unwrap()).unwrap();
    let mut recording = Recording::builder().start(sink).unwrap();
    let mut units = Vec::new();
    for frame in 0..25 {
        recording.push(card(321, 241, frame).as_frame()).unwrap();
        units.push(delivered.recv_timeout(PATIENCE).unwrap());
    }
    let recorded = recording.finish().wait().unwrap();
    assert_eq!((recorded.path(), recorded.frames(), recorded.dropped_frames()), (None, 25, 0));

    assert!(units.iter().map(AccessUnit::frame).eq(0..25));
    assert!(units.iter().filter(|unit| unit.is_keyframe()).map(AccessUnit::frame).eq([0, 10, 20]));
    assert_eq!(units[0].timestamp().as_millis(), 0);
    for pair in units.windows(2) {
        assert!(pair[1].duration() > Duration::ZERO);
        assert_eq!(pair[0].timestamp() + pair[1].duration(), pair[1].timestamp());
    }
    assert_plays(&units);
    // A viewer who joins late.
    assert_plays(&units[20..]);
}

#[test]
fn behind_a_stuck_viewer_frames_are_dropped_and_the_stream_stays_whole() {
    let ((deliver, delivered), (unstick, stuck)) = (mpsc::channel(), mpsc::channel::<()>());
    let callback = move |unit| {
        deliver.send(unit).unwrap();
        _ = stuck.recv();
    };
    let sink = LiveSink::new(&Ffmpeg::new(), callback).unwrap();
    let mut recording = Recording::builder().start(sink).unwrap();
    recording.push(card(128, 96, 0).as_frame()).unwrap();
    let mut units = vec![delivered.recv_timeout(PATIENCE).unwrap()];
    for frame in 1..30 {
        recording.push(card(128, 96, frame).as_frame()).unwrap();
        std::thread::sleep(Duration::from_millis(5));
    }
    let dropped = recording.dropped_frames();
    assert!(dropped >= 27, "{dropped}");
    drop(unstick);
    recording.finish().wait().unwrap();

    units.extend(delivered);
    assert_eq!((units.len() as u64, units.last().unwrap().frame()), (30 - dropped, 29));
    assert_plays(&units);
}

#[test]
fn a_fast_game_is_thinned_to_the_streams_rate_and_its_last_frame_is_sent() {
    for queue_frames in [1, 4] {
        let (deliver, delivered) = mpsc::channel();
        let sink = LiveSink::new(&Ffmpeg::new(), move |unit| deliver.send(unit).unwrap()).unwrap();
        let settings = Recording::builder().fps(10.0).queue_frames(queue_frames);
        let (start, mut recording) = (Instant::now(), settings.start(sink).unwrap());
        for frame in 0..144 {
            recording.push(card(64, 64, frame).as_frame()).unwrap();
            std::thread::sleep(Duration::from_millis(7));
        }
        let mut units = Vec::new();
        while units.last().map(AccessUnit::frame) != Some(143) {
            units.push(delivered.recv_timeout(PATIENCE).unwrap());
        }
        let slots = start.elapsed().as_millis() as usize / 100 + 1;
        assert!(units.len() <= slots, "{} frames in {slots} slots", units.len());
        assert_eq!(recording.finish().wait().unwrap().dropped_frames(), 144 - units.len() as u64);
        assert_plays(&units);
    }
}

#[test]
fn an_encoder_that_fails_or_is_not_h264_reaches_the_game() {
    for (encoder, words) in [("h264_abacus", "Unknown encoder"), ("flv", "not H.264")] {
        let sink = LiveSink::new(&Ffmpeg::new().encoder(encoder), drop).unwrap();
        let mut recording = Recording::builder().start(sink).unwrap();
        wait_until(|| recording.push(card(64, 64, 0).as_frame()).is_err());
        let error = recording.finish().wait().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
