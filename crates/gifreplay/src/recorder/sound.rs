//! Connects a game's sound to its recorder.

use std::{sync::Arc, time::Duration};

use super::{Recorder, RecorderBuilder};
use crate::{
    buffer::Moment,
    error::{Error, Result},
    lock::lock,
    sound::{Queue, SampleFormat, SoundInput},
};

impl Recorder {
    /// Starts to record sound, and gives the handle that takes it. The rate may be from 8000 to
    /// 384,000, with 1 to 8 channels. More than two are taken in WAV's order, and mixed down to stereo.
    ///
    /// Call it again if the audio device changes. The sound so far is kept, and the earlier handle
    /// is ignored from then on. Fails if the budget has no room for the handle's queue.
    ///
    /// ```
    /// let mut recorder = gifreplay::Recorder::builder().for_video().build()?;
    /// let mut input = recorder.sound_input(48_000, 2)?;
    /// // In the audio callback:
    /// input.push(&[0.0; 960]);
    /// # Ok::<(), gifreplay::Error>(())
    /// ```
    pub fn sound_input(&mut self, sample_rate: u32, channels: u16) -> Result<SoundInput> {
        let format = SampleFormat::new(sample_rate, channels)?;
        let bytes = Queue::bytes(format);
        let settings = RecorderBuilder { sound_bytes: bytes, ..self.settings.clone() };
        let plan = self.plan_under(&settings)?;
        // The queued frames take the old input's sound with them.
        let _ = self.flush();
        if plan != self.plan {
            self.packing.release();
        }
        let mut ring = lock(&self.ring);
        ring.push_sound_tail();
        let Some(charge) = ring.reserve(bytes) else {
            let needed = ring.working_bytes() + ring.clip_bytes() + ring.bytes() + bytes;
            return Err(Error::BudgetTooSmall { budget: settings.budget, needed });
        };
        let queue = Arc::new(Queue::new(format, charge));
        ring.record_sound_from(self.listener.listen_to(queue.clone()), queue.clone());
        (self.plan, self.settings) = (plan, settings);
        Ok(SoundInput::new(queue))
    }

    /// Like the timeline's own `capture`, and notes how far the sound has come.
    #[inline]
    pub(super) fn capture_with_sound(&mut self, time: Duration) -> Option<Moment> {
        if !self.timeline.is_due(time) {
            self.listener.skip(time);
            return None;
        }
        let heard = self.listener.capture(time, self.timeline.elapsed(time).is_none());
        Some(Moment { heard, ..self.timeline.capture(time)? })
    }
}
