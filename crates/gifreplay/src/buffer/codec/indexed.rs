//! Literals of pictures with few colours, where most pixels equal a neighbour exactly.
//!
//! Two bits say where a pixel comes from: the left, above, the previous frame, or a list of misses.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    Scratch,
    canvas::Canvas,
    colour::{ColourSet, hash},
    copies::Copies,
    matcher::load,
    ranks::{NEW, Ranks},
    stream::{Reader, Writer},
};

const SAMPLES: usize = 1024;
/// A little past what the dictionary holds, since colours come in patches.
const MOST_DISTINCT: usize = 320;
/// Pixels to a byte of sources. The low half holds each one's low bit.
const QUAD: usize = 4;

/// Whether a sample of the literals has few enough colours.
pub(super) fn suits(canvas: &Canvas, copies: &Copies, colours: &mut ColourSet) -> bool {
    let stride = copies.literal_count().div_ceil(SAMPLES);
    let (mut skip, mut samples, mut distinct) = (0, 0, 0);
    colours.clear();
    for (run, _) in copies.runs(canvas.start()) {
        while skip < run.len() {
            distinct = colours.insert(canvas.words[run.start + skip]);
            // Uneven steps, which no grid in the picture can line up with.
            skip += 1 + stride / 2 + stride * hash(samples as u32, 8) / 256;
            samples += 1;
        }
        skip -= run.len();
    }
    distinct <= MOST_DISTINCT && distinct * 2 <= samples
}

/// Writes nothing and returns false if there prove to be too many colours.
pub(super) fn encode(
    level: Level,
    canvas: &Canvas,
    copies: &Copies,
    ranks: &mut Ranks,
    scratch: &mut Scratch,
    writer: &mut Writer,
) -> bool {
    let (quads, misses) = dispatch!(level, simd => classify(simd, canvas, copies, scratch));
    let Scratch { words, bytes, classes } = scratch;
    let new = ranks.encode(&mut words[..misses], &mut bytes[..misses]);
    if quads + misses + 3 * new > 3 * copies.literal_count() {
        return false;
    }
    writer.stream(&classes[..quads]);
    writer.stream(&bytes[..misses]);
    for shift in [0, 8, 16] {
        for (byte, colour) in bytes.iter_mut().zip(&words[..new]) {
            *byte = (colour >> shift) as u8;
        }
        writer.stream(&bytes[..new]);
    }
    true
}

/// Fills `scratch` with the bytes of sources and the colours of the misses, and counts both.
#[inline(always)]
fn classify<S: Simd>(
    simd: S,
    canvas: &Canvas,
    copies: &Copies,
    scratch: &mut Scratch,
) -> (usize, usize) {
    let (words, up, still) = (&canvas.words[..], canvas.up(), canvas.start());
    let (sources, colours) = (&mut scratch.classes[..], &mut scratch.words[..]);
    let (mut quads, mut misses) = (0, 0);
    for (run, _) in copies.runs(still) {
        for at in run.clone().step_by(8) {
            let here = load(simd, words, at);
            let len = (run.end - at).min(8);
            // Pixels past the end of the run count as repeats of the left.
            let not_left = !here.simd_eq(load(simd, words, at - 1)).to_bitmask() & ((1 << len) - 1);
            let above = here.simd_eq(load(simd, words, at - up)).to_bitmask();
            let before = here.simd_eq(load(simd, words, at - still)).to_bitmask();
            let (low, high) = (not_left & (above | !before), not_left & !above);
            sources[quads..quads + 2]
                .copy_from_slice(&[(low & 15 | high << 4) as u8, (low >> 4 | high & 0xF0) as u8]);
            quads += len.div_ceil(QUAD);

            let (to, mut kept) = (&mut colours[misses..misses + 8], 0);
            for (lane, &colour) in words[at..at + 8].iter().enumerate() {
                to[kept & 7] = colour;
                kept += ((low & high) >> lane & 1) as usize;
            }
            misses += kept;
        }
    }
    (quads, misses)
}

pub(super) fn decode(
    reader: &mut Reader,
    canvas: &mut Canvas,
    copies: &Copies,
    ranks: &mut Ranks,
    scratch: &mut Scratch,
) -> Option<()> {
    let quads = copies.steps.iter().map(|step| (step.literals as usize).div_ceil(QUAD)).sum();
    let sources = scratch.classes.get_mut(..quads)?;
    reader.stream(sources)?;
    let misses = sources.iter().map(|quad| (quad & quad >> 4).count_ones() as usize).sum();
    let miss_ranks = scratch.bytes.get_mut(..misses).filter(|_| misses <= canvas.len())?;
    reader.stream(miss_ranks)?;
    let new = miss_ranks.iter().filter(|&&rank| rank == NEW).count();
    let mut channels = [(); 3].map(|()| vec![0; new]);
    for channel in &mut channels {
        reader.stream(channel)?;
    }
    let new = (0..new)
        .map(|at| u32::from_le_bytes([channels[0][at], channels[1][at], channels[2][at], 0]));
    ranks.decode(miss_ranks, new, &mut scratch.words);

    let (up, still) = (canvas.up(), canvas.start());
    let (words, colours) = (&mut canvas.words[..], &scratch.words[..]);
    let (mut sources, mut next_miss) = (sources.iter(), 0);
    for (run, step) in copies.runs(still) {
        let mut colour = words[run.start - 1];
        for (first, &quad) in run.clone().step_by(QUAD).zip(&mut sources) {
            for lane in 0..QUAD {
                let (at, low, high) = (first + lane, quad >> lane & 1 != 0, quad >> lane & 16 != 0);
                let select = std::hint::select_unpredictable::<u32>;
                let far = select(low, colours[next_miss], words[at - still]);
                let other = select(high, far, words[at - up]);
                colour = select(low | high, other, colour);
                next_miss += usize::from(low & high);
                words[at] = colour;
            }
        }
        step.copy(words, run.end);
    }
    Some(())
}
