//! Lossless LZW.

use super::{
    codes::{CodeWriter, UNUSED_CODE},
    trie::{Edges, Tries},
};

const BATCH: usize = 512;
/// An image that takes fewer codes than this would lose too much by starting its dictionary again.
const WORTH_SPLITTING: usize = 30_000;

/// Compresses indices that each fit in `index_bits`, which is 2 to 8. `run_index` is the one that
/// is likely to come in long runs.
///
/// Each step through the trie waits for the last, so a busy image goes as several parts side by side.
pub fn compress(
    tries: &mut Tries,
    index_bits: u8,
    run_index: Option<u8>,
    indices: &[u8],
) -> Vec<u8> {
    let mut codes = CodeWriter::new(index_bits);
    let breaks =
        || indices.iter().zip(&indices[1..]).step_by(61).filter(|(a, b)| a != b).count() * 61;
    if indices.len() < WORTH_SPLITTING || breaks() < WORTH_SPLITTING {
        if let Some(whole) = Part::new(tries[0].cleared(run_index), &codes, indices) {
            codes.write_all(&whole.finish());
        }
        return codes.finish();
    }
    let mut slices = indices.chunks(indices.len().div_ceil(tries.len()));
    let parts =
        tries.each_mut().map(|trie| Part::new(trie.cleared(run_index), &codes, slices.next()?));
    if let [Some(a), Some(b), Some(c)] = parts {
        let mut parts = [a, b, c];
        while advance(parts.each_mut()) {}
        for (n, part) in parts.into_iter().enumerate() {
            if n > 0 {
                codes.clear();
            }
            codes.write_all(&part.finish());
        }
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
    fn new(edges: Edges<'a>, fresh: &CodeWriter, indices: &'a [u8]) -> Option<Self> {
        let (&first, left) = indices.split_first()?;
        let (first_code, codes) = (fresh.next_code(), Vec::with_capacity(indices.len() / 2));
        Some(Self { edges, left, string: first.into(), codes, first_code, next_code: first_code })
    }

    fn finish(mut self) -> Vec<u16> {
        while advance([&mut self]) {}
        self.codes.push(self.string);
        self.codes
    }
}

/// Takes a batch of indices from each part, or returns false if one has none left.
#[inline(always)]
fn advance<const N: usize>(parts: [&mut Part<'_>; N]) -> bool {
    // Few enough that a dictionary can fill only at the last of them.
    let room =
        |part: &&mut Part<'_>| part.left.len().min(usize::from(UNUSED_CODE - part.next_code) + 1);
    let length = parts.iter().map(room).fold(BATCH, usize::min);
    let batches = parts.each_ref().map(|part| &part.left[..length]);
    let mut strings = parts.each_ref().map(|part| part.string);
    let mut next_codes = parts.each_ref().map(|part| part.next_code);
    let mut ended = [[0; BATCH]; N];
    #[expect(clippy::needless_range_loop, reason = "it steps through every part's batch at once")]
    for at in 0..length {
        for n in 0..N {
            ended[n][usize::from(next_codes[n]) % BATCH] = strings[n];
            let is_new;
            (strings[n], is_new) =
                parts[n].edges.follow_or_insert(strings[n], batches[n][at], next_codes[n]);
            next_codes[n] += u16::from(is_new);
        }
    }
    for (n, part) in parts.into_iter().enumerate() {
        part.codes.extend(
            (part.next_code..next_codes[n]).map(|code| ended[n][usize::from(code) % BATCH]),
        );
        (part.left, part.string, part.next_code) =
            (&part.left[length..], strings[n], next_codes[n]);
        if part.next_code > UNUSED_CODE {
            part.edges.clear();
            part.next_code = part.first_code;
        }
    }
    length > 0
}
