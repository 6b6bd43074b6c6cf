//! Literals of rich pictures: each pixel less a prediction from its neighbours.
//!
//! The prediction is the median of the left pixel, the one above, and the gradient
//! `left + above - corner`, which follows both edges and slopes.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32, u32x4, u32x8};

use super::{
    Scratch,
    canvas::Canvas,
    copies::Copies,
    matcher::load,
    residuals,
    stream::{Reader, Writer},
};

pub(super) fn encode(
    level: Level,
    canvas: &Canvas,
    copies: &Copies,
    scratch: &mut Scratch,
    writer: &mut Writer,
) {
    let count = dispatch!(level, simd => subtract(simd, canvas, copies, &mut scratch.words));
    residuals::write(level, count, scratch, writer);
}

pub(super) fn decode(
    level: Level,
    reader: &mut Reader,
    canvas: &mut Canvas,
    copies: &Copies,
    scratch: &mut Scratch,
) -> Option<()> {
    residuals::read(level, copies.literal_count(), scratch, reader)?;
    dispatch!(level, simd => add(simd, canvas, copies, &scratch.words));
    Some(())
}

/// Writes each literal's residual, and returns their count.
#[inline(always)]
pub(super) fn subtract<S: Simd>(
    simd: S,
    canvas: &Canvas,
    copies: &Copies,
    residuals: &mut [u32],
) -> usize {
    let (words, up) = (&canvas.words[..], canvas.up());
    let mut count = 0;
    for (run, _) in copies.runs(canvas.start()) {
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
fn add<S: Simd>(simd: S, canvas: &mut Canvas, copies: &Copies, mut residuals: &[u32]) {
    let (up, start) = (canvas.up(), canvas.start());
    let words = &mut canvas.words[..];
    for (run, step) in copies.runs(start) {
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
        step.copy(words, run.end);
    }
}

#[inline(always)]
fn channels<S: Simd>(simd: S, word: u32) -> u8x16<S> {
    u32x4::splat(simd, word).to_bytes()
}
