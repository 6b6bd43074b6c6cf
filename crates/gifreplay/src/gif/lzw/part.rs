//! The search's way through rows that share a dictionary, a pixel at a time.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, prelude::*, u32x8};

use super::{
    beam::{CODE_BITS, CODE_MASK, Goal, Goals, LOST, Step},
    codes::UNUSED_CODE,
    dictionary::{CHUNK, Children, Dictionary, Point, SCALE_BITS, Strings},
    search::Search,
};

/// An image's palette, as the search wants it.
pub(super) struct Colours {
    /// The strings that may start near each colour.
    starts: Vec<[Children; 2]>,
    /// See [`Children::set`].
    points: [Point; 256],
    /// Any index from this on is the transparent one.
    count: usize,
}

impl Colours {
    pub fn new(&Search { colours, neighbours, transparent, .. }: &Search<'_>) -> Self {
        let mut points = [[0; 4]; 256];
        for (point, colour) in points.iter_mut().zip(colours) {
            *point = colour.map(|axis| axis << SCALE_BITS);
        }
        let starts = neighbours.iter().map(|near| {
            let mut groups = [Children::NONE; 2];
            for (n, &index) in near.iter().take(colours.len()).enumerate() {
                groups[n / 7].set(1 + n % 7, points[usize::from(index)], index.into());
            }
            if let Some(index) = transparent {
                groups[0].set(0, [0; 4], index.into());
            }
            groups
        });
        Self { starts: starts.collect(), points, count: colours.len() }
    }
}

pub(super) struct Part<'a> {
    strings: Strings<'a>,
    pub codes: Vec<u16>,
    first_code: u16,
    /// The code that the next string will have, once the index after it is added.
    next_code: u16,
    goals: Vec<Goal>,
    /// The row's indices, with a [`CHUNK`] to spare at each end.
    chosen: Vec<u8>,
    /// Whether the row has pixels left, and whether a longer string is worth looking for.
    pub is_busy: bool,
    pub goes_on: bool,
    /// Where the string starts, unless it is carried on from the row before.
    start: Option<usize>,
    /// The keys of the strings that reach up to `at`, and the least of them.
    beam: [u32; 16],
    least: u32,
    at: usize,
    /// The key of the string that earns the most so far, and where it ends.
    best: u32,
    end: usize,
    /// How much less than that the beam's best earns.
    deficit: i32,
}

impl<'a> Part<'a> {
    pub fn new(dictionary: &'a mut Dictionary, first_code: u16) -> Self {
        Self {
            strings: dictionary.cleared(),
            codes: Vec::new(),
            first_code,
            next_code: first_code,
            goals: Vec::new(),
            chosen: Vec::new(),
            is_busy: false,
            goes_on: false,
            start: None,
            beam: [LOST; 16],
            least: 0,
            at: 0,
            best: 0,
            end: 0,
            deficit: 0,
        }
    }

    /// The row first tries to make the last string longer.
    #[inline(always)]
    pub fn set_row(&mut self, goals: Goals<'_>) {
        self.goals.clear();
        self.goals.extend(Goal::all(goals));
        self.chosen.resize(self.goals.len() + 2 * CHUNK, 0);
        self.is_busy = !self.goals.is_empty();
        self.goes_on = !self.codes.is_empty();
        self.beam = [LOST; 16];
        self.beam[0] = self.codes.last().map_or(0, |&code| code.into());
        (self.start, self.least, self.at, self.end, self.deficit) = (None, 0, 0, 0, 0);
    }

    pub fn chosen(&self) -> &[u8] {
        &self.chosen[CHUNK..][..self.goals.len()]
    }

    /// Takes the beam one pixel further.
    #[inline(always)]
    pub fn extend<S: Simd, const WIDTH: usize>(&mut self, simd: S) {
        let goal = &self.goals[self.at];
        let step = Step::new(simd, goal, self.least);
        let mut keys = [u32x8::splat(simd, u32::MAX); 2];
        for (n, &string) in self.beam[..WIDTH].iter().enumerate() {
            let side = if WIDTH > 8 { (n + n / 8) % 2 } else { 0 };
            keys[side] = keys[side].min(step.keys(self.strings.children(string), string));
        }
        self.least = step.survivors::<false>(keys, &mut self.beam[..WIDTH]);
        let deficit = self.deficit + (self.least >> CODE_BITS) as i32 - goal.reward;
        self.at += 1;
        self.best = select_unpredictable(deficit <= 0, self.least, self.best);
        self.end = select_unpredictable(deficit <= 0, self.at, self.end);
        self.deficit = deficit.max(0);
        self.goes_on = (deficit <= goal.reward >> 1) & (self.at < self.goals.len());
    }

    /// Takes the best string, and starts the next one if the row has more.
    #[inline(always)]
    pub fn next_string<S: Simd, const WIDTH: usize>(&mut self, simd: S, colours: &Colours) {
        match self.start {
            Some(start) => self.take_string(start, colours),
            None => self.take_carried(),
        }
        let Some(goal) = self.goals.get(self.end) else {
            self.is_busy = false;
            return;
        };
        // The writer of these codes will tell the decoder to do the same.
        if self.next_code > UNUSED_CODE {
            self.strings.clear();
            self.next_code = self.first_code;
        }
        let (step, starts) =
            (Step::new(simd, goal, 0), &colours.starts[usize::from(goal.nearest())]);
        let keys = [step.keys(&starts[0], 0), step.keys(&starts[1], 0)];
        self.least = step.survivors::<true>(keys, &mut self.beam[..WIDTH]);
        self.best = if self.least == LOST { goal.nearest().into() } else { self.least };
        self.start = Some(self.end);
        self.end += 1;
        (self.at, self.deficit, self.goes_on) = (self.end, 0, self.end < self.goals.len());
    }

    #[cold]
    fn take_carried(&mut self) {
        if let Some(last) = self.codes.last_mut().filter(|_| self.end > 0) {
            *last = (self.best & CODE_MASK) as u16;
            self.strings.spell(*last, &mut self.chosen, CHUNK, CHUNK + self.end);
        }
    }

    #[inline(always)]
    fn take_string(&mut self, start: usize, colours: &Colours) {
        let (mut code, new) = ((self.best & CODE_MASK) as u16, self.next_code - 1);
        self.strings.spell(code, &mut self.chosen, CHUNK + start, CHUNK + self.end);
        if let Some(&last) = self.codes.last().filter(|_| new >= self.first_code) {
            let first = self.chosen[CHUNK + start];
            let (point, is_colour) =
                (colours.points[usize::from(first)], usize::from(first) < colours.count);
            self.strings.insert(last, first, is_colour, point, new);
            // The search could not see the new string. A repeat of the last can grow into it, which
            // is how runs get long.
            let accepts = |goal: &Goal| goal.accepts(is_colour.then_some(point));
            if code == last && self.goals.get(self.end).is_some_and(accepts) {
                (code, self.chosen[CHUNK + self.end]) = (new, first);
                self.end += 1;
            }
        }
        self.codes.push(code);
        self.next_code += 1;
    }
}
