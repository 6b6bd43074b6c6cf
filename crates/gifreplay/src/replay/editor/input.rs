//! What the player does to the editor: time, focus, buttons, keys and pointers.

use std::time::Duration;

use super::{
    choices::Choice,
    controls::{EditorControl, EditorInput, EditorPage, EditorRequest, Held},
    selection::{LoopSearch, Selection},
    state::{Editor, EditorPhase, GUARD, SETTLE},
    trim::TrimHandle,
};

/// The frame in which the overlay opens can be a long one, and must not use up the guard.
const LONGEST_GUARD_STEP: Duration = Duration::from_millis(200);
/// A key slides the crop by this share of its way.
const CROP_STEP: f64 = 0.05;

impl Editor {
    /// Advances the preview by real time, which runs on while the game is paused.
    pub fn tick(&mut self, elapsed: Duration) -> Option<EditorRequest> {
        self.guard = self.guard.saturating_sub(elapsed.min(LONGEST_GUARD_STEP));
        match self.held.as_mut().map(|held| (held.steps(elapsed), held.input)) {
            Some((steps @ 1.., EditorInput::Left)) => self.step_focused(-steps),
            Some((steps @ 1.., EditorInput::Right)) => self.step_focused(steps),
            _ => {}
        }
        let Selection { range, speed, ping_pong, .. } = self.selection();
        self.trim.play(elapsed, range, speed, ping_pong);
        self.due_request(elapsed)
    }

    /// The page that shows, once a front end has [set](Self::set_page) one.
    pub fn page(&self) -> Option<EditorPage> {
        self.page
    }

    /// Shows a page. An empty clip has only its settings.
    pub fn set_page(&mut self, page: EditorPage) {
        self.page = Some(if self.trim.is_empty() { EditorPage::Settings } else { page });
    }

    /// The rows that show, from the top.
    pub fn rows(&self) -> impl Iterator<Item = Choice> {
        let rows = self.page.into_iter().flat_map(EditorPage::rows);
        rows.filter(|&row| !self.hidden.contains(&EditorControl::Choice(row)))
    }

    /// Whether a control works now, whichever page it is on.
    pub fn can_use(&self, control: EditorControl) -> bool {
        use EditorControl::{Cancel, Close, Copy, Crop, Custom, Handle, Page, Play, Reveal, Save};
        let has_clip = !self.trim.is_empty();
        let can_edit = has_clip && !self.is_saving();
        match control {
            _ if self.hidden.contains(&control) => false,
            Close | EditorControl::Folder => true,
            Play | EditorControl::Still => has_clip,
            Handle(_) | Page(_) => can_edit,
            Crop => can_edit && self.crop().is_some(),
            EditorControl::Choice(row) if Choice::SETTINGS.contains(&row) => !self.is_saving(),
            EditorControl::Choice(Choice::Format) => can_edit && self.rows.offers_video(),
            EditorControl::Choice(_) => can_edit,
            Save | Cancel => has_clip && self.main_control() == control,
            Reveal | Copy | Custom => {
                self.phase == EditorPhase::Saved && self.result_buttons.contains(&control)
            }
        }
    }

    /// The controls that can be used now, in focus order. Draw the others dimmed, or not at all.
    pub fn controls(&self) -> Vec<EditorControl> {
        use EditorControl::{Cancel, Close, Crop, Folder, Handle, Page, Play, Save, Still};
        let mut controls =
            Vec::from_iter((self.page == Some(EditorPage::Options)).then_some(Still));
        controls.extend([Crop, Play, Handle(TrimHandle::Start), Handle(TrimHandle::End)]);
        controls.extend(self.rows().map(EditorControl::Choice));
        controls.extend([Page(EditorPage::Options), Save, Cancel]);
        controls.extend(&self.result_buttons);
        let format = EditorControl::Choice(Choice::Format);
        controls.extend([format, Page(EditorPage::Settings), Folder, Close]);
        controls.retain(|&control| self.can_use(control));
        controls
    }

    /// The control that keys and buttons act on. It is always one of [`controls`](Self::controls).
    pub fn focus(&self) -> EditorControl {
        let controls = self.controls();
        let mut wanted = [self.focus, self.main_control()].into_iter();
        wanted.find(|control| controls.contains(control)).unwrap_or(EditorControl::Close)
    }

    /// Moves the focus, as when the pointer is over a control.
    pub fn set_focus(&mut self, control: EditorControl) {
        if self.controls().contains(&control) {
            self.focus = control;
        }
    }

    /// Whether [`click`](Self::click) would press a button. It does not just after the overlay has
    /// opened, a button was pressed or a save has ended, nor while a loop is being looked for.
    pub fn is_ready(&self) -> bool {
        self.guard.is_zero() && *self.loop_search() != LoopSearch::Searching
    }

    /// The player presses a control. This is [`activate`](Self::activate), except that a double
    /// click, or a key that was meant for the game, presses a button once or not at all.
    pub fn click(&mut self, control: EditorControl) -> Option<EditorRequest> {
        use EditorControl::{Cancel, Copy, Custom, Folder, Reveal, Save, Still};
        if matches!(control, Save | Cancel | Reveal | Copy | Custom | Still | Folder)
            && self.can_use(control)
        {
            if !self.is_ready() {
                return None;
            }
            self.guard = GUARD;
        }
        self.activate(control)
    }

    /// Presses a control. A row goes on to its next option, and round again.
    pub fn activate(&mut self, control: EditorControl) -> Option<EditorRequest> {
        if !self.can_use(control) {
            return None;
        }
        self.set_focus(control);
        match control {
            EditorControl::Play | EditorControl::Handle(_) | EditorControl::Crop => {
                self.trim.playing = !self.trim.playing;
                None
            }
            EditorControl::Choice(choice) => {
                self.choose(choice, (self.chosen(choice) + 1) % self.options(choice).len())
            }
            EditorControl::Page(page) if self.page == Some(page) => {
                self.set_page(EditorPage::Trim);
                None
            }
            EditorControl::Page(page) => {
                self.set_page(page);
                let first = self.rows().next();
                self.focus = first.map_or(control, EditorControl::Choice);
                None
            }
            EditorControl::Save => {
                self.release();
                self.is_earlier_save = false;
                (self.phase, self.focus) = (EditorPhase::Saving(0.0), EditorControl::Cancel);
                Some(EditorRequest::Save)
            }
            EditorControl::Cancel => {
                (self.phase, self.focus) = (EditorPhase::Editing, EditorControl::Save);
                // The save took the file that was ready.
                self.request_in = Some(SETTLE);
                Some(EditorRequest::Cancel)
            }
            EditorControl::Reveal => Some(EditorRequest::Reveal),
            EditorControl::Copy => Some(EditorRequest::Copy),
            EditorControl::Custom => Some(EditorRequest::Custom),
            EditorControl::Still => Some(EditorRequest::Still),
            EditorControl::Folder => Some(EditorRequest::Folder),
            EditorControl::Close => Some(EditorRequest::Close),
        }
    }

    /// Picks one of a row's [`options`](Self::options). An index past them is ignored.
    pub fn choose(&mut self, choice: Choice, index: usize) -> Option<EditorRequest> {
        let before = self.chosen(choice);
        if index < self.options(choice).len() {
            self.edit(&mut |editor| editor.rows.pick(choice, index));
        }
        let is_new_setting = self.chosen(choice) != before && Choice::SETTINGS.contains(&choice);
        is_new_setting.then_some(EditorRequest::ApplySettings)
    }

    /// A key or a button goes down.
    pub fn input(&mut self, input: EditorInput) -> Option<EditorRequest> {
        use EditorControl::{Cancel, Close, Crop, Handle, Page};
        use EditorInput::*;
        let forward = matches!(input, Next | Right | NextMarker | SecondForward | Last);
        let step = if forward { 1 } else { -1 };
        match (input, self.focus()) {
            (Confirm, control) => return self.activate(control),
            (Back, _) => {
                let page = self.page.filter(|&page| page != EditorPage::Trim).map(Page);
                let way = [Some(Cancel), page].into_iter().flatten().find(|&way| self.can_use(way));
                return self.activate(way.unwrap_or(Close));
            }
            (Left | Right, EditorControl::Choice(choice)) => {
                return self.choose(choice, self.chosen(choice).saturating_add_signed(step));
            }
            (Left | Right, Handle(_) | Crop) => self.step_focused(step),
            (First | Last, Handle(_) | Crop) => self.step_focused(step * isize::MAX),
            (SecondBack | SecondForward, Handle(handle)) => {
                self.edit(&mut |editor| editor.trim.step_second(handle, forward));
            }
            (PreviousMarker | NextMarker, Handle(handle)) => self.jump_to_marker(handle, forward),
            (SecondBack | SecondForward, _) => {
                return self.input(if forward { Right } else { Left });
            }
            (PreviousMarker | NextMarker | First | Last, _) => {}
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
    /// `Left` or `Right` then repeats on a focused handle or crop, faster over time.
    pub fn hold(&mut self, input: Option<EditorInput>) {
        if self.held.map(|held| held.input) != input {
            self.held = input.map(Held::new);
        }
    }

    /// A pointer, which may have any number, goes down on the filmstrip. Within `reach` of a handle it
    /// takes that handle, outside the handles it fetches the nearer one, and between them it scrubs.
    /// Returns the handle that it took, if any.
    pub fn press(&mut self, pointer: u32, position: f64, reach: f64) -> Option<TrimHandle> {
        let mut taken = None;
        self.edit(&mut |editor| taken = editor.trim.press(pointer, position, reach));
        self.set_focus(EditorControl::Handle(taken?));
        taken
    }

    /// That pointer moves. It may leave the filmstrip.
    pub fn drag(&mut self, pointer: u32, position: f64) {
        self.edit(&mut |editor| editor.trim.drag(pointer, position));
    }

    /// That pointer goes up.
    pub fn lift(&mut self, pointer: u32) {
        self.trim.release(Some(pointer));
    }

    /// Every pointer goes up, or is lost.
    pub fn release(&mut self) {
        self.trim.release(None);
        self.crop_grip = None;
    }

    /// The pointer goes down on the preview, where `x` and `y` run from 0 to 1. Inside the crop it
    /// takes hold of it, and outside it fetches the crop's middle.
    pub fn press_crop(&mut self, x: f64, y: f64) {
        let Some(track) = self.crop_track(x, y) else { return };
        let offset = track.start - track.pointer;
        let is_inside = (-track.length..=0.0).contains(&offset);
        self.crop_grip = Some(if is_inside { offset } else { -track.length / 2.0 });
        self.set_focus(EditorControl::Crop);
        self.drag_crop(x, y);
    }

    /// The pointer that [pressed](Self::press_crop) the preview moves.
    pub fn drag_crop(&mut self, x: f64, y: f64) {
        if let (Some(offset), Some(track)) = (self.crop_grip, self.crop_track(x, y)) {
            // A crop rounds its place down, so the half makes that the nearest pixel.
            self.slide_crop((track.pointer + offset + 0.5) / track.room);
        }
    }

    /// Shows the moment of a marker. If that is outside the handles, the nearer one comes to it.
    pub fn go_to_marker(&mut self, index: usize) {
        if let Some(&time) = self.trim.outline.markers.get(index) {
            self.edit(&mut |editor| editor.trim.go_to(time));
        }
    }

    /// Moves a handle by whole frames, later or (if negative) earlier.
    pub fn nudge(&mut self, handle: TrimHandle, frames: isize) {
        self.edit(&mut |editor| editor.trim.nudge(handle, frames));
    }

    /// Moves a handle to the next marker on one side, or as far as it goes if there is none.
    pub fn jump_to_marker(&mut self, handle: TrimHandle, forward: bool) {
        self.edit(&mut |editor| editor.trim.jump(handle, forward));
    }

    fn step_focused(&mut self, steps: isize) {
        match self.focus() {
            EditorControl::Handle(handle) => self.nudge(handle, steps),
            EditorControl::Crop => self.slide_crop(self.rows.kept.slide + steps as f64 * CROP_STEP),
            _ => {}
        }
    }

    fn slide_crop(&mut self, slide: f64) {
        if !slide.is_nan() {
            self.edit(&mut |editor| editor.rows.kept.slide = slide.clamp(0.0, 1.0));
        }
    }

    fn crop_track(&self, x: f64, y: f64) -> Option<CropTrack> {
        let (crop, (width, height)) = (self.crop()?, self.trim.outline.framing.size);
        let (along, start, length, side) = if crop.width < width {
            (x, crop.x, crop.width, width)
        } else {
            (y, crop.y, crop.height, height)
        };
        let (start, length, side) = (f64::from(start), f64::from(length), f64::from(side));
        Some(CropTrack { pointer: along * side, start, length, room: side - length })
    }
}

/// The axis along which the crop slides, in recorded pixels.
struct CropTrack {
    pointer: f64,
    start: f64,
    length: f64,
    /// How far the crop can slide.
    room: f64,
}
