//! One opening of the overlay: its snapshot, its editor, its pictures and the answers it waits for.

use super::{
    platform::{Answer, Platform, Query, Task},
    reports::SavedReplay,
};
use crate::{
    Clip, ClipReader, Editor, Filter, GifOptions, Image, SaveForecast, error::Result,
    frame::scaled_side,
};

pub(super) const THUMBNAILS: usize = 10;
const THUMBNAIL_WIDTH: u32 = 192;

pub(super) struct Session {
    pub editor: Editor,
    pub preview: ClipReader,
    pub thumbnails: Vec<Image>,
    pub saved: Option<SavedReplay>,
    /// Apart from the preview's reader, which is fast only while it reads in order.
    filmstrip: ClipReader,
    /// An estimate or a loop search, with the editor's revision that it is for.
    asking: Option<(u32, Task<Answer>)>,
}

impl Session {
    pub fn new(clip: &Clip, editor: Editor) -> Self {
        let (preview, filmstrip) = (clip.reader(), clip.reader());
        Self { editor, preview, thumbnails: Vec::new(), saved: None, filmstrip, asking: None }
    }

    pub fn clip(&self) -> &Clip {
        self.preview.clip()
    }

    pub fn estimate(&mut self, platform: &dyn Platform, options: GifOptions) -> Result<()> {
        let (clip, options) = self.editor.selection().apply(self.clip(), options)?;
        // Starting one reads frames, which is work for the query and not for the game's thread.
        let mut started = None;
        let step = move || {
            let estimate = match &mut started {
                Some(estimate) => estimate,
                None => started.insert(clip.estimate(&options)?),
            };
            let forecast = |bytes| SaveForecast { bytes, ..SaveForecast::default() };
            Ok(estimate.step()?.map(forecast).map(Answer::Forecast))
        };
        self.ask(platform, Box::new(step))
    }

    pub fn find_loop(&mut self, platform: &dyn Platform) -> Result<()> {
        self.ask(platform, Box::new(|| Ok(Some(Answer::Loop(None)))))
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

    fn ask(&mut self, platform: &dyn Platform, query: Query) -> Result<()> {
        let revision = self.editor.revision();
        let task = platform.ask(query).inspect_err(|_| self.editor.set_loop(revision, None))?;
        self.asking = Some((revision, task));
        Ok(())
    }
}
