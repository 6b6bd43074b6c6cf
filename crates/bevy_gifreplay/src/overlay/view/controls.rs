//! Buttons, and the rows of options.

use bevy::prelude::*;
use gifreplay::{Choice, EditorControl, Label};

use super::{
    GAP, View, between,
    theme::{ACCENT, ACCENT_HOVERED, DISABLED, HOVERED, MUTED, RADIUS, RAISED, TEXT, WELL},
};
use crate::overlay::canvas::{Flow, Target, Type};

const ARROW_WIDTH: f32 = 30.0;
const VALUE_WIDTH: f32 = 84.0;

impl View<'_> {
    pub(super) fn button(&mut self, area: Rect, control: EditorControl, label: Label) {
        let color = match (self.enabled.contains(&control), is_primary(control)) {
            (false, _) => DISABLED,
            (true, true) => WELL,
            (true, false) => TEXT,
        };
        self.surface(area, control);
        self.label(area.inflate(-4.0), label, Type::bold(17.0, color, Flow::Centre));
    }

    /// Draws `choices` in a line along `axis`.
    pub(super) fn rows(&mut self, choices: &[Choice], first: Rect, axis: Vec2) {
        for (index, &choice) in choices.iter().enumerate() {
            let offset = (first.size() + GAP) * axis * index as f32;
            self.row(Rect { min: first.min + offset, max: first.max + offset }, choice);
        }
    }

    /// A name, and the chosen option between two arrows.
    fn row(&mut self, area: Rect, choice: Choice) {
        let control = EditorControl::Choice(choice);
        self.surface(area, control);
        let right = between(area, area.max.x - ARROW_WIDTH, area.max.x);
        let value = between(area, right.min.x - VALUE_WIDTH, right.min.x);
        let left = between(area, value.min.x - ARROW_WIDTH, value.min.x);
        let name = between(area, area.min.x + 14.0, left.min.x);

        let (strings, is_enabled) = (self.replay.strings(), self.enabled.contains(&control));
        let (options, chosen) = (self.editor.options(choice), self.editor.chosen(choice));
        let (faint, strong) = if is_enabled { (MUTED, TEXT) } else { (DISABLED, DISABLED) };
        self.canvas.text(name, strings.choice(choice), Type::plain(15.0, faint, Flow::Left));
        // An empty clip has no size to show.
        if is_enabled || !self.editor.duration().is_zero() {
            let text = strings.value(options[chosen]);
            self.canvas.text(value, text, Type::bold(15.0, strong, Flow::Centre));
        }
        for (area, step, degrees) in [(left, -1, 180.0), (right, 1, 0.0)] {
            let target = Target::Arrow(choice, step);
            let leads_on = chosen.checked_add_signed(step).is_some_and(|to| to < options.len());
            let color = match is_enabled && leads_on {
                false => DISABLED,
                true if self.hovered == Some(target) => ACCENT,
                true => TEXT,
            };
            self.canvas.triangle(area.center(), 11.0, degrees, color);
            if is_enabled {
                self.canvas.target(area, target);
            }
        }
    }

    /// A control's background, which takes its clicks.
    pub(super) fn surface(&mut self, area: Rect, control: EditorControl) {
        let is_enabled = self.enabled.contains(&control);
        let is_hovered = match self.hovered {
            Some(Target::Arrow(choice, _)) => control == EditorControl::Choice(choice),
            other => other == Some(Target::Control(control)),
        };
        let color = match (is_enabled && is_primary(control), is_hovered) {
            (true, true) => ACCENT_HOVERED,
            (true, false) => ACCENT,
            (false, true) => HOVERED,
            (false, false) => RAISED,
        };
        self.canvas.fill(area, RADIUS, color);
        if is_enabled {
            self.canvas.target(area, Target::Control(control));
        }
        if self.editor.focus() == control {
            self.focus = Some((area, RADIUS));
        }
    }
}

fn is_primary(control: EditorControl) -> bool {
    matches!(control, EditorControl::Save | EditorControl::Reveal)
}
