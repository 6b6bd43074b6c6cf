//! What an export tells its caller: how far it has come, and what it wrote.

use std::time::Duration;

/// Where an export stands after a step.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// There is more to do. The share done rises from 0 towards 1.
    Working(f32),
    /// The whole file has been written.
    Done(Summary),
}

/// Describes a finished GIF or video. Under a size cap, it shows what the export chose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub(super) bytes: u64,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) frames: usize,
    /// The frames shown, before identical ones were merged.
    pub(super) shown: u64,
    pub(super) microseconds: u64,
    pub(super) quality: Option<u8>,
    /// Its bytes are not used.
    pub(super) lowered: Forecast,
}

impl Summary {
    /// For a [`Format`](crate::format::Format) to describe its file.
    #[cfg(feature = "video")]
    pub fn new(
        bytes: u64,
        (width, height): (u32, u32),
        frames: usize,
        duration: Duration,
        quality: Option<u8>,
    ) -> Self {
        let microseconds = duration.as_micros() as u64;
        let (shown, lowered) = (frames as u64, Forecast::default());
        Self { bytes, width, height, frames, shown, microseconds, quality, lowered }
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The same file at another size, for a format that learns it late.
    #[must_use]
    pub fn with_bytes(self, bytes: u64) -> Self {
        Self { bytes, ..self }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The images in the file. Identical frames in a row are one, or up to three if their picture
    /// needed repairs.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The sum of the images' delays.
    pub fn duration(&self) -> Duration {
        Duration::from_micros(self.microseconds)
    }

    /// The mean frame rate, counting identical frames.
    pub fn fps(&self) -> f64 {
        self.shown as f64 * 1e6 / self.microseconds.max(1) as f64
    }

    /// The quality that the caller set or a size cap chose, or `None` for the default.
    pub fn quality(&self) -> Option<u8> {
        self.quality
    }

    /// The file's size, and what its size cap lowered. Unlike an estimate's, these figures are exact.
    pub fn forecast(&self) -> Forecast {
        Forecast { bytes: self.bytes, ..self.lowered }
    }

    pub(super) fn centiseconds(&self) -> u64 {
        (self.microseconds + 5_000) / 10_000
    }
}

/// What an export is expected to come to, and what its size cap will lower.
///
/// From an estimate the figures are approximate, since an export corrects them as it learns what the clip really costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forecast {
    pub(crate) bytes: u64,
    pub(crate) size: Option<(u32, u32)>,
    pub(crate) fps: Option<f64>,
    pub(crate) quality: Option<u8>,
}

impl Forecast {
    /// For a front end whose exports run elsewhere. All but `bytes` are `None` unless the cap lowers them.
    pub fn new(
        bytes: u64,
        size: Option<(u32, u32)>,
        fps: Option<f64>,
        quality: Option<u8>,
    ) -> Self {
        Self { bytes, size, fps, quality }
    }

    /// The size of the file. It is over the cap only if nothing is expected to fit.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The width and height, if the cap lowers them.
    pub fn lowered_size(&self) -> Option<(u32, u32)> {
        self.size
    }

    /// The frame rate, if the cap lowers it.
    pub fn lowered_fps(&self) -> Option<f64> {
        self.fps
    }

    /// The quality, if the cap lowers it.
    pub fn lowered_quality(&self) -> Option<u8> {
        self.quality
    }
}
