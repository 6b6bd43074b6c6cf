//! Sound that is read from its source as it plays, and is never held whole.

use std::{collections::VecDeque, io, ops::Range, sync::Arc};

use super::format::{Downmix, SampleFormat, Stereo};

/// A source is read only forwards, so playing backwards opens it again after this many sample frames.
/// That is 83 s at 48 kHz, and 16 MB.
const BACKWARD_FRAMES: u64 = 4_000_000;

/// Interleaved samples from -1 to 1, in chunks of whole sample frames.
/// See [`Clip::with_streamed_sound`](crate::Clip::with_streamed_sound).
pub type SoundChunks = Box<dyn Iterator<Item = io::Result<Vec<f32>>> + Send>;

pub(crate) type Source = Arc<dyn Fn() -> io::Result<SoundChunks> + Send + Sync>;

/// One reading of a source, and its latest samples.
pub(super) struct Window {
    chunks: SoundChunks,
    downmix: Downmix,
    /// The position of the first of `samples`.
    pub(super) start: u64,
    samples: VecDeque<Stereo>,
}

impl Window {
    pub(super) fn open(source: &Source, format: SampleFormat) -> io::Result<Self> {
        let (chunks, downmix) = (Box::new(source()?.fuse()), Downmix::new(format));
        Ok(Self { chunks, downmix, start: 0, samples: VecDeque::new() })
    }

    /// The samples at `positions`, which must not be before `start`. There are fewer if the source ends.
    pub(super) fn read(
        &mut self,
        positions: Range<u64>,
        is_backward: bool,
    ) -> io::Result<impl Iterator<Item = &Stereo>> {
        let first_kept = positions.start.saturating_sub(u64::from(is_backward) * BACKWARD_FRAMES);
        while self.start + (self.samples.len() as u64) < positions.end {
            let Some(chunk) = self.chunks.next() else { break };
            let passed = first_kept.saturating_sub(self.start).min(self.samples.len() as u64);
            self.samples.drain(..passed as usize);
            self.start += passed;
            self.downmix.convert(&chunk?, |frame| self.samples.push_back(frame));
        }
        let index = |position: u64| (position - self.start).min(self.samples.len() as u64) as usize;
        Ok(self.samples.range(index(positions.start)..index(positions.end)))
    }
}
