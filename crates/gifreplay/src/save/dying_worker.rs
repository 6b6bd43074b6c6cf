//! Tests of a thread that dies in the middle of an export.

use std::{fs, time::Duration};

use crate::{Clip, Destination, Error, Frame, GifOptions, Image, Recorder, WhenBusy};

/// In tests, coding a frame of this colour is a bug.
const POISON: [u8; 3] = [0xDE, 0xAD, 0x01];

pub(crate) fn die_if_poisoned(image: &Image) {
    assert!(!image.rgba().starts_with(&POISON), "a poisoned frame");
}

fn record(recorder: &mut Recorder, colors: impl Iterator<Item = [u8; 3]>) -> Clip {
    recorder.clear();
    for (color, number) in colors.zip(0..) {
        let time = Duration::from_millis(50) * number;
        recorder.push(Frame::rgb(&color.repeat(64), 8, 8).unwrap(), time).unwrap();
    }
    recorder.clip()
}

#[test]
fn a_dead_worker_fails_the_save_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("boss.gif");
    fs::write(&path, "precious").unwrap();
    let mut recorder = Recorder::builder().when_busy(WhenBusy::Wait).build().unwrap();
    let mut save = |threads, poisoned: fn(u8) -> bool| {
        let colors = (0..20).map(|n| if poisoned(n) { POISON } else { [n; 3] });
        let to = Destination::from(&path).overwrite(true);
        record(&mut recorder, colors).save(to, GifOptions::default().threads(threads)).wait()
    };

    // The first frame, one in the middle, the last, and enough to end every thread.
    for poisoned in [|n| n == 0, |n| n == 9, |n| n == 19, |n| n % 2 == 1] as [fn(u8) -> bool; 4] {
        // With one thread, it is the saving thread that dies.
        for threads in [1, 3] {
            let error = save(threads, poisoned).unwrap_err();
            assert!(matches!(error, Error::WorkerStopped { .. }), "{error}");
            assert_eq!(fs::read(&path).unwrap(), b"precious");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
    assert_eq!(save(3, |_| false).unwrap().summary().frames(), 20);
}
