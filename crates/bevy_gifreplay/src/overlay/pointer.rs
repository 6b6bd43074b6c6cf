//! The mouse and touches.

use std::time::Duration;

use bevy::{
    input::touch::TouchPhase,
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowEvent},
};
use gifreplay::{EditorControl, InstantReplay};

use super::{
    UsesGamepad,
    canvas::{Canvas, Target},
    view::filmstrip,
};
use crate::replay::Shared;

/// Other buttons take the place of Save, which a double click would hit as well.
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// In the window's logical pixels.
    pub position: Option<Vec2>,
    pressed: Option<Target>,
    clicked_save_at: Option<Duration>,
}

/// Reads the window's events in their order, since a whole drag can fall within one slow frame.
pub(super) fn read(
    mut events: MessageReader<WindowEvent>,
    mut pointer: ResMut<Pointer>,
    mut buttons: ResMut<ButtonInput<MouseButton>>,
    mut uses_gamepad: ResMut<UsesGamepad>,
    window: Single<Entity, With<PrimaryWindow>>,
    canvas: Res<Canvas>,
    time: Res<Time<Real>>,
    replay: Res<Shared>,
) {
    for event in events.read() {
        let (position, is_down) = match event {
            WindowEvent::CursorMoved(cursor) if cursor.window == *window => {
                (Some(cursor.position), None)
            }
            WindowEvent::MouseButtonInput(mouse) if mouse.window == *window => {
                if mouse.state.is_pressed() && replay.lock().is_open() {
                    buttons.reset(mouse.button);
                }
                (None, (mouse.button == MouseButton::Left).then_some(mouse.state.is_pressed()))
            }
            WindowEvent::TouchInput(touch) if touch.window == *window => {
                let has_moved = touch.phase == TouchPhase::Moved;
                (Some(touch.position), (!has_moved).then_some(touch.phase == TouchPhase::Started))
            }
            // The release will go to another window.
            WindowEvent::KeyboardFocusLost(_) => {
                pointer.pressed = None;
                (None, Some(false))
            }
            _ => continue,
        };
        pointer.position = position.or(pointer.position);
        uses_gamepad.0 &= is_down != Some(true);
        pointer.act(&mut replay.lock(), &canvas, is_down, time.elapsed());
    }
}

impl Pointer {
    /// `is_down` is `None` for a move.
    fn act(
        &mut self,
        replay: &mut InstantReplay,
        canvas: &Canvas,
        is_down: Option<bool>,
        now: Duration,
    ) {
        let (Some(editor), Some(point)) = (replay.editor_mut(), self.position) else {
            self.pressed = None;
            return;
        };
        let (target, position) =
            (canvas.target_at(point), filmstrip::position(canvas.to_design(point)));
        match is_down {
            None => editor.drag(position),
            Some(true) => {
                self.pressed = target;
                if target == Some(Target::Filmstrip) {
                    editor.press(position, filmstrip::REACH);
                }
            }
            Some(false) => {
                editor.release();
                if let Some(target) = self.pressed.take().filter(|&pressed| Some(pressed) == target)
                {
                    self.click(replay, target, now);
                }
            }
        }
    }

    fn click(&mut self, replay: &mut InstantReplay, target: Target, now: Duration) {
        let is_slip = self.clicked_save_at.is_some_and(|then| now < then + DOUBLE_CLICK);
        match target {
            Target::Filmstrip => {}
            Target::Control(EditorControl::Cancel | EditorControl::Reveal) if is_slip => {}
            Target::Control(control) => {
                self.clicked_save_at = (control == EditorControl::Save).then_some(now);
                replay.activate(control);
            }
            Target::Arrow(choice, step) => {
                let chosen = replay.editor().map_or(0, |editor| editor.chosen(choice));
                replay.choose(choice, chosen.saturating_add_signed(step));
            }
        }
    }
}

/// Shows and frees the cursor under the overlay, and afterwards hides or locks it as the game had.
pub(super) fn free_cursor(
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    mut games: Local<Option<(bool, CursorGrabMode)>>,
    replay: Res<Shared>,
) {
    const FREE: (bool, CursorGrabMode) = (true, CursorGrabMode::None);
    if !replay.lock().is_open() {
        if let Some(restored) = games.take() {
            (cursor.visible, cursor.grab_mode) = restored;
        }
    } else if (cursor.visible, cursor.grab_mode) != FREE {
        *games = Some((cursor.visible, cursor.grab_mode));
        (cursor.visible, cursor.grab_mode) = FREE;
    }
}
