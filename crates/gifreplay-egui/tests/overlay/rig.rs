//! A game with no window: egui's input goes in, and its shapes come out.

use std::{path::Path, time::Duration};

use gifreplay::{
    Frame, InstantReplay, Recorder, ReplayEvent, ReplayOptions, WhenBusy,
    front_end::{Editor, EditorControl},
};
use gifreplay_egui::egui::{
    self, Event, FontFamily, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, Vec2, vec2,
};
use gifreplay_egui::{GamepadButton, Overlay};
use window_test::{Gif, test_card, wait_for};

pub const STEP: Duration = Duration::from_millis(50);

pub struct Rig {
    pub replay: InstantReplay,
    pub overlay: Overlay,
    pub window: Vec2,
    /// All that the overlay has returned.
    pub events: Vec<ReplayEvent>,
    /// The last frame's texts, and where they are.
    pub texts: Vec<(String, Rect)>,
    /// The keys and clicks that have reached the game's own widgets.
    pub game_inputs: usize,
    pub ctx: egui::Context,
    /// The font of each of `texts`.
    fonts: Vec<FontFamily>,
    time: Duration,
}

pub fn options(home: impl AsRef<Path>) -> ReplayOptions {
    ReplayOptions::default()
        .folder(home.as_ref().join("replays"))
        .settings_file(home.as_ref().join("settings.toml"))
        .recorder(Recorder::builder().when_busy(WhenBusy::Wait))
}

impl Rig {
    /// With nothing recorded.
    pub fn empty(options: ReplayOptions) -> Self {
        Self {
            replay: InstantReplay::new(options).unwrap(),
            overlay: Overlay::new(),
            window: vec2(1280.0, 720.0),
            events: Vec::new(),
            texts: Vec::new(),
            fonts: Vec::new(),
            game_inputs: 0,
            ctx: egui::Context::default(),
            time: Duration::ZERO,
        }
    }

    /// With two seconds recorded, and a marker at half a second.
    pub fn new(options: ReplayOptions) -> Self {
        let (mut rig, card) = (Self::empty(options), test_card(400, 100));
        let recorder = rig.replay.recorder_mut();
        for index in 0..40 {
            recorder.push(Frame::rgba(&card.rgba, 400, 100).unwrap(), STEP * index).unwrap();
            if index == 10 {
                recorder.mark("Boss");
            }
        }
        rig.idle(1);
        rig
    }

    pub fn frame(&mut self, events: impl Into<Vec<Event>>) {
        self.time += STEP;
        let screen = Rect::from_min_size(Pos2::ZERO, self.window);
        let input = RawInput {
            screen_rect: Some(screen),
            time: Some(self.time.as_secs_f64()),
            events: events.into(),
            ..Default::default()
        };
        let mut output = self.ctx.run_ui(input, |ui| {
            self.events.extend(self.overlay.show(ui.ctx(), &mut self.replay));
            let is_press = |event: &&Event| matches!(event, Event::Key { pressed: true, .. });
            self.game_inputs += ui.input(|input| input.events.iter().filter(is_press).count());
            let button = ui.interact(screen, egui::Id::NULL.with("game"), egui::Sense::CLICK);
            self.game_inputs += usize::from(button.clicked());
        });
        output.textures_delta.clear();
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text) => {
                let font = text.galley.job.sections[0].format.font_id.family.clone();
                Some(((text.galley.text().into(), text.visual_bounding_rect()), font))
            }
            _ => None,
        });
        (self.texts, self.fonts) = texts.unzip();
    }

    /// Lets frames pass.
    pub fn idle(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame([]));
    }

    pub fn key(&mut self, key: Key) {
        self.frame([key_event(key, true), key_event(key, false)]);
    }

    pub fn button(&mut self, button: GamepadButton) {
        self.overlay.gamepad_button(button, true);
        self.overlay.gamepad_button(button, false);
        self.frame([]);
    }

    pub fn click(&mut self, pos: Pos2) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.frame([Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.frame([Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }

    pub fn click_text(&mut self, start: &str) {
        let (_, area) = self.wait_for_text(start);
        self.click(area.center());
    }

    /// Repeats `step` until `control` has the focus.
    pub fn focus(&mut self, control: EditorControl, step: impl Fn(&mut Self)) {
        for _ in 0..self.editor().controls().len() {
            if self.editor().focus() != control {
                step(self);
            }
        }
        assert_eq!(self.editor().focus(), control);
    }

    pub fn editor(&self) -> &Editor {
        self.replay.editor().expect("the overlay is open")
    }

    pub fn text(&self, start: &str) -> Option<(String, Rect)> {
        self.texts.iter().find(|(text, _)| text.starts_with(start)).cloned()
    }

    pub fn font_of(&self, wanted: &str) -> FontFamily {
        self.fonts[self.texts.iter().position(|(text, _)| text == wanted).unwrap()].clone()
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, start: &str) -> (String, Rect) {
        wait_for(start, || {
            self.frame([]);
            self.text(start)
        })
    }

    /// Waits for the player to be told of a save, and opens its GIF.
    #[track_caller]
    pub fn saved(&mut self) -> Gif {
        self.wait_for_text("Saved ");
        let path = |event: &ReplayEvent| match event {
            ReplayEvent::Saved(gif) => Some(gif.path().to_owned()),
            _ => None,
        };
        Gif::open(self.events.iter().find_map(path).unwrap())
    }
}

pub fn key_event(key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}
