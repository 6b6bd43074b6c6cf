//! Instant replay on a desktop: its folders, its settings file, its clipboard and its threads.

mod panic;

use std::{
    env,
    fs::File,
    io::{self, ErrorKind, Read, Write},
    path::{self, Path, PathBuf},
    sync::Arc,
    thread::{self, JoinHandle},
};

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

use super::{
    controller::InstantReplay,
    options::ReplayOptions,
    platform::{Answer, Platform, Query, Task, Work},
    recipe::safe_name,
    reports::SavedReplay,
    strings::Label,
};
use crate::{
    Clip, Destination, GifOptions, PendingFile, Saving,
    error::{Error, Result},
};

/// Far more than any settings file, and little enough to read at once.
const MAX_SETTINGS_BYTES: u64 = 100_000;

impl InstantReplay {
    /// Starts an instant replay that saves to files on background threads, and loads the player's settings.
    ///
    /// Fails if an option is invalid. A broken settings file is only a
    /// [`ReplayEvent::Warning`](crate::ReplayEvent::Warning).
    pub fn new(mut options: ReplayOptions) -> Result<Self> {
        let name = safe_name(options.project_name.get_or_insert_with(program_name));
        let system = || {
            let reason = "the user has no home folder, so set `folder` and `settings_file`";
            choose_native_strategy().map_err(|_| Error::invalid("folder", reason))
        };
        let folder = match &options.folder {
            Some(folder) => absolute(folder)?,
            None => system()?.data_dir().join(&name).join("replays"),
        };
        let settings_file = match &options.settings_file {
            Some(path) => absolute(path)?,
            None => system()?.config_dir().join(&name).join("gifreplay.toml"),
        };
        let on_panic = options.save_on_panic.then_some(options.quick_save);
        let desktop = Desktop { folder: folder.clone(), settings_file, ..Desktop::default() };
        let replay = Self::on_platform(options, Box::new(desktop))?;
        if let Some(last) = on_panic {
            let (buffer, recipe) =
                (replay.recorder().snapshot_handle(), Arc::downgrade(&replay.recipe));
            panic::install(panic::LastSeconds { buffer, recipe, folder, last, timestamp });
        }
        Ok(replay)
    }
}

fn program_name() -> String {
    let program = env::current_exe().unwrap_or_default();
    program.file_stem().map_or("game".into(), |stem| stem.to_string_lossy().into())
}

fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).map_err(|source| Error::File { path: path.into(), source })
}

/// Local time, in a form that sorts and that suits a file name.
fn timestamp() -> String {
    jiff::ZonedDateTime::now().strftime("%Y-%m-%d_%H-%M-%S").to_string()
}

#[derive(Default)]
struct Desktop {
    folder: PathBuf,
    settings_file: PathBuf,
    /// Kept after a copy, since on Linux it is the program that copied which answers each paste.
    #[cfg(not(any(target_os = "android", target_os = "ios")))]
    clipboard: Option<arboard::Clipboard>,
}

impl Platform for Desktop {
    fn timestamp(&self) -> String {
        timestamp()
    }

    fn settings_name(&self) -> String {
        self.settings_file.display().to_string()
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        let file = match File::open(&self.settings_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let mut bytes = Vec::new();
        if file.take(MAX_SETTINGS_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_SETTINGS_BYTES {
            return Err(io::Error::other(format!("it is over {MAX_SETTINGS_BYTES} bytes")));
        }
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into()))
    }

    fn store_settings(&self, text: &str) -> Result<(), String> {
        let store = || {
            let destination = Destination::from(&self.settings_file).overwrite(true);
            let mut file = PendingFile::create(destination)?;
            let path = self.settings_file.clone();
            file.write_all(text.as_bytes()).map_err(|source| Error::File { path, source })?;
            file.commit()
        };
        store().map(drop).map_err(|error| error.to_string())
    }

    fn save(&self, clip: Clip, name: PathBuf, options: GifOptions) -> Result<Task<SavedReplay>> {
        Ok(Box::new(Some(clip.save(self.folder.join(name), options))))
    }

    fn ask(&self, mut query: Query) -> Result<Task<Answer>> {
        spawn("estimate", move |is_wanted| {
            while is_wanted() {
                if let Some(answer) = query()? {
                    return Ok(answer);
                }
            }
            Err(Error::Cancelled)
        })
    }

    fn reveal(&self, saved: &SavedReplay) -> Result<Task<()>> {
        let folder = saved.path.parent().unwrap_or(&self.folder).to_owned();
        spawn("file manager", move |_| {
            // The library's own error is a command line and an exit status, which tell a player nothing.
            let place = format!("the GIF is in {}", folder.display());
            open::that(&folder).map_err(|error| Error::NoFileManager {
                source: io::Error::new(error.kind(), place),
            })
        })
    }

    #[cfg(not(any(target_os = "android", target_os = "ios")))]
    fn can_copy(&self) -> bool {
        true
    }

    #[cfg(not(any(target_os = "android", target_os = "ios")))]
    fn copy(&mut self, saved: &SavedReplay) -> Result<(), String> {
        if !saved.path.exists() {
            return Err("the file has been moved or deleted".into());
        }
        let clipboard = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok);
        let copied =
            clipboard.and_then(|it| self.clipboard.insert(it).set().file_list(&[&saved.path]));
        copied.map_err(|_| "the clipboard cannot be reached".into())
    }

    fn reveal_label(&self) -> Label {
        Label::OpenFolder
    }

    fn print(&self, text: &str) -> bool {
        writeln!(io::stderr(), "gifreplay: {text}").is_ok()
    }

    fn needs_polling(&self) -> bool {
        false
    }
}

impl Work<SavedReplay> for Option<Saving> {
    fn poll(&mut self) -> Option<Result<SavedReplay>> {
        self.as_ref()?.is_finished().then(|| self.wait())
    }

    fn wait(&mut self) -> Result<SavedReplay> {
        let saved = self.take().ok_or(Error::Cancelled)?.wait()?;
        let (path, summary) = (saved.path().into(), saved.summary().clone());
        Ok(SavedReplay { path, summary, gif: [].into() })
    }

    fn progress(&self) -> f32 {
        self.as_ref().map_or(1.0, Saving::progress)
    }

    fn cancel(&mut self) {
        self.iter().for_each(Saving::cancel);
    }
}

struct Background<T> {
    task: &'static str,
    thread: Option<JoinHandle<Result<T>>>,
    _interest: Arc<()>,
}

/// `work` is given a way to ask whether the task still exists.
fn spawn<T: Send + 'static>(
    task: &'static str,
    work: impl FnOnce(&dyn Fn() -> bool) -> Result<T> + Send + 'static,
) -> Result<Task<T>> {
    let interest = Arc::new(());
    let watch = Arc::downgrade(&interest);
    let work = move || work(&|| watch.strong_count() > 0);
    match thread::Builder::new().name(format!("gifreplay-{task}")).spawn(work) {
        Ok(thread) => Ok(Box::new(Background { task, thread: Some(thread), _interest: interest })),
        Err(error) => Err(Error::WorkerStopped { task, reason: error.to_string() }),
    }
}

impl<T: Send> Work<T> for Background<T> {
    fn poll(&mut self) -> Option<Result<T>> {
        self.thread.as_ref()?.is_finished().then(|| self.wait())
    }

    fn wait(&mut self) -> Result<T> {
        let panicked = |_| Error::WorkerStopped { task: self.task, reason: "it panicked".into() };
        self.thread.take().ok_or(Error::Cancelled)?.join().map_err(panicked)?
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../../../docs/settings.md")]
struct Manual;
