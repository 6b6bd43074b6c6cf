use crate::harness::{Folder, Rgb, assert_near};

fn stream(header: &str, frames: &[&[u8]]) -> Vec<u8> {
    let frames = frames.iter().flat_map(|planes| [b"FRAME\n", *planes].concat());
    format!("YUV4MPEG2 {header}\n").bytes().chain(frames).collect()
}

#[track_caller]
fn assert_shows(header: &str, flags: &str, planes: &[u8], expected: &[Rgb]) {
    let gif = Folder::new().piped_gif(&format!("encode - {flags}"), &stream(header, &[planes; 2]));
    assert_near(gif.first(), expected, 1);
}

/// Colours as BT.601 gives them, in the limited range.
const RED: (Rgb, [u8; 3]) = ([255, 0, 0], [81, 90, 240]);
const BLUE: (Rgb, [u8; 3]) = ([0, 0, 255], [41, 240, 110]);

#[test]
fn every_layout_and_depth_at_an_odd_size() {
    // The last column and the last row have chroma samples of their own in every layout.
    let color = |x, y| if (x == 4) == (y == 2) { RED } else { BLUE };
    let expected: Vec<_> = (0..15).map(|i| color(i % 5, i / 5).0).collect();
    for (name, across, down, bits) in [
        ("", 2, 2, 8),
        ("C420jpeg", 2, 2, 8),
        ("C420mpeg2", 2, 2, 8),
        ("C411", 4, 1, 8),
        ("C422", 2, 1, 8),
        ("C444", 1, 1, 8),
        ("C444alpha", 1, 1, 8),
        ("C420p10", 2, 2, 10),
        ("C422p12", 2, 1, 12),
        ("C444p16", 1, 1, 16),
    ] {
        let mut planes = Vec::new();
        for (plane, across, down) in [(0, 1, 1), (1, across, down), (2, across, down)] {
            for y in (0..3).step_by(down) {
                for x in (0..5).step_by(across) {
                    let sample = u16::from(color(x, y).1[plane]) << (bits - 8);
                    planes.extend(&sample.to_le_bytes()[..if bits == 8 { 1 } else { 2 }]);
                }
            }
        }
        if name == "C444alpha" {
            planes.extend([255; 15]);
        }
        assert_shows(&format!("W5 H3 F25:1 Ip A1:1 {name}"), "", &planes, &expected);
    }
}

#[test]
fn ranges_and_matrices() {
    let greys = [16, 235, 128, 128, 128, 128];
    assert_shows("W2 H1 C444", "", &greys, &[[0; 3], [255; 3]]);
    assert_shows("W2 H1 C444 XCOLORRANGE=FULL", "", &greys, &[[16; 3], [235; 3]]);
    assert_shows("W2 H1 Cmono", "", &greys[..2], &[[16; 3], [235; 3]]);
    assert_shows("W2 H1 Cmono XCOLORRANGE=LIMITED", "", &greys[..2], &[[0; 3], [255; 3]]);
    assert_shows("W1 H1 Cmono16", "", &[128, 128], &[[128; 3]]);
    assert_shows("W1 H1 C444 XCOLORRANGE=FULL", "", &[76, 85, 255], &[RED.0]);
    assert_shows("W1 H1 C444", "--yuv-matrix bt709", &[63, 102, 240], &[RED.0]);
    assert_shows("W1 H1 C444p10", "", &[255; 6], &[[255, 126, 255]]);
    assert_shows("W1 H1 C444p16", "--yuv-matrix bt709", &[255; 6], &[[255, 184, 255]]);
}

#[test]
fn the_header_gives_the_rate_unless_told_otherwise() {
    for (rate, flags, centiseconds) in [
        ("F10:1", "", 30),
        ("F30000:1001", "", 10),
        ("F0:0", "", 15),
        ("F0:1", "--input-fps 5", 60),
    ] {
        let input = stream(&format!("W1 H1 Cmono {rate}"), &[&[0], &[100], &[200]]);
        let gif = Folder::new().piped_gif(&format!("encode - {flags}"), &input);
        assert_eq!((gif.frames.len(), gif.centiseconds()), (3, centiseconds), "{rate}");
    }
}

#[test]
fn damaged_streams() {
    for (input, cause) in [
        (b"YUV4MPEG2 W2".to_vec(), "header is truncated"),
        (stream("W2", &[]), "no valid height"),
        (stream("W99999 H99999", &[]), "past the limit"),
        (stream("W2 H1 C999", &[]), "C999"),
        (stream("W2 H1 F25", &[]), "F25"),
        (stream("W2 H1 F25:0", &[]), "--input-fps"),
        (stream("W2 H1", &[]), "no frames"),
        (stream("W2 H1 Cmono", &[&[1, 2], &[3]]), "frame 2 is truncated"),
        (stream("W2 H1 Cmono", &[&[1, 2, 3], &[4, 5]]), "frame 2 is damaged"),
    ] {
        Folder::new().refuses("encode - -o out.gif", &input, cause);
    }
}
