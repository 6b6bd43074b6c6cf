//! A host for the files, with threads for the slow work, as on a phone.

use std::{
    io,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use super::{
    controller::InstantReplay,
    host::{Hosted, ReplayHost},
    options::ReplayOptions,
    platform::{Answer, Platform, Query, Task, Work},
    reports::SavedReplay,
    strings::Label,
    threads::Threads,
};
use crate::{
    Clip, GifOptions,
    error::{Error, Result},
};

impl InstantReplay {
    /// Like [`with_host`](Self::with_host), but it packs and encodes on background threads, as
    /// [`new`](Self::new) does. A finished file is delivered from one of them.
    pub fn with_threaded_host(options: ReplayOptions, host: impl ReplayHost) -> Result<Self> {
        let (recorder, recipe) = options.start()?;
        let platform = ThreadedHost(Hosted(Arc::new(host)), Threads::default());
        Ok(Self::on_platform(options, recorder, recipe, Box::new(platform)))
    }
}

struct ThreadedHost(Hosted, Threads);

impl Platform for ThreadedHost {
    fn timestamp(&self) -> String {
        self.0.timestamp()
    }

    fn settings_name(&self) -> String {
        self.0.settings_name()
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        self.0.load_settings()
    }

    fn store_settings(&self, text: &str) -> Result<(), String> {
        self.0.store_settings(text)
    }

    fn save(&self, clip: Clip, name: PathBuf, options: GifOptions) -> Result<Task<SavedReplay>> {
        let (host, progress) = (Hosted(self.0.0.clone()), Arc::new(AtomicU32::new(0)));
        let reported = progress.clone();
        let task = self.1.spawn("save", move |is_wanted| {
            let mut save = host.save(clip, name, options)?;
            while is_wanted() {
                if let Some(result) = save.poll() {
                    return result;
                }
                reported.store(save.progress().to_bits(), Relaxed);
            }
            Err(Error::Cancelled)
        })?;
        Ok(Box::new(ThreadedSave { task, progress }))
    }

    fn ask(&self, query: Query) -> Result<Task<Answer>> {
        self.1.ask(query)
    }

    fn reveal(&self, saved: &SavedReplay) -> Result<Task<()>> {
        self.0.reveal(saved)
    }

    fn reveal_label(&self) -> Label {
        self.0.reveal_label()
    }

    fn needs_polling(&self) -> bool {
        false
    }
}

struct ThreadedSave {
    task: Task<SavedReplay>,
    /// The share done, as the bits of an `f32`.
    progress: Arc<AtomicU32>,
}

impl Work<SavedReplay> for ThreadedSave {
    fn poll(&mut self) -> Option<Result<SavedReplay>> {
        self.task.poll()
    }

    fn wait(&mut self) -> Result<SavedReplay> {
        self.task.wait()
    }

    fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Relaxed))
    }

    fn cancel(&mut self) {
        self.task.cancel();
    }
}
