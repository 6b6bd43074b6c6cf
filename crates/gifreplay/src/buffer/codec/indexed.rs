//! Codes the literals of pictures with few colours, where most pixels equal a neighbour exactly.
//!
//! Each literal gets a two-bit *source*: it equals the pixel to the left (0), the one above (1) or
//! the same pixel of the previous frame (2), or it is a *miss* (3). The colours of the misses are
//! then coded by [`Ranks`].

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    bytes::{ByteReader, ByteWriter},
    colour::{ColourCounter, hash},
    entropy::{read_stream, write_stream},
    sequences::Sequences,
    window::{LiteralScratch, PixelWindow, load},
};

/// About how many literals are sampled to choose a coder.
const SAMPLES: usize = 1024;
/// The most colours that the sample may have. It is a little more than the dictionary's 255, since
/// colours come in patches and are not all needed at once.
const MOST_DISTINCT: usize = 320;
/// A byte holds the sources of this many pixels: their low bits in its low half, and their high
/// bits in its high half.
const QUAD: usize = 4;

/// The rank of a colour that is not in the dictionary. The colour replaces the oldest entry.
const NEW: u8 = 255;
const LOOKUP_BITS: u32 = 13;
/// The memory that [`Ranks`] takes.
pub(super) const RANKS_BYTES: u64 = (2 << 16) + (2 << LOOKUP_BITS) + 2048;

/// Whether a sample of the literals has few enough colours for this coder.
pub(super) fn suits(
    window: &PixelWindow,
    sequences: &Sequences,
    colours: &mut ColourCounter,
) -> bool {
    let stride = sequences.literal_count().div_ceil(SAMPLES);
    let (mut skip, mut samples, mut distinct) = (0, 0, 0);
    colours.clear();
    for (run, _) in sequences.runs(window.start()) {
        while skip < run.len() {
            distinct = colours.insert(window.words[run.start + skip]);
            // Uneven strides, which no grid in the picture can line up with.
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
    window: &PixelWindow,
    sequences: &Sequences,
    ranks: &mut Ranks,
    scratch: &mut LiteralScratch,
    writer: &mut ByteWriter,
) -> bool {
    let (quads, misses) = dispatch!(level, simd => classify(simd, window, sequences, scratch));
    let LiteralScratch { words, bytes, classes } = scratch;
    let new = ranks.encode(&mut words[..misses], &mut bytes[..misses]);
    if quads + misses + 3 * new > 3 * sequences.literal_count() {
        return false;
    }
    write_stream(writer, &classes[..quads]);
    write_stream(writer, &bytes[..misses]);
    for shift in [0, 8, 16] {
        for (byte, colour) in bytes.iter_mut().zip(&words[..new]) {
            *byte = (colour >> shift) as u8;
        }
        write_stream(writer, &bytes[..new]);
    }
    true
}

/// Fills `scratch` with the bytes of sources and the colours of the misses, and counts both.
#[inline(always)]
fn classify<S: Simd>(
    simd: S,
    window: &PixelWindow,
    sequences: &Sequences,
    scratch: &mut LiteralScratch,
) -> (usize, usize) {
    let (words, up, still) = (&window.words[..], window.up(), window.start());
    let (sources, colours) = (&mut scratch.classes[..], &mut scratch.words[..]);
    let (mut quads, mut misses) = (0, 0);
    for (run, _) in sequences.runs(still) {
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
    reader: &mut ByteReader,
    window: &mut PixelWindow,
    sequences: &Sequences,
    ranks: &mut Ranks,
    scratch: &mut LiteralScratch,
) -> Option<()> {
    let quads =
        sequences.list.iter().map(|sequence| (sequence.literals as usize).div_ceil(QUAD)).sum();
    let sources = scratch.classes.get_mut(..quads)?;
    read_stream(reader, sources)?;
    let misses = sources.iter().map(|quad| (quad & quad >> 4).count_ones() as usize).sum();
    let miss_ranks = scratch.bytes.get_mut(..misses).filter(|_| misses <= window.len())?;
    read_stream(reader, miss_ranks)?;
    let new = miss_ranks.iter().filter(|&&rank| rank == NEW).count();
    let mut channels = [(); 3].map(|()| vec![0; new]);
    for channel in &mut channels {
        read_stream(reader, channel)?;
    }
    let new = (0..new)
        .map(|at| u32::from_le_bytes([channels[0][at], channels[1][at], channels[2][at], 0]));
    ranks.decode(miss_ranks, new, &mut scratch.words);

    let (up, still) = (window.up(), window.start());
    let (words, colours) = (&mut window.words[..], &scratch.words[..]);
    let (mut sources, mut next_miss) = (sources.iter(), 0);
    for (run, sequence) in sequences.runs(still) {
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
        sequence.copy_match(words, run.end);
    }
    Some(())
}

/// Codes colours by a variant of move-to-front, with the colour before as the context.
///
/// A dictionary gives numbers to up to 255 colours. For each of those, a list holds every number,
/// with the usual successors first. A colour is coded as its *rank*, which is its place in that
/// list. All of this lasts until the next key frame.
pub(super) struct Ranks {
    /// Whether the tables must be cleared before their next use. Most true-colour frames reset them
    /// and never use them, so clearing is put off.
    is_stale: bool,
    colours: [u32; 256],
    oldest: u8,
    /// By a colour's hash, the last two numbers given out. If a third colour has the same hash, the
    /// first is forgotten and is simply added again when it returns.
    lookup: Vec<[u8; 2]>,
    /// For each number, its list of successors, and the inverse of that list: each number's rank.
    lists: Vec<[[u8; 256]; 2]>,
}

impl Default for Ranks {
    fn default() -> Self {
        Self { is_stale: true, colours: [0; 256], oldest: 0, lookup: Vec::new(), lists: Vec::new() }
    }
}

impl Ranks {
    pub(super) fn reset(&mut self) {
        self.is_stale = true;
    }

    fn refresh(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            (self.colours, self.oldest) = ([u32::MAX; 256], 0);
            self.lookup.resize(1 << LOOKUP_BITS, [0; 2]);
            self.lists.clear();
            self.lists.resize(256, [std::array::from_fn(|rank| rank as u8); 2]);
        }
    }

    /// Gives `colour` the oldest number.
    fn add(&mut self, colour: u32) -> u8 {
        let number = self.oldest;
        self.oldest = (number + 1) % NEW;
        self.colours[usize::from(number)] = colour;
        number
    }

    /// Fills `ranks`, moves the new colours to the front of `colours`, and counts those.
    fn encode(&mut self, colours: &mut [u32], ranks: &mut [u8]) -> usize {
        self.refresh();
        let (mut previous, mut new_count) = (0, 0);
        for (at, rank) in ranks.iter_mut().enumerate() {
            let colour = colours[at];
            let slot = hash(colour, LOOKUP_BITS);
            let numbers = self.lookup[slot];
            if let Some(number) =
                numbers.into_iter().find(|&n| self.colours[usize::from(n)] == colour)
            {
                let [numbers, ranks] = &mut self.lists[usize::from(previous)];
                *rank = ranks[usize::from(number)];
                let (ahead, displaced) = promote(numbers, *rank);
                (ranks[usize::from(displaced)], ranks[usize::from(number)]) = (*rank, ahead);
                previous = number;
            } else {
                (*rank, previous) = (NEW, self.add(colour));
                self.lookup[slot] = [previous, numbers[0]];
                colours[new_count] = colour;
                new_count += 1;
            }
        }
        new_count
    }

    fn decode(&mut self, ranks: &[u8], mut new: impl Iterator<Item = u32>, colours: &mut [u32]) {
        self.refresh();
        let mut number = 0;
        for (colour, &rank) in colours.iter_mut().zip(ranks) {
            if rank == NEW {
                number = self.add(new.next().unwrap_or_default());
            } else {
                let [numbers, _] = &mut self.lists[usize::from(number)];
                number = numbers[usize::from(rank)];
                promote(numbers, rank);
            }
            *colour = self.colours[usize::from(number)];
        }
    }
}

/// Moves the number at `rank` halfway to the front. Returns its new rank and the number it displaced.
#[inline(always)]
fn promote(numbers: &mut [u8; 256], rank: u8) -> (u8, u8) {
    let ahead = rank / 2;
    let displaced = numbers[usize::from(ahead)];
    numbers.swap(usize::from(ahead), usize::from(rank));
    (ahead, displaced)
}
