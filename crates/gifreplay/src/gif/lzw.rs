//! Lossless LZW.

use super::{codes::CodeWriter, trie::Trie};

/// Compresses indices as they come.
pub struct Lzw<'a> {
    trie: &'a mut Trie,
    codes: CodeWriter,
    string: Option<u16>,
}

impl<'a> Lzw<'a> {
    /// Every index must fit in `index_bits`, which is 2 to 8.
    pub fn new(trie: &'a mut Trie, index_bits: u8) -> Self {
        trie.clear();
        Self { trie, codes: CodeWriter::new(index_bits), string: None }
    }

    pub fn push(&mut self, indices: &[u8]) {
        let mut indices = indices.iter().copied();
        let Some(mut string) = self.string.or_else(|| indices.next().map(u16::from)) else {
            return;
        };
        for index in indices {
            let longer = self.trie.child(string, index);
            if longer != 0 {
                string = longer;
                continue;
            }
            match self.codes.write(string) {
                Some(code) => self.trie.insert(string, index, code),
                None => self.trie.clear(),
            }
            string = index.into();
        }
        self.string = Some(string);
    }

    pub fn finish(mut self) -> Vec<u8> {
        if let Some(string) = self.string {
            self.codes.write(string);
        }
        self.codes.finish()
    }
}

/// How many matching strings are followed at once. More gained nothing measurable.
const MAX_MATCHES: usize = 8;

/// Compresses pixels that may each be written as either of two indices, such as a pixel's own and
/// the transparent one, taking the longest string that any mix of them matches.
pub struct ChoiceLzw<'a> {
    trie: &'a mut Trie,
    codes: CodeWriter,
    /// The last string written, and the code that it will have with the next index added.
    unfinished: Option<(Match, u16)>,
}

#[derive(Clone, Copy, Default)]
struct Match {
    code: u16,
    first: u8,
}

impl<'a> ChoiceLzw<'a> {
    /// Every index must fit in `index_bits`, which is 2 to 8.
    pub fn new(trie: &'a mut Trie, index_bits: u8) -> Self {
        trie.clear();
        Self { trie, codes: CodeWriter::new(index_bits), unfinished: None }
    }

    /// Each pixel is its preferred index, then the other (or the same again). No string runs on into
    /// the next call, so pass many rows at once.
    pub fn push(&mut self, mut pixels: &[[u8; 2]]) {
        while !pixels.is_empty() {
            // The unfinished string may be used at once by one that starts as it does. No other
            // string can reach it, so it is safe to add before the next index is chosen.
            let guess = self.unfinished.map(|(last, code)| {
                let displaced = self.trie.child(last.code, last.first);
                self.trie.insert(last.code, last.first, code);
                (last, code, displaced)
            });
            let (found, length) = self.longest_match(pixels);
            if let Some((last, code, displaced)) = guess {
                // A string that is there twice keeps its older code, which has the longer strings.
                if displaced != 0 || found.first != last.first {
                    self.trie.insert(last.code, last.first, displaced);
                }
                if self.trie.child(last.code, found.first) == 0 {
                    self.trie.insert(last.code, found.first, code);
                }
            }
            self.unfinished = self.codes.write(found.code).map(|code| (found, code));
            if self.unfinished.is_none() {
                self.trie.clear();
            }
            pixels = &pixels[length..];
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.codes.finish()
    }

    fn longest_match(&self, pixels: &[[u8; 2]]) -> (Match, usize) {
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
                    let code = self.trie.child(code, index);
                    longer[found] = Match { code, first };
                    found += usize::from(allowed & (code != 0));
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
}
