//! General compression for the streams that it suits: short ones that repeat themselves.
//!
//! ruzstd is many times slower than the Huffman coder and loses to it on anything noisy, so a quick
//! look at the stream decides whether to try it.

use ruzstd::{
    decoding::FrameDecoder,
    encoding::{CompressionLevel, compress_to_vec},
};

use super::colour::hash;

const LONGEST: usize = 8 << 10;
/// It cannot save enough on a stream that is already smaller than this.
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

/// How many places end a few bytes not seen before. Each costs ruzstd about a byte.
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
