//! Progress, cancelling and refusals.

use std::{fs, time::Duration};

use gifreplay::{Error, Frame, GifOptions, Recorder, Step};
use gifreplay_video::Mp4Writer;

use crate::{
    footage::{busy, waves},
    player::{export, mp4},
};

#[test]
fn every_way_in_gives_the_same_file() {
    let (clip, folder) = (busy((48, 32), 120, 25), tempfile::tempdir().unwrap());
    let (wanted, _) = export(&clip, mp4().threads(1));
    let path = folder.path().join("boss").with_extension(mp4().extension());
    let saved = clip.save(path, mp4().threads(3)).wait().unwrap();
    assert!(saved.path().ends_with("boss.mp4") && fs::read(saved.path()).unwrap() == wanted);

    let mut writer = Mp4Writer::new(&GifOptions::default(), 25.0).unwrap();
    let (mut encoder, mut written) = (gifreplay::Encoder::new(Vec::new(), mp4()).unwrap(), vec![]);
    for pixels in (0..120).map(|number| waves((48, 32), number)) {
        let (frame, duration) = (Frame::rgb(&pixels, 48, 32).unwrap(), Duration::from_millis(40));
        writer.push(frame, duration).unwrap();
        encoder.push(frame, duration).unwrap();
    }
    writer.finish(None, &mut written).unwrap();
    assert!(written == wanted && encoder.finish().unwrap().0 == wanted);
}

#[test]
fn progress_rises_in_small_steps() {
    for options in [mp4(), mp4().max_bytes(20_000)] {
        let (mut export, mut shares) =
            (busy((48, 32), 150, 30).export(options).unwrap(), vec![0.0]);
        while let Step::Working(done) = export.step(&mut Vec::new()).unwrap() {
            shares.push(done);
        }
        assert!(shares.is_sorted_by(|before, now| (*before..before + 0.02).contains(now)));
        assert!((0.8..1.0).contains(shares.last().unwrap()));
    }
}

#[test]
fn a_cancelled_save_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let clip = busy((32, 18), 3000, 30).with_width(1280).unwrap();
    let saving = clip.save(folder.path().join("boss.mp4"), mp4());
    while saving.progress() == 0.0 && !saving.is_finished() {
        std::thread::sleep(Duration::from_millis(1));
    }
    saving.cancel();
    assert!(matches!(saving.wait(), Err(Error::Cancelled)));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn what_cannot_be_saved_is_refused_at_once() {
    let clip = busy((32, 18), 2, 30);
    for (clip, options, cause) in [
        (Recorder::new().clip(), mp4(), "the clip is empty"),
        (clip.clone(), mp4().quality(0), "invalid quality"),
        (clip.with_size(16_386, 2).unwrap(), mp4(), "past H.264's limit"),
        (clip.with_size(8000, 8000).unwrap(), mp4(), "past H.264's limit"),
        (clip.with_width(1920).unwrap(), mp4().max_memory(50_000_000), "not enough memory"),
    ] {
        for error in [clip.estimate(&options).unwrap_err(), clip.export(options).unwrap_err()] {
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
    assert!(Mp4Writer::new(&GifOptions::default().max_bytes(1 << 20), 30.0).is_err());
    let empty = Mp4Writer::new(&GifOptions::default(), 30.0).unwrap();
    assert!(matches!(empty.finish(None, Vec::new()), Err(Error::EmptyClip)));
    let mut full = [0; 100];
    assert!(matches!(clip.write_gif(&mut full[..], mp4()), Err(Error::Write(_))));
}
