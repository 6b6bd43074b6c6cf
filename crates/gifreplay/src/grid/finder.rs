//! Follows a game from look to look, and keeps the grid that it has shown.
//!
//! A *look* is a few rows and columns of one frame. One look is enough to take up a grid, so play is
//! exact from its first frame. Giving one up takes half a second of looks against it, so a flash or
//! an explosion changes nothing. A frame with no edges, such as a black one, says nothing either way.

use std::time::Duration;

use super::{
    edges::{Look, MOST_COLOURS},
    lattice::{Detail, Lattice, gap_score},
    sampling::{Grid, Rules, Sampling},
    spectrum::Spectrum,
};
use crate::frame::{Direction, Frame, Lines, Size, moire_period};

/// The rows of a look, and its columns.
pub(crate) const LINES: u32 = 32;
/// Where a look costs the game time: in a read from its GPU, or on its own thread.
pub(crate) const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(250);
const PATIENCE: Duration = Duration::from_millis(500);
/// Fewer edges than this prove nothing.
const FEW_EDGES: u32 = 16;
/// Art that is not enlarged shows only in its colours, which takes more edges to judge.
const ENOUGH_FOR_COLOURS: u32 = 64;

#[derive(Default)]
pub(crate) struct Finder {
    /// The size of the frames of the last look.
    source: Size,
    across: Look,
    down: Look,
    spectrum: Spectrum,
    grid: Option<Grid>,
    /// Of any scanlines in the last look, across and down.
    moire_periods: [u32; 2],
    /// When the looks began to speak against the grid.
    doubted_since: Option<Duration>,
    turn: u32,
    /// When a whole frame is next to be looked at.
    next_look: Duration,
}

impl Finder {
    /// An upper bound on what looking at frames of this size allocates.
    pub fn working_bytes((width, height): Size) -> u64 {
        Spectrum::bytes(width.max(height)) + 2 * (u64::from(width) + u64::from(height)) + 4096
    }

    /// Says how to record a whole frame. After a look at one, it takes no other at that size for a `rest`.
    pub fn sample(
        &mut self,
        frame: Frame,
        rules: &Rules,
        time: Duration,
        rest: Duration,
    ) -> Sampling {
        if time >= self.next_look || !self.knows(frame.size()) {
            self.turn = self.turn.wrapping_add(1);
            self.see_rows(frame, frame.size(), rules);
            self.see_columns(frame, frame.size(), rules, time);
            self.next_look = time.saturating_add(rest);
        }
        self.sampling(frame.size(), rules)
    }

    /// Starts a look. `frame` has whole rows of a frame of size `source`.
    pub fn see_rows(&mut self, frame: Frame, source: Size, rules: &Rules) {
        if source != self.source {
            *self = Self { source, turn: self.turn, ..Self::default() };
        }
        self.across.take(Lines::new(frame, Direction::Across, LINES, self.turn));
        self.moire_periods[0] = moire_period(frame, Direction::Across, rules.smooth_size(source).0);
    }

    /// Ends the look with whole columns of that frame.
    pub fn see_columns(&mut self, frame: Frame, source: Size, rules: &Rules, time: Duration) {
        if source != self.source {
            return;
        }
        self.down.take(Lines::new(frame, Direction::Down, LINES, self.turn));
        self.moire_periods[1] = moire_period(frame, Direction::Down, rules.smooth_size(source).1);
        if self.follow() {
            self.doubted_since = None;
        } else if time.saturating_sub(*self.doubted_since.get_or_insert(time)) >= PATIENCE {
            self.grid = None;
        }
    }

    /// Whether it has looked at frames of this size.
    pub fn knows(&self, source: Size) -> bool {
        source == self.source
    }

    /// How to record a frame of size `source`, by what has been seen of such frames.
    pub fn sampling(&self, source: Size, rules: &Rules) -> Sampling {
        let seen =
            self.knows(source).then_some((self.grid, self.moire_periods.map(|it| it.max(1))));
        let (grid, moire_periods) = seen.unwrap_or((None, [1; 2]));
        Sampling::new(grid, moire_periods, source, rules)
    }

    /// Updates the grid from the latest look. Returns false if the look speaks against it.
    fn follow(&mut self) -> bool {
        let total = self.across.all.total + self.down.all.total;
        let mut held = self.grid.filter(Grid::is_enlarged);
        let mut strays = total;
        if let Some(grid) = &mut held {
            strays = self.weigh_strays(grid);
            self.grid = held;
            if strays < FEW_EDGES {
                return true;
            }
        }
        let is_exact_refinement =
            |found: &Grid, held: &Grid| held.is_made_of(found) && found.detail == Detail::None;
        match (self.search(), held) {
            // The picture has moved, or the strays are a HUD. Weighing them has seen to both.
            (Some(found), Some(held)) if found.is_made_of(&held) => {}
            (Some(found), Some(held)) if is_exact_refinement(&found, &held) => {
                self.grid = Some(found)
            }
            (_, Some(_)) if strays < total / 8 => {}
            (Some(found), _) => self.grid = Some(found),
            (None, Some(held)) => return self.gaps_suit(&held),
            (None, None) if total < ENOUGH_FOR_COLOURS => {}
            (None, None) if self.looks_drawn() => self.grid = Some(Grid::unscaled(self.source)),
            (None, None) => return false,
        }
        true
    }

    fn search(&mut self) -> Option<Grid> {
        let across = Lattice::search(self.across.evidence(), &mut self.spectrum);
        if across.aligned.is_none() && across.drifting.is_none() {
            return None;
        }
        let down = Lattice::search(self.down.evidence(), &mut self.spectrum);
        let aligned = across.aligned.zip(down.aligned).and_then(|(x, y)| Grid::aligned(x, y));
        if let Some(mut grid) = aligned {
            self.weigh_strays(&mut grid);
            return Some(grid);
        }
        let pitches =
            [across, down].map(|found| found.aligned.map(|it| it.pitch).or(found.drifting));
        let (x, y) = pitches[0].zip(pitches[1])?;
        ((x / y - 1.0).abs() < 0.02).then(|| Grid::drifting(x, self.source))
    }

    /// Counts the edges that lie inside cells, and notes the kind of detail that they are.
    fn weigh_strays(&self, grid: &mut Grid) -> u32 {
        let [across, down] = grid.lattices;
        grid.detail =
            grid.detail.max(across.detail(&self.across.all)).max(down.detail(&self.down.all));
        across.strays(&self.across.all) + down.strays(&self.down.all)
    }

    /// Keeping a grid takes less evidence than finding one.
    fn gaps_suit(&self, grid: &Grid) -> bool {
        let [across, down] = grid.lattices;
        gap_score(self.across.evidence(), across.pitch, 1.0)
            + gap_score(self.down.evidence(), down.pitch, 1.0)
            >= 0.5
    }

    /// Whether the picture has the few colours and the hard edges of art that is not enlarged.
    fn looks_drawn(&self) -> bool {
        let (across, down) = (&self.across.all, &self.down.all);
        let is_new = |colour: &&[u8; 3]| across.colours.binary_search(colour).is_err();
        let colours = across.colours.len() + down.colours.iter().filter(is_new).count();
        colours <= MOST_COLOURS && !across.is_blurred() && !down.is_blurred()
    }
}
