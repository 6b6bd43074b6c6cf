//! Lossy LZW: chooses the indices and compresses them in one step.
//!
//! Every code costs about the same, so a file is small when its strings are long. At each position a
//! beam search looks through the dictionary for the string that earns the most: each pixel that it
//! covers earns a reward, less its squared error.
//!
//! Each step waits for the last, so a busy image goes as two parts whose steps take turns.

use std::mem;

use fearless_simd::{Level, Simd, dispatch};

use super::{
    beam::Goals,
    codes::CodeWriter,
    dictionary::{Dictionary, Point},
    part::{Colours, Part},
};

/// How many strings the search follows at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beam {
    Four,
    Sixteen,
}

/// What stays the same over one image.
pub struct Search<'a> {
    pub level: Level,
    pub colours: &'a [Point],
    /// For each colour, the nearest ones, itself first. A string may start with any of them.
    pub neighbours: &'a [[u8; 14]],
    pub transparent: Option<u8>,
    pub index_bits: u8,
    pub beam: Beam,
}

pub struct SearchLzw<'a> {
    level: Level,
    beam: Beam,
    colours: Colours,
    parts: [Part<'a>; 2],
    writer: CodeWriter,
}

impl<'a> SearchLzw<'a> {
    pub fn new(dictionaries: &'a mut [Dictionary; 2], search: &Search<'_>) -> Self {
        let writer = CodeWriter::new(search.index_bits);
        Self {
            level: search.level,
            beam: search.beam,
            colours: Colours::new(search),
            parts: dictionaries.each_mut().map(|memory| Part::new(memory, writer.next_code())),
            writer,
        }
    }

    /// Gives part 0 or 1 its next row. The file has all of the first part's rows, then the second's.
    pub fn set_row(&mut self, part: usize, goals: Goals<'_>) {
        dispatch!(self.level, _ => self.parts[part].set_row(goals));
    }

    /// Codes the rows that have been set.
    pub fn code(&mut self) {
        dispatch!(self.level, simd => match self.beam {
            Beam::Four => self.take_turns::<_, 4>(simd),
            Beam::Sixteen => self.take_turns::<_, 16>(simd),
        });
    }

    /// The index that each pixel got, in a part's last row.
    pub fn chosen(&self, part: usize) -> &[u8] {
        self.parts[part].chosen()
    }

    pub fn finish(mut self) -> Vec<u8> {
        for (n, part) in self.parts.iter().filter(|part| !part.codes.is_empty()).enumerate() {
            if n > 0 {
                self.writer.clear();
            }
            self.writer.write_all(&part.codes);
        }
        self.writer.finish()
    }

    #[inline(always)]
    fn take_turns<S: Simd, const WIDTH: usize>(&mut self, simd: S) {
        let [mut part, mut other] = self.parts.each_mut();
        loop {
            if other.is_busy {
                mem::swap(&mut part, &mut other);
            } else if !part.is_busy {
                return;
            }
            // A turn after the step that decides it: this branch is a coin toss, and a wrong guess
            // at once would throw away the other part's step too.
            if part.goes_on {
                part.extend::<_, WIDTH>(simd);
            } else {
                part.next_string::<_, WIDTH>(simd, &self.colours);
            }
        }
    }
}
