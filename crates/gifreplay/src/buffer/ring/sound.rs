//! The ring's sound, which is stored and evicted with its frames.

use std::{sync::Arc, time::Duration};

use super::{Moment, Ring};
use crate::sound::{Queue, Track};

impl Ring {
    pub(crate) fn record_sound_from(&mut self, input: u32, queue: Arc<Queue>) {
        self.sound.record_from(input, queue);
    }

    /// Stores the sound that has come since the newest frame. It evicts nothing: the reserve has room.
    pub(crate) fn push_sound_tail(&mut self) {
        self.sound.push_tail(&self.frames, self.unused_bytes());
    }

    /// The sound, on the timeline of [`frames`](Self::frames).
    pub(crate) fn sound(&self) -> Option<Track> {
        self.sound.track(self.end)
    }

    /// Evicts until the sound up to `moment` fits beside its frame. If clips hold too much for both,
    /// the frame comes first.
    pub(super) fn make_room_for_sound(&mut self, moment: Moment, frame_bytes: u64) {
        if let Some(heard) = moment.heard {
            self.make_room(frame_bytes + self.sound.bytes_to_push(heard));
        }
    }

    /// Stores the sound up to the frame that has just been stored at `start`.
    pub(super) fn push_sound(&mut self, start: Duration, moment: Moment, follows_gap: bool) {
        if let Some(heard) = moment.heard {
            self.sound.push(start, heard, follows_gap, &self.frames, self.unused_bytes());
        }
    }

    fn unused_bytes(&self) -> u64 {
        self.budget.saturating_sub(self.working.total() + self.counted_bytes())
    }
}
