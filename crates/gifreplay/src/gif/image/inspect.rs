//! Looks inside the coder, for tests, fuzzers and benchmarks.

use std::{slice, sync::Arc};

use fearless_simd::{Level, dispatch};

use super::{
    Chain, GlobalTable, Preset, Quantizer, Scratch, Source, Tuning, lossy, screen::screen_channel,
};
use crate::{
    frame::Image,
    gif::{
        blocks,
        palette::{LANES, Palette, Table, Tone, run_at},
    },
};

/// A GIF, and what its coder believes to be on screen after each lossy image.
pub struct Inspection {
    /// The whole file.
    pub gif: Vec<u8>,
    /// Empty for an exact image.
    pub screens: Vec<Vec<Tone>>,
}

/// The coder's stages, one at a time.
#[derive(Default)]
pub struct Inspector(Scratch);

impl Inspector {
    /// One that uses these vector instructions rather than the best.
    pub fn at(level: Level) -> Self {
        Self(Scratch { level, ..Scratch::default() })
    }

    /// Codes images of one size, of which there is at least one. A repeat is left out.
    pub fn code(&mut self, images: &[Image], preset: Preset, quality: Option<f32>) -> Inspection {
        // So that small pictures go every way that large ones do.
        let busy = images[0].pixels.len() * 2 / 5;
        let tuning = Tuning { busy, ..Tuning::new(preset, quality, Quantizer::MedianCut) };
        let frames = Source::sequence(images);
        let (mut chain, mut global) = (Chain::new(tuning), None);
        let (mut gif, mut screens) = (Vec::new(), Vec::new());
        for (index, frame) in frames.iter().enumerate() {
            let window = chain.window(Arc::clone(frame), 0, frames[index + 1..].iter());
            let global = global.get_or_insert_with(|| {
                let table = GlobalTable::new(&window, &tuning, &mut self.0);
                let (width, height) = (frame.image.width as u16, frame.image.height as u16);
                blocks::write_header(
                    &mut gif,
                    width,
                    height,
                    table.palette.colours(),
                    table.index_bits,
                );
                Arc::new(table)
            });
            let (mut job, (tap, bands)) = (chain.job(window, Arc::clone(global)), screen_channel());
            let next_job = std::mem::replace(&mut job.screen_out, tap);
            blocks::write_picture(&mut gif, &job.run(&mut self.0).expect("jobs run in order"), 5);
            let mut screen = Vec::new();
            for (bands, next_job) in bands.iter().zip(&next_job) {
                while let Ok(band) = bands.recv() {
                    screen.extend(band.tones());
                    next_job.send(band).ok();
                }
            }
            screens.push(screen);
        }
        gif.push(blocks::TRAILER);
        Inspection { gif, screens }
    }

    /// Chooses a picture's palette, as `balanced` does.
    pub fn palette(&mut self, image: &Image) -> Palette {
        let tuning = Tuning::new(Preset::Balanced, None, Quantizer::MedianCut);
        let window = Chain::new(tuning).window(
            Source::sequence(slice::from_ref(image)).remove(0),
            0,
            [].iter(),
        );
        lossy::first_palette(&window, &tuning, &mut self.0)
    }

    /// Looks each pixel up, in a table that starts empty.
    pub fn index(&mut self, palette: &Palette, image: &Image) -> Vec<u8> {
        let Scratch { level, table, .. } = &mut self.0;
        let (mut addresses, mut indices) =
            (Vec::new(), vec![[0; LANES]; image.pixels.len().div_ceil(LANES)]);
        dispatch!(*level, simd => for at in (0..image.pixels.len()).step_by(LANES) {
            addresses.push(Table::addresses_of(simd, &run_at(&image.pixels, at)));
        });
        table.reset();
        table.look_up(*level, palette, &addresses, &mut indices);
        indices.as_flattened()[..image.pixels.len()].to_vec()
    }
}

impl Source {
    pub(super) fn sequence(images: &[Image]) -> Vec<Arc<Self>> {
        let mut frames = Vec::new();
        for image in images {
            frames.extend(Self::new(image.clone(), frames.last()));
        }
        frames
    }
}
