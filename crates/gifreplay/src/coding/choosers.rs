//! The two ways to choose and compress a row's indices.

use fearless_simd::dispatch;

use super::{lossy::Plan, rows::Row};
use crate::{
    gif::{Beam, Dictionary, Goals, Room, Search, SearchLzw, Tries, compress},
    palette::{LANES, Table},
};

pub trait Chooser {
    /// Compresses the row, and says which index each pixel got. `chosen` has a vector to spare.
    fn choose(&mut self, row: &Row, chosen: &mut [[u8; LANES]]);

    fn finish(self: Box<Self>) -> Vec<u8>;
}

/// Each pixel stays as it is if that is near enough, or else takes its nearest colour.
pub struct Nearest<'a> {
    plan: Plan<'a>,
    table: &'a mut Table,
    tries: &'a mut Tries,
    indices: Vec<u8>,
}

impl<'a> Nearest<'a> {
    pub fn new(plan: Plan<'a>, table: &'a mut Table, tries: &'a mut Tries) -> Self {
        let indices = Vec::with_capacity(plan.frame.rect.width * plan.frame.rect.height);
        Self { plan, table, tries, indices }
    }
}

impl Chooser for Nearest<'_> {
    fn choose(&mut self, row: &Row, chosen: &mut [[u8; LANES]]) {
        let Plan { level, palette, transparent, .. } = self.plan;
        self.table.look_up(level, palette, &row.addresses, chosen);
        let chosen = &mut chosen.as_flattened_mut()[..row.width];
        if let Some(transparent) = transparent {
            let keep = row.keep_error.as_flattened().iter().zip(row.reward.as_flattened());
            dispatch!(level, _ => for (index, (error, reward)) in chosen.iter_mut().zip(keep) {
                // As a mask, since a compiler turns a choice into a branch around the store.
                let paints = ((reward - error) >> 31) as u8;
                *index = *index & paints | transparent & !paints;
            });
        }
        self.indices.extend_from_slice(chosen);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        compress(
            self.tries,
            Room::Tight,
            self.plan.index_bits,
            self.plan.transparent,
            &self.indices,
        )
    }
}

/// The dictionary search chooses.
pub struct Searched<'a> {
    plan: Plan<'a>,
    table: &'a mut Table,
    lzw: SearchLzw<'a>,
}

impl<'a> Searched<'a> {
    pub fn new(
        plan: Plan<'a>,
        beam: Beam,
        table: &'a mut Table,
        dictionary: &'a mut Dictionary,
    ) -> Self {
        let Plan { level, palette, transparent, index_bits, .. } = plan;
        let neighbours = &palette.neighbours(level);
        let search =
            Search { level, colours: palette.tones(), neighbours, transparent, index_bits, beam };
        Self { plan, table, lzw: SearchLzw::new(dictionary, &search) }
    }
}

impl Chooser for Searched<'_> {
    fn choose(&mut self, row: &Row, chosen: &mut [[u8; LANES]]) {
        let Plan { level, palette, .. } = self.plan;
        let goals = Goals {
            xy: &row.xy.as_flattened()[..row.width],
            z: row.z.as_flattened(),
            keep_error: row.keep_error.as_flattened(),
            reward: row.reward.as_flattened(),
        };
        let (addresses, chosen) = (row.addresses.as_flattened(), chosen.as_flattened_mut());
        self.lzw.push(goals, chosen, |at| self.table.index(level, palette, addresses[at]));
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.lzw.finish()
    }
}
