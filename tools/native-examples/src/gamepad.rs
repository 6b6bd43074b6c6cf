//! Gives the overlay a gamepad's input, which egui does not read.

use gifreplay_egui::{GamepadButton, Overlay};
use gilrs::{Axis, Button, EventType, Gilrs};

/// Call once a frame, before [`Overlay::show`].
pub fn pass_on(gamepads: &mut Gilrs, overlay: &mut Overlay) {
    while let Some(event) = gamepads.next_event() {
        match event.event {
            EventType::ButtonPressed(button, _) => pass_button(overlay, button, true),
            EventType::ButtonReleased(button, _) => pass_button(overlay, button, false),
            EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                let pad = gamepads.gamepad(event.id);
                overlay.gamepad_stick(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
            }
            _ => {}
        }
    }
}

fn pass_button(overlay: &mut Overlay, button: Button, is_down: bool) {
    let button = match button {
        Button::DPadUp => GamepadButton::Up,
        Button::DPadDown => GamepadButton::Down,
        Button::DPadLeft => GamepadButton::Left,
        Button::DPadRight => GamepadButton::Right,
        Button::South => GamepadButton::South,
        Button::East => GamepadButton::East,
        Button::LeftTrigger => GamepadButton::LeftShoulder,
        Button::RightTrigger => GamepadButton::RightShoulder,
        Button::Select => GamepadButton::Select,
        _ => return,
    };
    overlay.gamepad_button(button, is_down);
}
