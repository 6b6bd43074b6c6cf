//! The trailer's files, read back by the ffmpeg on the `PATH`.

use std::{fs, path::Path, process::Command, time::Duration};

use gifreplay_tape::Tape;

/// ffmpeg's report on a file: its header lines, and a hash of each frame.
fn decode(path: &Path) -> (String, Vec<String>) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(path).args("-fps_mode passthrough -f framemd5 -".split(' '));
    let report = String::from_utf8(ffmpeg.output().expect("ffmpeg is installed").stdout).unwrap();
    let (header, frames): (Vec<_>, Vec<_>) = report.lines().partition(|line| line.starts_with('#'));
    (header.join("\n"), frames.iter().map(|line| line.rsplit(' ').next().unwrap().into()).collect())
}

#[test]
fn it_writes_the_same_files_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let shoot = || trailer::shoot(folder.path(), (160, 90), Duration::from_secs(1)).unwrap();
    let (first, second) = (shoot(), shoot());
    for (first, second) in first.iter().zip(&second) {
        assert!(first != second && fs::read(first).unwrap() == fs::read(second).unwrap());
    }

    let [tape, gif, avi, poster] = first.try_into().unwrap();
    let tape = Tape::from_bytes(&fs::read(tape).unwrap()).unwrap();
    assert_ne!(tape.frame_start(1) * 2, tape.frame_start(2), "the run was uneven");
    assert_eq!(decode(&gif).1.len(), 30);
    let (header, frames) = decode(&avi);
    assert!(header.contains("#tb 0: 1/60") && frames.len() == 60, "{header}");
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]), "no frame is doubled");
    assert!(decode(&poster).0.contains("#dimensions 0: 480x270"));
}
