//! The game's own data on a tape.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The order is part of the compact format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Kind {
    SyncPoint,
    Event,
}

/// A sync point or an event: a name and the game's own data, at the end of a frame.
#[derive(Clone, Debug)]
pub struct Cue {
    pub(crate) kind: Kind,
    pub(crate) frame: usize,
    pub(crate) time: Duration,
    pub(crate) name: String,
    pub(crate) json: Box<RawValue>,
}

impl Cue {
    /// The name that the game gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The frame that it belongs to, counted from zero.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// The end of that frame on the tape. Playing by time, the deck may be a little past it.
    pub fn time(&self) -> Duration {
        self.time
    }
}

impl PartialEq for Cue {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.frame, self.time) == (other.kind, other.frame, other.time)
            && (&self.name, self.json.get()) == (&other.name, other.json.get())
    }
}
