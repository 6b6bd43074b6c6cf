//! The audio thread's handle.

use std::{fmt, sync::Arc};

use super::{
    Queue,
    format::{Downmix, MAX_CHANNELS, Sample},
};

/// Takes a game's sound for a recorder, from [`Recorder::sound_input`](crate::Recorder::sound_input).
///
/// Move it to the audio thread, and push everything that is played as it is played, silence too.
/// A push never blocks, allocates or fails. Once the recorder is gone or has a newer input, the
/// samples are ignored.
///
/// Sound is kept in 16 bits. Samples outside -1 to 1 are clipped, and NaN is silence. A mix down to stereo leaves
/// out the subwoofer's channel, and a limiter keeps it from clipping. Do not push a whole effect when it starts:
/// sound must never come ahead of its time.
pub struct SoundInput {
    queue: Arc<Queue>,
    downmix: Downmix,
    /// The samples of a sample frame that the last push ended in the middle of.
    partial: [i16; MAX_CHANNELS],
    partial_len: usize,
}

impl SoundInput {
    pub(crate) fn new(queue: Arc<Queue>) -> Self {
        Self {
            downmix: Downmix::new(queue.format),
            queue,
            partial: [0; MAX_CHANNELS],
            partial_len: 0,
        }
    }

    /// Adds interleaved samples, from -1 to 1. Any number will do, even one at a time.
    pub fn push(&mut self, samples: &[f32]) {
        self.push_samples(samples);
    }

    /// Like [`push`](Self::push), for 16-bit samples.
    pub fn push_i16(&mut self, samples: &[i16]) {
        self.push_samples(samples);
    }

    fn push_samples<S: Sample>(&mut self, samples: &[S]) {
        let channels = usize::from(self.queue.format.channels);
        let missing = (channels - self.partial_len) % channels;
        let (head, rest) = samples.split_at(missing.min(samples.len()));
        let (whole, tail) = rest.split_at(rest.len() - rest.len() % channels);
        self.hold(head);
        if self.partial_len == channels {
            self.queue.write(&self.partial[..channels], &mut self.downmix);
            self.partial_len = 0;
        }
        self.queue.write(whole, &mut self.downmix);
        self.hold(tail);
    }

    fn hold<S: Sample>(&mut self, samples: &[S]) {
        for sample in samples {
            self.partial[self.partial_len] = sample.to_i16();
            self.partial_len += 1;
        }
    }
}

impl fmt::Debug for SoundInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = self.queue.format;
        write!(f, "SoundInput({} Hz, {} channels)", format.rate, format.channels)
    }
}
