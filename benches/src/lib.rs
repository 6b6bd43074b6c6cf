//! What the benchmarks share: footage, and the rivals.

pub mod scenes;

use gifreplay::{Frame, Image};

/// A drawn scene's frames as images.
pub fn images(frames: &[Vec<u8>]) -> Vec<Image> {
    let (width, height) = scenes::SIZE;
    frames
        .iter()
        .map(|rgba| Frame::rgba(rgba, width, height).expect("a whole frame").to_image())
        .collect()
}

/// The usual way to keep frames: C zstd at level 3 on each one's RGB bytes.
pub struct ZstdBaseline {
    compressor: zstd::bulk::Compressor<'static>,
    packed: Vec<u8>,
}

impl Default for ZstdBaseline {
    fn default() -> Self {
        Self {
            compressor: zstd::bulk::Compressor::new(3).expect("a valid level"),
            packed: Vec::new(),
        }
    }
}

impl ZstdBaseline {
    /// The baseline's input. Making it is not counted in its time.
    pub fn rgb(image: &Image) -> Vec<u8> {
        image.rgba().as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
    }

    /// Compresses one frame, and returns its size.
    pub fn pack(&mut self, rgb: &[u8]) -> usize {
        self.packed.clear();
        self.packed.reserve(zstd::zstd_safe::compress_bound(rgb.len()));
        self.compressor.compress_to_buffer(rgb, &mut self.packed).expect("room for the output")
    }
}
