//! Lossless LZW for pixels that may each be written as either of two indices, such as a pixel's own
//! and the transparent one. It takes the longest string that any mix of them matches.

use super::{
    codes::CodeWriter,
    trie::{Edges, Trie},
};

/// How many matching strings are followed at once.
const MAX_MATCHES: usize = 6;

#[derive(Clone, Copy, Default)]
struct Match {
    code: u16,
    first: u8,
}

/// Each pixel is its preferred index, then the other (or the same again). Every index must fit in
/// `index_bits`, which is 2 to 8.
pub fn compress_choices(
    trie: &mut Trie,
    index_bits: u8,
    run_index: Option<u8>,
    mut pixels: &[[u8; 2]],
) -> Vec<u8> {
    let (mut edges, mut codes) = (trie.cleared(run_index), CodeWriter::new(index_bits));
    // The last string written, and the code that it will have with the next index added.
    let mut unfinished: Option<(u16, u16)> = None;
    while !pixels.is_empty() {
        let (mut found, mut length) = longest_match(&edges, pixels);
        if let Some((last, new)) = unfinished
            && edges.child(last, found.first).is_none()
        {
            edges.insert(last, found.first, new);
            // The search could not see the new string. A repeat of the last can grow into it, which
            // is how runs get long.
            if found.code == last
                && pixels.get(length).is_some_and(|next| next.contains(&found.first))
            {
                (found.code, length) = (new, length + 1);
            }
        }
        unfinished = codes.write(found.code).map(|new| (found.code, new));
        if unfinished.is_none() {
            edges.clear();
        }
        pixels = &pixels[length..];
    }
    codes.finish()
}

fn longest_match(edges: &Edges<'_>, pixels: &[[u8; 2]]) -> (Match, usize) {
    let mut matches = [Match::default(); MAX_MATCHES + 2];
    let [preferred, other] = pixels[0];
    matches[0] = Match { code: preferred.into(), first: preferred };
    matches[1] = Match { code: other.into(), first: other };
    let mut count = 1 + usize::from(preferred != other);
    for (length, &[preferred, other]) in pixels.iter().enumerate().skip(1) {
        let mut longer = [Match::default(); MAX_MATCHES + 2];
        let mut found = 0;
        for &Match { code, first } in &matches[..count] {
            for (index, allowed) in [(preferred, true), (other, other != preferred)] {
                let child = edges.child(code, index);
                longer[found] = Match { code: child.unwrap_or_default(), first };
                found += usize::from(allowed & child.is_some());
            }
            found = found.min(MAX_MATCHES);
        }
        if found == 0 {
            return (matches[0], length);
        }
        (matches, count) = (longer, found);
    }
    (matches[0], pixels.len())
}
