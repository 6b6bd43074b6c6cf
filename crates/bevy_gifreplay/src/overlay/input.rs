//! The keyboard and gamepads. A press that the overlay takes is hidden from the game, so that the
//! Escape that closes it does not also open the game's menu.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use gifreplay::EditorInput;

use super::UsesGamepad;
use crate::replay::Shared;

#[derive(Resource, Clone, Debug)]
pub(crate) struct Bindings {
    pub open_key: Option<KeyCode>,
    pub quick_save_key: Option<KeyCode>,
    pub open_buttons: Vec<GamepadButton>,
    pub quick_save_buttons: Vec<GamepadButton>,
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            // A browser keeps F11 for itself.
            open_key: Some(if cfg!(target_family = "wasm") { KeyCode::F9 } else { KeyCode::F11 }),
            quick_save_key: Some(KeyCode::F10),
            open_buttons: vec![GamepadButton::LeftThumb, GamepadButton::RightThumb],
            quick_save_buttons: Vec::new(),
        }
    }
}

pub(super) fn read_keyboard(
    mut events: MessageReader<KeyboardInput>,
    mut codes: ResMut<ButtonInput<KeyCode>>,
    mut keys: ResMut<ButtonInput<Key>>,
    mut is_shifted: Local<bool>,
    mut uses_gamepad: ResMut<UsesGamepad>,
    bindings: Res<Bindings>,
    replay: Res<Shared>,
) {
    for event in events.read() {
        if event.logical_key == Key::Shift {
            *is_shifted = event.state.is_pressed();
        }
        if !event.state.is_pressed() {
            continue;
        }
        uses_gamepad.0 = false;
        let mut replay = replay.lock();
        if replay.is_open() {
            codes.reset(event.key_code);
            keys.reset(event.logical_key.clone());
        }
        let input = key_input(event.key_code, *is_shifted);
        if event.repeat && matches!(input, None | Some(EditorInput::Confirm | EditorInput::Back)) {
            continue;
        }
        if Some(event.key_code) == bindings.open_key {
            replay.toggle();
        } else if Some(event.key_code) == bindings.quick_save_key {
            replay.quick_save();
        } else if let Some(input) = input {
            replay.input(input);
        }
    }
}

pub(super) fn read_gamepads(
    mut gamepads: Query<&mut Gamepad>,
    mut stick: Local<Option<EditorInput>>,
    mut uses_gamepad: ResMut<UsesGamepad>,
    bindings: Res<Bindings>,
    replay: Res<Shared>,
) {
    let mut replay = replay.lock();
    for mut gamepad in &mut gamepads {
        let pressed: Vec<_> = gamepad.get_just_pressed().copied().collect();
        let completes = |chord: &[GamepadButton]| {
            chord.iter().any(|button| pressed.contains(button))
                && chord.iter().all(|&button| gamepad.pressed(button) || pressed.contains(&button))
        };
        let was_open = replay.is_open();
        uses_gamepad.0 |= !pressed.is_empty();
        if completes(&bindings.open_buttons) {
            replay.toggle();
        } else if completes(&bindings.quick_save_buttons) {
            replay.quick_save();
        } else {
            pressed.iter().copied().filter_map(button_input).for_each(|input| replay.input(input));
        }
        for &button in pressed.iter().filter(|_| was_open) {
            gamepad.digital_mut().clear_just_pressed(button);
        }
    }

    let before = *stick;
    let mut tilts = gamepads.iter().map(Gamepad::left_stick);
    *stick = tilts.find_map(|tilt| EditorInput::from_stick(tilt.x, tilt.y, before));
    if let Some(input) = stick.filter(|_| *stick != before) {
        uses_gamepad.0 = true;
        replay.input(input);
    }
    if let Some(editor) = replay.editor_mut() {
        let buttons = gamepads.iter().flat_map(Gamepad::get_pressed);
        editor.hold(buttons.filter_map(|&button| button_input(button)).next().or(*stick));
    }
}

fn key_input(key: KeyCode, is_shifted: bool) -> Option<EditorInput> {
    Some(match key {
        KeyCode::Tab if is_shifted => EditorInput::Previous,
        KeyCode::ArrowUp => EditorInput::Previous,
        KeyCode::ArrowDown | KeyCode::Tab => EditorInput::Next,
        KeyCode::ArrowLeft => EditorInput::Left,
        KeyCode::ArrowRight => EditorInput::Right,
        KeyCode::PageUp => EditorInput::PreviousMarker,
        KeyCode::PageDown => EditorInput::NextMarker,
        KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Space => EditorInput::Confirm,
        KeyCode::Escape => EditorInput::Back,
        _ => return None,
    })
}

fn button_input(button: GamepadButton) -> Option<EditorInput> {
    Some(match button {
        GamepadButton::DPadUp => EditorInput::Previous,
        GamepadButton::DPadDown => EditorInput::Next,
        GamepadButton::DPadLeft => EditorInput::Left,
        GamepadButton::DPadRight => EditorInput::Right,
        GamepadButton::LeftTrigger => EditorInput::PreviousMarker,
        GamepadButton::RightTrigger => EditorInput::NextMarker,
        GamepadButton::South => EditorInput::Confirm,
        GamepadButton::East => EditorInput::Back,
        _ => return None,
    })
}
