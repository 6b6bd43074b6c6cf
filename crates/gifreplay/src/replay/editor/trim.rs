//! The two handles and the playhead.

use std::{ops::Range, time::Duration};

use super::ClipOutline;

/// One end of the part that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrimHandle {
    /// Before the first frame that is kept.
    Start,
    /// After the last frame that is kept.
    End,
}

#[derive(Clone, Copy, Debug)]
enum Grip {
    /// The offset keeps a handle from jumping to the pointer.
    Handle(TrimHandle, f64),
    Playhead,
}

/// Handles sit on the edges of frames, with at least one frame between them if there is one.
#[derive(Clone, Debug)]
pub(super) struct Trim {
    pub outline: ClipOutline,
    pub playing: bool,
    pub playhead: Duration,
    frames: Range<usize>,
    grip: Option<Grip>,
    /// How long the preview still rests on the frame that a key has moved a handle to.
    rest: Duration,
}

const REST_AFTER_MOVE: Duration = Duration::from_millis(600);

impl Trim {
    pub fn new(outline: ClipOutline) -> Self {
        let frames = 0..outline.frame_count();
        let (playhead, rest) = (Duration::ZERO, Duration::ZERO);
        Self { outline, playing: true, playhead, frames, grip: None, rest }
    }

    pub fn range(&self) -> Range<Duration> {
        self.outline.edges[self.frames.start]..self.outline.edges[self.frames.end]
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn is_held(&self) -> bool {
        self.grip.is_some()
    }

    pub fn tick(&mut self, elapsed: Duration) {
        let moving = elapsed.saturating_sub(self.rest);
        self.rest = self.rest.saturating_sub(elapsed);
        let Range { start, end } = self.range();
        if self.playing && !self.is_held() && start < end {
            let played = self.playhead.saturating_add(moving).saturating_sub(start);
            let length = (end - start).as_nanos();
            let nanos = u64::try_from(played.as_nanos() % length).unwrap_or(0);
            self.playhead = start + Duration::from_nanos(nanos);
        }
    }

    pub fn seek(&mut self, time: Duration) {
        let last = self.outline.edges[self.frames.end.saturating_sub(1)];
        self.playhead = time.min(last).max(self.range().start);
    }

    pub fn set(&mut self, handle: TrimHandle, time: Duration) {
        self.move_to(handle, self.outline.nearest_edge(time));
    }

    pub fn nudge(&mut self, handle: TrimHandle, frames: isize) {
        self.move_to(handle, self.edge(handle).saturating_add_signed(frames));
    }

    /// Moves to the nearest marker on that side, or else as far as the handle goes.
    pub fn jump(&mut self, handle: TrimHandle, forward: bool) {
        let from = self.edge(handle);
        let edges = self.outline.markers.iter().map(|&time| self.outline.nearest_edge(time));
        let edge = if forward {
            edges.filter(|&edge| edge > from).min().unwrap_or(usize::MAX)
        } else {
            edges.filter(|&edge| edge < from).max().unwrap_or(0)
        };
        self.move_to(handle, edge);
    }

    /// Takes hold of what is at `position`, and returns the handle if that is one.
    pub fn press(&mut self, position: f64, reach: f64) -> Option<TrimHandle> {
        let Range { start, end } = self.range();
        let (start, end) = (self.outline.position_of(start), self.outline.position_of(end));
        let (handle, offset) = if position < start.midpoint(end) {
            (TrimHandle::Start, start - position)
        } else {
            (TrimHandle::End, end - position)
        };
        let is_near = offset.abs() <= reach;
        let scrubs = !is_near && (start..=end).contains(&position);
        let offset = if is_near { offset } else { 0.0 };
        self.grip = Some(if scrubs { Grip::Playhead } else { Grip::Handle(handle, offset) });
        self.drag(position);
        (!scrubs).then_some(handle)
    }

    pub fn drag(&mut self, position: f64) {
        match self.grip {
            Some(Grip::Handle(handle, offset)) => {
                self.set(handle, self.outline.time_at(position + offset));
            }
            Some(Grip::Playhead) => self.seek(self.outline.time_at(position)),
            None => {}
        }
    }

    pub fn release(&mut self) {
        self.grip = None;
        self.rest = Duration::ZERO;
    }

    fn edge(&self, handle: TrimHandle) -> usize {
        match handle {
            TrimHandle::Start => self.frames.start,
            TrimHandle::End => self.frames.end,
        }
    }

    /// The preview shows the frame at the moved handle, since that is what the player is choosing.
    fn move_to(&mut self, handle: TrimHandle, edge: usize) {
        if self.is_empty() {
            return;
        }
        let Range { start, end } = self.frames;
        match handle {
            TrimHandle::Start => self.frames.start = edge.min(end - 1),
            TrimHandle::End => self.frames.end = edge.clamp(start + 1, self.outline.frame_count()),
        }
        self.seek(self.outline.edges[self.edge(handle)]);
        self.rest = REST_AFTER_MOVE;
    }
}
