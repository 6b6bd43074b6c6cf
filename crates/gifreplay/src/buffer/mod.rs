//! The rolling buffer: packing, eviction and the budget.

use std::sync::Arc;

use crate::{error::Result, frame::Image};

/// One frame of the buffer. A clone shares its bytes.
#[derive(Clone, Debug)]
pub struct PackedFrame(Arc<Image>);

impl PackedFrame {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height
    }
}

/// Packs a run of frames.
pub struct Packer;

impl Packer {
    /// A packer, lossless unless `compact`.
    pub fn new(_compact: bool) -> Self {
        Self
    }

    /// Packs the next frame.
    pub fn pack(&mut self, image: &Image) -> PackedFrame {
        PackedFrame(Arc::new(image.clone()))
    }
}

/// Unpacks frames in any order, and fastest in the order that they were packed.
#[derive(Default)]
pub struct Unpacker(Option<PackedFrame>);

impl Unpacker {
    /// The frame's pixels.
    pub fn unpack(&mut self, frame: &PackedFrame) -> Result<&Image> {
        Ok(&self.0.insert(frame.clone()).0)
    }
}
