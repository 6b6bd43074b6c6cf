//! The memory that the encoder and the decoder work in.
//!
//! As in any LZ77, the *window* is the data that a match may refer to. Here it holds the previous
//! frame and the current one in a single array, so that a match is just a distance and a length.

use fearless_simd::{prelude::*, u32x8};

/// The pixels in one SIMD vector.
pub(super) const LANES: usize = 8;
/// Spare elements at the end of a buffer, so that loops can work in whole vectors.
pub(super) const PADDING: usize = 128;

/// Pixels as words: the previous frame, a zero row, the current frame, and padding.
///
/// A pixel's left neighbour is the word before it even at the start of a row, and the zero row
/// lies above the first, so no loop has an edge to treat specially.
#[derive(Default)]
pub(super) struct PixelWindow {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) words: Vec<u32>,
}

impl PixelWindow {
    /// Returns whether the size changed.
    pub(super) fn resize(&mut self, width: u32, height: u32) -> bool {
        let resized = (self.width, self.height) != (width, height);
        if resized {
            *self = Self { width, height, words: Vec::new() };
            self.words = vec![0; self.end() + PADDING];
        }
        resized
    }

    /// Makes the current frame the previous one, a row at a time, and yields each row to be
    /// overwritten while it is in the cache. For a key frame the previous frame is zeroed instead,
    /// since a key frame must unpack the same whatever came before it.
    pub(super) fn advance(&mut self, is_key: bool) -> impl Iterator<Item = &mut [u32]> {
        let (up, start, len) = (self.up(), self.start(), self.len());
        let (previous, current) = self.words.split_at_mut(start);
        current[..len].chunks_exact_mut(up).zip(previous.chunks_exact_mut(up)).map(
            move |(row, previous)| {
                if is_key {
                    previous.fill(0)
                } else {
                    previous.copy_from_slice(row)
                }
                row
            },
        )
    }

    pub(super) fn len(&self) -> usize {
        self.up() * self.height as usize
    }

    /// The distance to the pixel above.
    pub(super) fn up(&self) -> usize {
        self.width as usize
    }

    /// Where the current frame starts, and so also the distance to the same pixel a frame ago.
    pub(super) fn start(&self) -> usize {
        self.len() + self.up() + 1
    }

    pub(super) fn end(&self) -> usize {
        self.start() + self.len()
    }

    pub(super) fn pixels(&self) -> &[u32] {
        &self.words[self.start()..self.end()]
    }

    #[cfg(test)]
    pub(super) fn pixels_mut(&mut self) -> &mut [u32] {
        let current = self.start()..self.end();
        &mut self.words[current]
    }
}

/// The vector of words that starts at `at`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[u32], at: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &words[at..at + LANES])
}

/// Memory that the literal coders work in, in both directions.
#[derive(Default)]
pub(super) struct LiteralScratch {
    /// A residual or a colour for each literal.
    pub(super) words: Vec<u32>,
    /// The stream that is being written or read.
    pub(super) bytes: Vec<u8>,
    /// A byte for each group of literals, which says how they are coded.
    pub(super) classes: Vec<u8>,
}

impl LiteralScratch {
    pub(super) fn new(pixels: usize) -> Self {
        Self {
            words: vec![0; pixels + PADDING],
            bytes: vec![0; pixels + 2 * PADDING],
            classes: vec![0; pixels / 4 + PADDING],
        }
    }
}
