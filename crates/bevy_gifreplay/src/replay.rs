//! The one [`InstantReplay`], which the game's world and the render world share.

use std::sync::{Arc, Mutex, MutexGuard};

use bevy::{platform::time::Instant, prelude::*, window::RequestRedraw};
use gifreplay::{InstantReplay, ReplayEvent};

use crate::messages::{OverlayToggled, ReplayButtonPressed, ReplayFailed, ReplaySaved, SaveReplay};

/// What a frame gives to encoding where there are no threads, beyond the first step.
const ENCODING_MILLISECONDS: u128 = 6;

/// The game's way to the recording and the overlay. While the plugin is off its methods do
/// nothing, so the game's systems need no second version.
#[derive(Resource, Debug)]
pub struct GifReplay(Option<Shared>);

impl GifReplay {
    pub(crate) fn on(replay: Shared) -> Self {
        Self(Some(replay))
    }

    pub(crate) fn off() -> Self {
        Self(None)
    }

    /// Whether the overlay is open.
    pub fn is_open(&self) -> bool {
        self.0.as_ref().is_some_and(|replay| replay.lock().is_open())
    }

    /// Opens the overlay, as from a button in the game's pause menu.
    pub fn open(&mut self) {
        self.with(InstantReplay::open);
    }

    /// Closes the overlay. A save that it has started goes on.
    pub fn close(&mut self) {
        self.with(InstantReplay::close);
    }

    /// Names this moment. The overlay shows it on the filmstrip, and its handles can jump to it.
    pub fn mark(&mut self, name: impl AsRef<str>) {
        self.with(|replay| replay.recorder_mut().mark(name));
    }

    /// Changes a [variable](gifreplay::ReplayOptions::variable) of the file name and the comment.
    pub fn set_variable(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.with(|replay| replay.set_variable(name, value));
    }

    /// Lends everything else: the recorder, the player's settings and the words. It gives `None`
    /// if the plugin is off.
    ///
    /// Rendering waits meanwhile, so take a clip and do slow work on it afterwards.
    pub fn with<T>(&mut self, action: impl FnOnce(&mut InstantReplay) -> T) -> Option<T> {
        self.0.as_ref().map(|replay| action(&mut replay.lock()))
    }
}

/// Quitting finishes the saves, even if the render thread still holds its share.
impl Drop for GifReplay {
    fn drop(&mut self) {
        self.with(|replay| replay.finish().iter().for_each(log));
    }
}

/// A run condition: `.run_if(not(overlay_is_open))` stops a system under the overlay.
pub fn overlay_is_open(replay: Res<GifReplay>) -> bool {
    replay.is_open()
}

#[derive(Resource, Clone, Debug)]
pub(crate) struct Shared(Arc<Mutex<InstantReplay>>);

impl Shared {
    pub fn new(replay: InstantReplay) -> Self {
        Self(Arc::new(Mutex::new(replay)))
    }

    /// A panic in the game's own closure leaves it whole, and its saves worth finishing.
    pub fn lock(&self) -> MutexGuard<'_, InstantReplay> {
        gifreplay::task::lock(&self.0)
    }
}

/// Runs last in the frame, so that a save that is asked for along with the exit is still made.
pub(crate) fn start_saves(replay: Res<Shared>, mut requests: MessageReader<SaveReplay>) {
    for request in requests.read() {
        let mut replay = replay.lock();
        let clip = request.cut(replay.recorder());
        replay.save(&clip);
    }
}

pub(crate) fn update(
    replay: Res<Shared>,
    time: Res<Time<Real>>,
    mut toggled: MessageWriter<OverlayToggled>,
    mut saved: MessageWriter<ReplaySaved>,
    mut failed: MessageWriter<ReplayFailed>,
    mut pressed: MessageWriter<ReplayButtonPressed>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let (mut replay, started) = (replay.lock(), Instant::now());
    for event in replay.update(time.delta()) {
        log(&event);
        match event {
            ReplayEvent::Opened => _ = toggled.write(OverlayToggled(true)),
            ReplayEvent::Closed => _ = toggled.write(OverlayToggled(false)),
            ReplayEvent::Saved(gif) => _ = saved.write(ReplaySaved(gif)),
            ReplayEvent::SaveFailed(cause) => _ = failed.write(ReplayFailed(cause)),
            ReplayEvent::ButtonPressed(gif) => _ = pressed.write(ReplayButtonPressed(gif)),
            _ => {}
        }
    }
    while started.elapsed().as_millis() < ENCODING_MILLISECONDS && replay.work() {}
    // An app that updates only on input would freeze the preview and the progress.
    if replay.is_open() || replay.is_saving() || replay.notice().is_some() {
        redraws.write(RequestRedraw);
    }
}

/// Stops the game's clock under the overlay. A pause that the game began is left for it to end.
pub(crate) fn pause_game(
    mut toggles: MessageReader<OverlayToggled>,
    mut time: ResMut<Time<Virtual>>,
    mut holds_pause: Local<bool>,
) {
    for toggle in toggles.read() {
        if toggle.is_open() {
            *holds_pause = !time.is_paused();
            time.pause();
        } else if std::mem::take(&mut *holds_pause) {
            time.unpause();
        }
    }
}

fn log(event: &ReplayEvent) {
    match event {
        ReplayEvent::Saved(gif) => info!("saved {}", gif.path().display()),
        ReplayEvent::SaveFailed(cause) => error!("could not save the replay: {cause}"),
        ReplayEvent::Warning(text) => warn!("{text}"),
        _ => {}
    }
}
