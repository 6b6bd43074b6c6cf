//! Saving the last seconds when the game panics.
//!
//! It happens in the panic hook, since that also runs under `panic = "abort"`, and for a panic on a
//! thread that does not own the recorder.

use std::{
    io::{self, Write},
    panic,
    path::PathBuf,
    sync::{Mutex, PoisonError, Weak},
    thread,
    time::{Duration, Instant},
};

use crate::{
    recorder::snapshot::SnapshotHandle,
    replay::instant::recipe::{self, Recipe},
};

/// One fault often brings down several threads, and deserves one GIF.
const SAME_FAULT: Duration = Duration::from_secs(10);
/// A crashed game must end, even if the disk never answers.
const LONGEST_SAVE: Duration = Duration::from_secs(120);

/// It holds nothing alive, and does nothing once its recorder is gone.
pub(super) struct LastSeconds {
    pub buffer: SnapshotHandle,
    pub recipe: Weak<Mutex<Recipe>>,
    pub folder: PathBuf,
    pub last: Duration,
    pub timestamp: fn() -> String,
}

pub(super) fn install(last_seconds: LastSeconds) {
    let last_save = Mutex::new(None::<Instant>);
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        earlier_hook(info);
        // The save may be waiting for that very thread.
        if thread::current().name().is_some_and(|name| name.starts_with("gifreplay-")) {
            return;
        }
        // Held throughout, so that a second panic cannot end the process under the first's save.
        let mut last_save = last_save.lock().unwrap_or_else(PoisonError::into_inner);
        if last_save.is_none_or(|time| time.elapsed() > SAME_FAULT) {
            if let Some(outcome) = last_seconds.save() {
                // `eprintln!` can panic, which in a hook aborts.
                let _ = writeln!(io::stderr(), "gifreplay: {outcome}");
            }
            *last_save = Some(Instant::now());
        }
    }));
}

impl LastSeconds {
    fn save(&self) -> Option<String> {
        let recipe = self.recipe.upgrade()?;
        let clip = self.buffer.clip().filter(|clip| !clip.is_empty())?.last(self.last);
        let (recipe, timestamp) = (recipe::lock(&recipe).clone(), (self.timestamp)());
        let path = self.folder.join("crashes").join(recipe.file_name(&timestamp));
        let (saving, started) = (clip.save(path, recipe.options(&timestamp)), Instant::now());
        while !saving.is_finished() {
            if started.elapsed() > LONGEST_SAVE {
                saving.cancel();
                return Some("gave up saving the last seconds".into());
            }
            thread::sleep(Duration::from_millis(10));
        }
        Some(match saving.wait() {
            Ok(saved) => format!("saved the last seconds to {}", saved.path().display()),
            Err(error) => format!("could not save the last seconds: {error}"),
        })
    }
}
