//! The developer's settings.

use std::{
    fmt, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::strings::Strings;
use crate::{GifOptions, RecorderBuilder, SizeCap, replay::editor::GameCap};

/// What the game's developer chooses about an [`InstantReplay`](super::InstantReplay), which checks it when it
/// starts.
///
/// ```
/// use gifreplay::{GifOptions, Recorder, ReplayOptions};
///
/// let options = ReplayOptions::default()
///     .project_name("Comet Run")
///     .recorder(Recorder::builder().seconds(20))
///     .gif(GifOptions::default().comment("{project_name}, level {level}"))
///     .file_name("level {level}/{timestamp}")
///     .variable("level", "1")
///     .save_on_panic(true);
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(
    any(not(feature = "native"), target_family = "wasm"),
    expect(dead_code, reason = "only a desktop has folders and a panic hook")
)]
pub struct ReplayOptions {
    pub(crate) project_name: Option<String>,
    pub(crate) recorder: RecorderBuilder,
    pub(crate) recording: bool,
    pub(crate) gif: GifOptions,
    #[cfg(feature = "video")]
    pub(crate) video: Option<crate::format::Format>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) settings_file: Option<PathBuf>,
    pub(crate) file_name: String,
    pub(crate) variables: Vec<(String, String)>,
    pub(crate) quick_save: Duration,
    pub(crate) save_on_panic: bool,
    pub(crate) versions: Vec<(String, String)>,
    pub(crate) log_file: Option<PathBuf>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) strings: Strings,
    pub(crate) size_caps: Vec<(String, GameCap)>,
    pub(crate) sites: Vec<SizeCap>,
    pub(crate) button: Option<String>,
}

/// A file for a bug report.
#[derive(Clone)]
#[cfg_attr(
    any(not(feature = "native"), target_family = "wasm"),
    expect(dead_code, reason = "only a desktop has a panic hook")
)]
pub(crate) struct Attachment {
    pub name: String,
    pub read: Arc<ReadAttachment>,
}

type ReadAttachment = dyn Fn() -> io::Result<Vec<u8>> + Send + Sync;

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Attachment").field(&self.name).finish()
    }
}

impl Default for ReplayOptions {
    fn default() -> Self {
        Self {
            project_name: None,
            recorder: RecorderBuilder::default(),
            recording: true,
            gif: GifOptions::default(),
            #[cfg(feature = "video")]
            video: None,
            folder: None,
            settings_file: None,
            file_name: "{project_name}-{timestamp}".into(),
            variables: Vec::new(),
            quick_save: Duration::from_secs(8),
            save_on_panic: false,
            versions: Vec::new(),
            log_file: None,
            attachments: Vec::new(),
            strings: Strings::default(),
            size_caps: Vec::new(),
            sites: SizeCap::ALL.into(),
            button: None,
        }
    }
}

impl ReplayOptions {
    /// Names the game's folders, and sets `{project_name}`. The default is the program's file name,
    /// or "replay" under a [`ReplayHost`](super::ReplayHost).
    pub fn project_name(self, name: impl Into<String>) -> Self {
        Self { project_name: Some(name.into()), ..self }
    }

    /// Sets the history's length and size, and the rate and budget until the player changes them.
    pub fn recorder(self, recorder: RecorderBuilder) -> Self {
        Self { recorder, ..self }
    }

    /// Whether the game is recorded until the player says otherwise. It is by default.
    pub fn recording(self, recording: bool) -> Self {
        Self { recording, ..self }
    }

    /// Sets every GIF's quality, watermark and comment. The comment may use
    /// `{project_name}`, `{timestamp}` and [variables](Self::variable).
    pub fn gif(self, gif: GifOptions) -> Self {
        Self { gif, ..self }
    }

    /// Lets the player choose between a GIF and a video in this format, such as
    /// `gifreplay_video::Mp4`, and records [for video](RecorderBuilder::for_video). A later call to
    /// [`recorder`](Self::recorder) replaces those settings.
    ///
    /// A video takes the watermark, comment and quality that [`gif`](Self::gif) sets. Its sound comes
    /// from [`Recorder::sound_input`]. GIFs start at 640 pixels wide.
    #[cfg(feature = "video")]
    pub fn video(self, format: crate::format::Format) -> Self {
        Self { video: Some(format), recorder: self.recorder.for_video(), ..self }
    }

    /// Sets where GIFs go. The default is `replays` in the game's user data folder.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().into()), ..self }
    }

    /// Sets where the player's settings are kept. The default is `gifreplay.toml` in the game's
    /// config folder.
    pub fn settings_file(self, path: impl AsRef<Path>) -> Self {
        Self { settings_file: Some(path.as_ref().into()), ..self }
    }

    /// Sets the template of a GIF's name. The default is `{project_name}-{timestamp}`.
    ///
    /// It may also use any [`variable`](Self::variable), and the format's extension is added. A `/`
    /// in the template makes a subfolder. In a value it becomes `_`, as does anything else that some
    /// system forbids in a name, so no value can move a file out of its folder.
    pub fn file_name(self, template: impl Into<String>) -> Self {
        Self { file_name: template.into(), ..self }
    }

    /// Declares a variable for the file name and the comment, with its first value. Change it with
    /// [`InstantReplay::set_variable`](super::InstantReplay::set_variable).
    pub fn variable(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Sets how much a quick save or a bug report keeps, and what the overlay's handles start on. The
    /// default is 8 seconds.
    pub fn quick_save(self, last: Duration) -> Self {
        Self { quick_save: last, ..self }
    }

    /// Turns bug reports on. One is then made for a panic on any thread, for the report key, and
    /// [on a call](super::InstantReplay::report_bug). Off by default, and of no effect under a
    /// [`ReplayHost`](super::ReplayHost).
    pub fn save_on_panic(self, save_on_panic: bool) -> Self {
        Self { save_on_panic, ..self }
    }

    /// Adds a line to each [bug report](Self::save_on_panic)'s versions, such as the game's or the engine's.
    pub fn version(mut self, name: impl Into<String>, version: impl Into<String>) -> Self {
        self.versions.push((name.into(), version.into()));
        self
    }

    /// Adds the last 200 KB of this file to each bug report, without the user's name and home folder.
    pub fn log_file(self, path: impl AsRef<Path>) -> Self {
        Self { log_file: Some(path.as_ref().into()), ..self }
    }

    /// Adds a file to each bug report, such as the game's save or its input tape, as it is.
    ///
    /// `read` runs on another thread, just after the panic. Under `panic = "abort"` the panicking
    /// thread never lets go of its locks, so `read` should not wait for one.
    pub fn attach(
        mut self,
        name: impl Into<String>,
        read: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        self.attachments.push(Attachment { name: name.into(), read: Arc::new(read) });
        self
    }

    /// Offers the player a size cap of the game's own, such as its forum's, ahead of the sites'.
    pub fn size_cap(mut self, name: impl Into<String>, max_bytes: u64) -> Self {
        self.size_caps.push((name.into(), (max_bytes, None)));
        self
    }

    /// Like [`size_cap`](Self::size_cap), for a place that also wants a width and a height.
    pub fn site(mut self, name: impl Into<String>, max_bytes: u64, size: (u32, u32)) -> Self {
        self.size_caps.push((name.into(), (max_bytes, Some(size))));
        self
    }

    /// Offers only these of the built-in sites, in this order.
    pub fn sites(self, sites: &[SizeCap]) -> Self {
        Self { sites: sites.into(), ..self }
    }

    /// Adds a button with this text, such as "Upload", for a GIF that the overlay has saved. A press
    /// gives [`ReplayEvent::ButtonPressed`](super::ReplayEvent::ButtonPressed).
    pub fn button(self, text: impl Into<String>) -> Self {
        Self { button: Some(text.into()), ..self }
    }

    /// Replaces the words that the player sees.
    pub fn strings(self, strings: Strings) -> Self {
        Self { strings, ..self }
    }
}
