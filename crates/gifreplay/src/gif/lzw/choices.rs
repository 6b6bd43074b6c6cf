//! Lossless LZW for pixels that may each be written as either of two indices, such as a pixel's own
//! and the transparent one. It takes the longest string that any mix of them matches.
//!
//! With *lookahead* (flexible parsing), it may end a string early if the next one then reaches further.

use super::{
    codes::CodeWriter,
    runs::{BLOCK, RunStrings, blocks_of_run},
    trie::{Capacity, EdgeLabel, TrieInUse, Tries},
};

/// Lookahead may end a string up to this many pixels early.
const MAX_SHORTENING: usize = 3;
/// Ending a string early adds a duplicate to the dictionary, so the next must reach this much further.
const MIN_GAIN: usize = 3;
/// Lookahead stops at a next string of this length, since a longer one is slow to measure and gains little.
const LONG_ENOUGH: usize = 32;

/// A string that matches the pixels so far, and its first index.
#[derive(Clone, Copy, Default)]
struct Match {
    code: u16,
    first: u8,
}

/// The best match of each of the last few lengths, at its length modulo their number.
type RecentMatches = [Match; MAX_SHORTENING + 1];

/// Each pixel is its preferred index, then the other (or the same again). Every index must fit in
/// `index_bits`, which is 2 to 8. Looking ahead saves a percent or two, in several times as long.
pub fn compress_choices(
    [main, overflow, ..]: &mut Tries,
    index_bits: u8,
    run_index: Option<u8>,
    mut pixels: &[[u8; 2]],
    looks_ahead: bool,
) -> Vec<u8> {
    let labels = EdgeLabel::all(Capacity::Large, run_index);
    let run_index = run_index.unwrap_or_default();
    let (main, overflow, runs) = (main.cleared(), overflow.cleared(), RunStrings::new(run_index));
    let mut strings = OverflowingTrie { main, overflow, labels, run_index, runs, longest_run: 1 };
    let mut codes = CodeWriter::new(index_bits);
    // The last string written, and the code that it will have with the next index added.
    let mut unfinished: Option<(u16, u16)> = None;
    while !pixels.is_empty() {
        if pixels[0][0] == run_index {
            let (main, label) = (&strings.main, labels[usize::from(run_index)]);
            strings.longest_run = strings.runs.longest(|code| main.child(code, label));
        }
        let (recent, mut length) = strings.longest(pixels);
        let is_repeat =
            unfinished.is_some_and(|(last, _)| last == recent[length % recent.len()].code);
        if looks_ahead && !is_repeat {
            length = strings.best_end(pixels, length);
        }
        let mut found = recent[length % recent.len()];
        if let Some((last, new)) = unfinished
            && strings.child(last, found.first).is_none()
        {
            strings.insert(last, found.first, new);
            // The search could not see the new string. A repeat of the last can grow into it, which
            // is how runs get long.
            if is_repeat && pixels.get(length).is_some_and(|next| next.contains(&found.first)) {
                (found.code, length) = (new, length + 1);
            }
        }
        unfinished = codes.write(found.code).map(|new| (found.code, new));
        if unfinished.is_none() {
            strings.main.clear();
            strings.overflow.clear();
            strings.runs.clear();
            strings.longest_run = 1;
        }
        pixels = &pixels[length..];
    }
    codes.finish()
}

/// A second trie takes the edges whose slots are taken in the first, so hardly a string is lost.
struct OverflowingTrie<'a> {
    main: TrieInUse<'a>,
    overflow: TrieInUse<'a>,
    labels: [EdgeLabel; 256],
    run_index: u8,
    runs: RunStrings,
    longest_run: usize,
}

impl OverflowingTrie<'_> {
    #[inline(always)]
    fn child(&self, node: u16, index: u8) -> Option<u16> {
        let label = self.labels[usize::from(index)];
        let child = self.main.child(node, label);
        let is_displaced = child.is_none() & !self.main.is_free(node, label);
        if is_displaced { self.overflow.child(node, label) } else { child }
    }

    /// A match with each of a pixel's indices added, where the dictionary has that.
    #[inline(always)]
    fn grown(&self, from: Match, [preferred, other]: [u8; 2]) -> (Option<Match>, Option<Match>) {
        let with_other = if other == preferred { None } else { self.child(from.code, other) };
        let to = |code| Match { code, ..from };
        (self.child(from.code, preferred).map(to), with_other.map(to))
    }

    fn insert(&mut self, node: u16, index: u8, code: u16) {
        let label = self.labels[usize::from(index)];
        let trie = if self.main.is_free(node, label) { &mut self.main } else { &mut self.overflow };
        trie.insert(node, label, code);
    }

    /// Where to end a string that could have `length` pixels, so that the next one reaches furthest.
    fn best_end(&self, pixels: &[[u8; 2]], length: usize) -> usize {
        let near = &pixels[..pixels.len().min(length + LONG_ENOUGH)];
        let reach = |end: usize| end + self.longest(&near[end..]).1;
        if length == 1 || length == near.len() {
            return length;
        }
        let (mut best, mut to_beat) = (length, reach(length) + MIN_GAIN - 1);
        for end in (length.saturating_sub(MAX_SHORTENING).max(1)..length).rev() {
            if to_beat < near.len()
                && let further = reach(end)
                && further > to_beat
            {
                (best, to_beat) = (end, further);
            }
        }
        best
    }

    /// It follows two matches at once. More gain little.
    fn longest(&self, pixels: &[[u8; 2]]) -> (RecentMatches, usize) {
        let [preferred, other] = pixels[0];
        let mut recent = RecentMatches::default();
        let mut best = Match { code: preferred.into(), first: preferred };
        let mut second = (preferred != other).then_some(Match { code: other.into(), first: other });
        let mut length = 1;
        if preferred == self.run_index && self.longest_run > BLOCK {
            let ahead = &pixels[..pixels.len().min(self.longest_run + BLOCK)];
            let run = blocks_of_run(ahead, |pixel| pixel[0] == self.run_index);
            // It stops short, to fill `recent`.
            length = run.min(self.longest_run).saturating_sub(MAX_SHORTENING).max(1);
            (best.code, second) = (self.runs.code(length), second.filter(|_| length == 1));
        }
        loop {
            recent[length % recent.len()] = best;
            let Some(&pixel) = pixels.get(length) else { return (recent, length) };
            let (a, b) = self.grown(best, pixel);
            (best, second) = match (a.or(b), a.and(b), second) {
                (Some(first), next @ Some(_), _) | (Some(first), next, None) => (first, next),
                (None, _, None) => return (recent, length),
                (first, _, Some(from)) => match (first, self.grown(from, pixel)) {
                    (Some(first), (c, d)) => (first, c.or(d)),
                    (None, (c, d)) => match c.or(d) {
                        Some(first) => (first, c.and(d)),
                        None => return (recent, length),
                    },
                },
            };
            length += 1;
        }
    }
}
