//! Standard output, and input that PowerShell has re-encoded on its way.

use serde_json::Value;

use crate::harness::{Folder, noise};

#[test]
fn standard_output_gets_the_gif_and_nothing_else() {
    let folder = Folder::with_frames(9);
    for words in ["encode", "record", "encode --max-size 1MB"] {
        let words = format!("{words} in.raw --size 4x2");
        let piped = folder.pipe(&format!("{words} -o - --json"), &[]);
        assert_eq!(piped.stdout, folder.gif(&words).bytes, "{words}");
        let report: Value = serde_json::from_slice(&piped.stderr).unwrap();
        assert_eq!(report["bytes"], piped.stdout.len());
    }
    assert_eq!(folder.names(), ["in.raw", "out.gif"]);
}

/// The lines that PowerShell reads. Any code page makes a high byte some character past ASCII.
fn as_text(bytes: &[u8]) -> String {
    let text: String = bytes.iter().map(|&byte| char::from(byte)).collect();
    text.replace("\r\n", "\n").replace('\r', "\n").lines().flat_map(|line| [line, "\r\n"]).collect()
}

/// What comes out of a pipe in PowerShell 5.1 and in 7.3, and what `>` writes in 5.1.
fn reencodings(bytes: &[u8]) -> [Vec<u8>; 3] {
    let text = as_text(bytes);
    let ascii = text.chars().map(|it| if it.is_ascii() { it as u8 } else { b'?' }).collect();
    let utf16 =
        [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    [ascii, text.into_bytes(), utf16]
}

#[test]
fn what_powershell_has_reencoded_is_refused_by_name_and_not_saved() {
    let folder = Folder::new();
    let y4m = [&b"YUV4MPEG2 W24 H24 C444\nFRAME\n"[..], &noise(1728)].concat();
    for (flags, bytes) in [
        ("--size 24x24", noise(24 * 24 * 4 * 5)),
        ("--size 24x24", [200, 40, 40, 255].repeat(24 * 24 * 5)),
        ("--size 24x24 --pixel-format rgb", noise(24 * 24 * 3 * 5)),
        ("--size 24x24 --pixel-format rgb", [200, 40, 40].repeat(24 * 24 * 5)),
        ("", y4m),
    ] {
        for wrecked in reencodings(&bytes) {
            folder.refuses(&format!("record - {flags} -o out.gif"), &wrecked, "PowerShell");
            folder.write("dump", &wrecked);
            folder.refuses(&format!("encode dump {flags} -o out.gif"), &[], "PowerShell");
        }
    }
}

#[test]
fn pictures_that_happen_to_be_text_are_not_refused() {
    let folder = Folder::new();
    for pixel in
        [[13, 10, 63], [63; 3], [0xC3, 0xA9, 32], [0xEF, 0xBB, 0xBF], [255, 216, 255], [0; 3]]
    {
        let gif = folder.piped_gif("record - --size 24x24 --pixel-format rgb", &pixel.repeat(1152));
        assert_eq!(gif.first()[0], pixel);
    }
    for pixel in [[63; 4], [63, 63, 63, 0], [255, 254, 0, 0], [255, 254, 0, 255]] {
        assert_eq!(
            folder.piped_gif("encode - --size 24x24", &pixel.repeat(576)).first()[0],
            pixel[..3]
        );
    }
}
