//! The filmstrip, with its handles, its markers and the play button.

use std::time::Duration;

use bevy::prelude::*;
use gifreplay::{Clip, EditorControl, TrimHandle};

use super::{
    View, between,
    theme::{ACCENT, DISABLED, MARKER, MUTED, TEXT, TRIMMED, WELL},
};
use crate::overlay::canvas::{Flow, Target, Type, area};

const PLAY_BUTTON: Rect = area(24.0, 402.0, 48.0, 52.0);
const STRIP: Rect = area(94.0, 402.0, 478.0, 52.0);
const HANDLE_WIDTH: f32 = 12.0;
const BORDER: f32 = 3.0;
const TIME_WIDTH: f32 = 52.0;
/// A marker's name is shown if it has the first of these before the next marker.
const MARKER_NAME_WIDTHS: (f32, f32) = (28.0, 110.0);
/// Markers that are closer than this share a pin.
const PIN_SPACING: f32 = 3.0;

/// How far from a handle's position a press still takes it.
pub const REACH: f64 = ((HANDLE_WIDTH + 4.0) / (STRIP.max.x - STRIP.min.x)) as f64;

/// From 0 at the strip's left to 1 at its right.
pub fn position(point: Vec2) -> f64 {
    f64::from((point.x - STRIP.min.x) / STRIP.width())
}

impl View<'_> {
    pub(super) fn filmstrip(&mut self) {
        self.play_button();
        self.canvas.fill(STRIP, 0.0, WELL);
        if self.editor.duration().is_zero() {
            return;
        }
        self.canvas.target(grown(STRIP, HANDLE_WIDTH + 4.0, 10.0), Target::Filmstrip);
        self.markers();
        self.thumbnails();
        let range = self.editor.range();
        let kept = between(STRIP, self.x(range.start), self.x(range.end));
        self.canvas.fill(between(STRIP, STRIP.min.x, kept.min.x), 0.0, TRIMMED);
        self.canvas.fill(between(STRIP, kept.max.x, STRIP.max.x), 0.0, TRIMMED);
        let playhead = self.x(self.editor.playhead());
        self.canvas.fill(between(STRIP, playhead - 2.5, playhead + 2.5), 0.0, TRIMMED);
        self.canvas.fill(between(STRIP, playhead - 1.5, playhead + 1.5), 0.0, TEXT);
        self.handles(kept);
        self.times(kept);
    }

    fn play_button(&mut self) {
        self.surface(PLAY_BUTTON, EditorControl::Play);
        let color = if self.enabled.contains(&EditorControl::Play) { TEXT } else { DISABLED };
        let centre = PLAY_BUTTON.center();
        if self.editor.is_playing() {
            for offset in [-4.5, 4.5] {
                let bar = Rect::from_center_size(centre + Vec2::X * offset, Vec2::new(5.0, 16.0));
                self.canvas.fill(bar, 1.0, color);
            }
        } else {
            self.canvas.triangle(centre, 20.0, 0.0, color);
        }
    }

    fn thumbnails(&mut self) {
        let width = STRIP.width() / self.replay.thumbnail_count() as f32;
        for (index, picture) in self.pictures.thumbnails.iter().enumerate() {
            let left = STRIP.min.x + width * index as f32;
            let cell = between(STRIP, left, left + width - 1.0);
            // The middle of the picture fills the cell.
            let size = cell.size() * (picture.size / cell.size()).min_element();
            let part = Rect::from_center_size(picture.size / 2.0, size);
            self.canvas.picture(cell, 0.0, &picture.image, Some(part));
        }
    }

    fn markers(&mut self) {
        let mut next = STRIP.max.x + HANDLE_WIDTH + 6.0;
        for marker in self.replay.clip().map(Clip::markers).unwrap_or_default().iter().rev() {
            let pin = Vec2::new(self.x(marker.time()), STRIP.min.y - 11.0);
            if next - pin.x < PIN_SPACING {
                continue;
            }
            self.canvas.triangle(pin, 11.0, 90.0, MARKER);
            let width = (next - pin.x - 14.0).min(MARKER_NAME_WIDTHS.1);
            if width > MARKER_NAME_WIDTHS.0 {
                let room = area(pin.x + 8.0, pin.y - 9.0, width, 16.0);
                self.canvas.text(room, marker.name(), Type::plain(12.0, MARKER, Flow::Left));
            }
            next = pin.x;
        }
    }

    fn handles(&mut self, kept: Rect) {
        let is_enabled = self.enabled.contains(&EditorControl::Handle(TrimHandle::Start));
        let color = if is_enabled { ACCENT } else { DISABLED };
        let frame = grown(kept, HANDLE_WIDTH, BORDER);
        self.canvas.outline(frame, 5.0, BORDER, color);
        for (handle, outer, inner) in [
            (TrimHandle::Start, frame.min.x, kept.min.x),
            (TrimHandle::End, frame.max.x, kept.max.x),
        ] {
            let area = between(frame, outer, inner);
            self.canvas.fill(area, 5.0, color);
            // Squares the corners that meet the frames.
            self.canvas.fill(between(frame, area.center().x, inner), 0.0, color);
            let grip = Rect::from_center_size(area.center(), Vec2::new(2.0, 18.0));
            self.canvas.fill(grip, 1.0, WELL);
            if self.editor.focus() == EditorControl::Handle(handle) {
                self.focus = Some((area, 4.0));
            }
        }
    }

    /// Each handle's time, under it. The two move apart when the handles are close.
    fn times(&mut self, kept: Rect) {
        let range = self.editor.range();
        let half = (kept.width() + HANDLE_WIDTH).max(TIME_WIDTH) / 2.0;
        let middle = kept.center().x.min(STRIP.max.x + HANDLE_WIDTH - half);
        for (time, x) in [(range.start, middle - half), (range.end, middle + half)] {
            let room = area(x - TIME_WIDTH / 2.0, STRIP.max.y + 10.0, TIME_WIDTH, 18.0);
            let text = self.replay.strings().time(time);
            self.canvas.text(room, text, Type::plain(13.0, MUTED, Flow::Centre));
        }
    }

    fn x(&self, time: Duration) -> f32 {
        STRIP.min.x + STRIP.width() * self.editor.position_of(time) as f32
    }
}

fn grown(area: Rect, x: f32, y: f32) -> Rect {
    Rect::from_center_half_size(area.center(), area.half_size() + Vec2::new(x, y))
}
