//! The editor: what to draw, and the edits that a pointer makes.

use std::{ops::Range, time::Duration};

use super::{
    Choice, ChoiceValue, ClipOutline, EditorControl, EditorRequest, PlayerSettings, Selection,
    TrimHandle, choices::Row, controls::Held, trim::Trim,
};

/// An estimate is costly, so it waits until the player has stopped changing things.
const SETTLE: Duration = Duration::from_millis(250);

/// Where a save stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EditorPhase {
    /// No save of this selection has ended.
    Editing,
    /// A save is this far along, from 0 to 1. Edits are ignored meanwhile.
    Saving(f32),
    /// The selection is saved. An edit goes back to `Editing`.
    Saved,
    /// The save failed for this reason. The clip is kept, and can be saved again.
    Failed(String),
}

/// The state of an open trim overlay, for any UI toolkit and any input device.
///
/// `InstantReplay`, from the `instant-replay` feature, lends one. A front end draws what the getters
/// say, and passes on what the pointer does to the filmstrip. *Positions* run from 0 at the
/// filmstrip's left to 1 at its right.
#[derive(Clone, Debug)]
pub struct Editor {
    pub(super) trim: Trim,
    pub(super) phase: EditorPhase,
    pub(super) focus: EditorControl,
    pub(super) held: Option<Held>,
    export_rows: [Row; 3],
    settings_rows: [Row; 3],
    estimate: Estimate,
}

#[derive(Clone, Copy, Debug)]
enum Estimate {
    DueIn(Duration),
    Asked,
    Known(u64),
}

impl Editor {
    /// Opens on the whole of a clip, playing. An empty clip leaves only the settings to change.
    #[doc(hidden)]
    pub fn new(clip: impl Into<ClipOutline>) -> Self {
        let outline = clip.into();
        Self {
            export_rows: Row::for_export(&outline),
            settings_rows: Row::for_settings(PlayerSettings::default()),
            trim: Trim::new(outline),
            phase: EditorPhase::Editing,
            focus: EditorControl::Save,
            held: None,
            estimate: Estimate::DueIn(Duration::ZERO),
        }
    }

    /// Opens on the clip's last `duration`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_last(mut self, duration: Duration) -> Self {
        self.trim.set(TrimHandle::Start, self.duration().saturating_sub(duration));
        self.trim.release();
        self
    }

    /// Shows these as the player's settings.
    #[must_use]
    #[doc(hidden)]
    pub fn with_settings(self, settings: PlayerSettings) -> Self {
        Self { settings_rows: Row::for_settings(settings), ..self }
    }

    /// Advances the preview by real time, which runs on while the game is paused.
    #[doc(hidden)]
    pub fn tick(&mut self, elapsed: Duration) -> Option<EditorRequest> {
        self.repeat_held(elapsed);
        self.trim.tick(elapsed);
        let Estimate::DueIn(wait) = &mut self.estimate else { return None };
        *wait = wait.saturating_sub(elapsed);
        let is_due = wait.is_zero() && !self.trim.is_held() && !self.trim.is_empty();
        (is_due && !self.is_saving()).then(|| {
            self.estimate = Estimate::Asked;
            EditorRequest::Estimate
        })
    }

    /// The whole clip's duration.
    pub fn duration(&self) -> Duration {
        self.trim.outline.duration()
    }

    /// The time between the handles.
    pub fn range(&self) -> Range<Duration> {
        self.trim.range()
    }

    /// The preview's time in the clip.
    pub fn playhead(&self) -> Duration {
        self.trim.playhead
    }

    /// The index of the frame that the preview shows.
    #[doc(hidden)]
    pub fn preview_frame(&self) -> usize {
        self.trim.outline.frame_at(self.trim.playhead)
    }

    /// Whether the preview loops, rather than standing still.
    pub fn is_playing(&self) -> bool {
        self.trim.playing
    }

    /// The position of a handle's, a marker's or the playhead's time.
    pub fn position_of(&self, time: Duration) -> f64 {
        self.trim.outline.position_of(time)
    }

    /// The frame to show in each of `count` equal cells of the filmstrip.
    #[doc(hidden)]
    pub fn filmstrip(&self, count: usize) -> impl Iterator<Item = usize> {
        let outline = &self.trim.outline;
        let cells = if self.trim.is_empty() { 0..0 } else { 0..count };
        cells.map(move |cell| outline.frame_at(outline.time_at((cell as f64 + 0.5) / count as f64)))
    }

    /// A row's options, in the order to draw them.
    pub fn options(&self, choice: Choice) -> &[ChoiceValue] {
        &self.row(choice).options
    }

    /// The index of a row's chosen option.
    pub fn chosen(&self, choice: Choice) -> usize {
        self.row(choice).chosen
    }

    /// Where a save stands.
    pub fn phase(&self) -> &EditorPhase {
        &self.phase
    }

    /// The expected file size under the chosen cap, once it is known.
    pub fn estimate(&self) -> Option<u64> {
        let Estimate::Known(bytes) = self.estimate else { return None };
        Some(self.selection().cap.map_or(bytes, |cap| bytes.min(cap.bytes())))
    }

    /// What the player has asked for.
    pub(crate) fn selection(&self) -> Selection {
        let mut selection = Selection { range: self.range(), width: None, fps: None, cap: None };
        for row in self.export_rows.iter().filter(|row| row.chosen > 0) {
            match row.value() {
                ChoiceValue::Size(width, _) => selection.width = Some(width),
                ChoiceValue::Fps(fps) => selection.fps = Some(fps),
                ChoiceValue::Cap(cap) => selection.cap = cap,
                ChoiceValue::Switch(_) | ChoiceValue::Bytes(_) => {}
            }
        }
        selection
    }

    /// The player's settings as they now stand.
    pub(crate) fn settings(&self) -> PlayerSettings {
        let mut settings = PlayerSettings::default();
        for row in &self.settings_rows {
            match row.value() {
                ChoiceValue::Switch(enabled) => settings.enabled = enabled,
                ChoiceValue::Fps(fps) => settings.fps = fps,
                ChoiceValue::Bytes(bytes) => settings.budget_bytes = bytes,
                ChoiceValue::Size(..) | ChoiceValue::Cap(_) => {}
            }
        }
        settings
    }

    /// The pointer goes down on the filmstrip. Within `reach` of a handle it takes that handle,
    /// outside the handles it fetches the nearer one, and between them it scrubs.
    pub fn press(&mut self, position: f64, reach: f64) {
        self.edit(|editor| {
            if let Some(handle) = editor.trim.press(position, reach) {
                editor.focus = EditorControl::Handle(handle);
            }
        });
    }

    /// The pointer moves. It may leave the filmstrip.
    pub fn drag(&mut self, position: f64) {
        self.edit(|editor| editor.trim.drag(position));
    }

    /// The pointer goes up, or is lost.
    pub fn release(&mut self) {
        self.trim.release();
    }

    /// Puts a handle on the frame edge nearest to `time`, short of the other handle.
    pub fn set_handle(&mut self, handle: TrimHandle, time: Duration) {
        self.edit(|editor| editor.trim.set(handle, time));
    }

    /// Moves a handle by whole frames, later or (if negative) earlier.
    #[doc(hidden)]
    pub fn nudge(&mut self, handle: TrimHandle, frames: isize) {
        self.edit(|editor| editor.trim.nudge(handle, frames));
    }

    /// Moves a handle to the next marker on one side, or as far as it goes if there is none.
    #[doc(hidden)]
    pub fn jump_to_marker(&mut self, handle: TrimHandle, forward: bool) {
        self.edit(|editor| editor.trim.jump(handle, forward));
    }

    /// Picks one of a row's [`options`](Self::options). An index past them is ignored.
    #[doc(hidden)]
    pub fn choose(&mut self, choice: Choice, index: usize) -> Option<EditorRequest> {
        let before = self.chosen(choice);
        if index < self.options(choice).len() {
            self.edit(|editor| editor.row_mut(choice).chosen = index);
        }
        let is_new_setting = self.chosen(choice) != before && Choice::SETTINGS.contains(&choice);
        is_new_setting.then_some(EditorRequest::ApplySettings)
    }

    /// Answers [`EditorRequest::Estimate`]. An answer for an earlier selection is ignored.
    pub(crate) fn set_estimate(&mut self, selection: &Selection, bytes: u64) {
        if *selection == self.selection() {
            self.estimate = Estimate::Known(bytes);
        }
    }

    /// Reports how far the save is, from 0 to 1.
    pub(crate) fn set_progress(&mut self, progress: f32) {
        if let EditorPhase::Saving(shown) = &mut self.phase {
            *shown = shown.max(progress).min(1.0);
        }
    }

    /// Reports the save's end, with the cause to show if it failed. Ignored after a cancel.
    pub(crate) fn finish_save(&mut self, result: Result<(), String>) {
        if self.is_saving() {
            (self.phase, self.focus) = match result {
                Ok(()) => (EditorPhase::Saved, EditorControl::Reveal),
                Err(cause) => (EditorPhase::Failed(cause), EditorControl::Save),
            };
        }
    }

    pub(super) fn is_saving(&self) -> bool {
        matches!(self.phase, EditorPhase::Saving(_))
    }

    /// Every edit passes through here, so none runs during a save or leaves an old result up.
    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        if self.is_saving() {
            return;
        }
        let before = self.selection();
        change(self);
        if self.selection() != before {
            self.phase = EditorPhase::Editing;
            self.estimate = Estimate::DueIn(SETTLE);
        }
    }

    fn row(&self, choice: Choice) -> &Row {
        let index = choice as usize;
        self.export_rows.get(index).unwrap_or_else(|| &self.settings_rows[index - 3])
    }

    fn row_mut(&mut self, choice: Choice) -> &mut Row {
        let index = choice as usize;
        self.export_rows.get_mut(index).unwrap_or_else(|| &mut self.settings_rows[index - 3])
    }
}
