//! Mixes a track's runs into samples.

use std::{
    fmt, io,
    ops::Range,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use super::{
    SampleFormat, Track,
    format::{FULL_SCALE, Stereo},
    sinc,
    stream::Window,
    track::{Fade, Run},
};
use crate::error::{Error, Result};

/// Sample frames are mixed this many at a time. The samples do not depend on how they are read.
const CHUNK: u64 = 1024;
/// Each run fades in and out over this many seconds, so that a cut does not click.
const EDGE: f64 = 0.004;
/// Sound at other speeds is only a squeak or a rumble, and is left out. The ends allow for drift.
const AUDIBLE_SPEEDS: Range<f64> = 0.24..4.1;
/// A position this near to a sample is on it.
const ROUNDING: f64 = 1e-3;

/// Reads a clip's sound once, from its start to its end, with its edits applied.
/// See [`Clip::sound`](crate::Clip::sound).
///
/// It shares its samples with the recorder, and they count against the budget until it is dropped.
pub struct SoundReader {
    track: Track,
    /// One for each run. The mutex is never locked: it makes a reader `Sync`, whatever its source is.
    windows: Mutex<Vec<Option<Window>>>,
    duration: Duration,
    /// The sample frames before this one have been mixed.
    next_frame: u64,
    /// The latest chunk, interleaved, and how much of it has been read.
    mixed: Vec<f32>,
    read: usize,
}

impl SoundReader {
    pub(crate) fn new(track: Track, duration: Duration) -> Self {
        Self {
            track,
            windows: Mutex::default(),
            duration,
            next_frame: 0,
            mixed: Vec::new(),
            read: 0,
        }
    }

    /// Samples a second, in each channel. If the game's rate changed, this is the highest.
    pub fn sample_rate(&self) -> u32 {
        self.track.format.rate
    }

    /// 1 for mono, or 2 for stereo.
    pub fn channels(&self) -> u16 {
        self.track.format.channels
    }

    /// A reader of the same sound from its start, resampled to a rate from 8000 to 384,000.
    pub fn with_sample_rate(&self, sample_rate: u32) -> Result<Self> {
        let format = SampleFormat::new(sample_rate, self.channels())?;
        Ok(Self::new(Track { format, ..self.track.clone() }, self.duration))
    }

    /// Fills `samples` with the next interleaved samples, from -1 to 1, and says how many there
    /// were. That is fewer than asked for only at the end, which is exactly where the clip ends.
    ///
    /// [Streamed sound](crate::Clip::with_streamed_sound) also ends where its source fails.
    /// [`try_read`](Self::try_read) tells the two apart.
    pub fn read(&mut self, samples: &mut [f32]) -> usize {
        self.try_read(samples).unwrap_or(0)
    }

    /// Like [`read`](Self::read), with an error if the source of streamed sound fails.
    pub fn try_read(&mut self, samples: &mut [f32]) -> Result<usize> {
        let mut filled = 0;
        while filled < samples.len() && (self.read < self.mixed.len() || self.mix_chunk()?) {
            let len = (samples.len() - filled).min(self.mixed.len() - self.read);
            samples[filled..][..len].copy_from_slice(&self.mixed[self.read..][..len]);
            (filled, self.read) = (filled + len, self.read + len);
        }
        Ok(filled)
    }

    /// Returns false at the end.
    fn mix_chunk(&mut self) -> Result<bool> {
        let rate = f64::from(self.sample_rate());
        let total = (self.duration.as_secs_f64() * rate).round() as u64;
        let frames = self.next_frame..total.min(self.next_frame + CHUNK);
        let mut chunk = vec![[0.0; 2]; (frames.end - frames.start) as usize];
        let windows = self.windows.get_mut().unwrap_or_else(PoisonError::into_inner);
        windows.resize_with(self.track.runs.len(), || None);
        for (run, window) in self.track.runs.iter().zip(windows) {
            if let Err(error) = add_run(run, window, rate, frames.start, &mut chunk) {
                self.next_frame = total;
                return Err(Error::Format(error.to_string()));
            }
        }
        let channels = usize::from(self.channels());
        let samples = chunk.iter().flat_map(|frame| &frame[..channels]);
        self.mixed.clear();
        self.mixed.extend(samples.map(|sample| sample.clamp(-1.0, 1.0)));
        (self.next_frame, self.read) = (frames.end, 0);
        Ok(!chunk.is_empty())
    }
}

impl Clone for SoundReader {
    /// The copy opens the source of streamed sound for itself.
    fn clone(&self) -> Self {
        let (track, mixed) = (self.track.clone(), self.mixed.clone());
        Self { track, windows: Mutex::default(), mixed, ..*self }
    }
}

/// Adds what `run` plays to `chunk`, whose first sample frame is number `first` at `rate`.
fn add_run(
    run: &Run,
    window: &mut Option<Window>,
    rate: f64,
    first: u64,
    chunk: &mut [[f32; 2]],
) -> io::Result<()> {
    let times = run.times();
    let [run_start, run_end] = [times.start, times.end].map(|time| (time * rate).round() as u64);
    let frames = run_start.max(first)..run_end.min(first + chunk.len() as u64);
    if frames.is_empty() {
        return Ok(());
    }
    // A sample stands for the middle of its time, which makes backwards the mirror of forwards.
    let time_of = |frame: u64| (frame as f64 + 0.5) / rate;
    let exact_position = |frame: u64| run.position_at(time_of(frame)) - 0.5;
    // Moving the run by under a sample lets sound at its own speed be copied, not interpolated.
    let nudge = exact_position(run_start).round() - exact_position(run_start);
    let [from, to] = [frames.start, frames.end].map(|frame| exact_position(frame) + nudge);
    let step = (to - from).abs() / (frames.end - frames.start) as f64;
    if !AUDIBLE_SPEEDS.contains(&(step * rate / f64::from(run.format.rate))) {
        return Ok(());
    }
    let origin = (from.min(to) - sinc::reach(step)).max(0.0) as u64;
    let positions = origin..(from.max(to) + sinc::reach(step)) as u64 + 1;
    let source = samples_of(run, window, positions, to < from)?;
    for frame in frames {
        let position = exact_position(frame) + nudge - origin as f64;
        let nearest = (position + 0.5) as usize;
        let [left, right] = if step < 1.0 + ROUNDING && (position - nearest as f64).abs() < ROUNDING
        {
            source.get(nearest).copied().unwrap_or_default()
        } else {
            sinc::interpolate(&source, position, step)
        };
        let (gain, sum) = (gain_at(run, time_of(frame)), &mut chunk[(frame - first) as usize]);
        *sum = [sum[0] + left * gain, sum[1] + right * gain];
    }
    Ok(())
}

/// The samples at `positions`, with silence where the run has none.
fn samples_of(
    run: &Run,
    window: &mut Option<Window>,
    positions: Range<u64>,
    is_backward: bool,
) -> io::Result<Vec<[f32; 2]>> {
    let scaled = |stored: &Stereo| stored.map(|value| f32::from(value) / FULL_SCALE);
    let mut samples = vec![[0.0; 2]; positions.end.saturating_sub(positions.start) as usize];
    if let Some(source) = &run.source {
        let window = match window.take().filter(|window| window.start <= positions.start) {
            Some(open) => window.insert(open),
            None => window.insert(Window::open(source, run.format)?),
        };
        for (sample, stored) in samples.iter_mut().zip(window.read(positions.clone(), is_backward)?)
        {
            *sample = scaled(stored);
        }
    }
    let later = &run.blocks[run.blocks.partition_point(|block| block.end() <= positions.start)..];
    for block in later.iter().take_while(|block| block.start < positions.end) {
        let start = block.start.max(positions.start);
        let stored = &block.samples[(start - block.start) as usize..];
        for (sample, stored) in samples[(start - positions.start) as usize..].iter_mut().zip(stored)
        {
            *sample = scaled(stored);
        }
    }
    Ok(samples)
}

fn gain_at(run: &Run, time: f64) -> f32 {
    let times = run.times();
    let edge = ((time - times.start).min(times.end - time) / EDGE).clamp(0.0, 1.0);
    // This curve follows a quarter of a sine, so two different sounds keep their power as they cross.
    let crossing = |&Fade { silent, full }| {
        let share = ((time - silent) / (full - silent)).clamp(0.0, 1.0);
        share * (3.0 - share * share) / 2.0
    };
    (edge * edge * (3.0 - 2.0 * edge) * run.fades.iter().map(crossing).product::<f64>()) as f32
}

impl fmt::Debug for SoundReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rate, channels) = (self.sample_rate(), self.channels());
        write!(f, "SoundReader({rate} Hz, {channels} channels, {:?})", self.duration)
    }
}
