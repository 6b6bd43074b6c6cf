//! The file's global colour table.

use super::{Scratch, Source, Tuning, Window, lossy};
use crate::gif::{
    blocks::{Picture, Rect, index_bits},
    lzw::{Room, compress},
    palette::Palette,
};

/// The first frame's colours. After an exact frame, later ones may add theirs in the table's padding.
pub struct GlobalTable {
    pub palette: Palette,
    pub index_bits: u8,
    is_exact: bool,
}

impl GlobalTable {
    pub fn new(first: &Window, tuning: &Tuning, scratch: &mut Scratch) -> Self {
        let exact = first.frame.exact_colours(tuning);
        let palette = match exact {
            Some(colours) => Palette::new(colours.colours().to_vec()),
            None => lossy::first_palette(first, tuning, scratch),
        };
        let index_bits = index_bits((palette.colours().len() + 1).min(256));
        Self { palette, index_bits, is_exact: exact.is_some() }
    }

    pub fn has_room(&self) -> bool {
        self.is_exact && self.palette.colours().len() < self.capacity()
    }

    /// This table plus the colours of `frame`, if it has new ones and they all fit.
    pub fn grown(&self, frame: &Source, tuning: &Tuning) -> Option<Self> {
        let known = self.palette.colours();
        let new = frame.exact_colours(tuning)?.colours().iter().filter(|new| !known.contains(new));
        let colours: Vec<_> = known.iter().chain(new).copied().collect();
        let fits = (known.len() + 1..=self.capacity()).contains(&colours.len());
        fits.then(|| Self { palette: Palette::new(colours), ..*self })
    }

    /// An image that changes nothing, to carry more delay.
    pub fn idle_picture(&self, scratch: &mut Scratch) -> Picture {
        Picture {
            rect: Rect { left: 0, top: 0, width: 1, height: 1 },
            table: None,
            transparent: Some(0),
            index_bits: self.index_bits,
            lzw: compress(&mut scratch.tries, Room::Tight, self.index_bits, None, &[0]),
        }
    }

    /// One index stays free for transparency.
    fn capacity(&self) -> usize {
        (1 << self.index_bits) - 1
    }
}
