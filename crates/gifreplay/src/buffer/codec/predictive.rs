//! Codes the literals of true-colour pictures, each as its *residual*: the pixel less a prediction.
//!
//! The prediction is the median of the left pixel, the one above, and the gradient
//! `left + above - corner`. This is JPEG-LS's median edge detector, and follows both edges and slopes.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32, u32x4, u32x8};

use super::{
    bytes::{ByteReader, ByteWriter},
    residuals,
    sequences::Sequences,
    window::{LiteralScratch, PixelWindow, load},
};

pub(super) fn encode(
    level: Level,
    window: &PixelWindow,
    sequences: &Sequences,
    scratch: &mut LiteralScratch,
    writer: &mut ByteWriter,
) {
    let count = dispatch!(level, simd => subtract(simd, window, sequences, &mut scratch.words));
    residuals::write(level, count, scratch, writer);
}

pub(super) fn decode(
    level: Level,
    reader: &mut ByteReader,
    window: &mut PixelWindow,
    sequences: &Sequences,
    scratch: &mut LiteralScratch,
) -> Option<()> {
    residuals::read(level, sequences.literal_count(), scratch, reader)?;
    dispatch!(level, simd => add(simd, window, sequences, &scratch.words));
    Some(())
}

/// Writes each literal's residual, and returns their count.
#[inline(always)]
pub(super) fn subtract<S: Simd>(
    simd: S,
    window: &PixelWindow,
    sequences: &Sequences,
    residuals: &mut [u32],
) -> usize {
    let (words, up) = (&window.words[..], window.up());
    let mut count = 0;
    for (run, _) in sequences.runs(window.start()) {
        for (at, to) in run.clone().step_by(8).zip((count..).step_by(8)) {
            let (row, row_above) = (&words[at - 1..at + 8], &words[at - up - 1..at - up + 8]);
            let left: u8x32<S> = load(simd, row, 0).to_bytes();
            let (corner, above) =
                (load(simd, row_above, 0).to_bytes(), load(simd, row_above, 1).to_bytes());
            let prediction = left + above - left.max(above.min(corner)).min(above.max(corner));
            let residual = load(simd, row, 1).to_bytes() - prediction;
            u32x8::from_bytes(residual).store_slice(&mut residuals[to..to + 8]);
        }
        count += run.len();
    }
    count
}

/// Rebuilds the frame. Each pixel needs the one before, so only its channels go in parallel.
#[inline(always)]
fn add<S: Simd>(simd: S, window: &mut PixelWindow, sequences: &Sequences, mut residuals: &[u32]) {
    let (up, start) = (window.up(), window.start());
    let words = &mut window.words[..];
    for (run, sequence) in sequences.runs(start) {
        let mut left = channels(simd, words[run.start - 1]);
        let mut corner = channels(simd, words[run.start - up - 1]);
        // A row at a time, so that the pixels above are a separate slice.
        for at in run.clone().step_by(up) {
            let (done, row) = words[..run.end.min(at + up)].split_at_mut(at);
            let (these, rest) = residuals.split_at(row.len());
            for ((word, &above), &residual) in row.iter_mut().zip(&done[at - up..]).zip(these) {
                let above = channels(simd, above);
                let median = left.max(above.min(corner)).min(above.max(corner));
                left = left + (above + channels(simd, residual)) - median;
                corner = above;
                *word = u32x4::from_bytes(left)[0];
            }
            residuals = rest;
        }
        sequence.copy_match(words, run.end);
    }
}

/// With a splat, wasm would pass each pixel to the next through an integer register.
#[inline(always)]
fn channels<S: Simd>(simd: S, word: u32) -> u8x16<S> {
    u32x4::load_array(simd, [word, 0, 0, 0]).to_bytes()
}
