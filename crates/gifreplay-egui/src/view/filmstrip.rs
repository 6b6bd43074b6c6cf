//! The filmstrip, with its handles, markers and playhead.

use std::time::Duration;

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, pos2, vec2};
use gifreplay::{EditorControl, TrimHandle};

use super::{
    View, WHOLE,
    canvas::{ACCENT, DISABLED, MARKER, MUTED, TEXT, Type, WELL, area},
    placement,
};

const PLAY_BUTTON: Rect = area(24.0, 402.0, 48.0, 52.0);
const STRIP: Rect = area(94.0, 402.0, 478.0, 52.0);
const HANDLE_WIDTH: f32 = 12.0;
const BORDER: f32 = 3.0;
const MARKER_NAME_WIDTH: f32 = 110.0;
const TIME_WIDTH: f32 = 52.0;
const TRIMMED: Color32 = Color32::from_rgba_premultiplied(6, 7, 10, 185);

/// Where the filmstrip is in the window, for the pointer.
pub(crate) struct StripArea {
    frames: Rect,
    target: Rect,
}

impl StripArea {
    /// How far from a handle's position a press still takes it.
    pub const REACH: f64 = ((HANDLE_WIDTH + 4.0) / (STRIP.max.x - STRIP.min.x)) as f64;

    pub fn on(screen: Rect) -> Self {
        let to_screen = placement(screen);
        let target = STRIP.expand2(vec2(HANDLE_WIDTH + 4.0, 10.0));
        Self { frames: to_screen * STRIP, target: to_screen * target }
    }

    pub fn contains(&self, point: Pos2) -> bool {
        self.target.contains(point)
    }

    /// From 0 at the left to 1 at the right.
    pub fn position(&self, point: Pos2) -> f64 {
        f64::from((point.x - self.frames.left()) / self.frames.width())
    }
}

impl View<'_> {
    pub(super) fn filmstrip(&mut self) {
        self.play_button();
        self.canvas.fill(STRIP, 0.0, WELL);
        if self.editor.duration().is_zero() {
            return;
        }
        self.thumbnails();
        let range = self.editor.range();
        let kept = Rect::from_x_y_ranges(self.x(range.start)..=self.x(range.end), STRIP.y_range());
        self.canvas.fill(STRIP.with_max_x(kept.left()), 0.0, TRIMMED);
        self.canvas.fill(STRIP.with_min_x(kept.right()), 0.0, TRIMMED);
        self.markers();
        self.handles(kept);
        self.times(kept);
        let playhead = pos2(self.x(self.editor.playhead()), STRIP.center().y);
        let line = Rect::from_center_size(playhead, vec2(3.0, STRIP.height()));
        self.canvas.fill(line.expand2(vec2(1.0, 0.0)), 0.0, Color32::from_black_alpha(110));
        self.canvas.fill(line, 1.0, TEXT);
    }

    fn play_button(&mut self) {
        self.surface(PLAY_BUTTON, EditorControl::Play);
        let color = if self.is_enabled(EditorControl::Play) { TEXT } else { DISABLED };
        let centre = PLAY_BUTTON.center();
        if self.editor.is_playing() {
            for offset in [-4.5, 4.5] {
                let bar = Rect::from_center_size(centre + vec2(offset, 0.0), vec2(5.0, 16.0));
                self.canvas.fill(bar, 1.0, color);
            }
        } else {
            self.canvas.polygon(centre, &[[-6.0, -9.0], [9.0, 0.0], [-6.0, 9.0]], color);
        }
    }

    fn thumbnails(&self) {
        let size = vec2(STRIP.width() / self.replay.thumbnail_count() as f32, STRIP.height());
        for (index, texture) in self.pictures.thumbnails.iter().enumerate() {
            let cell = Rect::from_min_size(STRIP.min + vec2(size.x * index as f32, 0.0), size);
            // The middle of the picture fills the cell.
            let part = size / texture.size_vec2();
            let part = Rect::from_center_size(WHOLE.center(), part / part.max_elem());
            self.canvas.picture(cell.shrink2(vec2(0.5, 0.0)), 0.0, texture.id(), part);
        }
    }

    /// Each marker has a pin, and a name if there is room before the next.
    fn markers(&self) {
        let markers = self.replay.clip().map(|clip| clip.markers()).unwrap_or_default();
        let mut next = STRIP.right() + HANDLE_WIDTH + 6.0;
        for marker in markers.iter().rev() {
            let pin = pos2(self.x(marker.time()), STRIP.top() - 12.0);
            self.canvas.polygon(pin, &[[-4.5, -3.0], [4.5, -3.0], [0.0, 6.0]], MARKER);
            let room = area(pin.x + 8.0, pin.y - 8.0, MARKER_NAME_WIDTH, 15.0);
            let style = Type::plain(12.0, MARKER);
            if room.left() + self.canvas.measure(marker.name(), style, room.size()).x < next - 8.0 {
                self.canvas.text(room, Align2::LEFT_CENTER, marker.name(), style);
            }
            next = pin.x;
        }
    }

    fn handles(&self, kept: Rect) {
        let is_enabled = self.is_enabled(EditorControl::Handle(TrimHandle::Start));
        let color = if is_enabled { ACCENT } else { DISABLED };
        let frame = kept.expand2(vec2(HANDLE_WIDTH, BORDER));
        self.canvas.outline(frame, 6.0, BORDER, color);
        for (handle, area) in [
            (TrimHandle::Start, frame.with_max_x(kept.left())),
            (TrimHandle::End, frame.with_min_x(kept.right())),
        ] {
            self.canvas.fill(area, 5.0, color);
            // Squares the corners that meet the frames.
            let inner = area.intersect(kept.expand(HANDLE_WIDTH / 2.0));
            self.canvas.fill(inner, 0.0, color);
            self.canvas.fill(Rect::from_center_size(area.center(), vec2(2.0, 18.0)), 1.0, WELL);
            if self.editor.focus() == EditorControl::Handle(handle) {
                self.canvas.focus_ring(area, 4.0);
            }
            if is_enabled && self.ui.rect_contains_pointer(self.canvas.to_screen * area.expand(4.0))
            {
                self.ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
            }
        }
    }

    /// Each handle's time, under it. The two move apart when the handles are close.
    fn times(&self, kept: Rect) {
        let range = self.editor.range();
        let last = STRIP.right() + HANDLE_WIDTH + 8.0 - TIME_WIDTH / 2.0;
        let half = (kept.width() + HANDLE_WIDTH).max(TIME_WIDTH) / 2.0;
        let end = (kept.center().x + half).min(last);
        let start = (kept.center().x - half).min(end - TIME_WIDTH);
        for (time, x) in [(range.start, start), (range.end, end)] {
            let room =
                Rect::from_center_size(pos2(x, STRIP.bottom() + 18.0), vec2(TIME_WIDTH, 16.0));
            let text = self.replay.strings().time(time);
            self.canvas.text(room, Align2::CENTER_CENTER, &text, Type::plain(13.0, MUTED));
        }
    }

    fn x(&self, time: Duration) -> f32 {
        STRIP.left() + STRIP.width() * self.editor.position_of(time) as f32
    }
}
