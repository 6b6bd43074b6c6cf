//! Instant replay on a desktop: its folders, its settings file, its clipboard and its threads.

mod crash;
mod panic;

use std::{
    env,
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{self, Path, PathBuf},
    sync::{Arc, Mutex},
};

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

use self::crash::CrashReporter;
use super::{
    controller::InstantReplay,
    options::ReplayOptions,
    platform::{Answer, Platform, Query, Task, Work},
    recipe::safe_name,
    reports::SavedReplay,
    strings::Label,
    threads::Threads,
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
        let mut desktop = Desktop { folder, settings_file, ..Desktop::default() };
        let (recorder, recipe) = options.start()?;
        if options.save_on_panic {
            let reporter = desktop.crash_reporter.insert(Arc::new(CrashReporter {
                buffer: recorder.snapshot_handle(),
                recipe: recipe.clone(),
                folder: desktop.folder.join("crashes"),
                last: options.quick_save,
                attachments: options.attachments.clone(),
                recent: Mutex::default(),
            }));
            panic::watch(reporter);
        }
        Ok(Self::on_platform(options, recorder, recipe, Box::new(desktop)))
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
    threads: Threads,
    /// The panic hook reports crashes for as long as this lives.
    crash_reporter: Option<Arc<CrashReporter>>,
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
            if let Ok(old) = fs::metadata(&self.settings_file) {
                // A disk that has no permissions may refuse them.
                let _ = fs::set_permissions(file.temporary_path(), old.permissions());
            }
            file.commit()
        };
        store().map(drop).map_err(|error| error.to_string())
    }

    fn save(&self, clip: Clip, name: PathBuf, options: GifOptions) -> Result<Task<SavedReplay>> {
        Ok(Box::new(Some(clip.save(self.folder.join(name), options))))
    }

    fn ask(&self, query: Query) -> Result<Task<Answer>> {
        self.threads.ask(query)
    }

    fn reveal(&self, saved: &SavedReplay) -> Result<Task<()>> {
        let folder = saved.path.parent().unwrap_or(&self.folder).to_owned();
        self.threads.spawn("file manager", move |_| {
            open::that_detached(&folder).map_err(|error| {
                // The cause is a command line or an exit status, which tell a player nothing.
                let place = format!("the file is in {}", folder.display());
                Error::NoFileManager { source: io::Error::new(error.kind(), place) }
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

    fn finish(&self) {
        if self.crash_reporter.is_some() {
            panic::wait_for_reports();
        }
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

#[cfg(doctest)]
#[doc = include_str!("../../../../../../docs/settings.md")]
struct Manual;
