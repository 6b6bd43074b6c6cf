//! Instant replay on a desktop: its folders, its settings file, and its clipboard.

mod encoding;
mod report;

use std::{
    any::Any,
    env,
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{self, Path, PathBuf},
};

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

pub use self::report::Reporter;
use self::{
    encoding::Encoding,
    report::{Reports, timestamp, without_folder},
};
use super::{
    controller::InstantReplay, events::SavedReplay, options::ReplayOptions, platform::Platform,
    strings::Label, work::Steps,
};
use crate::{
    Destination, PendingFile,
    error::{Error, Result},
    export::Draft,
    safe_file_name,
    save::{steps_of_save, strays},
};

/// Far more than any settings file, and little enough to read at once.
const MAX_SETTINGS_BYTES: u64 = 100_000;

impl InstantReplay {
    /// Starts an instant replay that saves to files on background threads, and loads the player's settings.
    ///
    /// Fails if an option is invalid. A broken settings file is only a
    /// [`ReplayEvent::Warning`](crate::ReplayEvent::Warning).
    pub fn new(mut options: ReplayOptions) -> Result<Self> {
        let name = safe_file_name(options.project_name.get_or_insert_with(program_name));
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
        let desktop = Desktop { folder, settings_file, ..Desktop::default() };
        let (recorder, recipe) = options.start()?;
        let reports = options.save_on_panic.then(|| {
            Reports::start(desktop.folder.join("crashes"), &options, &recorder, recipe.clone())
        });
        let (folder, settings_file) = (desktop.folder.clone(), desktop.settings_file.clone());
        let depth = options.file_name.matches(['/', '\\']).count();
        let mut replay = Self::on_platform(options, recorder, recipe, Box::new(desktop));
        replay.reports = reports.map(|reports| Box::new(reports) as _);
        replay.sweeping = Some(replay.errands.start_file(Box::new(move |_| {
            // Reports are two levels down.
            strays::sweep(&folder, depth.max(2));
            settings_file.parent().inspect(|folder| strays::sweep(folder, 0));
            Ok(Some(()))
        })));
        Ok(replay)
    }

    /// What makes bug reports from other threads and from a crash handler, if
    /// [they are on](ReplayOptions::save_on_panic).
    pub fn reporter(&self) -> Option<&Reporter> {
        let reports: &dyn Any = self.reports.as_deref()?;
        reports.downcast_ref::<Reports>().map(|reports| &reports.reporter)
    }
}

fn program_name() -> String {
    let program = env::current_exe().unwrap_or_default();
    program.file_stem().map_or("game".into(), |stem| stem.to_string_lossy().into())
}

fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).map_err(|source| Error::File { path: path.into(), source })
}

fn show_folder(folder: PathBuf) -> Steps<()> {
    Box::new(move |_| {
        // Before the first save there is none.
        fs::create_dir_all(&folder)
            .map_err(|source| Error::File { path: folder.clone(), source })?;
        open::that_detached(&folder).map(Some).map_err(|error| {
            // The cause is a command line or an exit status, which tell a player nothing.
            let place = format!("the file is in {}", folder.display());
            Error::NoFileManager { source: io::Error::new(error.kind(), place) }
        })
    })
}

#[derive(Default)]
struct Desktop {
    folder: PathBuf,
    settings_file: PathBuf,
    /// Kept after a copy, since on Linux it is the program that copied which answers each paste.
    #[cfg(not(any(target_os = "android", target_os = "ios")))]
    clipboard: Option<arboard::Clipboard>,
}

impl Desktop {
    fn settings_bytes(&self) -> io::Result<Option<Vec<u8>>> {
        let file = match File::open(&self.settings_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let mut bytes = Vec::new();
        if file.take(MAX_SETTINGS_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_SETTINGS_BYTES {
            return Err(io::Error::other(format!("it is over {MAX_SETTINGS_BYTES} bytes")));
        }
        Ok(Some(bytes))
    }
}

impl Platform for Desktop {
    fn timestamp(&self) -> String {
        timestamp()
    }

    fn settings_name(&self) -> String {
        self.settings_file.display().to_string()
    }

    fn load_settings(&self) -> io::Result<Option<String>> {
        Ok(self.settings_bytes()?.map(|bytes| Encoding::decode(&bytes).1))
    }

    fn store_settings(&self, text: &str) -> Result<(), String> {
        let store = || {
            let destination = Destination::from(&self.settings_file).overwrite(true);
            let mut file = PendingFile::create(destination)?;
            let path = self.settings_file.clone();
            let written = self.settings_bytes().and_then(|old| {
                file.write_all(&Encoding::decode(&old.unwrap_or_default()).0.encode(text))
            });
            written.map_err(|source| Error::File { path, source })?;
            if let Ok(old) = fs::metadata(&self.settings_file) {
                // A disk that has no permissions may refuse them.
                let _ = fs::set_permissions(file.temporary_path(), old.permissions());
            }
            file.commit()
        };
        store().map(drop).map_err(|error| error.to_string())
    }

    fn save(&self, draft: Draft, name: PathBuf) -> Steps<SavedReplay> {
        let mut step = steps_of_save(draft, self.folder.join(name).into());
        Box::new(move |progress| {
            Ok(step(progress)?.map(|saved| SavedReplay {
                path: saved.path().into(),
                summary: saved.summary().clone(),
                gif: [].into(),
            }))
        })
    }

    fn reveal(&self, saved: &SavedReplay) -> Steps<()> {
        show_folder(saved.path.parent().unwrap_or(&self.folder).to_owned())
    }

    fn has_folder(&self) -> bool {
        true
    }

    fn open_folder(&self) -> Steps<()> {
        show_folder(self.folder.clone())
    }

    fn in_public(&self, text: String) -> String {
        let text = without_folder(&text, &env::home_dir().unwrap_or_default(), "~");
        // A folder outside the home may have the user's name too, as a drive under /media has.
        let outside = [self.folder.parent(), self.settings_file.parent()].into_iter().flatten();
        outside.fold(text, |text, folder| without_folder(&text, folder, "…"))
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
        let copied = clipboard.and_then(|clipboard| {
            let clipboard = self.clipboard.insert(clipboard);
            // On Windows a list of files is added to whatever is there, which a paste may then prefer.
            if cfg!(windows) {
                clipboard.clear()?;
            }
            clipboard.set().file_list(&[&saved.path])
        });
        copied.map_err(|_| "the clipboard cannot be reached".into())
    }

    fn reveal_label(&self) -> Label {
        Label::OpenFolder
    }

    fn print(&self, text: &str) -> bool {
        writeln!(io::stderr(), "gifreplay: {text}").is_ok()
    }

    fn has_threads(&self) -> bool {
        true
    }
}
