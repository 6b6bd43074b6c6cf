//! Focus, buttons, and input from a keyboard or a gamepad.

use std::time::Duration;

use super::{Choice, Editor, EditorPhase, TrimHandle};

const REPEAT_DELAY: Duration = Duration::from_millis(350);
const REPEAT_INTERVAL: Duration = Duration::from_millis(40);
/// After this many repeats a held handle takes long strides, to cross a long clip in seconds.
const REPEATS_BEFORE_STRIDES: u32 = 20;
const STRIDE_FRAMES: isize = 5;
/// How far a stick goes to press, and how far back to let go. The gap stops it from chattering.
const STICK_PRESS: f32 = 0.6;
const STICK_RELEASE: f32 = 0.4;

/// Something in the overlay that can have the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditorControl {
    /// Plays or stills the preview.
    Play,
    /// A trim handle.
    Handle(TrimHandle),
    /// A row of options.
    Choice(Choice),
    /// Starts a save.
    Save,
    /// Stops the save.
    Cancel,
    /// Takes the player to the saved GIF: opens its folder, or downloads it.
    Reveal,
    /// Closes the overlay.
    Close,
}

/// A key or a gamepad button, by its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditorInput {
    /// Focuses the control before: Up, or Shift+Tab.
    Previous,
    /// Focuses the control after: Down, or Tab.
    Next,
    /// Moves the focused handle or option left, or else the focus.
    Left,
    /// Moves the focused handle or option right, or else the focus.
    Right,
    /// Moves the focused handle to the marker before it: Page Up, or the left shoulder.
    PreviousMarker,
    /// Moves the focused handle to the marker after it: Page Down, or the right shoulder.
    NextMarker,
    /// Activates the focused control: Enter, or the south button.
    Confirm,
    /// Cancels a save, or else closes the overlay: Escape, or the east button.
    Back,
}

impl EditorInput {
    /// The direction that a stick stands for, with `x` to the right and `y` up, from -1 to 1.
    ///
    /// `before` is the last answer. It holds until the stick is let go, so that a thumb's wobble
    /// moves no focus.
    pub fn from_stick(x: f32, y: f32, before: Option<Self>) -> Option<Self> {
        let leans = [(Self::Left, -x), (Self::Right, x), (Self::Previous, y), (Self::Next, -y)];
        if leans.iter().any(|&(way, lean)| Some(way) == before && lean > STICK_RELEASE) {
            return before;
        }
        let pressed = leans.into_iter().filter(|&(_, lean)| lean > STICK_PRESS);
        pressed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(way, _)| way)
    }
}

/// Work that the editor asks of its front end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EditorRequest {
    /// Estimate the selection.
    Estimate,
    /// Save the selection.
    Save,
    /// Stop the save.
    Cancel,
    /// Take the player to the saved GIF.
    Reveal,
    /// Apply the settings to the recorder, and store them.
    ApplySettings,
    /// Close the overlay. A save may still be running: finish it or cancel it.
    Close,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    input: EditorInput,
    due_in: Duration,
    repeats: u32,
}

impl Editor {
    /// The controls that can be used now, in focus order. Draw the others dimmed, or not at all.
    pub fn controls(&self) -> Vec<EditorControl> {
        use EditorControl::{Cancel, Close, Handle, Play};
        if self.is_saving() {
            return vec![Play, Cancel, Close];
        }
        let rows = |choices: &'static [Choice]| choices.iter().copied().map(EditorControl::Choice);
        let mut controls = Vec::new();
        if !self.trim.is_empty() {
            controls.extend([Play, Handle(TrimHandle::Start), Handle(TrimHandle::End)]);
            controls.extend(rows(Choice::EXPORT));
            controls.push(self.main_control());
        }
        controls.push(Close);
        controls.extend(rows(Choice::SETTINGS));
        controls
    }

    /// These three take turns in one place.
    pub(crate) fn main_control(&self) -> EditorControl {
        match self.phase {
            EditorPhase::Editing | EditorPhase::Failed(_) => EditorControl::Save,
            EditorPhase::Saving(_) => EditorControl::Cancel,
            EditorPhase::Saved => EditorControl::Reveal,
        }
    }

    /// The control that keys and buttons act on. It is always one of [`controls`](Self::controls).
    pub fn focus(&self) -> EditorControl {
        let controls = self.controls();
        let wanted = [self.focus, EditorControl::Save];
        wanted.into_iter().find(|control| controls.contains(control)).unwrap_or(controls[0])
    }

    /// Moves the focus, as when the pointer is over a control.
    pub fn set_focus(&mut self, control: EditorControl) {
        if self.controls().contains(&control) {
            self.focus = control;
        }
    }

    /// Clicks a control. A row goes on to its next option, and round again.
    #[doc(hidden)]
    pub fn activate(&mut self, control: EditorControl) -> Option<EditorRequest> {
        if !self.controls().contains(&control) {
            return None;
        }
        self.focus = control;
        match control {
            EditorControl::Play | EditorControl::Handle(_) => {
                self.trim.playing = !self.trim.playing;
                None
            }
            EditorControl::Choice(choice) => {
                self.choose(choice, (self.chosen(choice) + 1) % self.options(choice).len())
            }
            EditorControl::Save => {
                self.trim.release();
                (self.phase, self.focus) = (EditorPhase::Saving(0.0), EditorControl::Cancel);
                Some(EditorRequest::Save)
            }
            EditorControl::Cancel => {
                (self.phase, self.focus) = (EditorPhase::Editing, EditorControl::Save);
                Some(EditorRequest::Cancel)
            }
            EditorControl::Reveal => Some(EditorRequest::Reveal),
            EditorControl::Close => Some(EditorRequest::Close),
        }
    }

    /// A key or a button goes down.
    pub(crate) fn input(&mut self, input: EditorInput) -> Option<EditorRequest> {
        use EditorInput::{Back, Confirm, Left, Next, NextMarker, Previous, PreviousMarker, Right};
        let forward = matches!(input, Next | Right | NextMarker);
        let step = if forward { 1 } else { -1 };
        match (input, self.focus()) {
            (Confirm, control) => return self.activate(control),
            (Back, _) if self.is_saving() => return self.activate(EditorControl::Cancel),
            (Back, _) => return self.activate(EditorControl::Close),
            (Left | Right, EditorControl::Choice(choice)) => {
                return self.choose(choice, self.chosen(choice).saturating_add_signed(step));
            }
            (Left | Right, EditorControl::Handle(handle)) => self.nudge(handle, step),
            (PreviousMarker | NextMarker, EditorControl::Handle(handle)) => {
                self.jump_to_marker(handle, forward);
            }
            (PreviousMarker | NextMarker, _) => {}
            (Previous | Next | Left | Right, focus) => {
                let controls = self.controls();
                let index = controls.iter().position(|&control| control == focus).unwrap_or(0);
                let moved = (index + controls.len()).saturating_add_signed(step);
                self.focus = controls[moved % controls.len()];
            }
        }
        None
    }

    /// Says which input is being held, on a device with no key repeat of its own.
    /// `Left` or `Right` then repeats on a focused handle, faster over time.
    pub fn hold(&mut self, input: Option<EditorInput>) {
        if self.held.map(|held| held.input) != input {
            self.held = input.map(|input| Held { input, due_in: REPEAT_DELAY, repeats: 0 });
        }
    }

    pub(super) fn repeat_held(&mut self, elapsed: Duration) {
        let Some(held) = &mut self.held else { return };
        held.due_in = held.due_in.saturating_sub(elapsed);
        if !held.due_in.is_zero() {
            return;
        }
        held.due_in = REPEAT_INTERVAL;
        held.repeats = held.repeats.saturating_add(1);
        let frames = if held.repeats > REPEATS_BEFORE_STRIDES { STRIDE_FRAMES } else { 1 };
        match (held.input, self.focus()) {
            (EditorInput::Left, EditorControl::Handle(handle)) => self.nudge(handle, -frames),
            (EditorInput::Right, EditorControl::Handle(handle)) => self.nudge(handle, frames),
            _ => {}
        }
    }
}
