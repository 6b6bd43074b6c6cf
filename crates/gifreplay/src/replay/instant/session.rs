//! One opening of the overlay: its snapshot, its editor, its pictures and the answers it waits for.

use std::{ops::Range, time::Duration};

use super::{
    reports::SavedReplay,
    work::{Steps, Work, Workshop},
};
use crate::{
    Clip, ClipReader, Filter, FoundLoop, GifOptions, Image,
    error::Result,
    frame::scaled_side,
    front_end::{Editor, SaveForecast},
};

pub(super) const THUMBNAILS: usize = 10;
const THUMBNAIL_WIDTH: u32 = 192;
const SHORTEST_LOOP: Duration = Duration::from_secs(1);

enum Answer {
    Forecast(SaveForecast),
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
    /// An estimate or a loop search, with the editor's revision that it is for.
    asking: Option<(u32, Work<Answer>)>,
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
        }
    }

    pub fn clip(&self) -> &Clip {
        self.forwards.clip()
    }

    pub fn estimate(&mut self, workshop: &mut Workshop, options: GifOptions) -> Result<()> {
        let (clip, options) = self.editor.selection().apply(self.clip(), options)?;
        // Starting one reads frames, which is work for the query and not for the game's thread.
        let mut started = None;
        let step = move |_: &_| {
            let estimate = match &mut started {
                Some(estimate) => estimate,
                None => started.insert(clip.estimate(&options)?),
            };
            estimate.step()?;
            Ok(estimate.forecast().map(|forecast| {
                Answer::Forecast(SaveForecast {
                    bytes: forecast.bytes(),
                    lowered_size: forecast.lowered_size(),
                    lowered_fps: forecast.lowered_fps(),
                    lowers_quality: forecast.lowered_quality().is_some(),
                })
            }))
        };
        self.ask(workshop, Box::new(step));
        Ok(())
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
    pub fn update(&mut self) -> Result<()> {
        // Dropping a task for an earlier selection frees the processor for the next.
        self.asking.take_if(|(revision, _)| *revision != self.editor.revision());
        if let Some((revision, mut task)) = self.asking.take() {
            match task.poll() {
                None => self.asking = Some((revision, task)),
                Some(Ok(Answer::Forecast(forecast))) => {
                    self.editor.set_forecast(revision, forecast)
                }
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

    fn ask(&mut self, workshop: &mut Workshop, query: Steps<Answer>) {
        // The last one is cancelled first, since this one waits for it.
        self.asking = None;
        self.asking = Some((self.editor.revision(), workshop.start(query)));
    }
}
