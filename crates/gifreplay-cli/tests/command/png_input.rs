use png::{BitDepth, ColorType};

use crate::harness::{Folder, each_lasting, noise, png};

fn numbered(number: u8) -> Vec<u8> {
    png((1, 1), &[number, 0, 0], |_| {})
}

/// A PNG with any header, over rows that need not match it. Each row starts with its filter.
pub fn with_header(size: u32, interlaced: bool, rows: &[u8]) -> Vec<u8> {
    let mut info = png::Info::with_size(size, size);
    info.interlaced = interlaced;
    let length = rows.len() as u16;
    let (low, high) = rows.iter().fold((1, 0), |(a, b), &x| (a + x as u16, b + a + x as u16));
    let stored_block = [&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), rows];
    let zlib = [&stored_block.concat()[..], &high.to_be_bytes(), &low.to_be_bytes()].concat();

    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &zlib).unwrap();
    drop(writer);
    file
}

#[test]
fn a_folder_or_a_list_plays_in_natural_order_without_other_files() {
    let folder = Folder::new();
    for (number, name) in (0..).zip(["f1.png", "f2.PNG", "f10.Png", "f011.png"]) {
        folder.write(format!("shots/{name}"), &numbered(number));
    }
    for junk in ["notes.txt", "._f1.png", "old.png/f0.png"] {
        folder.write(format!("shots/{junk}"), b"junk");
    }
    assert_eq!(folder.gif("encode shots").numbers(), each_lasting(0..4, 5));
    let list = "record shots/f10.Png shots/f1.png shots/f2.PNG --input-fps 2";
    assert_eq!(folder.gif(list).numbers(), each_lasting(0..3, 50));
}

#[test]
fn every_colour_type_and_depth() {
    use {BitDepth::*, ColorType::*};

    let (folder, greys, colors) = (Folder::new(), [[85; 3], [255; 3]], [[1, 2, 3], [4, 5, 6]]);
    for (color, depth, data, expected) in [
        (Grayscale, One, &[0b0100_0000][..], [[0; 3], [255; 3]]),
        (Grayscale, Two, &[0b0111_0000], greys),
        (Grayscale, Four, &[0x5f], greys),
        (Grayscale, Sixteen, &[85, 85, 255, 255], greys),
        (GrayscaleAlpha, Eight, &[85, 0, 255, 9], greys),
        (GrayscaleAlpha, Sixteen, &[85, 85, 0, 0, 255, 255, 9, 9], greys),
        (Indexed, One, &[0b0100_0000], colors),
        (Indexed, Eight, &[0, 1], colors),
        (Rgb, Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6], colors),
        (Rgba, Eight, &[1, 2, 3, 0, 4, 5, 6, 255], colors),
    ] {
        let file = png((2, 1), data, |encoder| {
            encoder.set_color(color);
            encoder.set_depth(depth);
            if color == Indexed {
                encoder.set_palette(colors.concat());
                encoder.set_trns(vec![0]);
            }
        });
        folder.write("in.png", &file);
        assert_eq!(
            folder.gif("encode in.png --alpha ignore").first(),
            expected,
            "{color:?} {depth:?}"
        );
    }
}

#[test]
fn an_interlaced_file_without_its_extension() {
    let folder = Folder::new();
    folder.write("shot", &with_header(2, true, &[0, 10, 0, 20, 0, 30, 40]));
    assert_eq!(folder.gif("encode shot").first(), [[10; 3], [20; 3], [30; 3], [40; 3]]);
}

#[test]
fn a_later_size_is_letterboxed() {
    let folder = Folder::new();
    folder.write("1.png", &png((3, 1), &[9; 9], |_| {}));
    folder.write("2.png", &numbered(200));
    assert_eq!(folder.gif("encode .").frames[1].0, [[0; 3], [200, 0, 0], [0; 3]]);
}

#[test]
fn a_bad_file_in_a_sequence_is_named() {
    let (folder, good) = (Folder::new(), png((16, 16), &noise(768), |_| {}));
    let mut flipped = good.clone();
    flipped[400] ^= 1;
    folder.write("1.png", &good);
    for (bad, cause) in [
        (&good[..400], "2.png: it is not a valid PNG"),
        (&flipped, "2.png: it is not a valid PNG"),
        (&[], "2.png: it is not a valid PNG"),
        (&with_header(60_000, false, &[0]), "2.png: the size 60000x60000 is past the limit"),
    ] {
        folder.write("2.png", bad);
        folder.refuses("encode . -o out.gif", &[], cause);
        folder.refuses("record . -o out.gif", &[], cause);
    }
    folder.refuses("encode 1.png 3.png -o out.gif", &[], "cannot read 3.png");
    folder.refuses("encode 1.png --size 8x8 -o out.gif", &[], "--width scales");
    folder.refuses("encode - -o out.gif", &good, "cannot be piped");
}
