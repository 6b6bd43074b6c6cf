//! NeuQuant, as another way to choose a palette.

use super::{Palette, Sample};

/// The network settles badly on fewer pixels than this.
const TRAINING_PIXELS: f32 = 32_768.0;
/// NeuQuant does not work with fewer colours.
const MIN_COLOURS: usize = 64;

pub fn neuquant(samples: &[Sample], max_colours: usize) -> Palette {
    if samples.is_empty() {
        return Palette::new(Vec::new());
    }
    // It takes no weights, so each sample is repeated in proportion to its own.
    let total: f32 = samples.iter().map(|sample| sample.weight).sum();
    let pixels: Vec<u8> = samples
        .iter()
        .flat_map(|sample| {
            let repeats = (sample.weight / total * TRAINING_PIXELS).ceil() as usize;
            std::iter::repeat_n(sample.pixel, repeats).flatten()
        })
        .collect();
    let network = color_quant::NeuQuant::new(1, max_colours.max(MIN_COLOURS), &pixels);
    Palette::new(network.color_map_rgb().as_chunks().0.to_vec())
}
