//! Lossy LZW: chooses the indices and compresses them in one step.
//!
//! Every code costs about the same, so a file is small when its strings are long. The search takes
//! whichever strings of the dictionary cover the pixels for the least sum of codes and errors.
//!
//! Each step of a search waits for the last, which leaves most of a processor idle. So a busy image
//! goes as two *strips* of rows, each with a dictionary of its own, whose steps take turns.

use fearless_simd::{Level, Simd, dispatch};

use super::{
    codes::CodeWriter,
    dictionary::{Dictionary, Point, SCALE_BITS},
    strip::Strip,
    trellis::{StartTable, Starts, Targets},
};

/// How many paths the search follows at once: 4 or 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beam {
    Narrow,
    Wide,
}

/// What stays the same over one image.
pub struct Search {
    level: Level,
    beam: Beam,
    index_bits: u8,
    /// Each colour, shifted by [`SCALE_BITS`].
    points: Vec<Point>,
    starts: Box<StartTable>,
}

impl Search {
    /// `neighbours` has each colour's nearest ones, itself first. A string may start with any of
    /// them. The transparent index, if there is one, comes after the last colour.
    pub fn new(
        level: Level,
        beam: Beam,
        colours: &[Point],
        neighbours: &[[u8; 14]],
        has_transparent: bool,
        index_bits: u8,
    ) -> Self {
        let points: Vec<Point> =
            colours.iter().map(|colour| colour.map(|axis| axis << SCALE_BITS)).collect();
        let mut starts = Box::new([[Starts::NONE; 2]; 256]);
        for (starts, near) in starts.iter_mut().zip(neighbours) {
            for (n, &index) in near.iter().take(points.len()).enumerate() {
                starts[n / 7].set(1 + n % 7, points[usize::from(index)], index);
            }
            if has_transparent {
                starts[0].set(0, [0; 4], points.len() as u8);
            }
        }
        Self { level, beam, index_bits, points, starts }
    }
}

/// Codes one image, a row of each strip at a time.
pub struct SearchLzw<'a> {
    search: &'a Search,
    strips: [Strip<'a>; 2],
}

impl<'a> SearchLzw<'a> {
    pub fn new(dictionaries: &'a mut [Dictionary; 2], search: &'a Search) -> Self {
        let first_code = CodeWriter::first_code(search.index_bits);
        let strips =
            dictionaries.each_mut().map(|memory| Strip::new(memory, &search.points, first_code));
        Self { search, strips }
    }

    /// Codes each strip's next row, which may be empty, and gives the indices that their pixels got.
    /// The file has all of the first strip's rows, then the second's.
    pub fn code_rows(&mut self, rows: &[Targets<'_>; 2]) -> [&[u8]; 2] {
        for (strip, row) in self.strips.iter_mut().zip(rows) {
            strip.begin_row(row.width);
        }
        dispatch!(self.search.level, simd => match self.search.beam {
            Beam::Narrow => self.code_spans::<_, 4>(simd, rows),
            Beam::Wide => self.code_spans::<_, 32>(simd, rows),
        });
        self.strips.each_ref().map(Strip::chosen)
    }

    pub fn finish(self) -> Vec<u8> {
        CodeWriter::join(self.search.index_bits, &self.strips.map(|strip| strip.codes))
    }

    #[inline(always)]
    fn code_spans<S: Simd, const PATHS: usize>(&mut self, simd: S, rows: &[Targets<'_>; 2]) {
        // For each strip, its span's length, and how much of that has been searched.
        let (mut lengths, mut searched) = ([0; 2], [0; 2]);
        loop {
            for (n, strip) in self.strips.iter_mut().enumerate() {
                if searched[n] == lengths[n] {
                    if lengths[n] > 0 {
                        strip.end_span(&rows[n], lengths[n]);
                    }
                    (lengths[n], searched[n]) = (strip.begin_span(&rows[n]), 0);
                }
            }
            let left = [0, 1].map(|n| lengths[n] - searched[n]);
            let Some(steps) = left.into_iter().filter(|&left| left > 0).min() else { return };
            for _ in 0..steps {
                for (n, Strip { trellis, strings, .. }) in self.strips.iter_mut().enumerate() {
                    if left[n] > 0 {
                        trellis.step::<S, PATHS>(simd, strings, &self.search.starts, searched[n]);
                        searched[n] += 1;
                    }
                }
            }
        }
    }
}
