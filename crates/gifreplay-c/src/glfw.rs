//! Names for GLFW's key codes, which raylib shares. Neither library names the keys that print nothing.

use std::ffi::{CStr, c_char, c_int};

/// Runs of codes, each from its first. The names are those of `SDL_GetKeyName`.
#[rustfmt::skip]
const RUNS: &[(c_int, &[&CStr])] = &[
    (32, &[c"Space"]),
    (96, &[c"`"]),
    (256, &[c"Escape", c"Return", c"Tab", c"Backspace", c"Insert", c"Delete", c"Right", c"Left"]),
    (264, &[c"Down", c"Up", c"PageUp", c"PageDown", c"Home", c"End"]),
    (281, &[c"ScrollLock", c"Numlock", c"PrintScreen", c"Pause"]),
    (290, &[c"F1", c"F2", c"F3", c"F4", c"F5", c"F6", c"F7", c"F8", c"F9", c"F10", c"F11", c"F12"]),
    (335, &[c"Keypad Enter"]),
];

#[unsafe(no_mangle)]
pub extern "C" fn gifreplay_glfw_key_name(key: c_int) -> *const c_char {
    let name = RUNS.iter().find_map(|&(first, names)| {
        names.get(usize::try_from(key.checked_sub(first)?).ok()?).copied()
    });
    name.unwrap_or(c"").as_ptr()
}
