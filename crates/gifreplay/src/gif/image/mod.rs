//! Turns one frame into one GIF image.
//!
//! A [`Job`] holds everything that its result depends on, so jobs run on any thread and in any
//! number without changing a byte.

mod chain;
mod changes;
mod choosers;
mod exact;
mod global;
#[cfg(any(test, feature = "internals"))]
mod inspect;
mod lossy;
mod masking;
mod rows;
mod screen;
#[cfg(test)]
mod tests;
mod tuning;

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

#[cfg(any(test, feature = "internals"))]
pub use self::inspect::Inspector;
use self::screen::{ScreenIn, ScreenOut};
pub use self::{
    chain::Chain,
    global::GlobalTable,
    tuning::{DEFAULT_QUALITY, Preset, Quantizer, Tuning},
};
use crate::{
    frame::Image,
    gif::{
        blocks::Picture,
        lzw::{Dictionary, Tries},
        palette::{ColourSet, Histogram, Table},
    },
};

/// A frame to encode, shared with the jobs of the frames around it.
pub struct Source {
    pub image: Image,
    /// See [`changes::differences`]. Found while the frame is still in cache, and used by several
    /// jobs. It is empty for a first frame.
    changed: Vec<u32>,
    colours: OnceLock<Option<ColourSet>>,
}

impl Source {
    /// Gives the image back if it only repeats the frame `before`, which must be of its size.
    pub fn new(image: Image, before: Option<&Arc<Self>>) -> Result<Arc<Self>, Image> {
        let differences = |before: &Arc<Self>| {
            changes::differences(Level::new(), &before.image.pixels, &image.pixels)
        };
        let changed = before.map(differences).unwrap_or_default();
        if before.is_some() && changed.iter().all(|&bits| bits == 0) {
            return Err(image);
        }
        Ok(Arc::new(Self { image, changed, colours: OnceLock::new() }))
    }

    pub fn has_few_colours(&self) -> bool {
        self.few_colours().is_some()
    }

    pub fn is_exact(&self, tuning: &Tuning) -> bool {
        self.exact_colours(tuning).is_some()
    }

    fn few_colours(&self) -> Option<&ColourSet> {
        self.colours.get_or_init(|| ColourSet::of(&self.image.pixels)).as_ref()
    }

    /// The frame's colours, if it is to come out exact.
    fn exact_colours(&self, tuning: &Tuning) -> Option<&ColourSet> {
        self.few_colours().filter(|_| tuning.keeps_exact)
    }
}

/// A frame among its neighbours.
pub struct Window {
    pub before: Option<Arc<Source>>,
    pub frame: Arc<Source>,
    /// Up to [`Tuning::lookahead`] frames, the nearest first.
    pub after: Vec<Arc<Source>>,
    pub centiseconds: u64,
}

/// Memory that a thread keeps from job to job. It holds nothing that affects a result.
pub struct Scratch {
    level: Level,
    histogram: Histogram,
    table: Table,
    tries: Tries,
    dictionaries: [Dictionary; 2],
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            level: Level::new(),
            histogram: Histogram::default(),
            table: Table::default(),
            tries: Default::default(),
            dictionaries: Default::default(),
        }
    }
}

pub struct Job {
    pub window: Window,
    tuning: Tuning,
    global: Arc<GlobalTable>,
    /// What the previous job leaves on screen, and where this one reports what it leaves.
    screen_in: ScreenIn,
    screen_out: ScreenOut,
}

impl Job {
    /// `None` means that the previous job died before it had passed the screen on.
    pub fn run(mut self, scratch: &mut Scratch) -> Option<Picture> {
        self.tuning = self.tuning.suited_to(&self.window.frame);
        match self.window.frame.exact_colours(&self.tuning) {
            Some(colours) => Some(exact::code(&self, colours, scratch)),
            None => lossy::code(&self, scratch),
        }
    }

    /// The picture on screen, if the previous frame came out exact.
    fn exact_screen(&self) -> Option<&Image> {
        let previous = self.window.before.as_ref()?;
        previous.exact_colours(&self.tuning).map(|_| &previous.image)
    }
}
