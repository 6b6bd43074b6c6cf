//! A crash report: a GIF of the last seconds, whose comment describes the panic, and the game's
//! attachments beside it.

use std::{
    fmt::Display,
    io::{self, Write},
    panic::PanicHookInfo,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::timestamp;
use crate::{
    Clip, PendingFile,
    error::{Error, Result},
    lock::lock,
    recorder::snapshot::SnapshotHandle,
    replay::instant::{
        options::Attachment,
        recipe::{Recipe, safe_name},
    },
    task::{Task, finishing_at_exit},
};

/// One fault often brings down several threads, and deserves one report.
const SAME_FAULT: Duration = Duration::from_secs(2);
/// A game may catch the same panic in every frame.
const SAME_PLACE: Duration = Duration::from_secs(10);
/// A failed assertion can print a whole level.
const LONGEST_MESSAGE: usize = 2000;

pub(super) struct CrashReporter {
    pub buffer: SnapshotHandle,
    pub recipe: Arc<Mutex<Recipe>>,
    pub folder: PathBuf,
    pub last: Duration,
    pub attachments: Vec<Attachment>,
    /// When and where in the source the reports of the last [`SAME_PLACE`] began.
    pub recent: Mutex<Vec<(Instant, String)>>,
}

impl CrashReporter {
    /// Takes a snapshot and saves it on a new thread, unless it is empty or the fault has a report.
    pub fn start(self: Arc<Self>, info: &PanicHookInfo) -> Option<Task<()>> {
        let place = info.location().map_or_else(String::new, ToString::to_string);
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|(time, _)| time.elapsed() < SAME_PLACE);
        if recent.iter().any(|(time, known)| time.elapsed() < SAME_FAULT || *known == place) {
            return None;
        }
        let clip = self.buffer.clip().filter(|clip| !clip.is_empty())?.last(self.last);
        recent.push((Instant::now(), place.clone()));
        drop(recent);

        let message = message(info).chars().take(LONGEST_MESSAGE).collect::<String>();
        let panic = format!("Panicked at {place}:\n{message}");
        let recipe = lock(&self.recipe).clone();
        let report = move |_: &_| {
            self.save(&clip, &recipe, &panic);
            Ok(())
        };
        Some(Task::spawn("crash", finishing_at_exit(report)))
    }

    fn save(&self, clip: &Clip, recipe: &Recipe, panic: &str) {
        let variables = recipe.variables().map(|(name, value)| format!("\n{name} = {value}"));
        let report = format!("{panic}\n{}", variables.collect::<String>());
        let timestamp = timestamp();
        let options = recipe.options(&timestamp, false).with_postscript(&report);
        let path = self.folder.join(recipe.file_name(&timestamp, &options));
        let saving = clip.at_default_size(false).save(&path, options);
        // Read now, before the game has gone much further.
        let contents: Vec<_> = self.attachments.iter().map(|file| (file.read)()).collect();
        let gif = saving.wait().map(|saved| saved.path().to_owned());
        match &gif {
            Ok(path) => print(format_args!("saved the last seconds to {}", path.display())),
            Err(error) => print(format_args!("could not save the last seconds: {error}")),
        }
        for (Attachment { name, .. }, bytes) in self.attachments.iter().zip(contents) {
            let beside = gif.as_ref().unwrap_or(&path).with_extension(safe_name(name));
            if let Err(error) = write(&beside, bytes) {
                print(format_args!("could not attach {name}: {error}"));
            }
        }
    }
}

fn message<'a>(info: &'a PanicHookInfo) -> &'a str {
    let formatted = info.payload().downcast_ref::<String>().map(String::as_str);
    formatted.or(info.payload().downcast_ref::<&str>().copied()).unwrap_or("(not a text)")
}

fn write(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<PathBuf> {
    let mut file = PendingFile::create(path)?;
    let written = bytes.and_then(|bytes| file.write_all(&bytes));
    written.map_err(|source| Error::File { path: path.into(), source })?;
    file.commit()
}

fn print(text: impl Display) {
    // `eprintln!` can panic, which in a hook aborts.
    let _ = writeln!(io::stderr(), "gifreplay: {text}");
}
