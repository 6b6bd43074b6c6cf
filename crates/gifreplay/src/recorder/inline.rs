//! Packing inside `push`, for builds with no threads.

use super::{
    Capture, RecorderBuilder,
    plan::Plan,
    station::{SharedRing, Station},
};
use crate::{
    buffer::Moment,
    error::Result,
    frame::{Frame, FrameLayout},
};

pub(super) struct Packing(Station);

impl Packing {
    pub(super) fn new(ring: SharedRing, settings: &RecorderBuilder) -> Self {
        Self(Station::new(ring, settings))
    }

    pub(super) fn copy(&mut self, frame: Frame, plan: &Plan, moment: Moment) -> Result<Capture> {
        let stored = self.0.record(frame, plan.capture, moment);
        Ok(if stored { Capture::Taken } else { Capture::Dropped })
    }

    #[expect(clippy::ptr_arg, reason = "the threaded version swaps the vector")]
    pub(super) fn swap(
        &mut self,
        pixels: &mut Vec<u8>,
        layout: FrameLayout,
        plan: &Plan,
        moment: Moment,
    ) -> Result<Capture> {
        self.copy(layout.frame(pixels)?, plan, moment)
    }

    pub(super) fn flush(&self) -> Result<()> {
        Ok(())
    }

    pub(super) fn release(&mut self) {
        self.0.release();
    }

    pub(super) fn shed(&self) -> u64 {
        0
    }
}
