//! Keeps the reading of JSON within a tape's memory limit, though a few characters of it can stand
//! for many bytes.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Fault, damage};
use crate::input::Name;
use crate::{Error, Tape};

/// What a name or a cue takes while it is being read, with its allocations and its place in a list.
const ENTRY_BYTES: usize = 256;
/// Beyond the limit, so that a recording which stopped there still opens.
const ALLOWANCE: usize = 16_000_000;
/// As in `"":0,`.
const SHORTEST_ENTRY: usize = 5;

/// The controls' names so far. Each is kept once, however many frames use it.
#[derive(Default)]
pub(super) struct Names(BTreeSet<Name>);

impl Names {
    pub fn add(&mut self, name: &Name) {
        self.0.insert(name.clone());
    }

    pub fn shared(&self, name: &Name) -> Name {
        self.0.get(name).unwrap_or(name).clone()
    }

    /// Refuses a frame that could not be read beside the tape and these names.
    pub fn check_room(&self, frame: &RawValue, tape: &Tape) -> Result<(), Error> {
        let fits = |entries: usize| {
            (self.0.len() + entries).saturating_mul(ENTRY_BYTES) <= tape.room() + ALLOWANCE
        };
        // What is wrong with a frame is reported when it is really read.
        let count = || serde_json::from_str(frame.get()).map_or(0, Entries::count);
        (fits(frame.get().len() / SHORTEST_ENTRY) || fits(count()))
            .then_some(())
            .ok_or(Error::TooLarge)
    }
}

/// A frame's names and cues, counted without being kept.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entries {
    buttons: Keys,
    axes: Keys,
    sync_points: Vec<IgnoredAny>,
    events: Vec<IgnoredAny>,
}

impl Entries {
    fn count(self) -> usize {
        self.buttons.0 + self.axes.0 + self.sync_points.len() + self.events.len()
    }
}

#[derive(Default)]
struct Keys(usize);

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self(0))
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {
            self.0 += 1;
        }
        Ok(self)
    }
}

/// Goes through a JSON list without collecting it, until `take` fails.
pub(super) fn for_each_item(
    list: &RawValue,
    take: impl FnMut(&RawValue) -> Result<(), Fault>,
) -> Result<(), Fault> {
    serde_json::Deserializer::from_str(list.get())
        .deserialize_seq(EachItem(take))
        .map_err(damage)?
}

struct EachItem<F>(F);

impl<'de, F: FnMut(&RawValue) -> Result<(), Fault>> Visitor<'de> for EachItem<F> {
    type Value = Result<(), Fault>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut outcome = Ok(());
        // The parser insists on reaching the list's end.
        while let Some(item) = items.next_element()? {
            outcome = outcome.and_then(|()| self.0(item));
        }
        Ok(outcome)
    }
}
