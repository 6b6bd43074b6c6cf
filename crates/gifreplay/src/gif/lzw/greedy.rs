//! Lossless LZW.

use super::{
    codes::{CodeWriter, UNUSED_CODE},
    trie::{Edges, PARTS, Place, Room, Trie, Tries},
};

const BATCH: usize = 256;
/// An image that takes fewer codes than this would lose too much by starting its dictionary again.
const WORTH_SPLITTING: usize = 30_000;

/// Compresses indices that each fit in `index_bits`, which is 2 to 8. `run_index` is the one that
/// is likely to come in long runs.
///
/// Each step through the trie waits for the last, so a busy image goes as several parts side by side.
pub fn compress(
    tries: &mut Tries,
    room: Room,
    index_bits: u8,
    run_index: Option<u8>,
    indices: &[u8],
) -> Vec<u8> {
    let mut codes = CodeWriter::new(index_bits);
    let breaks =
        || indices.iter().zip(&indices[1..]).step_by(61).filter(|(a, b)| a != b).count() * 61;
    let places = Place::all(room, run_index);
    if indices.len() < WORTH_SPLITTING || breaks() < WORTH_SPLITTING {
        if let Some(whole) = Part::new(&mut tries[0], &codes, indices) {
            codes.write_all(&whole.finish(&places));
        }
        return codes.finish();
    }
    let slices = indices.chunks(indices.len().div_ceil(PARTS));
    let mut parts: Vec<_> = tries
        .iter_mut()
        .zip(slices)
        .filter_map(|(trie, slice)| Part::new(trie, &codes, slice))
        .collect();
    if let Some(parts) = parts.first_chunk_mut::<PARTS>() {
        while advance(parts, &places) {}
    }
    for (n, part) in parts.into_iter().enumerate() {
        if n > 0 {
            codes.clear();
        }
        codes.write_all(&part.finish(&places));
    }
    codes.finish()
}

/// Indices that share a dictionary.
struct Part<'a> {
    edges: Edges<'a>,
    left: &'a [u8],
    string: u16,
    codes: Vec<u16>,
    first_code: u16,
    next_code: u16,
}

impl<'a> Part<'a> {
    fn new(trie: &'a mut Trie, fresh: &CodeWriter, indices: &'a [u8]) -> Option<Self> {
        let ((&first, left), edges) = (indices.split_first()?, trie.cleared());
        let (first_code, codes) = (fresh.next_code(), Vec::with_capacity(indices.len() / 2));
        Some(Self { edges, left, string: first.into(), codes, first_code, next_code: first_code })
    }

    fn finish(mut self, places: &[Place; 256]) -> Vec<u16> {
        while advance(std::array::from_mut(&mut self), places) {}
        self.codes.push(self.string);
        self.codes
    }
}

/// Takes a batch of indices from each part, or returns false if one has none left.
#[inline(always)]
fn advance<const N: usize>(parts: &mut [Part<'_>; N], places: &[Place; 256]) -> bool {
    // Few enough that a dictionary can fill only at the last of them.
    let room = |part: &Part<'_>| part.left.len().min(usize::from(UNUSED_CODE - part.next_code) + 1);
    let length = parts.iter().map(room).fold(BATCH, usize::min);
    // On the stack, these need no registers to point at them.
    let (mut batches, mut ended) = ([[0; BATCH]; N], [[0; BATCH]; N]);
    for (batch, part) in batches.iter_mut().zip(&*parts) {
        batch[..length].copy_from_slice(&part.left[..length]);
    }
    let mut strings = parts.each_ref().map(|part| u32::from(part.string));
    let mut next_codes = parts.each_ref().map(|part| part.edges.dated(part.next_code));
    for at in 0..length {
        for n in 0..N {
            ended[n][next_codes[n] as usize % BATCH] = strings[n] as u16;
            let edge = (batches[n][at], places[usize::from(batches[n][at])]);
            let (string, is_new) = parts[n].edges.follow_or_insert(strings[n], edge, next_codes[n]);
            (strings[n], next_codes[n]) = (string, next_codes[n] + u32::from(is_new));
        }
    }
    for (n, part) in parts.iter_mut().enumerate() {
        let (start, next_code) = (usize::from(part.next_code) % BATCH, next_codes[n] as u16);
        let count = usize::from(next_code - part.next_code);
        let before_wrap = count.min(BATCH - start);
        part.codes.extend_from_slice(&ended[n][start..][..before_wrap]);
        part.codes.extend_from_slice(&ended[n][..count - before_wrap]);
        (part.left, part.string, part.next_code) =
            (&part.left[length..], strings[n] as u16, next_code);
        if part.next_code > UNUSED_CODE {
            part.edges.clear();
            part.next_code = part.first_code;
        }
    }
    length > 0
}
