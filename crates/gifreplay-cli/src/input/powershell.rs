//! Recognises binary data that PowerShell has treated as text.
//!
//! Before version 7.4, PowerShell decodes what a program writes, splits it into lines, and encodes
//! it again. Every line end becomes CRLF, and one is added at the end. In a pipe, version 5.1 turns
//! each byte above 127 into `?`, and later versions write UTF-8. Redirecting to a file in 5.1 writes
//! UTF-16. Nothing can undo this, so such input is refused.
//!
//! A dark or flat picture can be valid text too. So raw pixels must show a second sign as well.

use std::fmt;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";
const UTF16_BOM: &[u8] = b"\xFF\xFE";

/// The error for such input.
#[derive(Debug)]
pub struct Reencoded;

impl fmt::Display for Reencoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "PowerShell has re-encoded it as text, which wrecks its pixels. Run the whole command \
             inside cmd /c \"...\", or use PowerShell 7.4 or later",
        )
    }
}

impl std::error::Error for Reencoded {}

/// Whether `head` is the start of Y4M behind a byte order mark.
pub fn starts_reencoded_y4m(head: &[u8]) -> bool {
    head.starts_with(b"\xEF\xBB\xBFYUV4MPEG2") || head.starts_with(b"\xFF\xFEY\0U\0V\x004\0")
}

/// Looks at raw pixels as they arrive.
pub struct Detector {
    pixel_bytes: usize,
    /// Whether every byte so far could be PowerShell's. Most real frames end that within a pixel.
    could_be_text: bool,
    has_substitutes: bool,
    is_first: bool,
}

impl Detector {
    pub fn new(pixel_bytes: usize) -> Self {
        Self { pixel_bytes, could_be_text: true, has_substitutes: false, is_first: true }
    }

    /// Takes the next frame, or what there is of the last one.
    pub fn is_reencoded(&mut self, bytes: &[u8], is_cut_short: bool) -> bool {
        let is_first = std::mem::take(&mut self.is_first);
        if is_first && is_utf16(bytes) {
            return true;
        }
        self.could_be_text = self.could_be_text && is_text(bytes);
        if !self.could_be_text {
            return false;
        }
        self.has_substitutes |= bytes.contains(&b'?') || !bytes.is_ascii();
        let has_added_line_end = is_cut_short && (bytes.ends_with(b"\r\n") || bytes == b"\n");
        has_added_line_end
            || self.has_substitutes && self.has_shifted(bytes)
            || is_first && self.has_lost_alpha(bytes)
    }

    /// Each CR and each character of several bytes pushes the later pixels out of step, so they turn
    /// up in every channel. In a real picture that happens to be text, they keep to their channels.
    fn has_shifted(&self, bytes: &[u8]) -> bool {
        (0..self.pixel_bytes).all(|channel| {
            let mut samples = bytes.iter().skip(channel).step_by(self.pixel_bytes);
            samples.any(|&byte| byte == b'\r' || byte >= 0xC0)
        })
    }

    /// Whether the opaque alpha of the first pixels has become `?`.
    fn has_lost_alpha(&self, bytes: &[u8]) -> bool {
        let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
        let mut alphas = bytes.iter().skip(3).step_by(4);
        self.pixel_bytes == 4
            && bytes.len() >= 1024
            && alphas.all(|&alpha| alpha == b'?')
            // A game that fills its frames with one byte has the same value in every channel.
            && bytes.iter().any(|&byte| byte != b'?')
    }
}

/// Whether a slice from the middle of a stream is UTF-8 whose line ends are all CRLF.
fn is_text(bytes: &[u8]) -> bool {
    let cut_character = bytes.iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count();
    let decoded = str::from_utf8(&bytes[cut_character..]);
    // An error without a length is a character that the slice ends in the middle of.
    let is_utf8 = decoded.err().is_none_or(|error| error.error_len().is_none());
    is_utf8 && bytes.windows(2).all(|pair| (pair[0] == b'\r') == (pair[1] == b'\n'))
}

/// Whether it has UTF-16's mark, and then only the characters of a console's code page, which end
/// with the box-drawing blocks below U+2600.
fn is_utf16(bytes: &[u8]) -> bool {
    let Some(text) = bytes.strip_prefix(UTF16_BOM) else { return false };
    let units = text.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit));
    let is_console = |unit| unit < 0x2600 || unit == 0xFFFD;
    units.len() >= 32 && units.clone().all(is_console) && units.clone().any(|unit| unit > 0x7F)
}
