//! A recorder's settings, their defaults and their ranges.

use std::time::Duration;

use crate::{
    error::{Error, Result},
    frame::Filter,
    grid::Rules,
};

/// Pixel art may be recorded larger than smooth footage is, if the budget has this many bytes for each of
/// its pixels. That leaves at least half of it for the history.
const BUDGET_PER_ART_PIXEL: u64 = 90;

/// What [`Recorder::push`](crate::Recorder::push) does when the packing thread is behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhenBusy {
    /// Drops the frame and counts it, so that a game never waits.
    #[default]
    Drop,
    /// Waits for its turn, for callers that are not live.
    Wait,
}

/// The settings of a [`Recorder`](crate::Recorder). They are checked by [`build`](Self::build).
#[derive(Clone, Debug)]
#[must_use]
pub struct RecorderBuilder {
    pub(super) fps: f64,
    /// The default rate, unless the developer has set one. At it, the recorder follows the game's rate.
    pub(super) usual_fps: Option<f64>,
    pub(super) takes_every_frame: bool,
    pub(crate) max_width: Option<u32>,
    pub(crate) is_for_video: bool,
    pub(super) seconds: f64,
    pub(super) budget: u64,
    pub(super) max_gap: Duration,
    pub(super) compact: bool,
    #[cfg(feature = "video")]
    pub(super) lossy: bool,
    pub(super) filter: Option<Filter>,
    pub(super) when_busy: WhenBusy,
    /// The memory of the sound input's queue, once there is one.
    pub(super) sound_bytes: u64,
    /// Whether to pack on a thread, in a build that has them.
    #[cfg_attr(not(feature = "native"), allow(dead_code))]
    pub(crate) has_thread: bool,
}

impl Default for RecorderBuilder {
    fn default() -> Self {
        Self {
            fps: 20.0,
            usual_fps: Some(20.0),
            takes_every_frame: false,
            max_width: None,
            is_for_video: false,
            seconds: 30.0,
            budget: 150_000_000,
            max_gap: Duration::from_secs(3),
            compact: false,
            #[cfg(feature = "video")]
            lossy: false,
            filter: None,
            when_busy: WhenBusy::default(),
            sound_bytes: 0,
            has_thread: true,
        }
    }
}

impl RecorderBuilder {
    /// Defaults for saving video: about 30 fps, 1280 pixels wide, 200 MB and [`lossy`](Self::lossy). Later
    /// calls can change each.
    #[cfg(feature = "video")]
    pub fn for_video(self) -> Self {
        let settings = self.budget_mb(200).lossy(true);
        Self { fps: 30.0, usual_fps: Some(30.0), max_width: None, is_for_video: true, ..settings }
    }

    /// Captures a second, from 0.001 to 1000. The default is a rate near 20 that divides the game's own.
    pub fn fps(self, fps: impl Into<f64>) -> Self {
        Self { fps: fps.into(), usual_fps: None, ..self }
    }

    /// Captures every frame that it is given, for a caller that has already chosen them.
    pub fn every_frame(self) -> Self {
        Self { takes_every_frame: true, ..self }
    }

    /// Wider frames are shrunk to this, with their aspect kept. By default pixel art is recorded on its
    /// own grid, and any other picture with about the pixels of 640x360.
    pub fn max_width(self, max_width: u32) -> Self {
        Self { max_width: Some(max_width), ..self }
    }

    /// How much history to keep, if the budget allows. The default is 30, and infinity leaves it
    /// to the budget alone.
    pub fn seconds(self, seconds: impl Into<f64>) -> Self {
        Self { seconds: seconds.into(), ..self }
    }

    /// All the memory that the recorder may use, in millions of bytes. The default is 150.
    pub fn budget_mb(self, megabytes: u64) -> Self {
        self.budget_bytes(megabytes.saturating_mul(1_000_000))
    }

    /// All the memory that the recorder may use, in bytes.
    pub fn budget_bytes(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// A longer wait between frames, such as a loading screen, becomes one frame interval. The
    /// default is 3 s, and a limit under two intervals counts as two.
    pub fn max_gap(self, max_gap: Duration) -> Self {
        Self { max_gap, ..self }
    }

    /// Gives up precision that a GIF cannot show, for a longer history. No channel of any pixel is
    /// off by more than 3 in 255, and frames with alpha or at most 256 colours stay exact.
    /// Off by default.
    pub fn compact(self, compact: bool) -> Self {
        Self { compact, ..self }
    }

    /// Keeps busy scenes as JPEG, when the budget could not otherwise hold all the
    /// [`seconds`](Self::seconds). Scenes that pack small enough stay as they were, and so do frames
    /// with alpha or at most 256 colours. Off by default.
    #[cfg(feature = "video")]
    pub fn lossy(self, lossy: bool) -> Self {
        Self { lossy, ..self }
    }

    /// How wide frames are shrunk. By default pixel art stays exact, and any other picture gets
    /// [`Filter::Smooth`].
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// What to do when the packing thread is behind. The default is [`WhenBusy::Drop`]. Without
    /// the `native` feature there is no thread, and this has no effect.
    pub fn when_busy(self, when_busy: WhenBusy) -> Self {
        Self { when_busy, ..self }
    }

    pub(super) fn rules(&self, art_scale: Option<f64>) -> Rules {
        let Self { max_width, filter, is_for_video, budget, .. } = *self;
        Rules {
            max_width,
            filter,
            is_for_video,
            art_scale,
            max_pixels: budget / BUDGET_PER_ART_PIXEL,
        }
    }

    pub(super) fn max_age(&self) -> Duration {
        Duration::try_from_secs_f64(self.seconds).unwrap_or(Duration::MAX)
    }

    pub(super) fn validate(&self) -> Result<()> {
        if !(0.001..=1000.0).contains(&self.fps) {
            return Err(Error::invalid("fps", "it must be from 0.001 to 1000"));
        }
        if self.seconds.is_nan() || self.seconds < 0.001 {
            return Err(Error::invalid("seconds", "it must be at least 0.001"));
        }
        if self.max_width == Some(0) {
            return Err(Error::invalid("max_width", "it must be at least 1"));
        }
        self.plan((1, 1), 4, false).map(drop)
    }
}
