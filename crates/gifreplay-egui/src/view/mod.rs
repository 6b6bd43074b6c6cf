//! Draws the overlay. Every area is in design units, from the panel's top left corner.

mod canvas;
mod controls;
mod filmstrip;
mod toast;

use egui::{Align2, Id, Order, Rect, Sense, Ui, Vec2, emath::TSTransform, pos2, vec2};
use gifreplay::{Choice, Editor, EditorControl, EditorPhase, InstantReplay, Label};

use self::canvas::{BACKDROP, BAD, Canvas, GOOD, MUTED, RADIUS, RAISED, TEXT, Type, WELL, area};
pub(crate) use self::{filmstrip::StripArea, toast::toast};
use crate::pictures::Pictures;

const PANEL: Rect = area(0.0, 0.0, 920.0, 562.0);
const HINT: Rect = area(0.0, 572.0, 920.0, 20.0);
const MARGIN: Vec2 = vec2(40.0, 48.0);
const TITLE: Rect = area(24.0, 16.0, 560.0, 30.0);
const PREVIEW: Rect = area(24.0, 58.0, 560.0, 315.0);
const EXPORT_HEADING: Rect = area(608.0, 22.0, 288.0, 20.0);
const FIRST_EXPORT_ROW: Rect = area(608.0, 58.0, 288.0, 38.0);
const SUMMARY: Rect = area(608.0, 196.0, 288.0, 177.0);
const MAIN_BUTTON: Rect = area(608.0, 386.0, 288.0, 44.0);
const CLOSE_BUTTON: Rect = area(608.0, 438.0, 288.0, 34.0);
const DIVIDER: Rect = area(1.0, 490.0, 918.0, 1.0);
const SETTINGS_HEADING: Rect = area(24.0, 507.0, 92.0, 38.0);
const FIRST_SETTINGS_ROW: Rect = area(124.0, 507.0, 252.0, 38.0);
const GAP: f32 = 8.0;
const WHOLE: Rect = area(0.0, 0.0, 1.0, 1.0);

/// What the player has clicked.
#[derive(Clone, Copy)]
pub(crate) enum Click {
    Control(EditorControl),
    Option(Choice, usize),
}

/// One frame's drawing of the panel.
struct View<'a> {
    ui: &'a Ui,
    canvas: Canvas,
    replay: &'a InstantReplay,
    editor: &'a Editor,
    pictures: &'a Pictures,
    click: Option<Click>,
}

/// Draws the open overlay over the whole window.
pub(crate) fn panel(
    ctx: &egui::Context,
    replay: &InstantReplay,
    pictures: &Pictures,
    used_gamepad: bool,
) -> Option<Click> {
    let (editor, screen) = (replay.editor()?, ctx.content_rect());
    let layer = egui::Area::new(Id::new("gifreplay overlay"))
        .order(Order::Foreground)
        .sense(Sense::CLICK)
        .fade_in(false)
        .fixed_pos(screen.min);
    ctx.memory_mut(|memory| memory.set_modal_layer(layer.layer()));
    let shown = layer.show(ctx, |ui| {
        ui.set_min_size(screen.size());
        ui.painter().rect_filled(screen, 0.0, BACKDROP);
        let canvas = Canvas { painter: ui.painter().clone(), to_screen: placement(screen) };
        let mut view = View { ui, canvas, replay, editor, pictures, click: None };
        view.draw(if used_gamepad { Label::GamepadHint } else { Label::KeyboardHint });
        view.click
    });
    shown.inner
}

/// Centres the panel. It fills a small window, and a little less of a large one.
fn placement(screen: Rect) -> TSTransform {
    let design = PANEL.union(HINT);
    let fit = (screen.size() / (design.size() + MARGIN)).min_elem().max(0.1);
    let scale = fit.min(0.25 + fit * 0.75);
    TSTransform::new(screen.center().to_vec2() - design.center().to_vec2() * scale, scale)
}

impl<'a> View<'a> {
    fn draw(&mut self, hint: Label) {
        let canvas = &self.canvas;
        canvas.card(PANEL, 14.0);
        canvas.fill(DIVIDER, 0.0, RAISED);
        canvas.text(TITLE, Align2::LEFT_CENTER, self.label(Label::Title), Type::bold(22.0, TEXT));
        canvas.text(HINT, Align2::CENTER_CENTER, self.label(hint), Type::plain(13.0, MUTED));
        for (area, label) in [(EXPORT_HEADING, Label::Export), (SETTINGS_HEADING, Label::Settings)]
        {
            canvas.text(area, Align2::LEFT_CENTER, self.label(label), Type::bold(15.0, MUTED));
        }
        self.preview();
        self.summary();
        self.filmstrip();
        self.rows(Choice::EXPORT, FIRST_EXPORT_ROW, vec2(0.0, FIRST_EXPORT_ROW.height() + GAP));
        self.rows(
            Choice::SETTINGS,
            FIRST_SETTINGS_ROW,
            vec2(FIRST_SETTINGS_ROW.width() + GAP, 0.0),
        );
        if let Some((control, label)) = self.replay.main_button() {
            self.button(MAIN_BUTTON, control, label);
        }
        self.button(CLOSE_BUTTON, EditorControl::Close, Label::Close);
    }

    fn preview(&self) {
        self.canvas.fill(PREVIEW, RADIUS, WELL);
        if let Some(texture) = &self.pictures.preview {
            let size = texture.size_vec2() * (PREVIEW.size() / texture.size_vec2()).min_elem();
            let area = Rect::from_center_size(PREVIEW.center(), size);
            self.canvas.picture(area, RADIUS, texture.id(), WHOLE);
        } else {
            let (text, style) = (self.label(Label::Empty), Type::plain(17.0, MUTED));
            self.canvas.text(PREVIEW.shrink(24.0), Align2::CENTER_CENTER, text, style);
        }
    }

    /// The selection's length, over its estimated size or its save's progress and result.
    fn summary(&self) {
        let canvas = &self.canvas;
        canvas.fill(SUMMARY, RADIUS, WELL);
        let Some(status) = self.replay.status() else { return };
        let range = self.editor.range();
        let length = self.replay.strings().time(range.end - range.start);
        let inside = SUMMARY.shrink(16.0);
        let (top, rest) = inside.split_top_bottom_at_y(inside.top() + 44.0);
        canvas.text(top, Align2::LEFT_TOP, &length, Type::bold(32.0, TEXT));
        let style = match self.editor.phase() {
            EditorPhase::Saved => Type::plain(14.0, GOOD),
            _ if status.is_error() => Type::plain(14.0, BAD),
            _ => Type::plain(17.0, MUTED),
        };
        canvas.text(rest, Align2::LEFT_TOP, status.text(), style);
        if let Some(progress) = status.progress() {
            let bar = Rect::from_min_max(pos2(inside.left(), inside.bottom() - 6.0), inside.max);
            canvas.progress_bar(bar, progress);
        }
    }

    fn label(&self, label: Label) -> &'a str {
        self.replay.strings().get(label)
    }
}
