//! Running with no files and no threads, as on the web.

use std::{
    io, mem,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    platform::{Answer, Platform, Query, Task, Work},
    reports::SavedReplay,
    strings::Label,
};
use crate::{
    Clip, Export, GifOptions, Step,
    error::{Error, Result},
};

/// Keeps the player's settings and GIFs where there are no files, as in a browser. See
/// [`InstantReplay::with_host`](super::InstantReplay::with_host).
pub trait ReplayHost: Send + Sync + 'static {
    /// The time now, for `{timestamp}`.
    fn timestamp(&self) -> String;

    /// The text last given to [`store_settings`](Self::store_settings), if any.
    fn load_settings(&self) -> io::Result<Option<String>>;

    /// Keeps the player's settings for the next run.
    fn store_settings(&self, text: &str) -> io::Result<()>;

    /// Gives the player a GIF, or a video as its name says: when it is finished, and again if the player asks for it.
    fn deliver(&self, file_name: &str, gif: &[u8]) -> io::Result<()>;
}

pub(super) struct Hosted(pub Arc<dyn ReplayHost>);

impl Platform for Hosted {
    fn timestamp(&self) -> String {
        self.0.timestamp()
    }

    fn settings_name(&self) -> String {
        "stored settings".into()
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        self.0.load_settings()
    }

    fn store_settings(&self, text: &str) -> Result<(), String> {
        self.0.store_settings(text).map_err(|error| error.to_string())
    }

    fn save(&self, clip: Clip, name: PathBuf, options: GifOptions) -> Result<Task<SavedReplay>> {
        // A download has no subfolders.
        let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
        Ok(Box::new(SteppedSave {
            host: self.0.clone(),
            name: parts.join("-"),
            export: Some(Mutex::new(clip.export(options)?)),
            gif: Vec::new(),
            progress: 0.0,
        }))
    }

    fn ask(&self, query: Query) -> Result<Task<Answer>> {
        Ok(Box::new(SteppedQuery(Mutex::new(query))))
    }

    fn reveal(&self, saved: &SavedReplay) -> Result<Task<()>> {
        deliver(&*self.0, saved)?;
        Ok(Box::new(Done))
    }

    fn reveal_label(&self) -> Label {
        Label::Download
    }

    fn needs_polling(&self) -> bool {
        true
    }
}

fn deliver(host: &dyn ReplayHost, saved: &SavedReplay) -> Result<()> {
    let delivered = host.deliver(&saved.path.to_string_lossy(), &saved.gif);
    delivered.map_err(|source| Error::File { path: saved.path.clone(), source })
}

/// Work that was over from the start.
struct Done;

impl Work<()> for Done {
    fn poll(&mut self) -> Option<Result<()>> {
        Some(Ok(()))
    }
}

/// The mutex is never locked: it only makes this `Sync`.
struct SteppedQuery(Mutex<Query>);

impl Work<Answer> for SteppedQuery {
    fn poll(&mut self) -> Option<Result<Answer>> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)().transpose()
    }
}

struct SteppedSave {
    host: Arc<dyn ReplayHost>,
    name: String,
    /// `None` once cancelled. The mutex is never locked: it only makes this `Sync`.
    export: Option<Mutex<Export>>,
    gif: Vec<u8>,
    progress: f32,
}

impl SteppedSave {
    fn step(&mut self) -> Result<Option<SavedReplay>> {
        let export = self.export.as_mut().ok_or(Error::Cancelled)?;
        match export.get_mut().unwrap_or_else(PoisonError::into_inner).step(&mut self.gif)? {
            Step::Working(progress) => {
                self.progress = progress;
                Ok(None)
            }
            Step::Done(summary) => {
                let gif = mem::take(&mut self.gif).into();
                let saved = SavedReplay { path: self.name.as_str().into(), summary, gif };
                deliver(&*self.host, &saved).map(|()| Some(saved))
            }
        }
    }
}

impl Work<SavedReplay> for SteppedSave {
    fn poll(&mut self) -> Option<Result<SavedReplay>> {
        self.step().transpose()
    }

    fn progress(&self) -> f32 {
        self.progress
    }

    fn cancel(&mut self) {
        self.export = None;
    }
}
