//! The core's editor, for the overlay. It only translates: every rule is the core's.
//!
//! It is a module of its own, so that a game with no overlay does not download it. Times are
//! seconds, and several numbers that belong together cross as one array.

#![expect(missing_docs, reason = "only the overlay calls this, and the core documents it")]

mod names;

use std::time::Duration;

use gifreplay::{
    Forecast, PlayerSettings, SizeCap,
    front_end::{
        Caveat, Choice, ChoiceValue, ClipOutline, EditorPhase, Framing, LoopSearch, TrimHandle,
    },
};
use names::{Control, Key, Note, Phase, Request, Row};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Editor(gifreplay::front_end::Editor);

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// Setting up. Each `with` consumes the editor, and returns a new one.
#[wasm_bindgen]
impl Editor {
    #[wasm_bindgen(constructor)]
    pub fn new(
        width: u32,
        height: u32,
        framing: &[u32],
        fps: f64,
        edges: &[f64],
        markers: &[f64],
    ) -> Result<Self, JsError> {
        let times = |times: &[f64]| times.iter().copied().map(seconds).collect();
        let given = |index: usize| framing.get(index).copied().filter(|&number| number > 0);
        let framing = Framing {
            size: (width, height),
            uncropped: (width, height),
            art_multiple: given(0),
            max_width: given(1),
            is_for_video: given(2).is_some(),
        };
        let outline = ClipOutline::new(framing, fps, times(edges), times(markers))
            .map_err(|_| JsError::new("the clip's frames are out of order"))?;
        Ok(Self(gifreplay::front_end::Editor::new(outline)))
    }

    /// Each of the game's own `caps` is its bytes, and a width and a height or zeros. `sites` are places in
    /// the core's list.
    #[wasm_bindgen(js_name = withGame)]
    pub fn with_game(self, last: f64, caps: &[f64], sites: &[u32], has_video: bool) -> Self {
        let cap = |&[bytes, width, height]: &[f64; 3]| {
            (bytes as u64, (width > 0.0).then_some((width as u32, height as u32)))
        };
        let caps: Vec<_> = caps.as_chunks().0.iter().map(cap).collect();
        let sites: Vec<_> =
            sites.iter().filter_map(|&at| SizeCap::ALL.get(at as usize).copied()).collect();
        let buttons = [Control::Download, Control::Share, Control::Action].map(Into::into);
        let editor = self.0.with_last(seconds(last)).with_outputs(has_video, &caps, &sites);
        Self(editor.with_result_buttons(&buttons))
    }

    /// The game's own come first, and then the player's.
    #[wasm_bindgen(js_name = withSettings)]
    pub fn with_settings(
        self,
        are_games: bool,
        enabled: bool,
        fps: f64,
        budget_mb: f64,
        seconds: f64,
    ) -> Self {
        let mut settings = PlayerSettings::default();
        (settings.enabled, settings.fps, settings.seconds) = (enabled, fps, Some(seconds));
        settings.budget_bytes = (budget_mb * 1e6).round() as u64;
        Self(if are_games {
            self.0.with_games_settings(settings)
        } else {
            self.0.with_settings(settings)
        })
    }

    #[wasm_bindgen(js_name = withTrimOf)]
    pub fn with_trim_of(self, earlier: &Self) -> Self {
        Self(self.0.with_range(earlier.0.range()))
    }

    #[wasm_bindgen(js_name = withRunningSave)]
    pub fn with_running_save(self, is_same_footage: bool) -> Self {
        Self(self.0.with_running_save(is_same_footage))
    }

    #[wasm_bindgen(js_name = withChoicesOf)]
    pub fn with_choices_of(self, earlier: &Self, keeps_edits: bool) -> Self {
        let choices = earlier.0.choices();
        Self(self.0.with_choices(if keeps_edits { choices } else { choices.without_edits() }))
    }
}

/// What to draw.
#[wasm_bindgen]
impl Editor {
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

    #[wasm_bindgen(js_name = isPixelArt)]
    pub fn is_pixel_art(&self) -> bool {
        self.0.is_pixel_art()
    }

    #[wasm_bindgen(js_name = isVideo)]
    pub fn is_video(&self) -> bool {
        self.0.chosen(Choice::Format) > 0
    }

    /// Whether a press on this button would count now.
    #[wasm_bindgen(js_name = isReady)]
    pub fn is_ready(&self, control: Control) -> bool {
        self.0.is_ready() && self.0.can_use(control.into())
    }

    pub fn phase(&self) -> Phase {
        match self.0.phase() {
            EditorPhase::Saving(_) => Phase::Saving,
            EditorPhase::Saved => Phase::Saved,
            EditorPhase::Failed(_) => Phase::Failed,
            _ => Phase::Editing,
        }
    }

    /// The file's width, height and seconds, and its estimated bytes or else zero.
    pub fn output(&self) -> Vec<f64> {
        let (width, height) = self.0.output_size();
        let seconds = self.0.output_duration().as_secs_f64();
        vec![width.into(), height.into(), seconds, self.0.estimate().unwrap_or(0) as f64]
    }

    #[wasm_bindgen(js_name = isSizeExact)]
    pub fn is_size_exact(&self) -> bool {
        self.0.is_size_exact()
    }

    pub fn note(&self, nth: usize) -> Option<Note> {
        self.note_and_figures(nth).map(|(note, _)| note)
    }

    /// A lowered width, height and rate, each zero if it stays; or the rate that was recorded; or a
    /// loop's match.
    #[wasm_bindgen(js_name = noteFigures)]
    pub fn note_figures(&self, nth: usize) -> Vec<f64> {
        self.note_and_figures(nth).map_or([0.0; 3], |(_, figures)| figures).into()
    }

    fn note_and_figures(&self, nth: usize) -> Option<(Note, [f64; 3])> {
        let of_caveat = |caveat| match caveat {
            Caveat::CapLowers { size, fps } => {
                let (width, height) = size.unwrap_or_default();
                (Note::CapLowers, [width.into(), height.into(), fps.unwrap_or(0.0)])
            }
            Caveat::OverCap => (Note::OverCap, [0.0; 3]),
            Caveat::NoLoop => (Note::NoLoop, [0.0; 3]),
            Caveat::FewFrames { fps } => (Note::FewFrames, [fps, 0.0, 0.0]),
        };
        let of_loop = match *self.0.loop_search() {
            LoopSearch::Searching => Some((Note::FindingLoop, [0.0; 3])),
            LoopSearch::Found(_, score) => Some((Note::LoopFound, [score.into(), 0.0, 0.0])),
            _ => None,
        };
        self.0.caveats().map(of_caveat).chain(of_loop).nth(nth)
    }

    #[wasm_bindgen(js_name = stillSize)]
    pub fn still_size(&self) -> Vec<f64> {
        let (width, height) = self.0.still_size();
        vec![width.into(), height.into()]
    }

    /// A row's options, as two numbers each. The second is zero except for a size's height, a
    /// shape's height, and the frames that a cap allows. A budget is in megabytes.
    pub fn options(&self, row: Row) -> Vec<f64> {
        let numbers = |&value| match value {
            ChoiceValue::Size(width, height) | ChoiceValue::Shape(Some((width, height))) => {
                [width.into(), height.into()]
            }
            ChoiceValue::Scale(times) => [times.into(), 0.0],
            ChoiceValue::Fps(number)
            | ChoiceValue::Speed(number)
            | ChoiceValue::Seconds(number) => [number, 0.0],
            ChoiceValue::Video => [1.0, 0.0],
            ChoiceValue::Cap(Some(cap)) if self.is_video() || !cap.takes(false) => {
                [cap.video_bytes() as f64, 0.0]
            }
            ChoiceValue::Loop(style) => [(style as u8).into(), 0.0],
            ChoiceValue::Cap(Some(cap)) => [cap.bytes() as f64, cap.frames().unwrap_or(0) as f64],
            ChoiceValue::GameCap { bytes, .. } => [bytes as f64, 0.0],
            ChoiceValue::Switch(on) => [on.into(), 0.0],
            ChoiceValue::Bytes(bytes) => [bytes as f64 / 1e6, 0.0],
            _ => [0.0; 2],
        };
        self.0.options(row.into()).iter().flat_map(numbers).collect()
    }

    /// The name of an option in the row of caps, or else its id, if it is a site's.
    #[wasm_bindgen(js_name = capSite)]
    pub fn cap_site(&self, index: usize, is_id: bool) -> Option<String> {
        let ChoiceValue::Cap(cap) = self.0.options(Choice::Cap).get(index)? else { return None };
        cap.map(|cap| if is_id { cap.id() } else { cap.name() }.to_owned())
    }

    /// The width and the height that it wants, each zero if it has none.
    #[wasm_bindgen(js_name = capPicture)]
    pub fn cap_picture(&self, index: usize) -> Vec<f64> {
        let picture = self.0.options(Choice::Cap).get(index).and_then(|cap| cap.picture());
        let (width, height) = picture.unwrap_or_default();
        vec![width.into(), height.unwrap_or(0).into()]
    }

    pub fn chosen(&self, row: Row) -> usize {
        self.0.chosen(row.into())
    }

    /// Its x, y, width and height in the recording's pixels, if the picture is cropped.
    pub fn crop(&self) -> Option<Vec<f64>> {
        let crop = self.0.crop()?;
        Some([crop.x, crop.y, crop.width, crop.height].map(f64::from).into())
    }

    /// Start, end, width, the art's multiple, speed, frame rate and ping-pong. A size or a rate that
    /// is left at its default is zero.
    pub fn selection(&self) -> Vec<f64> {
        let selection = self.0.selection();
        vec![
            selection.range.start.as_secs_f64(),
            selection.range.end.as_secs_f64(),
            selection.width.unwrap_or(0).into(),
            selection.art_multiple.unwrap_or(0).into(),
            selection.speed,
            selection.fps.unwrap_or(0.0),
            selection.ping_pong.into(),
        ]
    }

    pub fn revision(&self) -> u32 {
        self.0.revision()
    }
}

/// The player's input.
#[wasm_bindgen]
impl Editor {
    pub fn tick(&mut self, elapsed: f64) -> Option<Request> {
        self.0.tick(seconds(elapsed)).and_then(Request::of)
    }

    pub fn click(&mut self, control: Control) -> Option<Request> {
        self.0.click(control.into()).and_then(Request::of)
    }

    /// A key goes down while that control has the page's focus.
    pub fn key(&mut self, focused: Control, key: Key) -> Option<Request> {
        self.0.set_focus(focused.into());
        self.0.input(key.into()).and_then(Request::of)
    }

    pub fn choose(&mut self, row: Row, index: usize) {
        self.0.choose(row.into(), index);
    }

    /// Returns the handle that the pointer took, if any.
    pub fn press(&mut self, pointer: u32, position: f64, reach: f64) -> Option<Control> {
        let taken = self.0.press(pointer, position, reach)?;
        Some(if taken == TrimHandle::End { Control::End } else { Control::Start })
    }

    pub fn drag(&mut self, pointer: u32, position: f64) {
        self.0.drag(pointer, position);
    }

    pub fn release(&mut self, pointer: u32) {
        self.0.lift(pointer);
    }

    #[wasm_bindgen(js_name = pressCrop)]
    pub fn press_crop(&mut self, x: f64, y: f64) {
        self.0.press_crop(x, y);
    }

    #[wasm_bindgen(js_name = dragCrop)]
    pub fn drag_crop(&mut self, x: f64, y: f64) {
        self.0.drag_crop(x, y);
    }

    #[wasm_bindgen(js_name = releaseCrop)]
    pub fn release_crop(&mut self) {
        self.0.release();
    }

    #[wasm_bindgen(js_name = goToMarker)]
    pub fn go_to_marker(&mut self, index: usize) {
        self.0.go_to_marker(index);
    }
}

/// The answers to its requests.
#[wasm_bindgen]
impl Editor {
    /// The size, the rate and the quality are given only if a cap lowers them.
    #[wasm_bindgen(js_name = setForecast)]
    #[expect(clippy::too_many_arguments, reason = "an object would need a getter for each")]
    pub fn set_forecast(
        &mut self,
        revision: u32,
        bytes: f64,
        width: Option<u32>,
        height: Option<u32>,
        fps: Option<f64>,
        quality: Option<u8>,
        is_exact: bool,
    ) {
        let forecast = Forecast::new(bytes as u64, width.zip(height), fps, quality);
        self.0.set_forecast(revision, forecast, is_exact);
    }

    /// An empty range says that no loop was found.
    #[wasm_bindgen(js_name = setLoop)]
    pub fn set_loop(&mut self, revision: u32, start: f64, end: f64, score: f32) {
        self.0.set_loop(revision, (start < end).then(|| (seconds(start)..seconds(end), score)));
    }

    /// The page keeps a failure's cause, since it has the words.
    #[wasm_bindgen(js_name = finishSave)]
    pub fn finish_save(&mut self, is_saved: bool) {
        self.0.finish_save(if is_saved { Ok(()) } else { Err(String::new()) });
    }
}
