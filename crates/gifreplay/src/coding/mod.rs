//! Turns one frame into one GIF image.
//!
//! A [`Job`] holds everything that its result depends on, so jobs run on any thread and in any
//! number without changing a byte.

mod changes;
mod exact;
mod lossy;
mod masking;
mod quick;
mod screen;
mod searched;
mod tuning;

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

pub use self::{
    screen::{ScreenIn, ScreenOut, screen_channel},
    tuning::{Preset, Quantizer, Tuning},
};
use crate::{
    frame::Image,
    gif::{
        Dictionary, Lzw, Trie,
        blocks::{Picture, Rect, index_bits},
    },
    palette::{ColourSet, Histogram, Palette, Table},
};

/// A frame to encode, shared with the jobs of the frames around it.
pub struct Source {
    pub image: Image,
    colours: OnceLock<Option<ColourSet>>,
}

impl Source {
    pub fn new(image: Image) -> Arc<Self> {
        Arc::new(Self { image, colours: OnceLock::new() })
    }

    /// The frame's colours, if it is to come out exact.
    fn exact_colours(&self, tuning: &Tuning) -> Option<&ColourSet> {
        let few = || self.colours.get_or_init(|| ColourSet::of(&self.image.pixels)).as_ref();
        tuning.keeps_exact.then(few).flatten()
    }
}

/// A frame among its neighbours.
pub struct Window {
    /// Up to two frames, the nearest first.
    pub before: Vec<Arc<Source>>,
    pub frame: Arc<Source>,
    /// Up to [`Tuning::lookahead`] frames, the nearest first.
    pub after: Vec<Arc<Source>>,
}

/// The file's global colour table.
pub struct GlobalTable {
    pub palette: Palette,
    pub index_bits: u8,
}

impl GlobalTable {
    /// Chooses the table from the first frames.
    pub fn new(window: &Window, tuning: &Tuning, scratch: &mut Scratch) -> Self {
        let palette = match window.frame.exact_colours(tuning) {
            Some(colours) => exact::shared_palette(colours, window, tuning),
            None => lossy::first_palette(window, tuning, scratch),
        };
        // One more entry for transparency, if there is room.
        let index_bits = index_bits((palette.colours().len() + 1).min(256));
        Self { palette, index_bits }
    }

    /// An image that changes nothing, to carry a delay too long for one.
    pub fn idle_picture(&self, scratch: &mut Scratch) -> Picture {
        let mut lzw = Lzw::new(&mut scratch.trie, self.index_bits);
        lzw.push(&[0]);
        Picture {
            rect: Rect { left: 0, top: 0, width: 1, height: 1 },
            table: None,
            transparent: Some(0),
            index_bits: self.index_bits,
            lzw: lzw.finish(),
        }
    }
}

/// Memory that a thread keeps from job to job. It holds nothing that affects a result.
pub struct Scratch {
    level: Level,
    histogram: Histogram,
    table: Table,
    trie: Trie,
    dictionary: Dictionary,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            level: Level::new(),
            histogram: Histogram::default(),
            table: Table::default(),
            trie: Trie::default(),
            dictionary: Dictionary::default(),
        }
    }
}

pub struct Job {
    pub window: Window,
    pub tuning: Tuning,
    pub global: Arc<GlobalTable>,
    /// What the previous job leaves on screen, and where this one reports what it leaves.
    pub screen_in: ScreenIn,
    pub screen_out: ScreenOut,
}

impl Job {
    /// `None` means that the previous job died before it had passed the screen on.
    pub fn run(self, scratch: &mut Scratch) -> Option<Picture> {
        match self.window.frame.exact_colours(&self.tuning) {
            Some(colours) => Some(exact::code(&self, colours, scratch)),
            None => lossy::code(&self, scratch),
        }
    }

    /// The picture on screen, if the previous frame came out exact.
    fn exact_screen(&self) -> Option<&Image> {
        let previous = self.window.before.first()?;
        previous.exact_colours(&self.tuning).map(|_| &previous.image)
    }
}
