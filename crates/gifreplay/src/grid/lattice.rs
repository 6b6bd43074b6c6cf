//! The borders between art pixels along one axis, and the search for them.
//!
//! A *score* is the share of the evidence that a pitch explains, beyond the share that any pitch
//! would explain by chance: 1 for pure art, and about 0 or less for a smooth picture.

use super::{edges::Edges, spectrum::Spectrum};

/// At a smaller scale, nearly every position is a border.
pub(super) const SHORTEST_PITCH: f64 = 1.15;
/// A side with fewer cells is a board of tiles, rather than art.
const FEWEST_CELLS: f64 = 32.0;
const MOST_CANDIDATES: usize = 24;
/// How far from its border a sharp edge lies: half a pixel of rounding, and the fit's own error.
const SHARP_REACH: f64 = 0.56;
/// The same where the game blends the one pixel that straddles a border, which makes two edges.
const SOFT_REACH: f64 = 1.06;
/// Under this pitch, soft borders would leave no clean pixel in the middle of a cell.
const SHORTEST_SOFT_PITCH: f64 = 2.9;
const LEAST_SCORE: f64 = 0.5;
/// A finer lattice explains all that a coarser one does, so it must score this much more to win.
const FINER_MARGIN: f64 = 0.15;
/// The standard deviations by which the evidence must beat chance.
const SIGNIFICANCE: f64 = 4.5;

/// Borders at `offset`, and at every `pitch` before and after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub pitch: f64,
    offset: f64,
    is_soft: bool,
}

/// What the frames show between the borders of their cells. A grid only moves down this list, so that
/// the recording keeps one look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    None,
    /// Such as a HUD at the window's own resolution. Averaging keeps the art exact and this smooth.
    Fine,
    /// Sprites or a camera that move by less than a cell. Averaging would blur them, but points one
    /// cell apart meet each of their pixels once, wherever they lie.
    Drifting,
}

/// What a search has found.
#[derive(Default)]
pub(super) struct Found {
    /// The lattice that most edges lie on.
    pub aligned: Option<Lattice>,
    /// The pitch of art whose sprites and layers each lie at an offset of their own.
    pub drifting: Option<f64>,
}

impl Lattice {
    /// As many whole cells as fit, in the middle of `len` pixels.
    pub fn centred(pitch: f64, len: u32) -> Self {
        let (len, cells) = (f64::from(len), (f64::from(len) / pitch + 0.1).floor().max(1.0));
        let pitch = pitch.min(len / cells);
        Self { pitch, offset: ((len - cells * pitch) / 2.0).floor(), is_soft: false }
    }

    /// The first border, and the number of cells that lie within `len` pixels from there.
    pub fn cells(&self, len: u32) -> (f64, u32) {
        // A fit may put the picture's own edge just outside it.
        let slack = if self.is_whole() { 0.0 } else { (self.pitch / 2.0).min(0.75) };
        let start = self.offset - ((self.offset + slack) / self.pitch).floor() * self.pitch;
        (start, (((f64::from(len) + slack - start) / self.pitch) as u32).max(1))
    }

    /// Whether every cell is made of whole pixels.
    pub fn is_whole(&self) -> bool {
        !self.is_soft && self.pitch.fract() == 0.0 && self.offset.fract() == 0.0
    }

    /// The same borders, and more between them that make `parts` cells of each.
    pub fn divided(self, parts: f64) -> Self {
        Self { pitch: self.pitch / parts, ..self }
    }

    /// How many of the edges lie on no border.
    pub fn strays(&self, edges: &Edges) -> u32 {
        // A little further than in a search, so that the fit's own error makes no stray.
        let is_stray = |&(position, _): &(f64, u32)| self.distance(position) > self.reach() + 0.2;
        edges.iter().filter(is_stray).map(|(_, count)| count).sum()
    }

    /// The kind of detail that those edges are.
    pub fn detail(&self, edges: &Edges) -> Detail {
        // Text has about as many thin runs as strays. A sprite has them only at its outline.
        match self.strays(edges) {
            0 => Detail::None,
            strays if strays >= 8 && strays > 2 * edges.finer_than(self.pitch) => Detail::Drifting,
            _ => Detail::Fine,
        }
    }

    /// The coarsest lattice and the coarsest pitch that explain the edges.
    pub fn search(edges: &Edges, spectrum: &mut Spectrum) -> Found {
        let longest = edges.counts.len() as f64 / FEWEST_CELLS;
        let (mut aligned, mut drifting) = (Best::default(), Best::default());
        if longest < SHORTEST_PITCH || edges.total == 0 {
            return Found::default();
        }
        spectrum.transform(&edges.counts);
        let peaks = spectrum.peaks(SHORTEST_PITCH, longest, edges.total as f32 / 8.0);
        for pitch in peaks.take(MOST_CANDIDATES) {
            let sharp = Self::fitted(pitch, edges);
            let soft = (pitch >= SHORTEST_SOFT_PITCH && edges.blended * 16 > edges.total)
                .then_some(Self { is_soft: true, ..sharp });
            let variants =
                [sharp.on_whole_pixels()].into_iter().chain(sharp.spanning(pitch, edges));
            let best = variants.map(|it| (it, it.score(edges))).max_by(|a, b| a.1.total_cmp(&b.1));
            for (lattice, score) in best.into_iter().chain(soft.map(|it| (it, it.score(edges)))) {
                // Fine sprites on a coarse backdrop add little to the score, but leave nothing out.
                let has_fine_art = |coarse: Self| {
                    !coarse.is_whole() || coarse.detail(edges) == Detail::Fine && pitch > 1.9
                };
                if score == 1.0 && aligned.score < 0.98 && aligned.found.is_some_and(has_fine_art) {
                    aligned = Best::default();
                }
                aligned.offer(lattice, score);
            }
            drifting.offer(sharp.pitch, gap_score(edges, sharp.pitch, SIGNIFICANCE));
        }
        // Many sprites, each at its own offset, leave no peak.
        for pitch in (2..=longest.min(12.0) as u32).rev().map(f64::from) {
            drifting.offer(pitch, gap_score(edges, pitch, SIGNIFICANCE));
        }
        // Layers at different offsets can look like one lattice whose pitch is slightly off.
        let is_layers = |lattice: &Self| {
            let is_near =
                |whole: f64| whole != lattice.pitch && (lattice.pitch / whole - 1.0).abs() < 0.02;
            aligned.score < 0.95
                && drifting.found.is_some_and(|it| it.fract() == 0.0 && is_near(it))
        };
        Found { aligned: aligned.found.filter(|it| !is_layers(it)), drifting: drifting.found }
    }

    /// The lattice of about this pitch that lies nearest to the edges, by least squares.
    fn fitted(pitch: f64, edges: &Edges) -> Self {
        const PHASES: usize = 8;
        let middle = edges.counts.len() as f64 / 2.0;
        let mut votes = [0; PHASES];
        for (position, count) in edges.iter() {
            let phase = (position - middle) / pitch;
            votes[((phase - phase.floor()) * PHASES as f64) as usize % PHASES] += count;
        }
        // Rounding spreads a border's edges over a pixel, so the phases within one vote together.
        let near = (PHASES as f64 / pitch / 2.0).max(1.0) as usize;
        let support = |phase: &usize| -> u32 {
            let vote = |step: usize| votes[(phase + PHASES + step - near) % PHASES];
            (0..=2 * near).map(|step| vote(step) * (near + 1 - step.abs_diff(near)) as u32).sum()
        };
        let phase = (0..PHASES).max_by_key(support).unwrap_or(0);
        let offset = middle + (phase as f64 + 0.5) / PHASES as f64 * pitch;
        let rough = Self { pitch, offset, is_soft: false };
        let close = SOFT_REACH.min(pitch * 0.4);
        let fit = [pitch / 3.0, close, close].into_iter().fold(rough, |fit, reach| {
            fit.regressed(edges, if pitch < 2.5 { pitch } else { reach }).unwrap_or(fit)
        });
        let whole = fit.pitch.round();
        let is_whole = (fit.pitch - whole).abs() * middle / whole < 0.3;
        if is_whole { Self { pitch: whole, ..fit } } else { fit }
    }

    /// The straight line through the edges within `reach` of a border, against that border's number.
    fn regressed(&self, edges: &Edges, reach: f64) -> Option<Self> {
        let [mut weight, mut n, mut x, mut nn, mut nx] = [0.0; 5];
        for (position, count) in edges.iter().filter(|&(at, _)| self.distance(at) <= reach) {
            let (count, number) =
                (f64::from(count), ((position - self.offset) / self.pitch).round());
            (weight, n, x) = (weight + count, n + count * number, x + count * position);
            (nn, nx) = (nn + count * number * number, nx + count * number * position);
        }
        let pitch = (weight * nx - n * x) / (weight * nn - n * n);
        ((pitch - self.pitch).abs() < self.pitch / 8.0).then(|| Self {
            pitch,
            offset: (x - pitch * n) / weight,
            ..*self
        })
    }

    /// Lattices of about `pitch` that fill the frame, or the picture within its bars, with whole cells.
    /// A fractional fit is too rough for narrow cells, and one of these is usually exact.
    fn spanning(self, pitch: f64, edges: &Edges) -> impl Iterator<Item = Self> {
        let spans = [edges.span(), (0.0, edges.counts.len() as f64)];
        spans.into_iter().filter_map(move |(offset, end)| {
            let cells = ((end - offset) / pitch).round();
            let lattice = Self { pitch: (end - offset) / cells, offset, ..self };
            (cells >= FEWEST_CELLS && self.pitch.fract() != 0.0).then_some(lattice)
        })
    }

    fn on_whole_pixels(self) -> Self {
        if self.pitch.fract() == 0.0 { Self { offset: self.offset.round(), ..self } } else { self }
    }

    fn score(&self, edges: &Edges) -> f64 {
        let (len, total) = (edges.counts.len() as f64, f64::from(edges.total));
        let (hit_borders, hits) = self.hits(edges);
        let chance = if self.is_soft { 2.0 * SOFT_REACH } else { 1.0 } / self.pitch;
        let is_sparse = hit_borders * self.pitch < len / 2.0;
        // In sparse art each position counts once, since one upright line has an edge in every row.
        // In dense art a HUD may touch every position, so the edges count instead.
        let is_significant = if is_sparse {
            let is_near = |&position: &f64| self.distance(position) <= self.reach();
            let near = (0..len as u32).map(f64::from).filter(is_near).count() as f64;
            let positions = edges.iter().count() as f64;
            // Some pitch fits any board of tiles. Art differs by features of several cells, and of few.
            deviations(hit_borders, positions, near / len) >= SIGNIFICANCE
                && edges.has_wide_features(self.pitch)
                && (self.is_whole() || edges.has_narrow_features(self.pitch))
        } else {
            deviations(hits, total, chance) >= 2.0 * SIGNIFICANCE
        };
        let score = (hits / total - chance) / (1.0 - chance);
        // Each of these leaves more to chance. With two of them, only a clean picture is proof.
        let doubts = [!self.is_whole(), chance >= 0.45, is_sparse && chance > 0.25];
        let is_doubtful = doubts.into_iter().filter(|&doubt| doubt).count() >= 2 && score < 0.97;
        let is_blurred = !self.is_soft && edges.is_blurred();
        if is_significant && !is_doubtful && !is_blurred { score } else { 0.0 }
    }

    /// The borders that have an edge, and the edges that they explain.
    fn hits(&self, edges: &Edges) -> (f64, f64) {
        let (mut borders, mut hits, mut latest) = (0, 0, (f64::NAN, 0));
        for (position, count) in edges.iter().filter(|&(at, _)| self.distance(at) <= self.reach()) {
            let border = ((position - self.offset) / self.pitch).round();
            let earlier = if border == latest.0 { latest.1 } else { 0 };
            borders += u32::from(border != latest.0);
            // A sharp border that is halfway between two pixels lies at one of them, and not at both.
            hits += if self.is_soft { count } else { count.saturating_sub(earlier) };
            latest = (border, count);
        }
        // Between a soft border's two edges lies a blend.
        let unblended = if self.is_soft { edges.gaps[1] - edges.blended } else { 0 };
        (borders.into(), hits.saturating_sub(unblended).into())
    }

    fn reach(&self) -> f64 {
        if self.is_soft { SOFT_REACH } else { SHARP_REACH }
    }

    fn distance(&self, position: f64) -> f64 {
        let cells = (position - self.offset) / self.pitch;
        (cells - cells.round()).abs() * self.pitch
    }
}

/// The score of the gaps between edges for being whole cells, wherever they lie. It is 0 unless they
/// beat chance by `significance` standard deviations.
pub(super) fn gap_score(edges: &Edges, pitch: f64, significance: f64) -> f64 {
    // The gaps and the hits among them: of about one cell, and of two to eight.
    let [mut single, mut several] = [(0.0, 0.0); 2];
    for (length, &count) in edges.gaps.iter().enumerate().take((8.5 * pitch) as usize) {
        let (length, count) = (length as f64, f64::from(count));
        let cells = (length / pitch).round().max(1.0);
        let (gaps, hits) = if cells == 1.0 { &mut single } else { &mut several };
        *gaps += count;
        *hits += count * f64::from((length - cells * pitch).abs() < 0.95);
    }
    let (total, hits) = (single.0 + several.0, single.1 + several.1);
    let chance = if pitch.fract() == 0.0 { 1.0 } else { 2.0 } / pitch;
    // Art has features of one cell and of several. Tiles lack the first, and stripes the second.
    let is_varied = (0.15..0.9).contains(&(single.1 / hits));
    let is_evident = deviations(several.1, several.0, chance) >= significance;
    if chance < 0.8 && is_varied && is_evident {
        (hits / total - chance) / (1.0 - chance)
    } else {
        0.0
    }
}

/// By how many standard deviations `hits` of `trials` beat `chance`.
fn deviations(hits: f64, trials: f64, chance: f64) -> f64 {
    (hits - trials * chance) / (trials * chance * (1.0 - chance)).sqrt()
}

/// The best of the candidates so far, which come coarsest first.
struct Best<T> {
    found: Option<T>,
    score: f64,
}

impl<T> Default for Best<T> {
    fn default() -> Self {
        Self { found: None, score: LEAST_SCORE - FINER_MARGIN }
    }
}

impl<T> Best<T> {
    fn offer(&mut self, candidate: T, score: f64) {
        if score >= self.score + FINER_MARGIN {
            (self.found, self.score) = (Some(candidate), score);
        }
    }
}
