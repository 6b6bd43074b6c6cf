//! The overlay's layout. Every area is in design units, from the panel's top left corner.

mod controls;
pub(super) mod filmstrip;
pub(super) mod theme;

use bevy::prelude::*;
use gifreplay::{Choice, Editor, EditorControl, EditorPhase, InstantReplay, Label};

use self::theme::{ACCENT, BACKDROP, BAD, GOOD, MUTED, RADIUS, RAISED, TEXT, WELL};
use super::{
    canvas::{Canvas, Flow, Target, Type, area},
    pictures::Pictures,
};

pub(super) const SIZE: Vec2 = HINT.max;
const PANEL: Rect = area(0.0, 0.0, 920.0, 562.0);
const HINT: Rect = area(0.0, 572.0, 920.0, 20.0);
const TITLE: Rect = area(24.0, 16.0, 560.0, 30.0);
const PREVIEW: Rect = area(24.0, 58.0, 560.0, 315.0);
const EXPORT_HEADING: Rect = area(608.0, 22.0, 288.0, 22.0);
const FIRST_EXPORT_ROW: Rect = area(608.0, 58.0, 288.0, 38.0);
const SUMMARY: Rect = area(608.0, 196.0, 288.0, 177.0);
const LENGTH: Rect = area(624.0, 208.0, 256.0, 42.0);
const STATUS: Rect = area(624.0, 256.0, 256.0, 105.0);
const PROGRESS: Rect = area(624.0, 351.0, 256.0, 6.0);
const MAIN_BUTTON: Rect = area(608.0, 386.0, 288.0, 44.0);
const CLOSE_BUTTON: Rect = area(608.0, 438.0, 288.0, 34.0);
const DIVIDER: Rect = area(1.0, 490.0, 918.0, 1.0);
const SETTINGS_HEADING: Rect = area(24.0, 507.0, 92.0, 38.0);
const FIRST_SETTINGS_ROW: Rect = area(124.0, 507.0, 252.0, 38.0);
const GAP: f32 = 8.0;

pub(super) fn draw(
    canvas: &mut Canvas,
    replay: &InstantReplay,
    pictures: &Pictures,
    hovered: Option<Target>,
    uses_gamepad: bool,
) {
    if let Some(editor) = replay.editor() {
        let enabled = editor.controls();
        let mut view = View { canvas, replay, editor, pictures, hovered, enabled, focus: None };
        view.panel(if uses_gamepad { Label::GamepadHint } else { Label::KeyboardHint });
    }
    if let Some(notice) = replay.notice() {
        canvas.toast(notice);
    }
}

struct View<'a> {
    canvas: &'a mut Canvas,
    replay: &'a InstantReplay,
    editor: &'a Editor,
    pictures: &'a Pictures,
    hovered: Option<Target>,
    enabled: Vec<EditorControl>,
    /// The focused control's area and radius, once it has been drawn.
    focus: Option<(Rect, f32)>,
}

impl View<'_> {
    /// What changes least comes first, since a new shape renews the nodes of all that follow it.
    fn panel(&mut self, hint: Label) {
        self.canvas.backdrop(BACKDROP);
        self.canvas.card(PANEL, 14.0);
        self.canvas.fill(DIVIDER, 0.0, RAISED);
        self.label(TITLE, Label::Title, Type::bold(22.0, TEXT, Flow::Left));
        self.label(HINT, hint, Type::plain(14.0, MUTED, Flow::Centre));
        self.label(EXPORT_HEADING, Label::Export, Type::bold(15.0, MUTED, Flow::Left));
        self.label(SETTINGS_HEADING, Label::Settings, Type::bold(15.0, MUTED, Flow::Left));
        self.rows(Choice::EXPORT, FIRST_EXPORT_ROW, Vec2::Y);
        self.rows(Choice::SETTINGS, FIRST_SETTINGS_ROW, Vec2::X);
        if let Some((control, label)) = self.replay.main_button() {
            self.button(MAIN_BUTTON, control, label);
        }
        self.button(CLOSE_BUTTON, EditorControl::Close, Label::Close);
        self.preview();
        self.filmstrip();
        self.summary();
        if let Some((area, radius)) = self.focus {
            self.canvas.outline(area.inflate(4.0), radius + 4.0, 2.0, TEXT);
        }
    }

    fn preview(&mut self) {
        self.canvas.fill(PREVIEW, RADIUS, WELL);
        if let Some((_, picture)) = &self.pictures.preview {
            let size = picture.size * (PREVIEW.size() / picture.size).min_element();
            let area = Rect::from_center_size(PREVIEW.center(), size);
            self.canvas.picture(area, RADIUS, &picture.image, None);
        } else {
            self.label(
                PREVIEW.inflate(-24.0),
                Label::Empty,
                Type::plain(17.0, MUTED, Flow::Centre),
            );
        }
    }

    /// The selection's length, over its estimated size or its save's progress and result.
    fn summary(&mut self) {
        self.canvas.fill(SUMMARY, RADIUS, WELL);
        let Some(status) = self.replay.status() else { return };
        let range = self.editor.range();
        let length = self.replay.strings().time(range.end - range.start);
        self.canvas.text(LENGTH, length, Type::bold(32.0, TEXT, Flow::Left));
        let (size, color) = match self.editor.phase() {
            EditorPhase::Saved => (14.0, GOOD),
            _ if status.is_error() => (14.0, BAD),
            _ => (17.0, MUTED),
        };
        self.canvas.text(STATUS, status.text(), Type::plain(size, color, Flow::Paragraph));
        if let Some(progress) = status.progress() {
            let end = PROGRESS.min.x + PROGRESS.width() * progress;
            self.canvas.fill(PROGRESS, 3.0, RAISED);
            self.canvas.fill(between(PROGRESS, PROGRESS.min.x, end), 3.0, ACCENT);
        }
    }

    fn label(&mut self, area: Rect, label: Label, style: Type) {
        self.canvas.text(area, self.replay.strings().get(label), style);
    }
}

/// The part of a row from `left` to `right`.
fn between(row: Rect, left: f32, right: f32) -> Rect {
    Rect::new(left, row.min.y, right, row.max.y)
}
