//! Chooses a palette of up to 255 colours, and finds the nearest of them to a pixel.
//!
//! A [`Histogram`] samples the pixels, [`MedianCut`] makes colours for the common ones, and
//! [`rare_colours`] adds those that this serves worst. The [`LookupTable`] then maps pixels to indices.

mod exact;
mod histogram;
mod median_cut;
mod nearest;
#[cfg(feature = "neuquant")]
mod neuquant;
mod rare;
mod table;
mod tone;

pub use exact::ColourSet;
pub use histogram::{Area, Histogram, Sampling};
pub use median_cut::{COLOUR_COST, MedianCut, refine};
pub use nearest::{Palette, Sample};
#[cfg(feature = "neuquant")]
pub use neuquant::neuquant;
pub use rare::{COARSE_CELLS, Rarity, coarse_cell, rare_colours};
pub use table::LookupTable;
pub use tone::{
    LANES, Tone, Tones, halves, largest_difference, pack, round, run_at, tone, vectors,
};

/// The most colours in a chosen palette, which leaves an index for transparency.
pub const MAX_COLOURS: usize = 255;

#[cfg(test)]
mod tests;
