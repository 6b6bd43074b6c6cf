//! Codes a frame of many colours: chooses its palette, then hands its rows to a coder.

use fearless_simd::Level;

use super::{
    Job, Quantizer, Scratch, Tuning, Window,
    changes::{Changes, FULL_LEEWAY},
    choosers::{Chooser, Nearest, Searched},
    masking::Tolerances,
    rows::Rows,
    screen::Screen,
};
use crate::{
    frame::Image,
    gif::{
        blocks::{Picture, Rect, index_bits},
        palette::{Area, MAX_COLOURS, Palette, Sample, Sampling, Table, median_cut},
    },
};

/// What a frame changes, and how closely each pixel must be kept.
pub struct Analysis<'a> {
    pub image: &'a Image,
    pub leeways: Vec<u8>,
    pub rect: Rect,
    /// About how many pixels have changed.
    pub changed: usize,
    pub tolerances: Tolerances,
}

/// All that a coder needs to know of its frame.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub level: Level,
    pub frame: &'a Analysis<'a>,
    pub palette: &'a Palette,
    pub transparent: Option<u8>,
    pub index_bits: u8,
}

pub fn first_palette(window: &Window, tuning: &Tuning, scratch: &mut Scratch) -> Palette {
    let tuning = &tuning.suited_to(&window.frame);
    let frame = Analysis::new(scratch.level, window, tuning);
    let mut samples = frame.sample(tuning, scratch);
    choose_palette(scratch.level, &mut samples, tuning)
}

pub fn code(job: &Job, scratch: &mut Scratch) -> Option<Picture> {
    let level = scratch.level;
    let frame = Analysis::new(level, &job.window, &job.tuning);
    let is_first = job.window.before.is_none();
    let local = if is_first { None } else { local_palette(job, &frame, scratch) };
    let (palette, index_bits) = match &local {
        Some(palette) => (palette, index_bits(palette.colours().len() + 1)),
        None => (&job.global.palette, job.global.index_bits),
    };
    let transparent = (!is_first).then_some(palette.colours().len() as u8);
    let plan = Plan { level, frame: &frame, palette, transparent, index_bits };
    let Scratch { table, tries, dictionaries, .. } = scratch;
    table.reset();
    let is_split = job.tuning.beam.is_some() && frame.changed >= job.tuning.busy;
    let parts = 1 + usize::from(is_split);
    let mut chooser: Box<dyn Chooser> = match job.tuning.beam {
        None => Box::new(Nearest::new(plan, tries, job.tuning.room)),
        Some(beam) => Box::new(Searched::new(plan, beam, dictionaries)),
    };
    let mut rows: Vec<_> = (0..parts).map(|_| Rows::new(plan, job.tuning.diffusion)).collect();
    code_rows(job, plan, &mut rows, table, &mut *chooser)?;
    let table = local.as_ref().map(|palette| palette.colours().to_vec());
    Some(Picture { rect: frame.rect, table, transparent, index_bits, lzw: chooser.finish() })
}

/// One part goes down the whole frame. Two go down its halves, side by side.
fn code_rows(
    job: &Job,
    plan: Plan<'_>,
    parts: &mut [Rows<'_>],
    table: &mut Table,
    chooser: &mut dyn Chooser,
) -> Option<()> {
    let (image, rect) = (&job.window.frame.image, plan.frame.rect);
    // The first frame covers everything, so any picture will do as the screen before it.
    let known = if job.window.before.is_none() { Some(image) } else { job.exact_screen() };
    let mut screen = Screen::new(plan.level, image, known, &job.screen_in, &job.screen_out);
    let height = image.height as usize;
    let length = height.div_ceil(parts.len());
    for first in 0..length {
        let rows = (first..height).step_by(length);
        for (y, part) in rows.clone().zip(&mut *parts) {
            screen.arrive_at(y)?;
            if (rect.top..rect.top + rect.height).contains(&y) {
                part.set_goals(y, screen.row(y, rect.left), table);
            }
        }
        chooser.choose(parts);
        for (y, part) in rows.zip(&mut *parts) {
            if part.row.width > 0 {
                part.settle(screen.row(y, rect.left));
            }
            screen.leave(y);
        }
    }
    Some(())
}

/// A palette of the frame's own, unless the global one is so nearly as good that a table would not pay.
fn local_palette(job: &Job, frame: &Analysis<'_>, scratch: &mut Scratch) -> Option<Palette> {
    let (level, global) = (scratch.level, &job.global.palette);
    let mut samples = frame.sample(&job.tuning, scratch);
    let local = choose_palette(level, &mut samples, &job.tuning);
    let step = samples.len().div_ceil(256);
    let error =
        |palette: &Palette| palette.error(level, samples.iter().step_by(step)) * step as f32;
    let table_cost =
        job.tuning.cut.colour_cost * (1 << index_bits(local.colours().len() + 1)) as f32;
    let pays = global.colours().len() > MAX_COLOURS || error(&local) + table_cost < error(global);
    pays.then_some(local)
}

fn choose_palette(level: Level, samples: &mut [Sample], tuning: &Tuning) -> Palette {
    match tuning.quantizer {
        Quantizer::MedianCut => median_cut(level, samples, tuning.cut),
        #[cfg(feature = "neuquant")]
        Quantizer::NeuQuant => crate::gif::palette::neuquant(samples, tuning.cut.max_colours),
    }
}

impl<'a> Analysis<'a> {
    fn new(level: Level, window: &'a Window, tuning: &Tuning) -> Self {
        let image = &window.frame.image;
        let Changes { leeways, rect } = Changes::weighed(level, window);
        let changed = leeways.iter().step_by(31).filter(|&&leeway| leeway != 0).count() * 31;
        Self {
            image,
            leeways,
            rect,
            changed,
            tolerances: Tolerances::new(level, image, tuning.tolerance),
        }
    }

    /// Colours of the changed pixels, each weighted by how little error it can bear. Never empty.
    fn sample(&self, tuning: &Tuning, scratch: &mut Scratch) -> Vec<Sample> {
        let width = self.image.width as usize;
        let span = self.rect.top * width..(self.rect.top + self.rect.height) * width;
        let (pixels, leeways) = (&self.image.pixels[span.clone()], &self.leeways[span]);
        // A small change is sampled more closely, for the same effort as a whole frame.
        let row_step = if self.changed >= tuning.busy { tuning.row_step } else { 1 };
        let seen = self.changed / Sampling::unseen(row_step);
        let spacing = (seen * tuning.spacing / 200_000).next_power_of_two();
        let weight = |at: usize| {
            let tolerance = self.tolerances.at(at % width, self.rect.top + at / width) as f32;
            let leeway = f32::from(leeways[at].max(1)) / f32::from(FULL_LEEWAY);
            1.0 / (tolerance * leeway * tuning.tolerance).sqrt()
        };
        let mut sample = |counted: &[u8], row_step| {
            let area = Area { pixels, counted, width };
            scratch.histogram.sample(scratch.level, area, Sampling { row_step, spacing }, weight)
        };
        let samples = sample(leeways, row_step);
        // A coarse look can step over every change, and a frame may have none.
        if samples.is_empty() { sample(&vec![1; leeways.len()], 1) } else { samples }
    }
}
