//! Decides how a recorder works within its memory budget, for one size of frame.
//!
//! The *source* is the frame as the game gives it, and the *capture* is that frame scaled down for the
//! buffer. A *slot* is one of the queue's pixel buffers. What the slots and the packing worker leave
//! of the budget holds the history.

use super::RecorderBuilder;
use crate::{
    buffer::{FrameEncoder, Ring},
    error::{Error, Result},
    frame::{Scaler, Size, area},
    grid::Finder,
};

/// The recorder's own structures and its thread's, which no frame size changes.
const FIXED_BYTES: u64 = 16 << 10;
/// One frame being packed and one waiting.
const MIN_SLOTS: u64 = 2;
pub(super) const MAX_SLOTS: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct MemoryPlan {
    pub(super) source: Size,
    pub(super) source_bytes: u64,
    pub(super) has_alpha: bool,
    pub(super) capture: Size,
    /// The number of slots. There are none without a packing thread.
    pub(super) slots: u64,
    pub(super) slot_bytes: u64,
    /// The source is too large to queue, so the game's thread scales it, and slots hold captures.
    pub(super) scales_first: bool,
}

impl RecorderBuilder {
    /// Shares out the budget for frames of size `source`, whose pixels take `source_bytes`.
    pub(super) fn plan(
        &self,
        source: Size,
        source_bytes: u64,
        has_alpha: bool,
    ) -> Result<MemoryPlan> {
        let capture = self.rules(None).smooth_size(source);
        MemoryPlan::new(self, (source, capture), source_bytes, has_alpha)
    }
}

impl MemoryPlan {
    /// Fails if the budget cannot hold one packed frame beside the working memory.
    pub(super) fn new(
        settings: &RecorderBuilder,
        (source, capture): (Size, Size),
        source_bytes: u64,
        has_alpha: bool,
    ) -> Result<Self> {
        let RecorderBuilder { budget, sound_bytes, .. } = *settings;
        let frame = FrameEncoder::max_packed_bytes(FrameEncoder::packed_pixels(capture, has_alpha));
        let fixed = worker_bytes(capture, capture, has_alpha)
            + Finder::working_bytes(source)
            + Scaler::working_bytes(source, capture)
            + sound_bytes
            + frame;
        let budget_for = |queue_bytes: u64| Ring::budget_for(fixed + queue_bytes);
        let least_queue = MIN_SLOTS * source_bytes;
        let scales_first = source_bytes > area(capture) * 4
            && (least_queue > budget / 4 || budget_for(least_queue) > budget);
        let slot_bytes = if scales_first { area(capture) * 4 } else { source_bytes };
        let slots = (budget / 16 / slot_bytes).clamp(MIN_SLOTS, MAX_SLOTS);
        let slots = if cfg!(feature = "native") { slots } else { 0 };
        let needed = |slots| budget_for(slots * slot_bytes);
        let slots = if needed(slots) > budget { slots.min(MIN_SLOTS) } else { slots };
        if needed(slots) > budget {
            return Err(Error::BudgetTooSmall { budget, needed: needed(slots) });
        }
        Ok(Self { source, source_bytes, has_alpha, capture, slots, slot_bytes, scales_first })
    }

    /// The same plan for captures of another size, as pixel art has.
    #[cfg(feature = "native")]
    pub(super) fn holding(self, capture: Size) -> Self {
        let slot_bytes = if self.scales_first { area(capture) * 4 } else { self.slot_bytes };
        Self { capture, slot_bytes, ..self }
    }

    /// What the packing worker reserves for the frames in this plan's slots.
    #[cfg(feature = "native")]
    pub(super) fn worker_bytes(&self) -> u64 {
        let queued = if self.scales_first { self.capture } else { self.source };
        worker_bytes(queued, self.capture, self.has_alpha) + Finder::working_bytes(self.source)
    }
}

/// The packing worker's memory: its scaler, the scaled picture and the packer's own buffers.
pub(super) fn worker_bytes(source: Size, capture: Size, has_alpha: bool) -> u64 {
    let scaler = if source == capture { 0 } else { Scaler::working_bytes(source, capture) };
    scaler
        + FIXED_BYTES
        + area(capture) * 4
        + FrameEncoder::working_bytes(capture.0, capture.1, has_alpha)
}
