//! The *packing worker*, which scales a captured frame, packs it and stores it in the ring.
//!
//! It runs on the packing thread where there is one, and otherwise inside `push`. Its memory is
//! reserved from the recorder's budget before it is allocated.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

#[cfg(not(feature = "native"))]
use super::{Capture, plan::MemoryPlan};
use super::{RecorderBuilder, plan::worker_bytes};
use crate::{
    buffer::{Charge, FrameEncoder, Moment, Ring, Stored},
    frame::{Alpha, Axis, Frame, Image, PixelFormat, Scaler, Size},
    grid::{Content, Finder, Rules, Target},
    lock::lock,
};
#[cfg(not(feature = "native"))]
use crate::{error::Result, frame::FrameLayout};

pub(super) type SharedRing = Arc<Mutex<Ring>>;
/// Whichever thread has the game's own pixels looks at them, so the two seldom want it at once.
pub(super) type SharedFinder = Arc<Mutex<Finder>>;

/// What the worker is told with each frame.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub moment: Moment,
    pub rules: Rules,
    /// `None` if the frame is the game's own, in which the grid is yet to be found.
    pub target: Option<Target>,
}

impl Order {
    /// How to scale `frame`, and what that makes of it. `rest` is the least time between looks for the grid.
    pub fn scaling(
        &self,
        frame: Frame,
        finder: &SharedFinder,
        rest: Duration,
    ) -> ([Axis; 2], Target) {
        if let Some(target) = self.target {
            let axes = Scaler::axes(frame, target.size, self.rules.filter.unwrap_or_default());
            return (axes, target);
        }
        let sampling = lock(finder).sample(frame, &self.rules, self.moment.time, rest);
        (sampling.axes, sampling.target())
    }
}

/// What the worker needs for one set of sizes.
struct WorkingMemory {
    /// Of the game's frame, the queued one and the capture.
    sizes: [Size; 3],
    has_alpha: bool,
    scaler: Scaler,
    scaled: Image,
    encoder: FrameEncoder,
    _charge: Charge,
}

pub(super) struct PackingWorker {
    ring: SharedRing,
    compact: bool,
    #[cfg(feature = "video")]
    lossy: bool,
    finder: SharedFinder,
    memory: Option<WorkingMemory>,
}

impl PackingWorker {
    pub(super) fn new(ring: SharedRing, finder: SharedFinder, settings: &RecorderBuilder) -> Self {
        Self {
            ring,
            compact: settings.compact,
            #[cfg(feature = "video")]
            lossy: settings.lossy,
            finder,
            memory: None,
        }
    }

    /// Frees the working memory until the next frame.
    pub(super) fn release(&mut self) {
        self.memory = None;
        *lock(&self.finder) = Finder::default();
    }

    /// Returns whether the frame was stored. It is lost if clips hold so much of the budget that
    /// evicting cannot make room.
    pub(super) fn record(&mut self, frame: Frame, order: &Order) -> bool {
        let (axes, Target { size: capture, origin }) =
            order.scaling(frame, &self.finder, Duration::ZERO);
        let (sizes, moment) = ([origin.source, frame.size(), capture], order.moment);
        let has_alpha = frame.alpha == Alpha::Keep;
        if self
            .memory
            .as_ref()
            .is_none_or(|memory| (memory.sizes, memory.has_alpha) != (sizes, has_alpha))
        {
            self.memory = None;
            let bytes = worker_bytes(frame.size(), capture, has_alpha)
                + Finder::working_bytes(origin.source);
            self.memory = lock(&self.ring).reserve(bytes).map(|charge| WorkingMemory {
                sizes,
                has_alpha,
                scaler: Scaler::default(),
                scaled: Image::empty(),
                encoder: FrameEncoder::new(self.compact),
                _charge: charge,
            });
        }
        let Some(WorkingMemory { scaler, scaled, encoder, .. }) = &mut self.memory else {
            lock(&self.ring).refused += 1;
            return false;
        };
        let is_plain = frame.format() == PixelFormat::Rgba && frame.alpha == Alpha::Ignore;
        let frame = if frame.size() == capture && is_plain {
            frame
        } else {
            scaler.scale(frame, axes, scaled);
            scaled.as_frame()
        };
        let scene = (origin, Content::of(frame));
        #[cfg(feature = "video")]
        if self.lossy {
            encoder.set_allowance(lock(&self.ring).frame_allowance(moment));
        }
        let mut wants_key = lock(&self.ring).wants_key(moment);
        loop {
            let encoded = encoder.encode(frame, wants_key);
            match lock(&self.ring).push(&encoded, scene, moment) {
                // Making room evicted the frame that this one was predicted from.
                Stored::NeedsKey => wants_key = true,
                stored => return stored == Stored::Yes,
            }
        }
    }
}

/// Packs each frame inside `push`, in builds without threads. It has the methods of the threaded
/// version, so that the recorder need not know which one it has.
#[cfg(not(feature = "native"))]
pub(super) struct InlinePacking(PackingWorker);

#[cfg(not(feature = "native"))]
impl InlinePacking {
    pub(super) fn new(ring: SharedRing, finder: SharedFinder, settings: &RecorderBuilder) -> Self {
        Self(PackingWorker::new(ring, finder, settings))
    }

    pub(super) fn copy(&mut self, frame: Frame, _: &MemoryPlan, order: Order) -> Result<Capture> {
        let stored = self.0.record(frame, &order);
        Ok(if stored { Capture::Taken } else { Capture::Dropped })
    }

    #[expect(clippy::ptr_arg, reason = "the threaded version swaps the vector")]
    pub(super) fn swap(
        &mut self,
        pixels: &mut Vec<u8>,
        layout: FrameLayout,
        plan: &MemoryPlan,
        order: Order,
    ) -> Result<Capture> {
        self.copy(layout.frame(pixels)?, plan, order)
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
