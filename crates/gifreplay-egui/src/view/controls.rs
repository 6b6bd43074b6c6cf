//! Buttons, and the rows of options.

use egui::{Align2, Rect, Vec2, pos2, vec2};
use gifreplay::{Choice, EditorControl, Label};

use super::{
    Click, View,
    canvas::{ACCENT, ACCENT_HOVERED, DISABLED, HOVERED, MUTED, RADIUS, RAISED, TEXT, Type, WELL},
};

const ARROW_WIDTH: f32 = 30.0;
const VALUE_WIDTH: f32 = 84.0;

impl View<'_> {
    pub(super) fn button(&mut self, area: Rect, control: EditorControl, label: Label) {
        let color = match (self.is_enabled(control), is_primary(control)) {
            (false, _) => DISABLED,
            (true, true) => WELL,
            (true, false) => TEXT,
        };
        self.surface(area, control);
        let room = area.shrink2(vec2(12.0, 8.0));
        self.canvas.text(room, Align2::CENTER_CENTER, self.label(label), Type::bold(16.0, color));
    }

    /// Draws `choices`, each `step` from the one before.
    pub(super) fn rows(&mut self, choices: &[Choice], first: Rect, step: Vec2) {
        for (index, &choice) in choices.iter().enumerate() {
            self.row(first.translate(step * index as f32), choice);
        }
    }

    /// A name, and the chosen option between two arrows.
    fn row(&mut self, area: Rect, choice: Choice) {
        let control = EditorControl::Choice(choice);
        self.surface(area, control);
        let (rest, right) = area.split_left_right_at_x(area.right() - ARROW_WIDTH);
        let (rest, value) = rest.split_left_right_at_x(rest.right() - VALUE_WIDTH);
        let (name, left) = rest.split_left_right_at_x(rest.right() - ARROW_WIDTH);

        let (strings, is_enabled) = (self.replay.strings(), self.is_enabled(control));
        let (options, chosen) = (self.editor.options(choice), self.editor.chosen(choice));
        let (name_color, value_color) =
            if is_enabled { (MUTED, TEXT) } else { (DISABLED, DISABLED) };
        let name = Rect::from_min_max(pos2(name.left() + 14.0, name.top() + 4.0), name.max);
        let name = name.with_max_y(name.bottom() - 4.0);
        let style = Type::plain(15.0, name_color);
        self.canvas.text(name, Align2::LEFT_CENTER, strings.choice(choice), style);
        // An empty clip has no size to show.
        if self.replay.status().is_some() || is_enabled {
            let (text, style) = (strings.value(options[chosen]), Type::bold(15.0, value_color));
            self.canvas.text(value.shrink2(vec2(0.0, 9.0)), Align2::CENTER_CENTER, &text, style);
        }
        for (area, step) in [(left, -1), (right, 1)] {
            let target = chosen.checked_add_signed(step);
            self.arrow(area, choice, step, target.filter(|&to| is_enabled && to < options.len()));
        }
    }

    fn arrow(&mut self, area: Rect, choice: Choice, step: isize, target: Option<usize>) {
        let response = self.canvas.sense(self.ui, area, (choice, step));
        if response.clicked() {
            self.click = target.map(|index| Click::Option(choice, index));
        }
        let color = match target {
            None => DISABLED,
            Some(_) if response.hovered() => ACCENT,
            Some(_) => TEXT,
        };
        let tip = 2.5 * step as f32;
        self.canvas.line(area.center(), &[[-tip, -5.0], [tip, 0.0], [-tip, 5.0]], color);
    }

    /// A control's background, which takes its clicks.
    pub(super) fn surface(&mut self, area: Rect, control: EditorControl) {
        let is_enabled = self.is_enabled(control);
        let response = is_enabled.then(|| self.canvas.sense(self.ui, area, control));
        let is_hovered = response.as_ref().is_some_and(egui::Response::hovered);
        // Other buttons take the place of Save, which a double click would hit as well.
        let is_slip = |response: &egui::Response| {
            matches!(control, EditorControl::Cancel | EditorControl::Reveal)
                && response.double_clicked()
        };
        if response.is_some_and(|response| response.clicked() && !is_slip(&response)) {
            self.click = Some(Click::Control(control));
        }
        let color = match (is_enabled && is_primary(control), is_hovered) {
            (true, true) => ACCENT_HOVERED,
            (true, false) => ACCENT,
            (false, true) => HOVERED,
            (false, false) => RAISED,
        };
        self.canvas.fill(area, RADIUS, color);
        if self.editor.focus() == control {
            self.canvas.focus_ring(area, RADIUS);
        }
    }

    pub(super) fn is_enabled(&self, control: EditorControl) -> bool {
        self.editor.controls().contains(&control)
    }
}

fn is_primary(control: EditorControl) -> bool {
    matches!(control, EditorControl::Save | EditorControl::Reveal)
}
