//! One frame of the overlay: egui's input goes to the `Ui`, and its shapes to the painter.

use std::{fmt, mem, time::Duration};

use egui::{Event, Key, PointerButton, Pos2, TouchPhase};
use gifreplay::{EditorInput, InstantReplay, ReplayEvent};
use gifreplay_ui::{MOUSE, Modifiers, Ui};

use crate::painter::Painter;

/// A gamepad's button, by its place. egui reads no gamepad, so the game
/// [passes these on](Overlay::gamepad_button).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GamepadButton {
    /// On the D-pad: focuses the control before.
    Up,
    /// Focuses the control after.
    Down,
    /// Moves a handle or an option left. It repeats on a handle while held.
    Left,
    /// The same, to the right.
    Right,
    /// A on an Xbox pad: activates the focused control.
    South,
    /// B on an Xbox pad: cancels a save, leaves a page, or closes the overlay.
    East,
    /// Moves a handle to the marker before it.
    LeftShoulder,
    /// Moves a handle to the marker after it.
    RightShoulder,
    /// Select, Back or View: opens and closes the overlay.
    Select,
}

enum GamepadEvent {
    Button(GamepadButton, bool),
    Stick(f32, f32),
}

/// Draws an [`InstantReplay`]'s overlay and toasts, and gives it the player's input.
///
/// It lays itself out for the window. A game that sets its own proportional font restyles it too.
/// The words are the `InstantReplay`'s [`Strings`](gifreplay::Strings).
///
/// That font has no bold. Without one it uses Noto Sans, and egui's fonts for any text that this lacks.
pub struct Overlay {
    ui: Ui,
    painter: Painter,
    /// Since the last frame.
    gamepad_events: Vec<GamepadEvent>,
    toasts: bool,
    /// egui's time at the last frame.
    last_time: Option<f64>,
}

impl Overlay {
    /// An overlay that F11 opens (F9 on macOS and in a browser), with F10 for a quick save.
    pub fn new() -> Self {
        let (ui, painter) = (Ui::new(), Painter::default());
        Self { ui, painter, gamepad_events: Vec::new(), toasts: true, last_time: None }
    }

    /// Sets the key that opens and closes it. With `None`, call [`InstantReplay::toggle`] yourself.
    #[must_use]
    pub fn open_key(self, key: impl Into<Option<Key>>) -> Self {
        Self { ui: self.ui.open_key(key.into().map(Key::name)), ..self }
    }

    /// Sets the key that saves the last seconds with no overlay, or with `None` removes it.
    #[must_use]
    pub fn quick_save_key(self, key: impl Into<Option<Key>>) -> Self {
        Self { ui: self.ui.quick_save_key(key.into().map(Key::name)), ..self }
    }

    /// Gives the overlay another look.
    #[must_use]
    pub fn theme(self, theme: gifreplay_ui::Theme) -> Self {
        Self { ui: self.ui.theme(theme), ..self }
    }

    /// Sets the key for a bug report, or with `None` removes it. The default is F6, if
    /// [reports are on](gifreplay::ReplayOptions::save_on_panic).
    #[must_use]
    pub fn report_key(self, key: impl Into<Option<Key>>) -> Self {
        Self { ui: self.ui.report_key(key.into().map(Key::name)), ..self }
    }

    /// Whether to draw [notices](InstantReplay::notice) over the running game. A game that
    /// captures after drawing egui turns this off, or they would be recorded.
    #[must_use]
    pub fn toasts(self, toasts: bool) -> Self {
        Self { toasts, ..self }
    }

    /// Reports that a gamepad's button went down or up. The next [`show`](Self::show) acts on it.
    pub fn gamepad_button(&mut self, button: GamepadButton, is_down: bool) {
        self.gamepad_events.push(GamepadEvent::Button(button, is_down));
    }

    /// Reports where a stick is, from -1 to 1, with `x` to the right and `y` up. It acts as the D-pad.
    pub fn gamepad_stick(&mut self, x: f32, y: f32) {
        self.gamepad_events.push(GamepadEvent::Stick(x, y));
    }

    /// Call once a frame, before the game's own widgets so that they do not see the overlay's keys.
    ///
    /// It calls [`InstantReplay::update`] and returns its events. The recorder is paused in every frame
    /// in which the overlay is drawn.
    pub fn show(&mut self, ctx: &egui::Context, replay: &mut InstantReplay) -> Vec<ReplayEvent> {
        self.pass_on_events(ctx, replay);
        self.pass_on_gamepad(replay);
        let now = ctx.input(|input| input.time);
        let seconds = now - self.last_time.replace(now).unwrap_or(now);
        let events = replay.update(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        self.painter.paint(ctx, &mut self.ui, replay, self.toasts);
        if replay.is_open() || replay.is_saving() || replay.notice().is_some() {
            ctx.request_repaint();
        }
        events
    }

    /// Takes raw events, so that a whole drag can fall within one slow frame, and hides the keys that
    /// it has used from the game's own widgets.
    fn pass_on_events(&mut self, ctx: &egui::Context, replay: &mut InstantReplay) {
        let mut events = ctx.input_mut(|input| mem::take(&mut input.events));
        // egui also reports the first finger as the mouse.
        let is_touch = events.iter().any(|event| matches!(event, Event::Touch { .. }));
        let (origin, scale) = (ctx.content_rect().min, ctx.pixels_per_point());
        let point = |ui: &mut Ui, replay: &mut _, id, at: Pos2, is_down: Option<bool>| {
            ui.pointer_moved(replay, id, (at.x - origin.x) * scale, (at.y - origin.y) * scale);
            is_down.into_iter().for_each(|is_down| ui.pointer_button(replay, id, is_down));
        };
        events.retain(|event| {
            match *event {
                Event::Key { key, pressed, modifiers: held, .. } => {
                    let other = held.ctrl || held.alt || held.command;
                    let modifiers = Modifiers { shift: held.shift, other };
                    return !self.ui.key(replay, key.name(), pressed, modifiers);
                }
                Event::Text(_) => return !replay.is_open(),
                Event::Touch { id, phase, pos, .. } => {
                    let is_down = matches!(phase, TouchPhase::Start | TouchPhase::Move);
                    point(&mut self.ui, replay, id.0 as u32, pos, Some(is_down));
                }
                Event::PointerMoved(at) if !is_touch => {
                    point(&mut self.ui, replay, MOUSE, at, None)
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. }
                    if !is_touch =>
                {
                    point(&mut self.ui, replay, MOUSE, pos, Some(pressed));
                }
                Event::WindowFocused(false) => self.ui.lose_focus(replay),
                _ => {}
            }
            true
        });
        ctx.input_mut(|input| input.events = events);
    }

    fn pass_on_gamepad(&mut self, replay: &mut InstantReplay) {
        for event in self.gamepad_events.drain(..) {
            match event {
                GamepadEvent::Stick(x, y) => self.ui.gamepad_stick(replay, x, y),
                GamepadEvent::Button(button, is_down) => {
                    if button == GamepadButton::Select && is_down {
                        replay.toggle();
                    }
                    self.ui.gamepad_button(replay, meaning(button), is_down);
                }
            }
        }
    }
}

fn meaning(button: GamepadButton) -> Option<EditorInput> {
    Some(match button {
        GamepadButton::Up => EditorInput::Previous,
        GamepadButton::Down => EditorInput::Next,
        GamepadButton::Left => EditorInput::Left,
        GamepadButton::Right => EditorInput::Right,
        GamepadButton::South => EditorInput::Confirm,
        GamepadButton::East => EditorInput::Back,
        GamepadButton::LeftShoulder => EditorInput::PreviousMarker,
        GamepadButton::RightShoulder => EditorInput::NextMarker,
        GamepadButton::Select => return None,
    })
}

impl Default for Overlay {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overlay").field("ui", &self.ui).finish_non_exhaustive()
    }
}
