//! Turns keys, gamepad buttons and the pointer into the editor's input.

use std::mem;

use egui::{Event, Key, Modifiers, PointerButton};
use gifreplay::{Editor, EditorInput, InstantReplay};

use crate::view::StripArea;

/// A gamepad's button, by its place. egui reads no gamepad, so the game
/// [passes these on](crate::Overlay::gamepad_button).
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
    /// B on an Xbox pad: cancels a save, or closes the overlay.
    East,
    /// Moves a handle to the marker before it.
    LeftShoulder,
    /// Moves a handle to the marker after it.
    RightShoulder,
    /// Select, Back or View: opens and closes the overlay.
    Select,
}

#[derive(Debug)]
pub(crate) struct Input {
    pub open_key: Option<Key>,
    pub quick_save_key: Option<Key>,
    /// Whether the player last used a gamepad, for the hint.
    pub used_gamepad: bool,
    /// `None` is the button that opens and closes the overlay.
    pressed: Vec<Option<EditorInput>>,
    held: Option<EditorInput>,
    /// The direction that the stick stands for.
    stick: Option<EditorInput>,
}

impl Input {
    pub fn new() -> Self {
        Self {
            // In a browser, F11 is fullscreen.
            open_key: Some(if cfg!(target_family = "wasm") { Key::F9 } else { Key::F11 }),
            quick_save_key: Some(Key::F10),
            used_gamepad: false,
            pressed: Vec::new(),
            held: None,
            stick: None,
        }
    }

    pub fn gamepad_button(&mut self, button: GamepadButton, is_down: bool) {
        let meaning = button_meaning(button);
        if is_down {
            self.press(meaning);
        } else if self.held == meaning {
            self.held = None;
        }
    }

    pub fn gamepad_stick(&mut self, x: f32, y: f32) {
        let way = EditorInput::from_stick(x, y, self.stick);
        let before = mem::replace(&mut self.stick, way);
        if way != before {
            self.held.take_if(|held| Some(*held) == before);
            if way.is_some() {
                self.press(way);
            }
        }
    }

    fn press(&mut self, meaning: Option<EditorInput>) {
        self.pressed.push(meaning);
        self.held = meaning;
    }

    /// Passes on this frame's input in the order that it came, and hides the keys that it has used
    /// from the game's own widgets.
    pub fn apply(&mut self, ctx: &egui::Context, replay: &mut InstantReplay) {
        let strip = StripArea::on(ctx.content_rect());
        let mut events = ctx.input_mut(|input| mem::take(&mut input.events));
        events.retain(|event| match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } => {
                !self.key(replay, key, modifiers, repeat)
            }
            Event::Text(_) => !replay.is_open(),
            _ => {
                if let Some(editor) = replay.editor_mut() {
                    pointer(editor, event, &strip);
                }
                true
            }
        });
        ctx.input_mut(|input| input.events = events);

        for meaning in self.pressed.drain(..) {
            self.used_gamepad = true;
            match meaning {
                Some(input) => replay.input(input),
                None => replay.toggle(),
            }
        }
        if let Some(editor) = replay.editor_mut() {
            editor.hold(self.held);
        }
    }

    /// Says whether the key was the overlay's.
    fn key(
        &mut self,
        replay: &mut InstantReplay,
        key: Key,
        modifiers: Modifiers,
        repeat: bool,
    ) -> bool {
        if Some(key) == self.open_key {
            if !repeat {
                replay.toggle();
            }
        } else if replay.is_open() {
            // A held Enter would otherwise start a save and cancel it.
            let acts_once = |input| matches!(input, EditorInput::Confirm | EditorInput::Back);
            match key_meaning(key, modifiers) {
                Some(input) if !(repeat && acts_once(input)) => replay.input(input),
                _ => {}
            }
        } else if Some(key) == self.quick_save_key {
            if !repeat {
                replay.quick_save();
            }
        } else {
            return false;
        }
        self.used_gamepad = false;
        true
    }
}

fn key_meaning(key: Key, modifiers: Modifiers) -> Option<EditorInput> {
    Some(match key {
        Key::Tab if modifiers.shift => EditorInput::Previous,
        Key::ArrowUp => EditorInput::Previous,
        Key::Tab | Key::ArrowDown => EditorInput::Next,
        Key::ArrowLeft => EditorInput::Left,
        Key::ArrowRight => EditorInput::Right,
        Key::PageUp => EditorInput::PreviousMarker,
        Key::PageDown => EditorInput::NextMarker,
        Key::Enter | Key::Space => EditorInput::Confirm,
        Key::Escape => EditorInput::Back,
        _ => return None,
    })
}

fn button_meaning(button: GamepadButton) -> Option<EditorInput> {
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

/// The filmstrip takes raw events, so that a whole drag can fall within one slow frame.
fn pointer(editor: &mut Editor, event: &Event, strip: &StripArea) {
    match *event {
        Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }
            if strip.contains(pos) =>
        {
            editor.press(strip.position(pos), StripArea::REACH);
        }
        Event::PointerMoved(pos) => editor.drag(strip.position(pos)),
        Event::PointerButton { button: PointerButton::Primary, pressed: false, .. }
        | Event::WindowFocused(false) => editor.release(),
        _ => {}
    }
}
