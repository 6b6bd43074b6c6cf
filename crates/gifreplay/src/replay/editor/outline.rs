//! What the editor knows of a clip.

use std::{ops::Range, time::Duration};

use crate::{
    clip::{Clip, Framing},
    error::{Error, Result},
};

/// A clip's size and timing, without its pixels, so that an editor can run
/// apart from the clip: on a page's main thread, say, while a worker holds the frames.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipOutline {
    pub(super) framing: Framing,
    pub(super) fps: f64,
    /// Each frame's start, then the clip's end. Never empty.
    pub(super) edges: Vec<Duration>,
    pub(super) markers: Vec<Duration>,
}

impl ClipOutline {
    /// An outline from its parts. `edges` holds each frame's start and then the clip's end, in
    /// order from zero. With the clip at hand, use [`From`] instead.
    pub fn new(
        framing: Framing,
        fps: f64,
        edges: Vec<Duration>,
        markers: Vec<Duration>,
    ) -> Result<Self> {
        if edges.first() != Some(&Duration::ZERO) || !edges.is_sorted() {
            return Err(Error::invalid("frame edges", "they must ascend from zero"));
        }
        Ok(Self { framing, fps, edges, markers })
    }

    pub(super) fn frame_count(&self) -> usize {
        self.edges.len() - 1
    }

    pub(super) fn duration(&self) -> Duration {
        self.edges[self.frame_count()]
    }

    /// The frame that shows at `time`, or the last one.
    pub(super) fn frame_at(&self, time: Duration) -> usize {
        self.edges[..self.frame_count()].partition_point(|&start| start <= time).saturating_sub(1)
    }

    /// The rate at which frames were really recorded during `range`.
    pub(super) fn fps_within(&self, range: &Range<Duration>) -> f64 {
        let frames = self.nearest_edge(range.end).saturating_sub(self.nearest_edge(range.start));
        frames as f64 / range.end.saturating_sub(range.start).as_secs_f64()
    }

    pub(super) fn nearest_edge(&self, time: Duration) -> usize {
        let before = self.frame_at(time);
        let after = (before + 1).min(self.frame_count());
        let distance = |edge: usize| self.edges[edge].abs_diff(time);
        if distance(after) < distance(before) { after } else { before }
    }

    /// The time at a position along the filmstrip. NaN counts as its start.
    pub(super) fn time_at(&self, position: f64) -> Duration {
        let seconds = self.duration().as_secs_f64() * position.clamp(0.0, 1.0);
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    pub(super) fn position_of(&self, time: Duration) -> f64 {
        let whole = self.duration();
        if whole.is_zero() { 0.0 } else { time.min(whole).div_duration_f64(whole) }
    }
}

impl From<&Clip> for ClipOutline {
    fn from(clip: &Clip) -> Self {
        let starts = (0..clip.frame_count()).map(|index| clip.frame_start(index));
        let end = if clip.is_empty() { Duration::ZERO } else { clip.duration() };
        Self {
            framing: clip.framing(),
            fps: clip.fps(),
            edges: starts.chain([end]).collect(),
            markers: clip.markers().iter().map(|marker| marker.time()).collect(),
        }
    }
}
