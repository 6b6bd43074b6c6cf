//! Codes colours by how often they have followed the colour before.
//!
//! A dictionary numbers up to 255 colours. For each of them, a list holds the numbers with the usual
//! successors first, and a colour is coded as its place in that list. All of it lasts for a chain.

use super::colour::hash;

/// The rank of a colour that is not in the dictionary. It replaces the oldest.
pub(super) const NEW: u8 = 255;
const LOOKUP_BITS: u32 = 13;
/// The memory that [`Ranks`] takes.
pub(super) const BYTES: u64 = (2 << 16) + (2 << LOOKUP_BITS) + 2048;

pub(super) struct Ranks {
    /// Whether the rest is out of date. Resetting waits for a frame that needs it.
    is_stale: bool,
    colours: [u32; 256],
    oldest: u8,
    /// By a colour's hash, the last two numbers given out. A third only costs a second entry.
    lookup: Vec<[u8; 2]>,
    /// For each number: its successors by rank, then the rank of each.
    lists: Vec<[[u8; 256]; 2]>,
}

impl Default for Ranks {
    fn default() -> Self {
        Self { is_stale: true, colours: [0; 256], oldest: 0, lookup: Vec::new(), lists: Vec::new() }
    }
}

impl Ranks {
    pub(super) fn reset(&mut self) {
        self.is_stale = true;
    }

    fn refresh(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            (self.colours, self.oldest) = ([u32::MAX; 256], 0);
            self.lookup.resize(1 << LOOKUP_BITS, [0; 2]);
            self.lists.clear();
            self.lists.resize(256, [std::array::from_fn(|rank| rank as u8); 2]);
        }
    }

    /// Gives `colour` the oldest number.
    fn add(&mut self, colour: u32) -> u8 {
        let number = self.oldest;
        self.oldest = (number + 1) % NEW;
        self.colours[usize::from(number)] = colour;
        number
    }

    /// Fills `ranks`, moves the new colours to the front of `colours`, and counts those.
    pub(super) fn encode(&mut self, colours: &mut [u32], ranks: &mut [u8]) -> usize {
        self.refresh();
        let (mut previous, mut new_count) = (0, 0);
        for (at, rank) in ranks.iter_mut().enumerate() {
            let colour = colours[at];
            let slot = hash(colour, LOOKUP_BITS);
            let numbers = self.lookup[slot];
            if let Some(number) =
                numbers.into_iter().find(|&n| self.colours[usize::from(n)] == colour)
            {
                let [numbers, ranks] = &mut self.lists[usize::from(previous)];
                *rank = ranks[usize::from(number)];
                let (ahead, displaced) = promote(numbers, *rank);
                (ranks[usize::from(displaced)], ranks[usize::from(number)]) = (*rank, ahead);
                previous = number;
            } else {
                (*rank, previous) = (NEW, self.add(colour));
                self.lookup[slot] = [previous, numbers[0]];
                colours[new_count] = colour;
                new_count += 1;
            }
        }
        new_count
    }

    pub(super) fn decode(
        &mut self,
        ranks: &[u8],
        mut new: impl Iterator<Item = u32>,
        colours: &mut [u32],
    ) {
        self.refresh();
        let mut number = 0;
        for (colour, &rank) in colours.iter_mut().zip(ranks) {
            if rank == NEW {
                number = self.add(new.next().unwrap_or_default());
            } else {
                let [numbers, _] = &mut self.lists[usize::from(number)];
                number = numbers[usize::from(rank)];
                promote(numbers, rank);
            }
            *colour = self.colours[usize::from(number)];
        }
    }
}

/// Moves the number at `rank` halfway to the front. Returns its new rank and the number it displaced.
#[inline(always)]
fn promote(numbers: &mut [u8; 256], rank: u8) -> (u8, u8) {
    let ahead = rank / 2;
    let displaced = numbers[usize::from(ahead)];
    numbers.swap(usize::from(ahead), usize::from(rank));
    (ahead, displaced)
}
