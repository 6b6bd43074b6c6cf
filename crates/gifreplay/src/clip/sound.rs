//! A clip's sound, and what each edit in time does to it.

use std::{io, sync::Arc, time::Duration};

use super::Clip;
use crate::{
    error::Result,
    sound::{SampleFormat, SoundChunks, SoundReader, Track},
};

impl Clip {
    /// The clip's sound, for exactly its duration, or `None` if none was recorded or given.
    ///
    /// Edits treat it as they would a tape. A trim cuts it, [`reverse`](Self::reverse) and
    /// [`ping_pong`](Self::ping_pong) play it backwards with the picture, and
    /// [`crossfade`](Self::crossfade) mixes its two ends. [`with_speed`](Self::with_speed) changes
    /// its pitch too, and leaves silence below a quarter of the speed or above four times.
    pub fn sound(&self) -> Option<SoundReader> {
        self.sound.clone().map(|track| SoundReader::new(track, self.duration))
    }

    /// Replaces the sound with interleaved `samples` that start with the clip. They are cut or padded
    /// with silence to its duration, and with none the clip has no sound. The rates and channels are
    /// those of [`Recorder::sound_input`](crate::Recorder::sound_input).
    pub fn with_sound(&self, samples: &[f32], sample_rate: u32, channels: u16) -> Result<Self> {
        let format = SampleFormat::new(sample_rate, channels)?;
        let sound = Track::of_samples(format, samples, self.duration.as_secs_f64());
        Ok(Self { sound, ..self.clone() })
    }

    /// Like [`with_sound`](Self::with_sound), for sound that is too long to hold, such as a file's.
    /// It is read only as it is played.
    ///
    /// `open` gives the samples from their start. An export may call it several times, and it must
    /// give the same samples each time. If it fails, or a chunk does, so does the export.
    pub fn with_streamed_sound(
        &self,
        open: impl Fn() -> io::Result<SoundChunks> + Send + Sync + 'static,
        sample_rate: u32,
        channels: u16,
    ) -> Result<Self> {
        let format = SampleFormat::new(sample_rate, channels)?;
        let sound = Track::of_source(format, Arc::new(open), self.duration.as_secs_f64());
        Ok(Self { sound, ..self.clone() })
    }

    pub(super) fn sound_between(&self, start: Duration, end: Duration) -> Option<Track> {
        Some(self.sound.as_ref()?.between(start.as_secs_f64(), end.as_secs_f64()))
    }

    pub(super) fn sound_at_speed(&self, speed: f64) -> Option<Track> {
        Some(self.sound.as_ref()?.retimed(speed.recip(), 0.0))
    }

    pub(super) fn reversed_sound(&self) -> Option<Track> {
        Some(self.sound.as_ref()?.retimed(-1.0, self.duration.as_secs_f64()))
    }

    /// The whole sound, and then backwards that of all but the first and last frames.
    pub(super) fn ping_pong_sound(&self) -> Option<Track> {
        let start = self.frame_start(1);
        let end = self.frame_start(self.frames.len().saturating_sub(1)).max(start);
        let total = self.duration.saturating_add(end - start).as_secs_f64();
        Some(self.sound.as_ref()?.mixed_with(&self.sound_between(start, end)?.retimed(-1.0, total)))
    }

    /// The sound without its first `fade`, into which its last fades.
    pub(super) fn crossfaded_sound(&self, fade: Duration) -> Option<Track> {
        let end = (self.duration - fade).as_secs_f64();
        let start = end - fade.as_secs_f64();
        let fading_out = self.sound_between(fade, self.duration)?.faded(end, start);
        let fading_in = self.sound_between(Duration::ZERO, fade)?.retimed(1.0, start);
        Some(fading_out.mixed_with(&fading_in.faded(start, end)))
    }
}
