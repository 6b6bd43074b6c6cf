//! A game with no window: keys and pointers go in, and shapes and pixels come out.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use gifreplay::{
    Error, Frame, InstantReplay, Recorder, ReplayEvent, ReplayOptions, WhenBusy,
    format::Format,
    front_end::{Editor, EditorControl},
};
use gifreplay_ui::{Font, MOUSE, Modifiers, PixelPainter, Rect, Shape, Ui, Window};
use tempfile::TempDir;

pub const STEP: Duration = Duration::from_millis(50);
pub const SIZE: (u32, u32) = (640, 360);

pub struct Rig {
    pub replay: InstantReplay,
    pub ui: Ui,
    pub window: (u32, u32),
    /// The last frame's.
    pub shapes: Vec<Shape>,
    /// All that have happened.
    pub events: Vec<ReplayEvent>,
    pub home: TempDir,
}

/// Enables video in the overlay, for tests that save none.
pub const UNWRITTEN_VIDEO: Format = Format {
    extension: "mp4",
    export: |_, _| Err(Error::Cancelled),
    estimate: |_, _| Err(Error::Cancelled),
};

/// Sky, ground, and a ball that crosses the picture in 40 frames. The first pixel's red is the frame.
pub fn scene(frame: u32, (width, height): (u32, u32)) -> Vec<u8> {
    let color = |at: u32| {
        let (x, y) = (at % width * 640 / width, at / width * 360 / height);
        match (x.abs_diff(16 * frame).pow(2) + y.abs_diff(200).pow(2), y) {
            _ if at == 0 => [frame as u8, 90, 160, 255],
            (..1600, _) => [240, 90, 70, 255],
            (_, ..240) => [50, 90, 160, 255],
            _ => [50, 140, 90, 255],
        }
    };
    (0..width * height).flat_map(color).collect()
}

impl Rig {
    /// With nothing recorded.
    pub fn empty(options: ReplayOptions) -> Self {
        let home = tempfile::tempdir().unwrap();
        let options = options
            .folder(home.path().join("replays"))
            .settings_file(home.path().join("settings.toml"))
            .recorder(Recorder::builder().when_busy(WhenBusy::Wait));
        let replay = InstantReplay::new(options).unwrap();
        let (shapes, events) = (Vec::new(), Vec::new());
        let mut rig = Self { replay, ui: Ui::new(), window: (1280, 720), shapes, events, home };
        rig.idle(1);
        rig
    }

    /// With two seconds recorded, and markers at 0.5 s and 1.5 s.
    pub fn new(options: ReplayOptions) -> Self {
        let mut rig = Self::empty(options);
        for frame in 0..40 {
            let (recorder, pixels) = (rig.replay.recorder_mut(), scene(frame, SIZE));
            recorder.push(Frame::rgba(&pixels, SIZE.0, SIZE.1).unwrap(), STEP * frame).unwrap();
            if let 10 | 30 = frame {
                recorder.mark(if frame == 10 { "Boss" } else { "Level complete" });
            }
        }
        rig
    }

    /// Open, and past the moment in which buttons ignore a press.
    pub fn opened(options: ReplayOptions) -> Self {
        let mut rig = Self::new(options);
        rig.key("F11");
        rig.idle(10);
        rig
    }

    pub fn idle(&mut self, frames: usize) {
        // Wider than most fonts, so a layout that fits here fits them.
        let mut measure =
            |text: &str, font: Font| text.chars().count() as f32 * f32::from(font.size) * 0.55;
        for _ in 0..frames {
            self.events.extend(self.replay.update(STEP));
            let window = Window::new(self.window.0, self.window.1);
            self.shapes = self.ui.draw(&mut self.replay, window, &mut measure);
        }
    }

    /// The window's pixels, with the overlay over the game's last frame.
    pub fn paint(&mut self, painter: &mut PixelPainter) -> Vec<u8> {
        let ((width, height), mut screen) = (self.window, scene(39, self.window));
        if let Some(layer) =
            painter.paint(&mut self.ui, &mut self.replay, Window::new(width, height))
        {
            layer.blend_onto(&mut screen, width);
        }
        screen
    }

    pub fn key(&mut self, name: &str) {
        let (shift, name) = (name.starts_with("Shift+"), name.trim_start_matches("Shift+"));
        for is_down in [true, false] {
            self.ui.key(&mut self.replay, name, is_down, Modifiers { shift, other: false });
        }
        self.idle(1);
    }

    pub fn pointer(&mut self, id: u32, (x, y): (f32, f32), is_down: bool) {
        self.ui.pointer_moved(&mut self.replay, id, x, y);
        self.ui.pointer_button(&mut self.replay, id, is_down);
    }

    pub fn drag(&mut self, from: (f32, f32), to: (f32, f32)) {
        self.pointer(MOUSE, from, true);
        self.pointer(MOUSE, to, false);
        self.idle(1);
    }

    #[track_caller]
    pub fn click(&mut self, start: &str) {
        let point = middle(self.wait_for(start).1);
        self.drag(point, point);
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

    pub fn texts(&self) -> impl Iterator<Item = (&str, Rect, Font)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text { area, text, font, .. } => Some((&**text, *area, *font)),
            _ => None,
        })
    }

    pub fn text(&self, start: &str) -> Option<(String, Rect)> {
        self.texts()
            .find(|(text, ..)| text.starts_with(start))
            .map(|(text, area, _)| (text.into(), area))
    }

    /// The preview's area, and then the filmstrip's cells'.
    pub fn pictures(&self) -> Vec<Rect> {
        let is_footage = |shape: &&Shape| matches!(shape, Shape::Picture { picture, .. } if picture.rgba()[3] == 255);
        self.shapes.iter().filter(is_footage).map(Shape::area).collect()
    }

    /// A point on the filmstrip, from 0 at its left to 1 at its right.
    pub fn strip(&self, position: f32) -> (f32, f32) {
        let [_, first, .., last] = self.pictures()[..] else { panic!("there is no filmstrip") };
        (first.x + (last.x + last.width - first.x) * position, middle(first).1)
    }

    #[track_caller]
    pub fn wait_for(&mut self, start: &str) -> (String, Rect) {
        let started = Instant::now();
        loop {
            if let Some(found) = self.text(start) {
                return found;
            }
            assert!(started.elapsed().as_secs() < 120, "no {start:?} in {:?}", self.shapes);
            thread::sleep(Duration::from_millis(2));
            self.idle(1);
        }
    }

    /// Waits for a save to be shown, and decodes the only file: its size, and each frame's number.
    #[track_caller]
    pub fn saved(&mut self) -> ((u16, u16), Vec<u8>) {
        self.wait_for("Saved");
        self.only_file()
    }

    pub fn only_file(&self) -> ((u16, u16), Vec<u8>) {
        let files: Vec<_> = fs::read_dir(self.home.path().join("replays")).unwrap().collect();
        let [Ok(file)] = &files[..] else { panic!("not one file: {files:?}") };
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(fs::File::open(file.path()).unwrap()).unwrap();
        let size = (decoder.width(), decoder.height());
        (size, decoder.into_iter().map(|frame| frame.unwrap().buffer[0]).collect())
    }
}

pub fn middle(area: Rect) -> (f32, f32) {
    (area.x + area.width / 2.0, area.y + area.height / 2.0)
}
