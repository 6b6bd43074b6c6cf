//! Scales a frame, packs it and stores it, on whichever thread does that work.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{
    RecorderBuilder,
    plan::{Size, station_bytes},
};
use crate::{
    buffer::{Charge, FrameEncoder, Moment, Ring, Stored},
    frame::{Filter, Frame, Image, PixelFormat, Scaler},
};

pub(super) type SharedRing = Arc<Mutex<Ring>>;

/// A packing thread that dies must not take the game with it, so poison is ignored.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Memory for one pair of sizes, granted by the budget before it is allocated.
struct Tools {
    sizes: (Size, Size),
    scaler: Scaler,
    scaled: Image,
    encoder: FrameEncoder,
    _charge: Charge,
}

pub(super) struct Station {
    ring: SharedRing,
    compact: bool,
    filter: Filter,
    tools: Option<Tools>,
}

impl Station {
    pub(super) fn new(ring: SharedRing, settings: &RecorderBuilder) -> Self {
        Self { ring, compact: settings.compact, filter: settings.filter, tools: None }
    }

    /// Frees the working memory until the next frame.
    pub(super) fn release(&mut self) {
        self.tools = None;
    }

    /// Returns whether the frame was stored. It is not while clips hold the budget.
    pub(super) fn record(&mut self, frame: Frame, capture: Size, moment: Moment) -> bool {
        let sizes = ((frame.width(), frame.height()), capture);
        if self.tools.as_ref().is_none_or(|tools| tools.sizes != sizes) {
            self.release();
            let scaling =
                if sizes.0 == capture { 0 } else { Scaler::working_bytes(sizes.0, capture) };
            let bytes = station_bytes(capture) + scaling;
            self.tools = lock(&self.ring).reserve(bytes).map(|charge| Tools {
                sizes,
                scaler: Scaler::default(),
                scaled: Image::empty(),
                encoder: FrameEncoder::new(self.compact),
                _charge: charge,
            });
        }
        let Some(Tools { scaler, scaled, encoder, .. }) = &mut self.tools else {
            lock(&self.ring).refused += 1;
            return false;
        };
        let frame = if sizes.0 == capture && frame.format() == PixelFormat::Rgba {
            frame
        } else {
            scaler.scale(frame, capture, self.filter, scaled);
            scaled.as_frame()
        };
        let mut wants_key = lock(&self.ring).wants_key(moment);
        loop {
            let encoded = encoder.encode(frame, wants_key);
            match lock(&self.ring).push(&encoded, moment) {
                Stored::NeedsKey => wants_key = true,
                stored => return stored == Stored::Yes,
            }
        }
    }
}
