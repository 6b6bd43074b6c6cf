//! Turns pixels into the codec's words and back, and counts colours.
//!
//! A word holds green, red less green, and blue less green. The differences vary far less than red
//! and blue do. This is lossless WebP's subtract-green transform. *Compact* mode also rounds all
//! three, which is the only loss outside lossy mode.

use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use crate::frame::{Frame, Pixel};

/// Compact mode rounds green to a multiple of this, and the differences to a multiple of the next.
/// Black and white stay exact and greys stay grey. No channel moves by more than 3, and rounding each
/// frame afresh means that no error builds up.
const GREEN_STEP: u32 = 3;
const DIFFERENCE_STEP: u32 = 5;

/// Added to each difference, so that values near zero do not wrap between 255 and 0. The median
/// predictor would take that for an edge.
const BIAS: u32 = 128;
const COLOUR_BITS: u32 = 0x00FF_FFFF;

#[derive(Clone, Copy)]
pub(super) enum Precision {
    Exact,
    Compact,
}

impl Precision {
    pub(super) fn new(is_compact: bool) -> Self {
        if is_compact { Self::Compact } else { Self::Exact }
    }

    pub(super) fn load<'a>(
        self,
        level: Level,
        frame: Frame,
        rows: impl Iterator<Item = &'a mut [u32]>,
    ) {
        for (row, words) in frame.rows().zip(rows) {
            let pairs = row.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel)).zip(words);
            dispatch!(level, _ => match self {
                Self::Exact => for (pixel, word) in pairs { *word = exact_word(pixel) },
                Self::Compact => for (pixel, word) in pairs { *word = compact_word(pixel) },
            });
        }
    }

    pub(super) fn store(self, level: Level, words: &[u32], pixels: &mut [Pixel]) {
        let pairs = words.iter().zip(pixels);
        dispatch!(level, _ => match self {
            Self::Exact => for (&word, pixel) in pairs { *pixel = exact_pixel(word).to_le_bytes() },
            Self::Compact => for (&word, pixel) in pairs { *pixel = compact_pixel(word).to_le_bytes() },
        });
    }
}

// These four work on whole words and have no branches, so that their loops vectorise.

#[inline(always)]
fn exact_word(pixel: u32) -> u32 {
    let green = pixel >> 8 & 0xFF;
    let differences = (pixel & 0x00FF_00FF) + (256 + BIAS) * 0x0001_0001 - (green | green << 16);
    differences & 0x00FF_00FF | green << 8
}

#[inline(always)]
fn exact_pixel(word: u32) -> u32 {
    let green = word >> 8 & 0xFF;
    let sums = (word & 0x00FF_00FF) + (256 - BIAS) * 0x0001_0001 + (green | green << 16);
    sums & 0x00FF_00FF | green << 8 | !COLOUR_BITS
}

#[inline(always)]
fn compact_word(pixel: u32) -> u32 {
    // Exact for every value that can occur, and cheaper than a division.
    let round = |value: u32, step: u32| ((value + step / 2) * (1u32 << 15).div_ceil(step)) >> 15;
    let green = pixel >> 8 & 0xFF;
    let difference =
        |channel: u32| round(channel + BIAS * DIFFERENCE_STEP - green, DIFFERENCE_STEP);
    difference(pixel & 0xFF) | round(green, GREEN_STEP) << 8 | difference(pixel >> 16 & 0xFF) << 16
}

#[inline(always)]
fn compact_pixel(word: u32) -> u32 {
    let green = (word >> 8 & 0xFF) * GREEN_STEP;
    let channel = |difference: u32| {
        let value = (green + difference * DIFFERENCE_STEP) as i32 - (BIAS * DIFFERENCE_STEP) as i32;
        value.clamp(0, 255) as u32
    };
    channel(word & 0xFF) | green << 8 | channel(word >> 16 & 0xFF) << 16 | !COLOUR_BITS
}

/// The top `bits` bits of a multiplicative hash.
#[inline(always)]
pub(super) fn hash(word: u32, bits: u32) -> usize {
    (word.wrapping_mul(0x9E37_79B1) >> (32 - bits)) as usize
}

/// Counts distinct colours, up to a few hundred, in a hash set with linear probing.
pub(super) struct ColourCounter {
    slots: Box<[u32; 1 << Self::BITS]>,
    len: usize,
}

impl Default for ColourCounter {
    fn default() -> Self {
        Self { slots: Box::new([0; 1 << Self::BITS]), len: 0 }
    }
}

impl ColourCounter {
    const BITS: u32 = 13;

    pub(super) fn clear(&mut self) {
        self.slots.fill(0);
        self.len = 0;
    }

    /// Returns the count so far. The caller stops long before the table is full.
    #[inline(always)]
    pub(super) fn insert(&mut self, colour: u32) -> usize {
        let colour = colour | !COLOUR_BITS;
        let mut at = hash(colour, Self::BITS);
        while self.slots[at] != colour {
            if self.slots[at] == 0 {
                self.slots[at] = colour;
                self.len += 1;
            } else {
                at = (at + 1) % self.slots.len();
            }
        }
        self.len
    }

    /// Whether an RGBA frame has at most 256 colours.
    pub(super) fn is_palettised(&mut self, level: Level, frame: Frame) -> bool {
        self.clear();
        let mut above: &[u8] = &[];
        frame.rows().all(|row| {
            dispatch!(level, simd => self.insert_row(simd, row, above));
            above = row;
            self.len <= 256
        })
    }

    #[inline(always)]
    fn insert_row<S: Simd>(&mut self, simd: S, row: &[u8], above: &[u8]) {
        for (at, pixels) in (0..).step_by(32).zip(row.chunks(32)) {
            if let (32, Some(above)) = (pixels.len(), above.get(at..at + 32)) {
                let load = |bytes| u32x8::from_bytes(SimdBase::from_slice(simd, bytes));
                if load(pixels).simd_eq(load(above)).all_true() {
                    continue;
                }
            }
            let colours =
                pixels.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel) | !COLOUR_BITS);
            let differences =
                colours.clone().map(|colour| self.slots[hash(colour, Self::BITS)] ^ colour);
            if differences.fold(0, |all, difference| all | difference) != 0 {
                for colour in colours {
                    self.insert(colour);
                }
            }
            if self.len > 256 {
                return;
            }
        }
    }
}
