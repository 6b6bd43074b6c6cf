//! Chooses colours: the histogram, median cut and the 32³ lookup table.

mod exact;
mod histogram;
mod median_cut;
mod nearest;
#[cfg(feature = "neuquant")]
mod neuquant;
mod table;
mod tone;

pub use exact::ColourSet;
pub use histogram::{Area, Histogram, Sample, Sampling};
pub use median_cut::{MedianCut, median_cut};
pub use nearest::Palette;
#[cfg(feature = "neuquant")]
pub use neuquant::neuquant;
pub use table::Table;
pub use tone::{LANES, Tone, Tones, halves, pack, round, run_at, tone, vectors};

/// The most colours in a chosen palette, which leaves an index for transparency.
pub const MAX_COLOURS: usize = 255;

#[cfg(test)]
mod tests;
