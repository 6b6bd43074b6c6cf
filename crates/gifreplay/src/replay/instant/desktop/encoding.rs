//! How a settings file's text is stored, so that a rewrite gives back the player's own bytes.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(super) struct Encoding {
    byte_order_mark: Vec<u8>,
    charset: &'static encoding_rs::Encoding,
}

impl Encoding {
    pub fn decode(bytes: &[u8]) -> (Self, String) {
        let (charset, mark_len) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mark, rest) = bytes.split_at(mark_len);
        // Windows-1252 has a character for every byte, so any older code page survives as it.
        let is_legacy = charset == UTF_8 && str::from_utf8(rest).is_err();
        let charset = if is_legacy { WINDOWS_1252 } else { charset };
        let text = charset.decode_without_bom_handling(rest).0;
        (Self { byte_order_mark: mark.into(), charset }, text.into())
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = self.byte_order_mark;
        match self.charset {
            it if it == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            it if it == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            it => bytes.extend(&*it.encode(text).0),
        }
        bytes
    }
}
