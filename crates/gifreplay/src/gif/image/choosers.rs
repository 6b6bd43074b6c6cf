//! The two ways to choose and compress a row's indices.

use fearless_simd::dispatch;

use super::{lossy::Plan, rows::Rows};
use crate::gif::lzw::{Beam, Dictionary, Goals, Room, Search, SearchLzw, Tries, compress};

pub trait Chooser {
    /// Compresses each part's row, and fills in the indices that it has `chosen`.
    fn choose(&mut self, parts: &mut [Rows<'_>]);

    fn finish(self: Box<Self>) -> Vec<u8>;
}

/// Each pixel stays as it is if that is near enough, or else takes its nearest colour. It is for a
/// frame of one part.
pub struct Nearest<'a> {
    plan: Plan<'a>,
    tries: &'a mut Tries,
    room: Room,
    indices: Vec<u8>,
}

impl<'a> Nearest<'a> {
    pub fn new(plan: Plan<'a>, tries: &'a mut Tries, room: Room) -> Self {
        let indices = Vec::with_capacity(plan.frame.rect.width * plan.frame.rect.height);
        Self { plan, tries, room, indices }
    }
}

impl Chooser for Nearest<'_> {
    fn choose(&mut self, parts: &mut [Rows<'_>]) {
        let row = &mut parts[0].row;
        let chosen = &mut row.chosen.as_flattened_mut()[..row.width];
        let nearest = row.nearest.as_flattened();
        let keep = row.keep_error.as_flattened().iter().zip(row.reward.as_flattened());
        match self.plan.transparent {
            None => chosen.copy_from_slice(&nearest[..row.width]),
            Some(transparent) => dispatch!(self.plan.level, _ => {
                for ((index, nearest), (error, reward)) in chosen.iter_mut().zip(nearest).zip(keep) {
                    // As a mask, since a compiler turns a choice into a branch around the store.
                    let paints = ((reward - error) >> 31) as u8;
                    *index = nearest & paints | transparent & !paints;
                }
            }),
        }
        self.indices.extend_from_slice(chosen);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        let Plan { index_bits, transparent, .. } = self.plan;
        compress(self.tries, self.room, index_bits, transparent, &self.indices)
    }
}

/// The dictionary search chooses.
pub struct Searched<'a>(SearchLzw<'a>);

impl<'a> Searched<'a> {
    pub fn new(plan: Plan<'a>, beam: Beam, dictionaries: &'a mut [Dictionary; 2]) -> Self {
        let Plan { level, palette, transparent, index_bits, .. } = plan;
        let neighbours = &palette.neighbours(level);
        let search =
            Search { level, colours: palette.tones(), neighbours, transparent, index_bits, beam };
        Self(SearchLzw::new(dictionaries, &search))
    }
}

impl Chooser for Searched<'_> {
    fn choose(&mut self, parts: &mut [Rows<'_>]) {
        for (n, Rows { row, .. }) in parts.iter().enumerate() {
            let goals = Goals {
                xy: &row.xy.as_flattened()[..row.width],
                z: row.z.as_flattened(),
                keep_error: row.keep_error.as_flattened(),
                reward: row.reward.as_flattened(),
                nearest: row.nearest.as_flattened(),
            };
            self.0.set_row(n, goals);
        }
        self.0.code();
        for (n, Rows { row, .. }) in parts.iter_mut().enumerate() {
            row.chosen.as_flattened_mut()[..row.width].copy_from_slice(self.0.chosen(n));
        }
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.0.finish()
    }
}
