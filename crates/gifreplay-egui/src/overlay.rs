//! One frame of the overlay: input, then the update, then drawing.

use std::{fmt, mem, time::Duration};

use egui::Key;
use gifreplay::{EditorControl, InstantReplay, ReplayEvent};

use crate::{
    GamepadButton,
    input::Input,
    pictures::Pictures,
    view::{self, Click},
};

/// Draws an [`InstantReplay`]'s overlay and toasts, and gives it the player's input.
///
/// It scales with the window and uses egui's proportional font, so a game that sets its own font
/// restyles it too. The words are the `InstantReplay`'s [`Strings`](gifreplay::Strings).
pub struct Overlay {
    input: Input,
    pictures: Pictures,
    toasts: bool,
    /// egui's time at the last frame.
    last_time: Option<f64>,
    is_closing: bool,
}

impl Overlay {
    /// An overlay that F11 opens (F9 in a browser), with F10 for a quick save.
    pub fn new() -> Self {
        Self {
            input: Input::new(),
            pictures: Pictures::default(),
            toasts: true,
            last_time: None,
            is_closing: false,
        }
    }

    /// Sets the key that opens and closes it. With `None`, call [`InstantReplay::toggle`] yourself.
    #[must_use]
    pub fn open_key(mut self, key: impl Into<Option<Key>>) -> Self {
        self.input.open_key = key.into();
        self
    }

    /// Sets the key that saves the last seconds with no overlay, or with `None` removes it.
    #[must_use]
    pub fn quick_save_key(mut self, key: impl Into<Option<Key>>) -> Self {
        self.input.quick_save_key = key.into();
        self
    }

    /// Whether to draw [notices](InstantReplay::notice) over the running game. A game that
    /// captures after drawing egui turns this off, or they would be recorded.
    #[must_use]
    pub fn toasts(self, toasts: bool) -> Self {
        Self { toasts, ..self }
    }

    /// Reports that a gamepad's button went down or up. The next [`show`](Self::show) acts on it.
    pub fn gamepad_button(&mut self, button: GamepadButton, is_down: bool) {
        self.input.gamepad_button(button, is_down);
    }

    /// Reports where a stick is, from -1 to 1, with `x` to the right and `y` up. It acts as the D-pad.
    pub fn gamepad_stick(&mut self, x: f32, y: f32) {
        self.input.gamepad_stick(x, y);
    }

    /// Call once a frame, before the game's own widgets so that they do not see the overlay's keys.
    ///
    /// It calls [`InstantReplay::update`] and returns its events. The recorder is paused in every frame
    /// in which the overlay is drawn.
    pub fn show(&mut self, ctx: &egui::Context, replay: &mut InstantReplay) -> Vec<ReplayEvent> {
        if mem::take(&mut self.is_closing) {
            replay.close();
        }
        self.input.apply(ctx, replay);
        let events = replay.update(self.elapsed(ctx));
        if events.iter().any(|event| matches!(event, ReplayEvent::Closed)) {
            self.pictures = Pictures::default();
        }
        if replay.is_open() {
            self.pictures.update(ctx, replay);
            if let Some(click) = view::panel(ctx, replay, &self.pictures, self.input.used_gamepad) {
                self.click(replay, click);
            }
        }
        let notice = replay.notice();
        if let Some(notice) = notice.as_ref().filter(|_| self.toasts || replay.is_open()) {
            view::toast(ctx, notice);
        }
        if replay.is_open() || replay.is_saving() || notice.is_some() {
            ctx.request_repaint();
        }
        events
    }

    fn elapsed(&mut self, ctx: &egui::Context) -> Duration {
        let now = ctx.input(|input| input.time);
        let seconds = now - self.last_time.replace(now).unwrap_or(now);
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    fn click(&mut self, replay: &mut InstantReplay, click: Click) {
        self.input.used_gamepad = false;
        match click {
            // This frame has the overlay in it, so the recorder must stay paused until the next.
            Click::Control(EditorControl::Close) => self.is_closing = true,
            Click::Control(control) => replay.activate(control),
            Click::Option(choice, index) => replay.choose(choice, index),
        }
    }
}

impl Default for Overlay {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overlay").field("input", &self.input).finish_non_exhaustive()
    }
}
