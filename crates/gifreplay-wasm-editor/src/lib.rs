//! The core's editor, for the overlay. The page keeps the focus and the save's result itself.
//!
//! It is a module of its own, so that a game with no overlay does not download it.

#![expect(missing_docs, reason = "only the overlay calls this, and the core documents it")]

use std::time::Duration;

use gifreplay::{
    Choice, ChoiceValue, ClipOutline, EditorControl, EditorRequest, PlayerSettings, SizeCap,
    TrimHandle,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Editor(gifreplay::Editor);

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

fn handle(is_end: bool) -> TrimHandle {
    if is_end { TrimHandle::End } else { TrimHandle::Start }
}

/// Rows are numbered in the order of `ROWS` in overlay/choices.ts.
fn choice(row: usize) -> Choice {
    let mut choices = Choice::EXPORT.iter().chain(Choice::SETTINGS);
    choices.nth(row).copied().unwrap_or(Choice::Size)
}

#[wasm_bindgen]
impl Editor {
    #[wasm_bindgen(constructor)]
    pub fn new(
        width: u32,
        height: u32,
        fps: f64,
        edges: &[f64],
        markers: &[f64],
    ) -> Result<Self, JsError> {
        let times = |times: &[f64]| times.iter().copied().map(seconds).collect();
        let outline = ClipOutline::new((width, height), fps, times(edges), times(markers))
            .map_err(|_| JsError::new("the clip's frames are out of order"))?;
        Ok(Self(gifreplay::Editor::new(outline)))
    }

    /// Consumes this editor, and returns one on the clip's last seconds with these settings.
    pub fn opened(self, last: f64, enabled: bool, fps: f64, budget_mb: f64) -> Self {
        let settings = PlayerSettings::new(enabled, fps, (budget_mb * 1e6).round() as u64);
        Self(self.0.with_last(seconds(last)).with_settings(settings))
    }

    /// Returns whether an estimate is wanted.
    pub fn tick(&mut self, elapsed: f64) -> bool {
        self.0.tick(seconds(elapsed)) == Some(EditorRequest::Estimate)
    }

    /// The two handles' times and the playhead's, and the index of the preview's frame.
    pub fn times(&self) -> Vec<f64> {
        let range = self.0.range();
        let [start, end, now] =
            [range.start, range.end, self.0.playhead()].map(|t| t.as_secs_f64());
        vec![start, end, now, self.0.preview_frame() as f64]
    }

    pub fn filmstrip(&self, count: usize) -> Vec<f64> {
        self.0.filmstrip(count).map(|frame| frame as f64).collect()
    }

    #[wasm_bindgen(js_name = isPlaying)]
    pub fn is_playing(&self) -> bool {
        self.0.is_playing()
    }

    #[wasm_bindgen(js_name = togglePlay)]
    pub fn toggle_play(&mut self) {
        self.0.activate(EditorControl::Play);
    }

    /// Returns which handle was taken, if any: true for the end.
    pub fn press(&mut self, position: f64, reach: f64) -> Option<bool> {
        self.0.set_focus(EditorControl::Play);
        self.0.press(position, reach);
        let EditorControl::Handle(taken) = self.0.focus() else { return None };
        Some(taken == TrimHandle::End)
    }

    pub fn drag(&mut self, position: f64) {
        self.0.drag(position);
    }

    pub fn release(&mut self) {
        self.0.release();
    }

    pub fn nudge(&mut self, is_end: bool, frames: isize) {
        self.0.nudge(handle(is_end), frames);
    }

    pub fn jump(&mut self, is_end: bool, forward: bool) {
        self.0.jump_to_marker(handle(is_end), forward);
    }

    /// A row's options as two numbers each: a width and a height, or else a value and a zero.
    /// A cap's value is its bytes, and a budget's is in megabytes.
    pub fn options(&self, row: usize) -> Vec<f64> {
        let numbers = |&value| match value {
            ChoiceValue::Size(width, height) => [width.into(), height.into()],
            ChoiceValue::Fps(fps) => [fps, 0.0],
            ChoiceValue::Cap(cap) => [cap.map_or(0, SizeCap::bytes) as f64, 0.0],
            ChoiceValue::Switch(on) => [on.into(), 0.0],
            ChoiceValue::Bytes(bytes) => [bytes as f64 / 1e6, 0.0],
            _ => [0.0; 2],
        };
        self.0.options(choice(row)).iter().flat_map(numbers).collect()
    }

    /// The site of an option in the row of caps.
    #[wasm_bindgen(js_name = capName)]
    pub fn cap_name(&self, index: usize) -> Option<String> {
        let ChoiceValue::Cap(cap) = self.0.options(Choice::Cap).get(index)? else { return None };
        cap.map(|cap| cap.name().to_owned())
    }

    pub fn chosen(&self, row: usize) -> usize {
        self.0.chosen(choice(row))
    }

    pub fn choose(&mut self, row: usize, index: usize) {
        self.0.choose(choice(row), index);
    }
}
