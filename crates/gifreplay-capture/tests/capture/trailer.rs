use std::{fs, time::Duration};

use gifreplay_tape::Tape;

use crate::{shoot::trailer, support::decode};

#[test]
fn the_trailer_example_writes_the_same_files_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let shoot = || trailer(folder.path(), (160, 90), Duration::from_secs(1)).unwrap();
    let (first, second) = (shoot(), shoot());
    for (first, second) in first.iter().zip(&second) {
        assert!(first != second && fs::read(first).unwrap() == fs::read(second).unwrap());
    }

    let [tape, gif, avi, poster] = first.try_into().unwrap();
    let tape = Tape::from_bytes(&fs::read(tape).unwrap()).unwrap();
    assert_ne!(tape.frame_start(1) * 2, tape.frame_start(2), "the run was uneven");
    assert_eq!(decode(&gif).frames.len(), 30);
    let avi = decode(&avi);
    assert_eq!((avi.frames.len(), &*avi.facts["r_frame_rate"]), (60, "60/1"));
    assert!(avi.frames.windows(2).all(|pair| pair[0] != pair[1]), "no frame is doubled");
    assert_eq!(decode(&poster).frames[0].width(), 3 * avi.frames[0].width());
}
