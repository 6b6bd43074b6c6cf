//! What is in a report, and its writing.

use std::{
    collections::VecDeque,
    env::consts::{ARCH, OS},
    fmt::Display,
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use super::{
    limit::{self, FILES_HEADING, TEXT_NAME},
    privacy::anonymous,
};
use crate::{
    PendingFile, Preset, Recorder,
    error::{Error, Result},
    lock::lock,
    recorder::snapshot::SnapshotHandle,
    replay::instant::{
        options::{Attachment, ReplayOptions},
        recipe::Recipe,
    },
    safe_file_name,
};

const CLIP_NAME: &str = "clip.gif";
const LOG_NAME: &str = "log.txt";
const LOG_BYTES: usize = 200_000;
/// A failed assertion can print a whole level.
const LONGEST_REASON: usize = 2000;

/// Where a report's parts come from.
pub(super) struct Sources {
    folder: PathBuf,
    buffer: SnapshotHandle,
    last: Duration,
    recipe: Arc<Mutex<Recipe>>,
    versions: Vec<(String, String)>,
    log_file: Option<PathBuf>,
    log: Mutex<VecDeque<u8>>,
    attachments: Mutex<Vec<Attachment>>,
}

/// What must be noted before the game goes on.
pub(super) struct Moment {
    reason: String,
    has_clip: bool,
    recipe: Recipe,
    is_hurried: bool,
}

impl Moment {
    pub fn hurried(self) -> Self {
        Self { is_hurried: true, ..self }
    }
}

impl Sources {
    pub fn new(
        folder: PathBuf,
        options: &ReplayOptions,
        recorder: &Recorder,
        recipe: Arc<Mutex<Recipe>>,
    ) -> Self {
        let system = format!("{OS} {} on {ARCH}", system_version());
        let ours =
            [("gifreplay".into(), env!("CARGO_PKG_VERSION").into()), ("System".into(), system)];
        let sources = Self {
            folder,
            buffer: recorder.snapshot_handle(),
            last: options.quick_save,
            recipe,
            versions: options.versions.iter().cloned().chain(ours).collect(),
            log_file: options.log_file.clone(),
            log: Mutex::default(),
            attachments: Mutex::default(),
        };
        options.attachments.iter().for_each(|attachment| sources.attach(attachment.clone()));
        sources
    }

    pub fn attach(&self, attachment: Attachment) {
        let mut name = safe_file_name(&attachment.name);
        if [TEXT_NAME, CLIP_NAME, LOG_NAME].iter().any(|ours| ours.eq_ignore_ascii_case(&name)) {
            name.insert_str(0, "game-");
        }
        let mut attachments = lock(&self.attachments);
        attachments.retain(|known| known.name != name);
        attachments.push(Attachment { name, ..attachment });
    }

    pub fn log(&self, text: &str) {
        let mut log = lock(&self.log);
        log.extend(&text.as_bytes()[text.len().saturating_sub(LOG_BYTES)..]);
        let excess = log.len().saturating_sub(LOG_BYTES);
        log.drain(..excess);
    }

    pub fn has_frames(&self) -> bool {
        self.buffer.has_frames()
    }

    pub fn moment(&self, reason: String, has_clip: bool) -> Moment {
        Moment { reason, has_clip, recipe: lock(&self.recipe).clone(), is_hurried: false }
    }

    /// Writes a report, and gives its folder.
    pub fn write(&self, moment: Moment) -> Result<PathBuf> {
        let written = self.write_files(moment);
        match &written {
            Ok(folder) => {
                print(format_args!("saved a bug report to {}", folder.display()));
                limit::remove_old_reports(&self.folder, folder);
            }
            Err(error) => print(format_args!("could not save a bug report: {error}")),
        }
        written
    }

    /// The text comes first, in case a crash's time runs out. A part that fails does not stop the others.
    fn write_files(&self, moment: Moment) -> Result<PathBuf> {
        let clip = self.buffer.clip().filter(|clip| moment.has_clip && !clip.is_empty());
        let log = self.end_of_log().transpose();
        let attachments = lock(&self.attachments).clone();
        let names = [clip.as_ref().map(|_| CLIP_NAME), log.as_ref().map(|_| LOG_NAME)];
        let names = names.into_iter().flatten().chain(attachments.iter().map(|file| &*file.name));

        let timestamp = limit::timestamp();
        let recipe = moment.recipe.with_values(anonymous);
        let reason: String = anonymous(&moment.reason).chars().take(LONGEST_REASON).collect();
        let variables = lines(recipe.variables());
        let versions = anonymous(&lines(self.versions.iter().map(|(name, value)| (name, value))));
        let names: String = names.map(|name| format!("{name}\n")).collect();
        let text = format!(
            "{reason}\n\nTime: {timestamp}\n\nVariables:\n{variables}\nVersions:\n{versions}{FILES_HEADING}{names}"
        );
        let folder = new_folder(&self.folder, &timestamp)?;
        write(&folder.join(TEXT_NAME), Ok(text.into()))?;

        let saving = clip.map(|clip| {
            let options = recipe.options(&timestamp, false);
            let options = if moment.is_hurried { options.preset(Preset::Fast) } else { options };
            let options = options.with_postscript(&format!("{reason}\n\n{}", variables.trim_end()));
            clip.last(self.last).at_default_size(false).save(folder.join(CLIP_NAME), options)
        });
        let attached = attachments.iter().map(|file| (&*file.name, (file.read)()));
        for (name, bytes) in log.map(|log| (LOG_NAME, log)).into_iter().chain(attached) {
            if let Err(error) = write(&folder.join(name), bytes) {
                print(format_args!("could not attach {name}: {error}"));
            }
        }
        if let Some(Err(error)) = saving.map(|saving| saving.wait()) {
            print(format_args!("could not save the last seconds: {error}"));
        }
        Ok(folder)
    }

    fn end_of_log(&self) -> io::Result<Option<Vec<u8>>> {
        let mut end = Vec::from(lock(&self.log).clone());
        if let Some(path) = self.log_file.as_ref().filter(|_| end.is_empty()) {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_BYTES as u64)))?;
            file.take(LOG_BYTES as u64).read_to_end(&mut end)?;
        }
        // A cut line may begin in the middle of the user's name, where that would not be found.
        let first_break = end.iter().position(|&byte| byte == b'\n');
        let start = first_break.filter(|_| end.len() == LOG_BYTES).map_or(0, |at| at + 1);
        let text = anonymous(&String::from_utf8_lossy(&end[start..]));
        Ok((!text.is_empty()).then(|| text.into()))
    }
}

fn lines<'a>(pairs: impl Iterator<Item = (&'a String, &'a String)>) -> String {
    pairs.map(|(name, value)| format!("{name} = {value}\n")).collect()
}

#[cfg(unix)]
fn system_version() -> String {
    rustix::system::uname().release().to_string_lossy().into()
}

#[cfg(windows)]
fn system_version() -> String {
    let version = windows_version::OsVersion::current();
    format!("{}.{}.{}", version.major, version.minor, version.build)
}

fn new_folder(parent: &Path, name: &str) -> Result<PathBuf> {
    let failed = |source| Error::File { path: parent.into(), source };
    fs::create_dir_all(parent).map_err(failed)?;
    let (mut folder, mut number) = (parent.join(name), 1);
    loop {
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|()| folder).map_err(failed),
        }
        folder = parent.join(format!("{name}-{number}"));
    }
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
