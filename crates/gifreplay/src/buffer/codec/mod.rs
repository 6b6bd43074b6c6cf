//! Turns a frame into bytes and back.
//!
//! A frame is split into copies and literal runs. A copy repeats earlier pixels of this frame or the
//! one before, which covers still, scrolling and tiled pictures. The literals are coded in one of two
//! ways: as differences from their neighbours (`smooth`), or as repeats and colour numbers (`indexed`).
//! Each of these steps yields streams of bytes, and `stream` compresses those.

mod canvas;
mod colour;
mod copies;
mod huffman;
mod indexed;
mod matcher;
mod ranks;
mod residuals;
mod smooth;
mod stream;
#[cfg(test)]
mod tests;
#[cfg(feature = "zstd")]
mod zstd;

use fearless_simd::Level;

pub(crate) use self::colour::COMPACT_MAX_ERROR;
use self::{
    canvas::Canvas,
    colour::{ColourSet, Precision},
    copies::Copies,
    matcher::Matcher,
    ranks::Ranks,
    stream::{Reader, Writer},
};
use crate::{
    error::{Error, Result},
    frame::{Frame, Image},
};

const KEY: u8 = 1;
const COMPACT: u8 = 2;
const INDEXED: u8 = 4;

/// A chain ends once unpacking it costs as much as this many frames of literals, to keep scrubbing quick.
const CHAIN_WORK: usize = 5;
/// A copied pixel costs this many times less to unpack than a literal.
const COPY_SPEEDUP: usize = 6;
/// Room past the end of a buffer, for loops that work in whole vectors.
const SLACK: usize = 128;

/// A packed frame, still in the encoder's memory.
pub(crate) struct Encoded<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) portable_len: usize,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) is_key: bool,
}

/// Memory that the literal coders work in, in both directions.
#[derive(Default)]
struct Scratch {
    words: Vec<u32>,
    bytes: Vec<u8>,
    classes: Vec<u8>,
}

impl Scratch {
    fn new(pixels: usize) -> Self {
        Self {
            words: vec![0; pixels + SLACK],
            bytes: vec![0; pixels + 2 * SLACK],
            classes: vec![0; pixels / 4 + SLACK],
        }
    }
}

pub(crate) struct FrameEncoder {
    level: Level,
    compact: bool,
    canvas: Canvas,
    matcher: Matcher,
    copies: Copies,
    colours: ColourSet,
    ranks: Ranks,
    scratch: Scratch,
    writer: Writer,
    chain_work: usize,
}

impl FrameEncoder {
    /// Allocates little until the first frame.
    pub(crate) fn new(compact: bool) -> Self {
        Self {
            level: Level::new(),
            compact,
            canvas: Canvas::default(),
            matcher: Matcher::default(),
            copies: Copies::default(),
            colours: ColourSet::default(),
            ranks: Ranks::default(),
            scratch: Scratch::default(),
            writer: Writer::default(),
            chain_work: 0,
        }
    }

    /// An upper bound on what packing frames of this size allocates.
    pub(crate) fn working_bytes(width: u32, height: u32) -> u64 {
        let pixels = u64::from(width) * u64::from(height);
        // Two frames 8, scratch 5.25, copies 1.5 and the hash table at most 1.
        let by_size = pixels * 63 / 4 + u64::from(width) * 8;
        by_size + Self::max_packed_bytes(pixels) + ranks::BYTES + stream::WORKING_BYTES + (40 << 10)
    }

    /// The size of noise: 3 bytes a pixel, and what describes them.
    pub(crate) fn max_packed_bytes(pixels: u64) -> u64 {
        pixels * 25 / 8 + 2048
    }

    /// Packs an RGBA frame. It is predicted from the one before, unless it comes out as a key frame.
    pub(crate) fn encode(&mut self, frame: Frame, wants_key: bool) -> Encoded<'_> {
        let (level, width, height) = (self.level, frame.width(), frame.height());
        let pixels = width as usize * height as usize;
        let resized = self.canvas.resize(width, height);
        if resized {
            self.matcher = Matcher::new(width as usize, pixels);
            self.copies = Copies::new(pixels);
            self.scratch = Scratch::new(pixels);
            self.writer = Writer::new(Self::max_packed_bytes(pixels as u64) as usize);
        }
        let is_key = wants_key || resized || self.chain_work >= CHAIN_WORK * pixels;
        if is_key {
            self.chain_work = 0;
            self.ranks.reset();
        }
        let is_compact = self.compact && !self.colours.is_palettised(level, frame);
        Precision::new(is_compact).load(level, frame, self.canvas.advance(is_key));

        let Self { canvas, copies, scratch, writer, .. } = self;
        self.matcher.find(level, canvas, is_key, copies);
        let literals = copies.literal_count();
        self.chain_work += literals + pixels.div_ceil(COPY_SPEEDUP);
        let suits = indexed::suits(canvas, copies, &mut self.colours);
        self.matcher.expect_cheap_literals(suits);

        let flag = |flag, is_set| if is_set { flag } else { 0 };
        writer.start(flag(KEY, is_key) | flag(COMPACT, is_compact));
        copies.write(&mut scratch.bytes, writer);
        if suits && indexed::encode(level, canvas, copies, &mut self.ranks, scratch, writer) {
            writer.add_flag(INDEXED);
        } else {
            // A failed attempt has changed the ranks, and the decoder cannot know how.
            self.ranks.reset();
            smooth::encode(level, canvas, copies, scratch, writer);
        }
        Encoded {
            bytes: writer.bytes(),
            portable_len: writer.portable_len(),
            width,
            height,
            is_key,
        }
    }
}

pub(super) struct FrameDecoder {
    level: Level,
    precision: Precision,
    canvas: Canvas,
    copies: Copies,
    ranks: Ranks,
    scratch: Scratch,
}

impl Default for FrameDecoder {
    fn default() -> Self {
        Self {
            level: Level::new(),
            precision: Precision::Exact,
            canvas: Canvas::default(),
            copies: Copies::default(),
            ranks: Ranks::default(),
            scratch: Scratch::default(),
        }
    }
}

impl FrameDecoder {
    /// Takes the next frame of a chain, or a key frame.
    pub(super) fn decode(&mut self, bytes: &[u8], width: u32, height: u32) -> Result<()> {
        if self.canvas.resize(width, height) {
            self.scratch = Scratch::new(self.canvas.len());
        }
        self.read(Reader::new(bytes)).ok_or(Error::DamagedFrame)
    }

    /// Writes out the frame that was decoded last.
    pub(super) fn write_image(&self, image: &mut Image) {
        image.reshape(self.canvas.width, self.canvas.height);
        self.precision.store(self.level, self.canvas.pixels(), &mut image.pixels);
    }

    fn read(&mut self, mut reader: Reader) -> Option<()> {
        let Self { level, canvas, copies, ranks, scratch, .. } = self;
        let flags = reader.take(1)?[0];
        self.precision = Precision::new(flags & COMPACT != 0);
        canvas.advance(flags & KEY != 0).for_each(drop);
        if flags & KEY != 0 {
            ranks.reset();
        }
        copies.read(&mut reader, canvas, &mut scratch.bytes)?;
        if flags & INDEXED != 0 {
            indexed::decode(&mut reader, canvas, copies, ranks, scratch)
        } else {
            ranks.reset();
            smooth::decode(*level, &mut reader, canvas, copies, scratch)
        }
    }
}
