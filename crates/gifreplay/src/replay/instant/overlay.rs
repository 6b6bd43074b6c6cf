//! The open overlay: its snapshot, its pictures, and what its editor asks for.

use std::{path::Path, time::Duration};

use super::{
    InstantReplay, Label, Notice, ReplayEvent, SavedReplay,
    platform::Task,
    saves::{Asker, Order},
};
use crate::{
    Choice, Clip, ClipReader, Editor, EditorControl, EditorInput, EditorPhase, EditorRequest,
    Filter, Image, error::Result, replay::editor::Selection,
};

const THUMBNAILS: usize = 10;
const THUMBNAIL_WIDTH: u32 = 192;

pub(super) struct Overlay {
    pub editor: Editor,
    pub saved: Option<SavedReplay>,
    preview: ClipReader,
    /// Apart from the preview's, which is fast only while it reads in order.
    filmstrip: ClipReader,
    thumbnails: Vec<Image>,
    wants_estimate: bool,
    estimating: Option<(Selection, Task<u64>)>,
}

impl Overlay {
    fn add_thumbnail(&mut self) -> Result<()> {
        let next = self.editor.filmstrip(THUMBNAILS).nth(self.thumbnails.len());
        let Some(index) = next else { return Ok(()) };
        let frame = self.filmstrip.frame(index)?.as_frame();
        let width = frame.width().min(THUMBNAIL_WIDTH);
        let height = (frame.height() * width / frame.width()).max(1);
        self.thumbnails.push(frame.resized(width, height, Filter::Smooth)?);
        Ok(())
    }
}

impl InstantReplay {
    /// Opens the overlay on a snapshot. Nothing is recorded until it closes.
    pub fn open(&mut self) {
        if self.is_open() {
            return;
        }
        let clip = self.recorder.clip();
        self.overlay = Some(Overlay {
            editor: Editor::new(&clip).with_last(self.quick_save).with_settings(self.settings),
            saved: None,
            preview: clip.reader(),
            filmstrip: clip.reader(),
            thumbnails: Vec::new(),
            wants_estimate: false,
            estimating: None,
        });
        self.toast = self.toast.take().filter(|(notice, _)| notice.is_error());
        self.pause_or_resume();
        self.events.push(ReplayEvent::Opened);
    }

    /// Closes the overlay. A save that it has started goes on.
    pub fn close(&mut self) {
        if self.overlay.take().is_some() {
            self.saves.disown_overlays();
            self.pause_or_resume();
            self.events.push(ReplayEvent::Closed);
        }
    }

    /// Opens the overlay, or closes it.
    pub fn toggle(&mut self) {
        if self.is_open() { self.close() } else { self.open() }
    }

    /// Whether the overlay is open.
    pub fn is_open(&self) -> bool {
        self.overlay.is_some()
    }

    /// What to draw, while the overlay is open.
    pub fn editor(&self) -> Option<&Editor> {
        self.overlay.as_ref().map(|overlay| &overlay.editor)
    }

    /// Takes drags on the filmstrip, the focus and held buttons. For the rest of the player's input
    /// there are [`input`](Self::input), [`activate`](Self::activate) and [`choose`](Self::choose).
    pub fn editor_mut(&mut self) -> Option<&mut Editor> {
        self.overlay.as_mut().map(|overlay| &mut overlay.editor)
    }

    /// The overlay's snapshot, untrimmed.
    pub fn clip(&self) -> Option<&Clip> {
        self.overlay.as_ref().map(|overlay| overlay.preview.clip())
    }

    /// The picture at the playhead, and its index: upload it again when that changes.
    pub fn preview(&mut self) -> Option<(usize, &Image)> {
        let overlay = self.overlay.as_mut()?;
        let index = overlay.editor.preview_frame();
        Some((index, overlay.preview.frame(index).ok()?))
    }

    /// The filmstrip's pictures, from the left. Each update adds one, up to
    /// [`thumbnail_count`](Self::thumbnail_count), so that opening does not stall.
    pub fn thumbnails(&self) -> &[Image] {
        self.overlay.as_ref().map_or(&[], |overlay| &overlay.thumbnails)
    }

    /// How many equal cells the filmstrip has.
    pub fn thumbnail_count(&self) -> usize {
        THUMBNAILS
    }

    /// What the overlay's main button does now, and what it says: save, then cancel, then take the
    /// player to the GIF.
    pub fn main_button(&self) -> Option<(EditorControl, Label)> {
        let control = self.editor()?.main_control();
        let label = match control {
            EditorControl::Cancel => Label::Cancel,
            EditorControl::Reveal => self.platform.reveal_label(),
            _ => Label::Save,
        };
        Some((control, label))
    }

    /// Where the overlay's selection has been saved, if it has.
    pub fn saved_path(&self) -> Option<&Path> {
        let overlay = self.overlay.as_ref()?;
        let is_current = *overlay.editor.phase() == EditorPhase::Saved;
        overlay.saved.as_ref().filter(|_| is_current).map(SavedReplay::path)
    }

    /// The line inside the overlay: the estimated size, or how the save is going.
    pub fn status(&self) -> Option<Notice> {
        let (editor, strings) = (self.editor()?, &self.strings);
        Some(match (editor.phase(), editor.estimate()) {
            (EditorPhase::Saving(progress), _) => strings.saving(*progress),
            (EditorPhase::Failed(cause), _) => {
                Notice::error(strings.fill(Label::SaveFailed, cause))
            }
            (EditorPhase::Saved, _) => {
                Notice::plain(strings.fill(Label::Saved, self.saved_path()?.display()))
            }
            _ if self.clip()?.is_empty() => return None,
            (_, Some(bytes)) => Notice::plain(strings.fill(Label::Estimate, strings.bytes(bytes))),
            (_, None) => Notice::plain(strings.get(Label::Estimating)),
        })
    }

    /// A key or a gamepad's button goes down. It does nothing while the overlay is closed.
    pub fn input(&mut self, input: EditorInput) {
        self.drive(|editor| editor.input(input));
    }

    /// Clicks a control, if it is one of [`Editor::controls`]. A row goes on to its next option,
    /// and round again.
    pub fn activate(&mut self, control: EditorControl) {
        self.drive(|editor| editor.activate(control));
    }

    /// Focuses a row, and picks one of its [`Editor::options`]. An index past them picks nothing.
    pub fn choose(&mut self, choice: Choice, index: usize) {
        self.drive(|editor| {
            editor.set_focus(EditorControl::Choice(choice));
            editor.choose(choice, index)
        });
    }

    /// Acts on the editor, if there is one, and carries out what it asks for.
    fn drive(&mut self, act: impl FnOnce(&mut Editor) -> Option<EditorRequest>) {
        let Some(overlay) = &mut self.overlay else { return };
        let Some(request) = act(&mut overlay.editor) else { return };
        match request {
            EditorRequest::Estimate => overlay.wants_estimate = true,
            EditorRequest::Save => {
                let selection = overlay.editor.selection();
                let clip = overlay.preview.clip().clone();
                let Order { asker, name, options, .. } = self.order(Asker::Overlay, &clip);
                match selection.apply(&clip, options) {
                    Ok((clip, options)) => self.saves.push(Order { asker, clip, name, options }),
                    Err(error) => self.end_save(asker, Err(error)),
                }
            }
            EditorRequest::Cancel => self.saves.cancel_overlays(),
            EditorRequest::Reveal => {
                match overlay.saved.as_ref().map(|saved| self.platform.reveal(saved)).transpose() {
                    Ok(task) => self.revealing = task,
                    Err(error) => self.warn(Label::OpenFolderFailed, error),
                }
            }
            EditorRequest::ApplySettings => {
                let settings = overlay.editor.settings();
                if let Err(error) = self.set_settings(settings) {
                    self.warn(Label::SettingsNotStored, error);
                    self.show_settings();
                }
            }
            EditorRequest::Close => self.close(),
        }
    }

    pub(super) fn show_settings(&mut self) {
        let settings = self.settings;
        if let Some(editor) = self.editor_mut().filter(|editor| editor.settings() != settings) {
            *editor = editor.clone().with_settings(settings);
        }
    }

    pub(super) fn update_overlay(&mut self, elapsed: Duration) -> Result<()> {
        self.drive(|editor| editor.tick(elapsed));
        let Some(overlay) = &mut self.overlay else { return Ok(()) };
        if let Some((Asker::Overlay, progress)) = self.saves.progress() {
            overlay.editor.set_progress(progress);
        }
        // One for an earlier selection would only delay the next.
        overlay.estimating.take_if(|_| overlay.wants_estimate);
        if let Some((selection, mut task)) = overlay.estimating.take() {
            match task.poll().transpose()? {
                Some(bytes) => overlay.editor.set_estimate(&selection, bytes),
                None => overlay.estimating = Some((selection, task)),
            }
        } else if std::mem::take(&mut overlay.wants_estimate) {
            let selection = overlay.editor.selection();
            let options = super::recipe::lock(&self.recipe).options("");
            let (clip, options) = selection.apply(overlay.preview.clip(), options)?;
            overlay.estimating = Some((selection, self.platform.estimate(clip, options)?));
        }
        overlay.add_thumbnail()
    }
}
