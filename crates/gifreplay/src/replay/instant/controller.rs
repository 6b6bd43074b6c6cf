//! Instant replay: a recorder, its saves, the player's settings, and what the player is told.

use std::{
    fmt::{self, Display},
    mem,
    ops::Range,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use super::{
    events::{EndedReport, Notice, ReplayEvent, SavedReplay},
    host::{Hosted, ReplayHost},
    options::ReplayOptions,
    platform::{BugReports, Platform},
    recipe::Recipe,
    saves::{Asker, Saves},
    session::Session,
    strings::{Label, Strings},
    work::{Work, Workshop},
};
use crate::{
    Clip, GifOptions, PlayerSettings, Recorder, SizeCap,
    error::{Error, Result},
    export::Draft,
    front_end::{Caveat, Editor, EditorPhase, GameCap, KeptChoices},
    lock::lock,
};

/// Each quick save that waits keeps its frames outside the budget.
const MAX_QUICK_SAVES: usize = 8;
const TOAST_TIME: Duration = Duration::from_secs(4);
const ERROR_TOAST_TIME: Duration = Duration::from_secs(10);
/// A loading screen's one long frame must not use up a toast before it is drawn.
const LONGEST_TOAST_STEP: Duration = Duration::from_millis(250);
/// A shorter recording says too little about the build's speed.
const SHORTEST_SLIDESHOW: Duration = Duration::from_secs(2);
const SLOW_BUILD_CURE: &str = "\
An unoptimised build is the usual cause. Run with --release, or add this to Cargo.toml:

[profile.dev]
opt-level = 1

[profile.dev.package.\"*\"]
opt-level = 3
";

/// Instant replay as a player meets it, for any engine: a [`Recorder`], the trim overlay's state,
/// the player's settings, and saves in the background. A front end only draws it.
///
/// Each frame, give the [recorder](Self::recorder_mut) the game's picture, pass on the player's
/// input, call [`update`](Self::update), and then draw the [`editor`](Self::editor) and the
/// [`notice`](Self::notice). Dropping it finishes its saves.
///
/// ```
/// use std::time::Duration;
/// use gifreplay::{Frame, InstantReplay, ReplayEvent, ReplayOptions};
///
/// let options = ReplayOptions::default().project_name("Comet Run");
/// # let home = tempfile::tempdir()?;
/// # let options = options.folder(&home).settings_file(home.path().join("settings.toml"));
/// let mut replay = InstantReplay::new(options)?;
/// # let (pixels, now, elapsed) = ([0; 64 * 36 * 4], Duration::ZERO, Duration::ZERO);
/// # let key_was_pressed = true;
/// // Every frame:
/// replay.recorder_mut().push(Frame::rgba(&pixels, 64, 36)?, now)?;
/// if key_was_pressed {
///     replay.quick_save();
/// }
/// for event in replay.update(elapsed) {
///     if let ReplayEvent::Saved(saved) = event {
///         println!("{}", saved.path().display());
///     }
/// }
/// # Ok::<(), gifreplay::Error>(())
/// ```
pub struct InstantReplay {
    pub(super) recorder: Recorder,
    pub(super) platform: Box<dyn Platform>,
    pub(super) reports: Option<Box<dyn BugReports>>,
    pub(super) recipe: Arc<Mutex<Recipe>>,
    pub(super) settings: PlayerSettings,
    /// The game's own, which hold until the player picks others. They have a length.
    pub(super) games_settings: PlayerSettings,
    pub(super) strings: Strings,
    pub(super) quick_save: Duration,
    pub(super) size_caps: Vec<(String, GameCap)>,
    pub(super) sites: Vec<SizeCap>,
    pub(super) button: Option<String>,
    /// It is there while the overlay is open.
    pub(super) session: Option<Session>,
    /// The player's choices when the overlay last closed.
    pub(super) choices: KeptChoices,
    /// Its trim then, with the recorder's latest capture, which tells whether that still applies.
    pub(super) trim: Option<(Duration, Range<Duration>)>,
    /// How much longer a press is taken for the second half of a double click on Close.
    pub(super) pointer_guard: Duration,
    /// The size of the game's window in pixels, or zeros.
    pub(super) window: (u32, u32),
    pub(super) saves: Saves,
    pub(super) revealing: Option<Work<()>>,
    /// The removal of files that an earlier run left half written.
    pub(super) sweeping: Option<Work<()>>,
    /// After the work that they do, since dropping that cancels it and dropping these waits for it.
    pub(super) queries: Workshop,
    pub(super) errands: Workshop,
    pub(super) events: Vec<ReplayEvent>,
    /// With the time that it has left.
    pub(super) toast: Option<(Notice, Duration)>,
    /// What the game last gave to `set_paused`.
    pub(super) is_paused: bool,
    /// Whether the recorder's pause is ours to end, rather than the game's.
    pub(super) holds_pause: bool,
    last_report: String,
    told_of_slow_build: bool,
}

impl InstantReplay {
    /// Starts an instant replay that uses no file or clock, and gives finished files and the player's
    /// settings to `host`. Unless that [has threads](ReplayHost::has_threads), it packs each frame as it is
    /// pushed, and encodes a little in each [`update`](Self::update).
    ///
    /// Fails if an option is invalid. Broken settings are only a [`ReplayEvent::Warning`].
    pub fn with_host(mut options: ReplayOptions, host: impl ReplayHost) -> Result<Self> {
        let platform = Hosted(Arc::new(host));
        if !platform.has_threads() {
            options.recorder.has_thread = false;
            options.gif = options.gif.threads(1);
        }
        let (recorder, recipe) = options.start()?;
        Ok(Self::on_platform(options, recorder, recipe, Box::new(platform)))
    }

    pub(super) fn on_platform(
        options: ReplayOptions,
        recorder: Recorder,
        recipe: Arc<Mutex<Recipe>>,
        platform: Box<dyn Platform>,
    ) -> Self {
        let (fps, budget_bytes) = (recorder.fps(), recorder.budget_bytes());
        let has_threads = platform.has_threads();
        let settings =
            PlayerSettings { enabled: options.recording, fps, budget_bytes, seconds: None };
        let mut replay = Self {
            settings,
            games_settings: PlayerSettings { seconds: Some(recorder.seconds()), ..settings },
            recorder,
            platform,
            reports: None,
            recipe,
            strings: options.strings,
            quick_save: options.quick_save,
            size_caps: options.size_caps,
            sites: options.sites,
            button: options.button,
            session: None,
            choices: KeptChoices::default(),
            trim: None,
            pointer_guard: Duration::ZERO,
            window: (0, 0),
            saves: Saves::new(has_threads),
            revealing: None,
            sweeping: None,
            queries: Workshop::new("estimate", has_threads),
            errands: Workshop::new("errand", has_threads),
            events: Vec::new(),
            toast: None,
            is_paused: false,
            holds_pause: false,
            last_report: String::new(),
            told_of_slow_build: false,
        };
        replay.load_settings();
        replay.pause_or_resume();
        replay
    }

    /// The recorder.
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// The recorder, to give it frames and markers. It is paused while the overlay is open, and
    /// while the player has recording off.
    pub fn recorder_mut(&mut self) -> &mut Recorder {
        &mut self.recorder
    }

    /// The words that the player sees.
    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    /// Replaces those words, as when the player picks another language.
    pub fn set_strings(&mut self, strings: Strings) {
        self.strings = strings;
    }

    /// Stops recording during the game's own menus, or starts again. Unlike a pause of the recorder
    /// itself, this holds whatever the overlay and the player's settings do meanwhile.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.pause_or_resume();
    }

    /// Whether the overlay is open.
    pub fn is_open(&self) -> bool {
        self.session.is_some()
    }

    /// Changes a [variable](ReplayOptions::variable) for the saves to come.
    pub fn set_variable(&mut self, name: impl Into<String>, value: impl Into<String>) {
        // A conversion may panic, and the panic hook takes this lock.
        let (name, value) = (name.into(), value.into());
        if lock(&self.recipe).set_variable(name, value) {
            // The draft has the old value in its name and its comment.
            self.session.iter_mut().for_each(Session::discard_draft);
        }
    }

    /// Saves the [last seconds](ReplayOptions::quick_save) with no overlay, in the format, size,
    /// rate and cap that the player last chose there.
    ///
    /// Each call gives a file, in turn. If eight are still unfinished, it fails and tells the player.
    pub fn quick_save(&mut self) {
        if self.saves.count(Asker::QuickSave) >= MAX_QUICK_SAVES {
            return self.fail_save(Asker::QuickSave, self.strings.get(Label::TooManySaves).into());
        }
        let clip = self.recorder.clip().last(self.quick_save);
        let choices = self.editor().map_or(self.choices, Editor::choices);
        let selection = self.editor_of(&clip, choices.without_edits()).selection();
        self.check_for_slow_build(&clip);
        self.save_selection(Asker::QuickSave, &clip, &selection);
    }

    /// Saves a clip under the configured folder, name and options, [at its default
    /// size](Clip::at_default_size). Saves run in turn, and each ends
    /// in one [`ReplayEvent::Saved`] or [`ReplayEvent::SaveFailed`].
    pub fn save(&mut self, clip: &Clip) {
        self.save_with(clip, false, None, |options| options);
    }

    /// Like [`save`](Self::save), as a video. It fails unless the game has
    /// [enabled video](ReplayOptions::video).
    #[cfg(feature = "video")]
    pub fn save_video(&mut self, clip: &Clip) {
        self.save_with(clip, true, None, |options| options);
    }

    /// Like [`save`](Self::save), with the options that `adjust` makes of the configured ones. A `path`
    /// takes the configured name's place, and counts from the replays folder.
    pub fn save_with(
        &mut self,
        clip: &Clip,
        is_video: bool,
        path: Option<PathBuf>,
        adjust: impl FnOnce(GifOptions) -> GifOptions,
    ) {
        if is_video && !lock(&self.recipe).has_video() {
            return self
                .end_save(Asker::Game, Err(Error::invalid("format", "video is not enabled")));
        }
        self.check_for_slow_build(clip);
        let (name, options) = self.name_and_options(is_video);
        let draft = Draft::new(clip.at_default_size(is_video), adjust(options));
        self.saves.push(Asker::Game, self.platform.save(draft, path.unwrap_or(name)));
    }

    /// Whether a save is running or waiting.
    pub fn is_saving(&self) -> bool {
        !self.saves.is_empty()
    }

    /// Whether [bug reports](ReplayOptions::save_on_panic) are on.
    pub fn makes_reports(&self) -> bool {
        self.reports.is_some()
    }

    /// Writes a bug report that begins with `reason`, in the background, and tells the player. It ends
    /// in [`ReplayEvent::Reported`]. Calls that are less than 2 s apart give one report.
    pub fn report_bug(&mut self, reason: &str) {
        match &self.reports {
            Some(reports) => reports.request(reason),
            None => self.warn_once(Label::SaveFailed, "bug reports are not turned on"),
        }
    }

    /// Tells the player why frames cannot be captured. The same cause is told only once in a row.
    pub fn report(&mut self, cause: &impl Display) {
        self.warn_once(Label::CaptureFailed, cause);
    }

    /// Under a [host](Self::with_host), encodes about one more frame and says whether there is more
    /// to do. Call it while the game's frame has time to spare. With threads it returns false.
    pub fn work(&mut self) -> bool {
        if let Some((asker, result)) = self.saves.poll() {
            self.end_save(asker, result);
        }
        !self.platform.has_threads() && self.is_saving()
    }

    /// Waits for every save, and returns what has happened. Dropping does the same, so this is for
    /// a game that wants the results, or that quits through [`std::process::exit`] on Windows.
    pub fn finish(&mut self) -> Vec<ReplayEvent> {
        while let Some((asker, result)) = self.saves.wait() {
            self.end_save(asker, result);
        }
        _ = self.sweeping.take().map(Work::wait);
        self.errands.finish();
        self.reports.iter().for_each(|reports| reports.finish());
        self.announce_reports();
        mem::take(&mut self.events)
    }

    /// The toast to show, whether or not the overlay is open: a quick save's progress, its result,
    /// or a warning. Draw it after the frame has been captured.
    pub fn notice(&self) -> Option<Notice> {
        let toast = self.toast.as_ref().map(|(notice, _)| notice.clone());
        match self.saves.progress() {
            _ if toast.as_ref().is_some_and(Notice::is_error) => toast,
            Some((asker, progress)) if asker != Asker::Overlay || !self.is_open() => {
                Some(self.strings.saving(progress))
            }
            _ => toast,
        }
    }

    pub(super) fn announce_reports(&mut self) {
        let ended = self.reports.as_ref().map(|reports| reports.take_ended());
        for EndedReport { folder, was_requested } in ended.unwrap_or_default() {
            match folder {
                Ok(folder) => {
                    if was_requested {
                        let name = folder.file_name().unwrap_or_default().display();
                        let place = format!("crashes/{name}");
                        let text = self.strings.get(Label::Reported);
                        self.toast(Notice::plain(text).with_detail(place, None));
                    }
                    self.events.push(ReplayEvent::Reported(folder));
                }
                Err(error) => self.warn(Label::SaveFailed, error),
            }
        }
    }

    pub(super) fn name_and_options(&self, is_video: bool) -> (PathBuf, GifOptions) {
        let (timestamp, recipe) = (self.platform.timestamp(), lock(&self.recipe));
        let options = recipe.options(&timestamp, is_video);
        (recipe.file_name(&timestamp, &options), options)
    }

    pub(super) fn end_save(&mut self, asker: Asker, result: Result<SavedReplay>) {
        let saved = match result {
            Ok(saved) => saved,
            Err(Error::Cancelled) => return,
            Err(Error::EmptyClip) => {
                return self.fail_save(asker, self.strings.get(Label::Empty).into());
            }
            Err(error) => return self.fail_save(asker, error.to_string()),
        };
        let mut session = self.session.as_mut().filter(|_| asker == Asker::Overlay);
        session.iter_mut().for_each(|session| session.editor.finish_save(Ok(())));
        match session.filter(|session| *session.editor.phase() == EditorPhase::Saved) {
            Some(session) => {
                session.saved = Some(saved.clone());
                let revision = session.editor.revision();
                session.editor.set_forecast(revision, saved.summary.forecast(), true);
            }
            None => self.toast(self.strings.saved(saved.file_name(), &saved.summary)),
        }
        self.events.push(ReplayEvent::Saved(saved));
    }

    fn fail_save(&mut self, asker: Asker, cause: String) {
        let shown = self.platform.in_public(cause.clone());
        match self.session.as_mut().filter(|_| asker == Asker::Overlay) {
            Some(session) => session.editor.finish_save(Err(shown)),
            None => self.toast(Notice::error(self.strings.fill(Label::SaveFailed, shown))),
        }
        self.events.push(ReplayEvent::SaveFailed(cause));
    }

    pub(super) fn warn(&mut self, label: Label, cause: impl Display) {
        let text = self.strings.fill(label, cause);
        self.toast(Notice::error(self.platform.in_public(text.clone())));
        self.events.push(ReplayEvent::Warning(text));
    }

    /// For a fault that may come again in every frame.
    pub(super) fn warn_once(&mut self, label: Label, cause: impl Display) {
        let cause = cause.to_string();
        if cause != self.last_report {
            self.warn(label, &cause);
            self.last_report = cause;
        }
    }

    pub(super) fn toast(&mut self, notice: Notice) {
        let time = if notice.is_error() { ERROR_TOAST_TIME } else { TOAST_TIME };
        self.toast = Some((notice, time));
    }

    pub(super) fn age_toast(&mut self, elapsed: Duration) {
        self.toast = self.toast.take().and_then(|(notice, left)| {
            Some((notice, left.checked_sub(elapsed.min(LONGEST_TOAST_STEP))?))
        });
    }

    /// Tells the developer, once, if a debug build has recorded too few frames.
    pub(super) fn check_for_slow_build(&mut self, clip: &Clip) {
        if !cfg!(debug_assertions)
            || self.told_of_slow_build
            || clip.duration() < SHORTEST_SLIDESHOW
        {
            return;
        }
        if let Some(Caveat::FewFrames { fps }) = Editor::new(clip).caveats().next() {
            self.told_of_slow_build = true;
            let text = format!(
                "only {fps:.1} of {} frames a second were recorded. {SLOW_BUILD_CURE}",
                clip.fps()
            );
            if !self.platform.print(&text) {
                self.events.push(ReplayEvent::Warning(text));
            }
        }
    }
}

impl Drop for InstantReplay {
    fn drop(&mut self) {
        self.finish();
    }
}

impl fmt::Debug for InstantReplay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InstantReplay")
            .field("recorder", &self.recorder)
            .field("is_open", &self.is_open())
            .finish_non_exhaustive()
    }
}
