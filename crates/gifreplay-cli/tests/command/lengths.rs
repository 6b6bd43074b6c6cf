//! A clip lasts as long as its input plays.

use window_test::Video;

use crate::harness::Folder;

#[test]
fn the_last_frame_is_held_while_the_sound_goes_on() {
    let folder = Folder::new();
    for name in ["in.mp4", "in.mkv", "in.webm", "in.ts"] {
        folder.ffmpeg(&format!(
            "-f lavfi -i testsrc=s=32x32:r=10:d=1 -f lavfi -i sine=d=4 -pix_fmt yuv420p {name}"
        ));
        for (words, expected) in [("encode", 400), ("encode --start 3", 100), ("record", 400)] {
            let length = folder.gif(&format!("{words} {name}")).centiseconds();
            assert!(length.abs_diff(expected) <= 5, "{words} {name}: {length}");
        }
    }
}

#[test]
fn our_own_files_read_back_at_their_own_length() {
    let folder = Folder::new();
    let mut gif = gif::Encoder::new(Vec::new(), 16, 16, &[]).unwrap();
    for (grey, delay) in [(0, 10), (80, 10), (160, 10), (240, 270)] {
        let frame = gif::Frame::from_palette_pixels(16, 16, [0; 256], [grey; 3], None);
        gif.write_frame(&gif::Frame { delay, ..frame }).unwrap();
    }
    folder.write("in.gif", &gif.into_inner().unwrap());
    for extension in ["gif", "mp4", "avi", "y4m", "mkv", "mov", "webm"] {
        assert_eq!(folder.warnings(&format!("encode in.gif -o own.{extension}")), "");
        assert_eq!(
            folder.gif(&format!("encode own.{extension}")).centiseconds(),
            300,
            "{extension}"
        );
    }
    assert_eq!(folder.gif("encode own.mp4 --start 2").centiseconds(), 100);
}

#[test]
fn a_time_lapse_keeps_every_nth_frame_and_its_length() {
    let folder = Folder::with_frames(300);
    for (flags, frames, seconds) in [
        ("--input-fps 30 --speed 10", 60, 1.0),
        ("--input-fps 50 --speed 3 --reverse", 100, 2.0),
        ("--input-fps 30 --speed 10 --fps 150", 150, 1.0),
        ("--input-fps 120", 300, 2.5),
    ] {
        let words = format!("encode in.raw --size 4x2 {flags} -o out.mp4 --force --json");
        let report = folder.pipe(&words, &[]).stdout;
        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        assert_eq!(report["frames"], frames, "{flags}");
        assert_eq!(Video::open(folder.path("out.mp4")).duration(), seconds, "{flags}");
    }
}
