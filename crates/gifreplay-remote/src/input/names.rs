//! The only names that a viewer can set. The list bounds the memory and the tape that it can fill,
//! and keeps it from pressing a button that the game named for itself.

/// The keys are values of `KeyboardEvent.code`: <https://www.w3.org/TR/uievents-code/>.
const BUTTONS: &str = "\
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM \
    KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ \
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 \
    ArrowDown ArrowLeft ArrowRight ArrowUp Space Enter Escape Tab Backspace CapsLock ContextMenu \
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight \
    Backquote Backslash BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash \
    IntlBackslash IntlRo IntlYen Delete End Home Insert PageDown PageUp Pause \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 \
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 \
    NumpadAdd NumpadDecimal NumpadDivide NumpadEnter NumpadMultiply NumpadSubtract \
    MouseLeft MouseRight MouseMiddle Touch SecondTouch \
    PadSouth PadEast PadWest PadNorth PadLeftBumper PadRightBumper PadLeftTrigger PadRightTrigger \
    PadSelect PadStart PadLeftStick PadRightStick PadUp PadDown PadLeft PadRight";

const AXES: &str = "PadLeftX PadLeftY PadRightX PadRightY PadLeftTrigger PadRightTrigger";

pub fn button(name: &str) -> Option<&'static str> {
    BUTTONS.split(' ').find(|&known| known == name)
}

pub fn axis(name: &str) -> Option<&'static str> {
    AXES.split(' ').find(|&known| known == name)
}
