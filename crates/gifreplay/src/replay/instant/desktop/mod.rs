//! Instant replay on a desktop: its folders, its settings file and its threads.

mod panic;
mod tasks;

use std::{
    env,
    fs::File,
    io::{self, ErrorKind, Read, Write},
    path::{self, Path, PathBuf},
    sync::Arc,
};

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

use crate::{
    Clip, Destination, GifOptions, InstantReplay, Label, PendingFile, ReplayOptions, SavedReplay,
    error::{Error, Result},
    replay::instant::{
        file_name::safe_name,
        platform::{Platform, Task},
    },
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
        let desktop = Desktop { folder: folder.clone(), settings_file };
        let replay = Self::on_platform(options, Box::new(desktop))?;
        if let Some(last) = on_panic {
            let (buffer, recipe) =
                (replay.recorder().snapshot_handle(), Arc::downgrade(&replay.recipe));
            panic::install(panic::LastSeconds { buffer, recipe, folder, last });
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

struct Desktop {
    folder: PathBuf,
    settings_file: PathBuf,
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

    fn estimate(&self, clip: Clip, options: GifOptions) -> Result<Task<u64>> {
        tasks::spawn("estimate", move |is_wanted| {
            let mut estimate = clip.estimate(&options)?;
            while is_wanted() {
                if let Some(bytes) = estimate.step()? {
                    return Ok(bytes);
                }
            }
            Err(Error::Cancelled)
        })
    }

    fn reveal(&self, saved: &SavedReplay) -> Result<Task<()>> {
        let folder = saved.path.parent().unwrap_or(&self.folder).to_owned();
        tasks::spawn("file manager", move |_| {
            open::that(&folder).map_err(|source| Error::NoFileManager { source })
        })
    }

    fn reveal_label(&self) -> Label {
        Label::OpenFolder
    }

    fn needs_polling(&self) -> bool {
        false
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../../../docs/settings.md")]
struct Manual;
