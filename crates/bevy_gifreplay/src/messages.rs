//! What a game and the plugin tell each other.

use std::{path::Path, time::Duration};

use bevy::prelude::*;
use gifreplay::{Clip, Recorder, SavedReplay, Summary};

/// Send it to save a GIF with no overlay. Each is answered by one [`ReplaySaved`] or
/// [`ReplayFailed`], in order, unless the plugin is off.
#[derive(Message, Clone, Debug)]
pub struct SaveReplay(Part);

#[derive(Clone, Debug)]
enum Part {
    Last(Duration),
    Clip(Clip),
}

impl SaveReplay {
    /// The last `duration` of the recording, or all of it if it is shorter.
    pub fn last(duration: Duration) -> Self {
        Self(Part::Last(duration))
    }

    /// A clip that the game has cut for itself, through [`GifReplay::with`](crate::GifReplay::with).
    pub fn clip(clip: Clip) -> Self {
        Self(Part::Clip(clip))
    }

    pub(crate) fn cut(&self, recorder: &Recorder) -> Clip {
        match &self.0 {
            Part::Last(duration) => recorder.clip().last(*duration),
            Part::Clip(clip) => clip.clone(),
        }
    }
}

/// A GIF has been saved, at the player's wish or the game's.
#[derive(Message, Clone, Debug)]
pub struct ReplaySaved(pub(crate) SavedReplay);

impl ReplaySaved {
    /// Where it is. In a browser, the name of the download.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Its size, its length and what a size cap chose.
    pub fn summary(&self) -> &Summary {
        self.0.summary()
    }
}

/// The player has pressed [the game's own button](gifreplay::ReplayOptions::button) for a saved GIF.
#[derive(Message, Clone, Debug)]
pub struct ReplayButtonPressed(pub(crate) SavedReplay);

impl ReplayButtonPressed {
    /// That GIF.
    pub fn gif(&self) -> &SavedReplay {
        &self.0
    }
}

/// A save has failed. The player has been shown why.
#[derive(Message, Clone, Debug)]
pub struct ReplayFailed(pub(crate) String);

impl ReplayFailed {
    /// Why, in one line.
    pub fn cause(&self) -> &str {
        &self.0
    }
}

/// The overlay has opened or closed: the time to pause the game, or to resume it.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverlayToggled(pub(crate) bool);

impl OverlayToggled {
    /// Whether it has opened.
    pub fn is_open(&self) -> bool {
        self.0
    }
}

/// The systems in [`PreUpdate`] that read the player's input and send this crate's messages.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct GifReplaySystems;
