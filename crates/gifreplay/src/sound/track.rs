//! A clip's sound, as runs of shared samples and the times at which they play.
//!
//! A *run* is sound with no cut in it. Its *knots* pin some positions to times, and the samples between
//! two knots are spread evenly. So every edit in time only moves, drops or adds knots.

use std::{ops::Range, sync::Arc};

use super::{
    format::{Downmix, SampleFormat, Stereo},
    stream::Source,
};
use crate::ledger::Charge;

/// Sound that no recorder took is split into blocks of this many sample frames, so that a trim frees some.
const BLOCK_FRAMES: usize = 1 << 16;

/// Consecutive sample frames of one input.
pub(super) struct Block {
    /// The position of the first.
    pub(super) start: u64,
    pub(super) samples: Box<[Stereo]>,
    /// Its share of a recorder's budget, if it came from one.
    pub(super) charge: Option<Charge>,
}

impl Block {
    pub(super) fn end(&self) -> u64 {
        self.start + self.samples.len() as u64
    }

    pub(super) fn bytes(&self) -> u64 {
        self.charge.as_ref().map_or(0, Charge::bytes)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Knot {
    /// In seconds.
    pub(super) time: f64,
    pub(super) position: f64,
}

/// A change of volume between two times, either of which may be the earlier.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    pub(super) silent: f64,
    pub(super) full: f64,
}

#[derive(Clone)]
pub(super) struct Run {
    pub(super) format: SampleFormat,
    /// At least two, in order of time. Their positions fall if the run plays backwards.
    pub(super) knots: Vec<Knot>,
    /// In order of position.
    pub(super) blocks: Vec<Arc<Block>>,
    /// Where the samples come from instead, if they are streamed.
    pub(super) source: Option<Source>,
    pub(super) fades: Vec<Fade>,
}

impl Run {
    /// As much of what the rising `knots` describe as lies within `times` and the consecutive `blocks`.
    pub(super) fn new(
        format: SampleFormat,
        knots: &[Knot],
        blocks: &[Arc<Block>],
        times: Range<f64>,
    ) -> Option<Self> {
        let time_of = |position: u64| {
            let position = position as f64;
            let [a, b] = pair_at(knots, knots.partition_point(|knot| knot.position <= position))?;
            Some(a.time + (b.time - a.time) * (position - a.position) / (b.position - a.position))
        };
        let (start, end) = (time_of(blocks.first()?.start)?, time_of(blocks.last()?.end())?);
        let (knots, blocks) = (knots.to_vec(), blocks.to_vec());
        let run = Self { format, knots, blocks, source: None, fades: Vec::new() };
        run.between(start.max(times.start), end.min(times.end))
    }

    pub(super) fn times(&self) -> Range<f64> {
        self.knots[0].time..self.knots[self.knots.len() - 1].time
    }

    /// The position that plays at `time`.
    pub(super) fn position_at(&self, time: f64) -> f64 {
        let pair = pair_at(&self.knots, self.knots.partition_point(|knot| knot.time <= time));
        pair.filter(|[a, b]| b.time > a.time).map_or(self.knots[0].position, |[a, b]| {
            a.position + (b.position - a.position) * (time - a.time) / (b.time - a.time)
        })
    }

    /// The part between two times, which lets go of the blocks that it does not play.
    fn between(&self, start: f64, end: f64) -> Option<Self> {
        let (start, end) = (start.max(self.times().start), end.min(self.times().end));
        if start >= end {
            return None;
        }
        let [first, last] =
            [start, end].map(|time| Knot { time, position: self.position_at(time) });
        let inner = self.knots.iter().filter(|knot| start < knot.time && knot.time < end);
        let (low, high) = (first.position.min(last.position), first.position.max(last.position));
        let is_played =
            |block: &&Arc<Block>| block.end() as f64 > low && (block.start as f64) < high;
        Some(Self {
            format: self.format,
            knots: [first].into_iter().chain(inner.copied()).chain([last]).collect(),
            blocks: self.blocks.iter().filter(is_played).cloned().collect(),
            source: self.source.clone(),
            fades: self.fades.clone(),
        })
    }
}

/// The knots on each side of the index `next`, or the nearest two if that is past an end.
fn pair_at(knots: &[Knot], next: usize) -> Option<[Knot; 2]> {
    knots[next.saturating_sub(1).min(knots.len().checked_sub(2)?)..].first_chunk().copied()
}

/// Runs that are mixed together. Where there is none, there is silence. A clone shares them.
#[derive(Clone)]
pub(crate) struct Track {
    /// What it is read as: the highest rate of its inputs, in stereo unless all were mono.
    pub(super) format: SampleFormat,
    pub(super) runs: Arc<[Run]>,
}

impl Track {
    /// Gives `None` if there are no runs.
    pub(super) fn new(runs: Vec<Run>) -> Option<Self> {
        let rate = runs.iter().map(|run| run.format.rate).max()?;
        let channels = runs.iter().map(|run| run.format.channels.min(2)).max()?;
        Some(Self { format: SampleFormat { rate, channels }, runs: runs.into() })
    }

    /// Interleaved samples that play from time zero, for at most `seconds`.
    pub(crate) fn of_samples(format: SampleFormat, samples: &[f32], seconds: f64) -> Option<Self> {
        let (rate, channels) = (f64::from(format.rate), usize::from(format.channels));
        let frames = (samples.len() / channels).min((seconds * rate).ceil() as usize);
        let chunks = samples[..frames * channels].chunks(BLOCK_FRAMES * channels);
        let mut downmix = Downmix::new(format);
        let blocks = (0..).step_by(BLOCK_FRAMES).zip(chunks).map(|(start, chunk)| {
            let mut samples = Vec::with_capacity(chunk.len() / channels);
            downmix.convert(chunk, |frame| samples.push(frame));
            Arc::new(Block { start, samples: samples.into(), charge: None })
        });
        let knots = [0.0, frames as f64].map(|position| Knot { time: position / rate, position });
        Self::new(vec![Run::new(format, &knots, &blocks.collect::<Vec<_>>(), 0.0..seconds)?])
    }

    /// The same for samples that are streamed.
    pub(crate) fn of_source(format: SampleFormat, source: Source, seconds: f64) -> Option<Self> {
        let knot = |time| Knot { time, position: time * f64::from(format.rate) };
        let knots = vec![knot(0.0), knot(seconds)];
        let run =
            Run { format, knots, blocks: Vec::new(), source: Some(source), fades: Vec::new() };
        Self::new(vec![run.between(0.0, seconds)?])
    }

    /// The part between two times, moved to start at zero.
    pub(crate) fn between(&self, start: f64, end: f64) -> Self {
        let runs = self.runs.iter().filter_map(|run| run.between(start, end)).collect();
        Self { runs, ..*self }.retimed(1.0, -start)
    }

    /// Multiplies each time by `scale` and adds `shift`. A negative scale plays backwards.
    pub(crate) fn retimed(&self, scale: f64, shift: f64) -> Self {
        let moved = |time: f64| time * scale + shift;
        self.edited(|run| {
            run.knots.iter_mut().for_each(|knot| knot.time = moved(knot.time));
            for Fade { silent, full } in &mut run.fades {
                (*silent, *full) = (moved(*silent), moved(*full));
            }
            if scale < 0.0 {
                run.knots.reverse();
            }
        })
    }

    /// Fades in or out, between silence at one time and full volume at the other.
    pub(crate) fn faded(&self, silent: f64, full: f64) -> Self {
        self.edited(|run| run.fades.extend((silent != full).then_some(Fade { silent, full })))
    }

    pub(crate) fn mixed_with(&self, other: &Self) -> Self {
        Self { runs: self.runs.iter().chain(&*other.runs).cloned().collect(), ..*self }
    }

    /// The memory that it holds of a recorder's budget.
    pub(crate) fn bytes(&self) -> u64 {
        let mut blocks: Vec<_> = self.runs.iter().flat_map(|run| &run.blocks).collect();
        blocks.sort_unstable_by_key(|block| Arc::as_ptr(block));
        blocks.dedup_by_key(|block| Arc::as_ptr(block));
        blocks.iter().map(|block| block.bytes()).sum()
    }

    fn edited(&self, edit: impl FnMut(&mut Run)) -> Self {
        let mut runs = self.runs.to_vec();
        runs.iter_mut().for_each(edit);
        Self { runs: runs.into(), ..*self }
    }
}
