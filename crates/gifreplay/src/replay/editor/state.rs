//! The editor's state: what a front end reads to draw it, and the answers to its requests.

use std::{ops::Range, time::Duration};

use super::{
    choices::{Choice, ChoiceValue, LoopStyle, PlayerSettings},
    controls::{EditorControl, EditorPage, EditorRequest, Held},
    rows::{KeptChoices, Rows},
    selection::{LoopSearch, Selection},
    trim::{Trim, TrimHandle},
};
use crate::Forecast;

/// An estimate or a loop search waits this long after an edit, which outlasts the gaps of a key's repeat.
pub(super) const SETTLE: Duration = Duration::from_millis(60);
/// How long buttons ignore clicks after one has appeared or been pressed. It outlasts a double click.
pub(crate) const GUARD: Duration = Duration::from_millis(400);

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
    pub(super) rows: Rows,
    pub(super) phase: EditorPhase,
    pub(super) focus: EditorControl,
    /// `None` until a front end has shown it. It has no rows then.
    pub(super) page: Option<EditorPage>,
    pub(super) held: Option<Held>,
    /// While the crop is dragged: from the pointer to the crop's corner, in recorded pixels.
    pub(super) crop_grip: Option<f64>,
    /// What is left of [`GUARD`].
    pub(super) guard: Duration,
    pub(super) result_buttons: Vec<EditorControl>,
    /// What the game or the platform does not offer.
    pub(super) hidden: Vec<EditorControl>,
    /// Whether the running save is of another clip.
    pub(super) is_earlier_save: bool,
    /// The size of the game's window, or zeros.
    pub(super) window: (u32, u32),
    pub(super) revision: u32,
    /// How long until the next estimate or loop search is requested, if one is needed.
    pub(super) request_in: Option<Duration>,
    /// With whether it is exact.
    pub(super) forecast: Option<(Forecast, bool)>,
    pub(super) loop_search: LoopSearch,
}

impl Editor {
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

    /// The index of the frame that the preview shows. While it plays, it has the chosen rate.
    pub fn preview_frame(&self) -> usize {
        let Selection { range, fps, speed, .. } = self.selection();
        let mut time = self.trim.playhead;
        if let Some(fps) = fps.filter(|_| self.trim.is_moving()) {
            let into_frame =
                time.saturating_sub(range.start).as_nanos() as u64 % (speed / fps * 1e9) as u64;
            time -= Duration::from_nanos(into_frame);
        }
        self.trim.outline.frame_at(time)
    }

    /// Whether the preview loops, rather than standing still.
    pub fn is_playing(&self) -> bool {
        self.trim.playing
    }

    /// Whether the preview is on a ping-pong's way back.
    #[cfg(feature = "instant-replay")]
    pub(crate) fn is_returning(&self) -> bool {
        self.trim.is_returning
    }

    /// Whether the clip is offered as pixel art, so that its preview should have sharp pixels.
    pub fn is_pixel_art(&self) -> bool {
        self.trim.outline.framing.art_multiple.is_some()
    }

    /// The position of a handle's, a marker's or the playhead's time.
    pub fn position_of(&self, time: Duration) -> f64 {
        self.trim.outline.position_of(time)
    }

    /// The frame to show in each of `count` equal cells of the filmstrip.
    pub fn filmstrip(&self, count: usize) -> impl Iterator<Item = usize> {
        let outline = &self.trim.outline;
        let cells = if self.trim.is_empty() { 0..0 } else { 0..count };
        cells.map(move |cell| outline.frame_at(outline.time_at((cell as f64 + 0.5) / count as f64)))
    }

    /// A row's options, in the order to draw them.
    pub fn options(&self, choice: Choice) -> &[ChoiceValue] {
        self.rows.options(choice)
    }

    /// The index of a row's chosen option.
    pub fn chosen(&self, choice: Choice) -> usize {
        self.rows.chosen(choice)
    }

    /// The player's picks, for the next opening.
    pub fn choices(&self) -> KeptChoices {
        self.rows.kept
    }

    /// The player's settings as they now stand.
    pub fn settings(&self) -> PlayerSettings {
        self.rows.settings()
    }

    /// Where a save stands.
    pub fn phase(&self) -> &EditorPhase {
        &self.phase
    }

    /// A number that changes whenever the selection does. An answer names the one that it is for,
    /// and is ignored if that has passed.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Answers [`EditorRequest::Estimate`]. It `is_exact` if the file has been made.
    pub fn set_forecast(&mut self, revision: u32, forecast: Forecast, is_exact: bool) {
        if revision == self.revision {
            self.forecast = Some((forecast, is_exact));
        }
    }

    /// Answers [`EditorRequest::FindLoop`] with the loop's time in the clip, and its match.
    pub fn set_loop(&mut self, revision: u32, found: Option<(Range<Duration>, f32)>) {
        if revision != self.revision || self.loop_search != LoopSearch::Searching {
            return;
        }
        let (handles, outline) = (self.range(), &self.trim.outline);
        let snap =
            |time| outline.edges[outline.nearest_edge(time)].clamp(handles.start, handles.end);
        self.loop_search = match found.map(|(it, score)| (snap(it.start)..snap(it.end), score)) {
            Some((range, score)) if !range.is_empty() => LoopSearch::Found(range, score),
            _ => LoopSearch::NotFound,
        };
        self.revise(Duration::ZERO);
    }

    /// Reports how far the save is, from 0 to 1.
    pub fn set_progress(&mut self, progress: f32) {
        if let EditorPhase::Saving(shown) = &mut self.phase {
            *shown = shown.max(progress).min(1.0);
        }
    }

    /// Reports the save's end, with the cause to show if it failed. Ignored after a cancel.
    pub fn finish_save(&mut self, result: Result<(), String>) {
        if self.is_saving() {
            let saved =
                if self.is_earlier_save { EditorPhase::Editing } else { EditorPhase::Saved };
            self.phase = result.map_or_else(EditorPhase::Failed, |()| saved);
            // The result shows in the place of a playing preview.
            self.trim.playing = true;
            self.focus = self.main_control();
            // A click that was meant for Cancel must not press what has taken its place.
            self.guard = GUARD;
        }
    }

    /// The foremost button: Save, then Cancel, then one for the saved GIF. They share one place.
    pub fn main_control(&self) -> EditorControl {
        match self.phase {
            EditorPhase::Editing | EditorPhase::Failed(_) => EditorControl::Save,
            EditorPhase::Saving(_) => EditorControl::Cancel,
            EditorPhase::Saved => {
                self.result_buttons.last().copied().unwrap_or(EditorControl::Close)
            }
        }
    }

    pub(super) fn is_saving(&self) -> bool {
        matches!(self.phase, EditorPhase::Saving(_))
    }

    /// The estimate or the loop search that has become due.
    pub(super) fn due_request(&mut self, elapsed: Duration) -> Option<EditorRequest> {
        let wait = self.request_in?.saturating_sub(elapsed);
        let is_busy = self.trim.is_held() || self.crop_grip.is_some() || self.is_saving();
        self.request_in = (!wait.is_zero() || is_busy || self.trim.is_empty()).then_some(wait);
        self.request_in.is_none().then_some(match self.loop_search {
            LoopSearch::Searching => EditorRequest::FindLoop,
            _ => EditorRequest::Estimate,
        })
    }

    /// Every edit passes through here, so none runs during a save or leaves an old result up.
    pub(super) fn edit(&mut self, change: &mut dyn FnMut(&mut Self)) {
        if self.is_saving() {
            return;
        }
        let (handles, before) = (self.range(), (self.selection(), self.loop_search.clone()));
        change(self);
        self.shorten_for_site(if self.range().start < handles.start {
            TrimHandle::End
        } else {
            TrimHandle::Start
        });
        if self.range() != handles {
            self.loop_search = LoopSearch::Off;
        }
        self.follow_picks();
        if (self.selection(), self.loop_search.clone()) != before {
            self.phase = EditorPhase::Editing;
            self.revise(SETTLE);
        }
    }

    /// Moves a handle inwards, until the site would take all that is between the two.
    pub(super) fn shorten_for_site(&mut self, handle: TrimHandle) {
        let ChoiceValue::Cap(Some(site)) = self.rows.value(Choice::Cap) else { return };
        let is_there_and_back =
            self.rows.value(Choice::Loop) == ChoiceValue::Loop(LoopStyle::PingPong);
        let laps = if is_there_and_back { 2.0 } else { 1.0 };
        let longest =
            site.longest(self.rows.is_video()).as_secs_f64() * self.number(Choice::Speed) / laps;
        self.trim.shorten(handle, Duration::try_from_secs_f64(longest).unwrap_or(Duration::MAX));
    }

    fn revise(&mut self, wait: Duration) {
        self.revision = self.revision.wrapping_add(1);
        (self.forecast, self.request_in) = (None, Some(wait));
    }

    /// Brings what depends on the picks up to date: the shapes, the sizes, the rates and the loop search.
    pub(super) fn follow_picks(&mut self) {
        self.rows.offer_shapes();
        self.rows.offer_sizes(self.cropped_framing(), self.window);
        self.rows.offer_rates(self.trim.outline.fps * self.number(Choice::Speed));
        if self.rows.value(Choice::Loop) != ChoiceValue::Loop(LoopStyle::Find) {
            self.loop_search = LoopSearch::Off;
        } else if self.loop_search == LoopSearch::Off && !self.trim.is_empty() {
            self.loop_search = LoopSearch::Searching;
        }
    }
}
