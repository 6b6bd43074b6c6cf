//! The overlay's editor and view under any input. Its trim stays within the clip, its layout is
//! finite, and each save that it starts gives a whole file.

#![no_main]

use std::{io, time::Duration};

use arbitrary::Arbitrary;
use gifreplay::{
    Frame, InstantReplay, Label, ReplayEvent, ReplayHost, ReplayOptions,
    front_end::{EditorControl, TrimHandle},
};
use gifreplay_ui::{Font, MOUSE, Modifiers, Ui, Window};
use libfuzzer_sys::fuzz_target;

/// Longer scripts find nothing new, and each takes longer.
const LONGEST: usize = 120;
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "F11", "F10", "Left", "Right", "Up", "Down", "Tab", "Enter", "Escape", "Home", "End", "PageUp", "PageDown",
];

#[derive(Arbitrary, Debug)]
enum Action {
    /// Frames, the milliseconds between them, and their size.
    Play(u8, u8, (u8, u8)),
    Mark,
    Wait(u16),
    Resize(u16, u16),
    Key {
        key: u8,
        is_down: bool,
        shift: bool,
    },
    Tap(u8),
    Stick(f32, f32),
    /// The place is in 256ths of the window.
    Pointer {
        is_finger: bool,
        place: (u8, u8),
        is_down: bool,
    },
    LoseFocus,
    /// One of the controls that are showing, and for a row one of its options.
    Use(u8, u8),
    // As the browser's front end calls the editor, with whatever numbers its page has.
    Press(u8, f64, f64),
    Drag(u8, f64),
    Crop(f64, f64, f64, f64),
    Nudge(bool, isize),
}

struct DecodingHost;

impl ReplayHost for DecodingHost {
    fn timestamp(&self) -> String {
        "noon".into()
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        Ok(None)
    }

    fn store_settings(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn deliver(&self, name: &str, file: &[u8]) -> io::Result<()> {
        if name.ends_with(".png") {
            png::Decoder::new(io::Cursor::new(file)).read_info().unwrap().finish().unwrap();
        } else {
            assert!(gif::Decoder::new(file).unwrap().into_iter().map(Result::unwrap).count() > 0);
        }
        Ok(())
    }
}

struct Game {
    replay: InstantReplay,
    ui: Ui,
    window: (u32, u32),
    clock: Duration,
}

fuzz_target!(|actions: Vec<Action>| {
    let replay = InstantReplay::with_host(ReplayOptions::default(), DecodingHost).unwrap();
    let mut game = Game { replay, ui: Ui::new(), window: (1280, 720), clock: Duration::ZERO };
    let start = [Action::Play(6, 100, (15, 8)), Action::Tap(0), Action::Wait(500)];
    for action in start.iter().chain(actions.iter().take(LONGEST)) {
        let elapsed = game.act(action).unwrap_or_default();
        let events = game.replay.update(elapsed);
        game.check(&events);
    }
    let events = game.replay.finish();
    game.check(&events);
});

impl Game {
    /// Gives the time that passes, if any does.
    fn act(&mut self, action: &Action) -> Option<Duration> {
        let Self { replay, ui, window, clock } = self;
        let name = |key: u8| KEYS[usize::from(key) % KEYS.len()];
        let handle = |is_end| if is_end { TrimHandle::End } else { TrimHandle::Start };
        match *action {
            Action::Play(count, millis, (width, height)) => {
                let (width, height) = (u32::from(width % 24) + 1, u32::from(height % 24) + 1);
                for number in 0..count % 8 {
                    let pixels =
                        Vec::from_iter((0..width * height * 3).map(|at| (at / 9) as u8 ^ number));
                    *clock += Duration::from_millis(millis.into());
                    replay
                        .recorder_mut()
                        .push(Frame::rgb(&pixels, width, height).unwrap(), *clock)
                        .unwrap();
                }
            }
            Action::Mark => replay.recorder_mut().mark("Boss"),
            Action::Wait(millis) => return Some(Duration::from_millis(millis.into())),
            Action::Resize(width, height) => *window = (width.into(), height.into()),
            Action::Key { key, is_down, shift } => {
                ui.key(replay, name(key), is_down, Modifiers { shift, other: false });
            }
            Action::Tap(key) => {
                for is_down in [true, false] {
                    ui.key(replay, name(key), is_down, Modifiers::default());
                }
            }
            Action::Stick(x, y) => ui.gamepad_stick(replay, x, y),
            Action::Pointer { is_finger, place: (x, y), is_down } => {
                let id = if is_finger { u32::from(x % 2) } else { MOUSE };
                let along = |share: u8, side: u32| f32::from(share) * side as f32 / 256.0;
                ui.pointer_moved(replay, id, along(x, window.0), along(y, window.1));
                ui.pointer_button(replay, id, is_down);
            }
            Action::LoseFocus => ui.lose_focus(replay),
            Action::Use(control, option) => {
                let controls = replay.editor()?.controls();
                match controls[usize::from(control) % controls.len()] {
                    EditorControl::Choice(choice) => replay.choose(choice, usize::from(option % 8)),
                    control => replay.activate(control),
                }
            }
            Action::Press(id, position, reach) => {
                _ = replay.editor_mut()?.press(id.into(), position, reach)
            }
            Action::Drag(id, position) => replay.editor_mut()?.drag(id.into(), position),
            Action::Crop(x, y, to_x, to_y) => {
                replay.editor_mut()?.press_crop(x, y);
                replay.editor_mut()?.drag_crop(to_x, to_y);
            }
            Action::Nudge(is_end, frames) => replay.editor_mut()?.nudge(handle(is_end), frames),
        }
        None
    }

    fn check(&mut self, events: &[ReplayEvent]) {
        let refusals = [Label::Empty, Label::TooManySaves].map(|it| self.replay.strings().get(it));
        for event in events {
            assert!(
                !matches!(event, ReplayEvent::SaveFailed(cause) if !refusals.contains(&cause.as_str())),
                "{event:?}"
            );
        }
        let mut measure = |text: &str, font: Font| text.len() as f32 * f32::from(font.size) * 0.5;
        let window = Window::new(self.window.0, self.window.1);
        for area in
            self.ui.draw(&mut self.replay, window, &mut measure).iter().map(|shape| shape.area())
        {
            assert!((area.x + area.y + area.width + area.height).is_finite(), "{area:?}");
        }
        let Some((editor, clip)) = self.replay.editor().zip(self.replay.clip()) else { return };
        let range = editor.range();
        assert!(range.end <= clip.duration() && range.is_empty() == clip.is_empty(), "{range:?}");
        assert!(
            editor.playhead() <= clip.duration()
                && editor.preview_frame() < clip.frame_count().max(1)
        );
    }
}
