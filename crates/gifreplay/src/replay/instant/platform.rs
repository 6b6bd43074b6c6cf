//! Slow work, and the place that does it: a desktop with files and threads, or a host with neither.

use std::{collections::VecDeque, io, ops::Range, path::PathBuf, time::Duration};

use super::{reports::SavedReplay, settings_text::SettingsText, strings::Label};
use crate::{
    Clip, GifOptions, PlayerSettings, Recorder, RecorderBuilder, SaveForecast, error::Result,
};

/// Does a little of an estimate or a loop search at each call, and at last gives the answer.
pub(crate) type Query = Box<dyn FnMut() -> Result<Option<Answer>> + Send>;

pub(crate) enum Answer {
    Forecast(SaveForecast),
    /// The loop's time in the clip, and its match.
    Loop(Option<(Range<Duration>, f32)>),
}

/// Work that ends later. It is dropped once it has given its result.
pub(crate) type Task<T> = Box<dyn Work<T>>;

pub(crate) trait Work<T>: Send + Sync {
    /// Does a little, unless a thread does it all, and gives the result if that was the end.
    fn poll(&mut self) -> Option<Result<T>>;

    /// Blocks until the end.
    fn wait(&mut self) -> Result<T> {
        loop {
            if let Some(result) = self.poll() {
                return result;
            }
        }
    }

    fn progress(&self) -> f32 {
        0.0
    }

    fn cancel(&mut self) {}
}

pub(crate) trait Platform: Send + Sync {
    fn timestamp(&self) -> String;

    /// Where the settings are, in words for the player.
    fn settings_name(&self) -> String;

    /// `None` if there are none yet.
    fn load_settings(&self) -> io::Result<Option<String>>;

    fn store_settings(&self, text: &str) -> Result<(), String>;

    fn save(&self, clip: Clip, name: PathBuf, options: GifOptions) -> Result<Task<SavedReplay>>;

    /// Dropping the task stops it.
    fn ask(&self, query: Query) -> Result<Task<Answer>>;

    /// Takes the player to the GIF.
    fn reveal(&self, saved: &SavedReplay) -> Result<Task<()>>;

    /// Whether there is a clipboard that takes files.
    fn can_copy(&self) -> bool {
        false
    }

    fn copy(&mut self, _saved: &SavedReplay) -> Result<(), String> {
        Err("there is no clipboard".into())
    }

    /// What the button for [`reveal`](Self::reveal) says.
    fn reveal_label(&self) -> Label;

    /// Shows the developer a message, and says whether there was a console to show it on.
    fn print(&self, _text: &str) -> bool {
        false
    }

    /// Waits for work of its own, such as a crash report.
    fn finish(&self) {}

    /// Whether work advances only when it is polled.
    fn needs_polling(&self) -> bool;
}

impl dyn Platform {
    pub(super) fn read_settings(&self) -> Result<SettingsText, String> {
        SettingsText::parse(self.load_settings().map_err(|error| error.to_string())?.as_deref())
    }

    /// Reads the file afresh, since the player may have edited it, and leaves a broken one alone.
    pub(super) fn rewrite_settings(&self, settings: PlayerSettings) -> Result<(), String> {
        let text = self.read_settings()?;
        let old = text.read(settings)?;
        let recorder = Recorder::builder().fps(old.fps).budget_bytes(old.budget_bytes);
        let recorder = old.seconds.into_iter().fold(recorder, RecorderBuilder::seconds);
        recorder.build().map_err(|error| error.to_string())?;
        self.store_settings(&text.rewritten(settings))
    }
}

/// Who is waiting for a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asker {
    Overlay,
    QuickSave,
    Game,
}

pub(super) struct Order {
    pub asker: Asker,
    pub clip: Clip,
    pub name: PathBuf,
    pub options: GifOptions,
}

/// The saves that have been asked for. They run one at a time, so that they share no cores.
#[derive(Default)]
pub(super) struct Saves {
    running: Option<(Asker, Task<SavedReplay>)>,
    waiting: VecDeque<Order>,
}

impl Saves {
    pub fn push(&mut self, order: Order) {
        self.waiting.push_back(order);
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    pub fn has(&self, wanted: Asker) -> bool {
        self.running.as_ref().is_some_and(|(asker, _)| *asker == wanted)
            || self.waiting.iter().any(|order| order.asker == wanted)
    }

    pub fn progress(&self) -> Option<(Asker, f32)> {
        self.running.as_ref().map(|(asker, task)| (*asker, task.progress()))
    }

    pub fn cancel_overlays(&mut self) {
        self.waiting.retain(|order| order.asker != Asker::Overlay);
        if let Some((Asker::Overlay, task)) = &mut self.running {
            task.cancel();
        }
        // It may finish anyway, and must not pass for the overlay's next save.
        self.disown_overlays();
    }

    /// The overlay's save goes on without it.
    pub fn disown_overlays(&mut self) {
        let waiting = self.waiting.iter_mut().map(|order| &mut order.asker);
        let askers = waiting.chain(self.running.as_mut().map(|(asker, _)| asker));
        askers.filter(|asker| **asker == Asker::Overlay).for_each(|asker| *asker = Asker::Game);
    }

    /// Advances the oldest save, or waits for it, and gives its result if it has ended.
    pub fn advance(
        &mut self,
        platform: &dyn Platform,
        wait: bool,
    ) -> Option<(Asker, Result<SavedReplay>)> {
        if self.running.is_none() {
            let Order { asker, clip, name, options } = self.waiting.pop_front()?;
            match platform.save(clip, name, options) {
                Ok(task) => self.running = Some((asker, task)),
                Err(error) => return Some((asker, Err(error))),
            }
        }
        let (_, task) = self.running.as_mut()?;
        let result = if wait { task.wait() } else { task.poll()? };
        self.running.take().map(|(asker, _)| (asker, result))
    }
}
