//! Sorts residuals into streams by size, so that each stream gets a Huffman code that suits it.
//!
//! Residuals are first *zigzag* coded, which maps 0, -1, 1, -2 to 0, 1, 2, 3. Sixteen of one channel
//! form a *group*, and the largest decides the group's *class*. Each class of each channel is a
//! stream. In the low classes, residuals are bit-packed two or four to a byte. That leaves fewer
//! symbols to code, and lets a residual cost less than one bit.

use fearless_simd::{Level, dispatch, i8x16, prelude::*, u8x16, u32x4, u64x2};

use super::{
    bytes::{ByteReader, ByteWriter},
    entropy::{read_stream, write_stream},
    window::LiteralScratch,
};

const GROUP: usize = 16;
const CLASSES: usize = 6;
/// The largest zigzag residual in each class.
const LIMITS: [u8; CLASSES] = [0, 3, 6, 15, 40, 255];
/// The bytes that a group of each class takes.
const SIZES: [usize; CLASSES] = [0, 4, 8, 8, 16, 16];
/// A group's byte holds its three channels' classes as digits, with these place values.
const PLACES: [usize; 3] = [1, CLASSES, CLASSES * CLASSES];

/// Bit-packing merges a group's two halves, and may do so twice. This order makes the residuals that
/// end up in one byte those of neighbouring pixels.
const SHUFFLE: [u8; GROUP] = [0, 4, 8, 12, 2, 6, 10, 14, 1, 5, 9, 13, 3, 7, 11, 15];
const UNSHUFFLE: [u8; GROUP] = [0, 8, 4, 12, 1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15];

const CLASS_OF: [u8; 256] = {
    let (mut table, mut value, mut class) = ([0; 256], 0, 0);
    while value < 256 {
        class += (value > LIMITS[class] as usize) as usize;
        table[value] = class as u8;
        value += 1;
    }
    table
};

/// The words of a group: its pixels at first, and then a plane of each channel.
type GroupWords = [u32; GROUP];

/// Writes the first `count` of `scratch.words`.
pub(super) fn write(
    level: Level,
    count: usize,
    scratch: &mut LiteralScratch,
    writer: &mut ByteWriter,
) {
    let groups = count.div_ceil(GROUP);
    scratch.words[count..groups * GROUP].fill(0);
    let blocks = &mut scratch.words.as_chunks_mut().0[..groups];
    let classes = &mut scratch.classes[..groups];
    dispatch!(level, simd => to_planes(simd, blocks, classes));
    write_stream(writer, classes);
    for (channel, (class_of, streams)) in layouts(classes).into_iter().enumerate() {
        let mut cursors = streams.map(|(start, _)| start);
        for (block, &classes) in blocks.iter().zip(&*classes) {
            let class = usize::from(class_of[usize::from(classes)]);
            let half = |at: usize| u64::from(block[at]) | u64::from(block[at + 1]) << 32;
            let (low, high) = (half(channel * 4), half(channel * 4 + 2));
            let to = &mut scratch.bytes[cursors[class]..][..GROUP];
            to[..8].copy_from_slice(&PACKINGS[class].pack(low, high).to_le_bytes());
            to[8..].copy_from_slice(&high.to_le_bytes());
            cursors[class] += SIZES[class];
        }
        for (start, end) in streams {
            write_stream(writer, &scratch.bytes[start..end]);
        }
    }
}

/// Reads `count` residuals into `scratch.words`.
pub(super) fn read(
    level: Level,
    count: usize,
    scratch: &mut LiteralScratch,
    reader: &mut ByteReader,
) -> Option<()> {
    let groups = count.div_ceil(GROUP);
    let blocks: &mut [GroupWords] = &mut scratch.words.as_chunks_mut().0[..groups];
    let classes = &mut scratch.classes[..groups];
    read_stream(reader, classes)?;
    for (channel, (class_of, streams)) in layouts(classes).into_iter().enumerate() {
        for (start, end) in streams {
            read_stream(reader, &mut scratch.bytes[start..end])?;
        }
        let mut cursors = streams.map(|(start, _)| start);
        for (block, &classes) in blocks.iter_mut().zip(&*classes) {
            let class = usize::from(class_of[usize::from(classes)]);
            let from = scratch.bytes[cursors[class]..][..GROUP].as_chunks().0;
            let (low, high) =
                PACKINGS[class].unpack(u64::from_le_bytes(from[0]), u64::from_le_bytes(from[1]));
            let plane = [low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32];
            block[channel * 4..][..4].copy_from_slice(&plane);
            cursors[class] += SIZES[class];
        }
    }
    dispatch!(level, simd => from_planes(simd, blocks));
    Some(())
}

/// One channel's class for each group byte, and where each class's stream lies in the scratch.
type ChannelLayout = ([u8; 256], [(usize, usize); CLASSES]);

fn layouts(classes: &[u8]) -> [ChannelLayout; 3] {
    let counts = super::huffman::histogram(classes);
    PLACES.map(|place| {
        let class_of: [u8; 256] = std::array::from_fn(|byte| (byte / place % CLASSES) as u8);
        let mut lens = [0; CLASSES];
        for (&class, count) in class_of.iter().zip(counts) {
            lens[usize::from(class)] += count as usize * SIZES[usize::from(class)];
        }
        // A group is always copied as sixteen bytes, even if it packs into fewer. So each stream is
        // followed by that much padding.
        let mut next = 0;
        let streams = lens.map(|len| {
            next += len + GROUP;
            (next - len - GROUP, next - GROUP)
        });
        (class_of, streams)
    })
}

/// How a class is bit-packed, as masks and factors. The class is too unpredictable to branch on,
/// so every class runs the same arithmetic.
struct BitPacking {
    /// Multiplies the high half into the free bits of the low one. Zero keeps it apart.
    high_scale: u64,
    /// All ones if the result is packed a second time, into four bytes.
    twice: u64,
    /// The bits of each residual.
    mask: u64,
    /// All ones if the high half is stored apart.
    apart: u64,
}

const BYTES: u64 = 0x0101_0101_0101_0101;
const NONE: BitPacking = BitPacking { high_scale: 0, twice: 0, mask: 0, apart: 0 };
const FOURS: BitPacking = BitPacking { high_scale: 4, twice: !0, mask: 3 * BYTES, apart: 0 };
const PAIRS: BitPacking = BitPacking { high_scale: 16, twice: 0, mask: 15 * BYTES, apart: 0 };
const SINGLES: BitPacking = BitPacking { high_scale: 0, twice: 0, mask: !0, apart: !0 };
static PACKINGS: [BitPacking; CLASSES] = [NONE, FOURS, PAIRS, PAIRS, SINGLES, SINGLES];

impl BitPacking {
    #[inline(always)]
    fn pack(&self, low: u64, high: u64) -> u64 {
        let pairs = low | high.wrapping_mul(self.high_scale);
        pairs | (pairs >> 32 << 4) & self.twice
    }

    #[inline(always)]
    fn unpack(&self, first: u64, second: u64) -> (u64, u64) {
        let spread = first & 0x0F0F_0F0F | (first & 0xF0F0_F0F0) << 28;
        let pairs = spread & self.twice | first & !self.twice;
        let high = pairs >> (4 - (self.twice & 2)) & self.mask;
        (pairs & self.mask, second & self.apart | high & !self.apart)
    }
}

/// Splits each block into channels, zigzag codes them, and finds their classes.
#[inline(always)]
fn to_planes<S: Simd>(simd: S, blocks: &mut [GroupWords], classes: &mut [u8]) {
    for (block, classes) in blocks.iter_mut().zip(classes) {
        let bytes = block.map(u32::to_le_bytes);
        let planes = u8x16::load_four_interleaved(simd, bytes.as_flattened());
        *classes = 0;
        for channel in 0..3 {
            let plane = planes[channel].swizzle_dyn_within_blocks(SHUFFLE);
            let negative = i8x16::from_bytes(plane).simd_lt(0);
            let zigzag = negative.select(!(plane + plane), plane + plane);
            *classes += CLASS_OF[usize::from(zigzag.reduce_max())] * PLACES[channel] as u8;
            u32x4::from_bytes(zigzag).store_slice(&mut block[channel * 4..][..4]);
        }
    }
}

#[inline(always)]
fn from_planes<S: Simd>(simd: S, blocks: &mut [GroupWords]) {
    for block in blocks {
        let zero = u8x16::splat(simd, 0);
        let mut planes = [zero; 4];
        for channel in 0..3 {
            let zigzag = u32x4::from_slice(simd, &block[channel * 4..][..4]).to_bytes();
            let halved = (u64x2::from_bytes(zigzag) >> 1).to_bytes() & 0x7F;
            planes[channel] = (halved ^ (zero - (zigzag & 1))).swizzle_dyn_within_blocks(UNSHUFFLE);
        }
        let mut bytes = [[0; 4]; GROUP];
        u8x16::store_four_interleaved(planes, bytes.as_flattened_mut());
        *block = bytes.map(u32::from_le_bytes);
    }
}
