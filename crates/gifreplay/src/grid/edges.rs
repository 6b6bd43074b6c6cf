//! The changes of colour along a few lines of a frame.

use crate::frame::Lines;

/// A smaller step in every channel is lighting, dither or a browser's noise, and no edge.
const FAINTEST_EDGE: u8 = 6;
/// Longer gaps between edges say little about the pitch.
pub(super) const LONGEST_GAP: usize = 64;
/// Art that is not enlarged has at most this many colours.
pub(super) const MOST_COLOURS: usize = 256;

/// The edges of a few lines, which are no more than 32.
#[derive(Default)]
pub(super) struct Look {
    pub all: Edges,
    /// Without the lines that cross smooth text, if those are few. In sparse art they would drown the rest.
    without_text: Option<Edges>,
}

impl Look {
    pub fn take(&mut self, lines: Lines) {
        let smooth = self.all.count(lines, 0);
        let is_hud = (1..=lines.count as u32 / 3).contains(&smooth.count_ones());
        self.without_text = is_hud.then(|| self.without_text.take().unwrap_or_default());
        if let Some(edges) = &mut self.without_text {
            edges.count(lines, smooth);
        }
    }

    /// The edges in which to search for a lattice.
    pub fn evidence(&self) -> &Edges {
        self.without_text.as_ref().unwrap_or(&self.all)
    }
}

pub(super) struct Edges {
    /// By position: how many lines have an edge just before that pixel.
    pub counts: Vec<u8>,
    pub total: u32,
    /// By length: how many gaps there are between an edge and the next in its line.
    pub gaps: [u32; LONGEST_GAP + 1],
    /// How many edges go on the way that the one just before went, as in a blur.
    pub blended: u32,
    /// In order. It stops growing at one more than [`MOST_COLOURS`].
    pub colours: Vec<[u8; 3]>,
}

impl Default for Edges {
    fn default() -> Self {
        let gaps = [0; LONGEST_GAP + 1];
        Self { counts: Vec::new(), total: 0, gaps, blended: 0, colours: Vec::new() }
    }
}

impl Edges {
    /// Counts afresh, in the same memory. `skipped` has a bit for each line to leave out, and the result
    /// has one for each line that crosses something smooth.
    fn count(&mut self, lines: Lines, skipped: u32) -> u32 {
        self.counts.clear();
        self.counts.reserve_exact(lines.len);
        self.counts.resize(lines.len, 0);
        self.colours.clear();
        self.colours.reserve_exact(MOST_COLOURS + 1);
        (self.total, self.gaps, self.blended) = (0, [0; LONGEST_GAP + 1], 0);
        let mut smooth = 0;
        for line in (0..lines.count).filter(|line| skipped >> line & 1 == 0) {
            let blended_before = self.blended;
            let mut before = lines.at(line, 0);
            // The last edge's position, and the colour that it left.
            let mut last_edge: Option<(usize, [u8; 3])> = None;
            for position in 1..lines.len {
                let pixel = lines.at(line, position);
                if pixel == before {
                    continue;
                }
                self.note_colour(pixel);
                if (0..3).any(|channel| pixel[channel].abs_diff(before[channel]) >= FAINTEST_EDGE) {
                    self.counts[position] += 1;
                    self.total += 1;
                    if let Some((last, left)) = last_edge.replace((position, before)) {
                        self.note_gap(position - last, [left, before, pixel]);
                    }
                }
                before = pixel;
            }
            smooth |= u32::from(self.blended > blended_before) << line;
        }
        smooth
    }

    /// Each position that has an edge, and in how many lines.
    pub fn iter(&self) -> impl Iterator<Item = (f64, u32)> {
        let positions = self.counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        positions.map(|(position, &count)| (position as f64, count.into()))
    }

    /// How many gaps are too short to be a cell of this pitch.
    pub fn finer_than(&self, pitch: f64) -> u32 {
        self.gaps.iter().take(pitch as usize).sum()
    }

    /// The positions of the first edge and the last. If the picture has bars, they are its ends.
    pub fn span(&self) -> (f64, f64) {
        let positions = || self.iter().map(|(position, _)| position);
        (positions().next().unwrap_or(0.0), positions().last().unwrap_or(0.0))
    }

    /// Whether a fair share of the short gaps are of three to eight cells.
    pub fn has_wide_features(&self, pitch: f64) -> bool {
        self.finer_than(8.5 * pitch) * 29 > self.finer_than(2.5 * pitch + 1.0) * 30
    }

    /// Whether a fair share of them are of one or two cells.
    pub fn has_narrow_features(&self, pitch: f64) -> bool {
        self.finer_than(2.0 * pitch + 2.0) * 16 > self.finer_than(8.5 * pitch)
    }

    /// Whether the picture has been anti-aliased or filtered.
    pub fn is_blurred(&self) -> bool {
        self.blended * 10 > self.total * 3
    }

    fn note_gap(&mut self, length: usize, [left, middle, right]: [[u8; 3]; 3]) {
        if let Some(count) = self.gaps.get_mut(length) {
            *count += 1;
        }
        let is_between =
            |at: usize| (left[at].min(right[at])..=left[at].max(right[at])).contains(&middle[at]);
        self.blended += u32::from(length == 1 && (0..3).all(is_between));
    }

    fn note_colour(&mut self, colour: [u8; 3]) {
        if self.colours.len() <= MOST_COLOURS
            && let Err(place) = self.colours.binary_search(&colour)
        {
            self.colours.insert(place, colour);
        }
    }
}
