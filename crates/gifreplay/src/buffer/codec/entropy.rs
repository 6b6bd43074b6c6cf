//! Entropy coding: stores each stream of bytes in whichever way is smallest.
//!
//! A *stream* is a run of bytes with one meaning, such as every match's length. It is stored as a
//! byte that names the method, and then that method's data. Its length is not stored, since the
//! decoder can work that out from what it has already read.

use super::{
    bytes::{ByteReader, ByteWriter},
    huffman::{self, HuffmanCode},
};

const RAW: u8 = 0;
const CONSTANT: u8 = 1;
const HUFFMAN: u8 = 2;
#[cfg(feature = "zstd")]
const ZSTD: u8 = 3;

/// A shorter stream cannot save the bytes that a Huffman code's table takes.
const SHORTEST_CODED: usize = 24;

/// What compressing a stream may allocate for a moment.
#[cfg(feature = "zstd")]
pub(super) const WORKING_BYTES: u64 = zstd::WORKING_BYTES;
#[cfg(not(feature = "zstd"))]
pub(super) const WORKING_BYTES: u64 = 0;

pub(super) fn write_stream(writer: &mut ByteWriter, data: &[u8]) {
    let Some(&first) = data.first() else { return };
    if data.iter().all(|&byte| byte == first) {
        return writer.raw(&[CONSTANT, first]);
    }
    let code = (data.len() >= SHORTEST_CODED).then(|| HuffmanCode::new(data));
    let code = code.filter(|code| code.coded_len() < data.len());
    let (start, expected_len) =
        (writer.bytes().len(), code.as_ref().map_or(data.len(), HuffmanCode::coded_len));
    write_smallest(writer, data, code);
    writer.count_as(start, expected_len);
}

fn write_smallest(writer: &mut ByteWriter, data: &[u8], code: Option<HuffmanCode>) {
    #[cfg(feature = "zstd")]
    if let Some(packed) =
        zstd::compress(data, code.as_ref().map_or(data.len(), HuffmanCode::coded_len))
    {
        writer.raw(&[ZSTD]);
        writer.varint(packed.len());
        return writer.raw(&packed);
    }
    match code {
        Some(code) => {
            writer.raw(&[HUFFMAN]);
            code.write(data, writer);
        }
        None => {
            writer.raw(&[RAW]);
            writer.raw(data);
        }
    }
}

/// Fills `data` from a stream of that length.
pub(super) fn read_stream(reader: &mut ByteReader, data: &mut [u8]) -> Option<()> {
    if data.is_empty() {
        return Some(());
    }
    match reader.take(1)?[0] {
        RAW => data.copy_from_slice(reader.take(data.len())?),
        CONSTANT => data.fill(reader.take(1)?[0]),
        HUFFMAN => huffman::read(reader, data)?,
        #[cfg(feature = "zstd")]
        ZSTD => {
            let len = reader.varint()?;
            zstd::decompress(reader.take(len)?, data)?;
        }
        _ => return None,
    }
    Some(())
}

/// General compression, for the streams that it suits: short ones that repeat themselves.
///
/// ruzstd is many times slower than the Huffman coder and loses to it on anything noisy, so a quick
/// estimate decides whether to try it.
#[cfg(feature = "zstd")]
mod zstd {
    use ruzstd::{
        decoding::FrameDecoder,
        encoding::{CompressionLevel, compress_to_vec},
    };

    use crate::buffer::codec::colour::hash;

    /// The longest stream to try, in bytes.
    const LONGEST: usize = 8 << 10;
    /// If Huffman coding takes fewer bytes than this, zstd cannot save enough to be worth its time.
    const LEAST_TO_BEAT: usize = 256;
    /// What ruzstd allocates for the longest stream.
    pub(super) const WORKING_BYTES: u64 = 640 << 10;

    /// Compresses `data`, if that takes fewer than `to_beat` bytes.
    pub(super) fn compress(data: &[u8], to_beat: usize) -> Option<Vec<u8>> {
        if data.len() > LONGEST || to_beat < LEAST_TO_BEAT || novel_count(data) > to_beat {
            return None;
        }
        Some(compress_to_vec(data, CompressionLevel::Fastest))
            .filter(|packed| packed.len() + 2 < to_beat)
    }

    pub(super) fn decompress(packed: &[u8], data: &mut [u8]) -> Option<()> {
        (FrameDecoder::new().decode_all(packed, data).ok()? == data.len()).then_some(())
    }

    /// Estimates ruzstd's output. It counts the positions whose last few bytes have not been seen
    /// before, by a rolling hash, since each of those costs about one byte.
    fn novel_count(data: &[u8]) -> usize {
        const BITS: u32 = 14;
        let mut seen = [false; 1 << BITS];
        let mut recent = 0u32;
        let is_novel = |&&byte: &&u8| {
            recent = (recent << 5).wrapping_add(byte.into());
            !std::mem::replace(&mut seen[hash(recent, BITS)], true)
        };
        data.iter().filter(is_novel).count()
    }
}
