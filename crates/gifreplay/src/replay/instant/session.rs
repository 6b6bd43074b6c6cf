//! One opening of the overlay: its snapshot, its editor, its pictures and the answers it waits for.
//!
//! Once a selection has been estimated, its file is *drafted* in memory. That gives the exact size, and
//! leaves Save only the writing.

use std::{ops::Range, path::PathBuf, time::Duration};

use super::{
    events::SavedReplay,
    work::{Steps, Work, Workshop},
};
use crate::{
    Clip, ClipReader, Filter, Forecast, FoundLoop, GifOptions, Image, SegmentCache, Step,
    error::{Error, Result},
    export::Draft,
    frame::scaled_side,
    front_end::{Editor, LoopSearch},
};

pub(super) const THUMBNAILS: usize = 10;
const THUMBNAIL_WIDTH: u32 = 192;
const SHORTEST_LOOP: Duration = Duration::from_secs(1);

enum Answer {
    Estimate(Forecast),
    /// With whether it is exact. `None` if the draft has stopped short of its end.
    Drafted(Option<(Forecast, bool)>),
    /// The loop's time in the clip, and its match.
    Loop(Option<(Range<Duration>, f32)>),
}

pub(super) struct Session {
    pub editor: Editor,
    pub thumbnails: Vec<Image>,
    pub saved: Option<SavedReplay>,
    /// A reader is fast only while it reads in order, so each order has its own.
    forwards: ClipReader,
    backwards: Option<ClipReader>,
    filmstrip: ClipReader,
    /// An estimate, a draft's work or a loop search, with the editor's revision that it is for.
    asking: Option<(u32, Work<Answer>)>,
    /// Likewise, with its file's name.
    draft: Option<(u32, PathBuf, Draft)>,
    pub cache: SegmentCache,
}

impl Session {
    pub fn new(clip: &Clip, editor: Editor) -> Self {
        let (forwards, filmstrip) = (clip.reader(), clip.reader());
        Self {
            editor,
            forwards,
            backwards: None,
            thumbnails: Vec::new(),
            saved: None,
            filmstrip,
            asking: None,
            draft: None,
            cache: SegmentCache::for_trims_of(clip),
        }
    }

    pub fn clip(&self) -> &Clip {
        self.forwards.clip()
    }

    pub fn estimate(
        &mut self,
        workshop: &mut Workshop,
        name: PathBuf,
        options: GifOptions,
    ) -> Result<()> {
        let (clip, options) =
            self.editor.selection().apply(self.clip(), options.cache(&self.cache))?;
        self.draft =
            Some((self.editor.revision(), name, Draft::new(clip.clone(), options.clone())));
        // Starting one reads frames, which is work for the query and not for the game's thread.
        let mut started = None;
        let step = move |_: &_| {
            let estimate = match &mut started {
                Some(estimate) => estimate,
                None => started.insert(clip.estimate(&options)?),
            };
            estimate.step()?;
            Ok(estimate.forecast().map(Answer::Estimate))
        };
        self.ask(workshop, Box::new(step));
        Ok(())
    }

    /// The selection's draft, however far it has come. All work ahead of a save ends.
    pub fn take_draft(&mut self) -> Option<(PathBuf, Draft)> {
        self.asking.take_if(|_| *self.editor.loop_search() != LoopSearch::Searching);
        let (revision, name, draft) = self.draft.take()?;
        (revision == self.editor.revision()).then_some((name, draft))
    }

    pub fn discard_draft(&mut self) {
        self.draft = None;
    }

    pub fn find_loop(&mut self, workshop: &mut Workshop) {
        let (selection, start) = (self.editor.selection(), self.editor.range().start);
        // Only what the crop keeps has to match.
        let mut finder =
            selection.part_of(self.clip()).and_then(|clip| clip.loop_finder(SHORTEST_LOOP)).ok();
        let step = move |_: &_| {
            let Some(finder) = &mut finder else { return Ok(Some(Answer::Loop(None))) };
            let in_clip = |it: FoundLoop| (start + it.start()..start + it.end(), it.similarity());
            Ok(finder.step()?.map(|found| Answer::Loop(Some(in_clip(found)))))
        };
        self.ask(workshop, Box::new(step))
    }

    /// The picture at the playhead, and its index.
    pub fn preview(&mut self) -> Option<(usize, &Image)> {
        let index = self.editor.preview_frame();
        let image = if self.editor.is_returning() {
            let from_end = self.clip().frame_count().checked_sub(index + 1)?;
            self.backwards
                .get_or_insert_with(|| self.forwards.clip().reverse().reader())
                .frame(from_end)
        } else {
            self.backwards = None;
            self.forwards.frame(index)
        };
        Some((index, image.ok()?))
    }

    /// Passes on an answer if one is in, and adds a thumbnail if one is missing.
    pub fn update(&mut self, workshop: &mut Workshop) -> Result<()> {
        // Dropping a task for an earlier selection frees the processor for the next.
        self.asking.take_if(|(revision, _)| *revision != self.editor.revision());
        if let Some((revision, mut task)) = self.asking.take() {
            match task.poll() {
                None => self.asking = Some((revision, task)),
                Some(Ok(Answer::Estimate(forecast))) => {
                    self.editor.set_forecast(revision, forecast, false);
                    self.work_ahead(workshop, forecast);
                }
                Some(Ok(Answer::Drafted(Some((forecast, is_exact))))) => {
                    self.editor.set_forecast(revision, forecast, is_exact);
                }
                Some(Ok(Answer::Drafted(None))) => {}
                Some(Ok(Answer::Loop(found))) => self.editor.set_loop(revision, found),
                Some(Err(error)) => {
                    // Save waits for a loop search, and must not wait for ever.
                    self.editor.set_loop(revision, None);
                    return Err(error);
                }
            }
        }
        let next = self.editor.filmstrip(THUMBNAILS).nth(self.thumbnails.len());
        let Some(index) = next else { return Ok(()) };
        let frame = self.filmstrip.frame(index)?.as_frame();
        let width = frame.width().min(THUMBNAIL_WIDTH);
        let height = scaled_side(frame.height(), width, frame.width());
        self.thumbnails.push(frame.resized(width, height, Filter::Smooth)?);
        Ok(())
    }

    fn work_ahead(&mut self, workshop: &mut Workshop, estimate: Forecast) {
        let Some((.., draft)) = self.draft.clone().filter(|_| estimate.bytes < Draft::MAX_BYTES)
        else {
            return;
        };
        let step = move |_: &_| {
            let forecast = match draft.work_ahead() {
                Ok(Some(Step::Working(_))) => return Ok(None),
                Ok(Some(Step::Done(summary))) => Some((summary.forecast(), true)),
                Err(Error::CannotFit { smallest, .. }) => {
                    Some((Forecast { bytes: smallest, ..estimate }, false))
                }
                // A save will meet any other fault too, and tell the player then.
                Ok(None) | Err(_) => None,
            };
            Ok(Some(Answer::Drafted(forecast)))
        };
        self.ask(workshop, Box::new(step));
    }

    fn ask(&mut self, workshop: &mut Workshop, query: Steps<Answer>) {
        // The last one is cancelled first, since this one waits for it.
        self.asking = None;
        self.asking = Some((self.editor.revision(), workshop.start(query)));
    }
}
