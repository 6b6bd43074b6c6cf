//! The readable form: a line for each frame, with only what changed in it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::json_limit::{Names, for_each_item};
use super::{Fault, VERSION, check_version, damage, read_tape};
use crate::cue::Kind;
use crate::input::{Change, Motion, Name};
use crate::{Error, Result, Tape};

const FORMAT: &str = "gifreplay-tape";

/// All that every version has in common.
#[derive(Deserialize)]
struct Document<'a> {
    format: Option<String>,
    version: Option<u64>,
    #[serde(borrow)]
    frames: Option<&'a RawValue>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Frame {
    /// In seconds from the start of the tape.
    end: f64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    buttons: BTreeMap<Name, Vec<Motion>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    axes: BTreeMap<Name, f32>,
    /// Left out, the pointer stays where it was. `null` takes it away.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pointer: Option<Option<[f32; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<u16>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sync_points: Vec<Cue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<Cue>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Cue {
    name: String,
    data: Box<RawValue>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl Tape {
    /// The readable form. It holds exactly what the compact form does.
    pub fn to_json(&self) -> String {
        let lines = (0..self.frame_count()).map(|index| {
            serde_json::to_string(&Frame::of(self, index)).expect("a frame is plain data")
        });
        let frames = Vec::from_iter(lines).join(",\n");
        format!("{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\"frames\":[\n{frames}\n]}}\n")
    }

    /// Reads the JSON form. A frame that makes no sense gives [`Error::Damaged`], which holds the
    /// frames before it.
    pub fn from_json(json: &str) -> Result<Self> {
        let json = json.trim_start_matches('\u{FEFF}');
        read_tape(|tape| {
            let document: Document<'_> = serde_json::from_str(json).map_err(|error| {
                if json.contains(FORMAT) { damage(error) } else { Error::NotATape.into() }
            })?;
            if document.format.as_deref() != Some(FORMAT) {
                return Err(Error::NotATape.into());
            }
            check_version(document.version.ok_or_else(|| damage("it has no \"version\""))?)?;
            let frames = document.frames.ok_or_else(|| damage("it has no \"frames\""))?;
            let mut names = Names::default();
            for_each_item(frames, |frame| {
                names.check_room(frame, tape)?;
                serde_json::from_str::<Frame>(frame.get())
                    .map_err(|error| damage(format_args!("{error} of the next frame")))?
                    .push_onto(tape, &mut names)
            })
        })
    }
}

impl Frame {
    fn of(tape: &Tape, index: usize) -> Self {
        let cues = |kind| {
            let cues = tape.cues(kind, index..index + 1);
            cues.map(|cue| Cue { name: cue.name.clone(), data: cue.json.clone() }).collect()
        };
        let mut frame = Self {
            // One division gives the float nearest the decimal, which prints short.
            end: tape.frame_start(index + 1).as_nanos() as f64 / 1e9,
            checksum: tape.checksum(index),
            sync_points: cues(Kind::SyncPoint),
            events: cues(Kind::Event),
            ..Self::default()
        };
        for (_, change) in tape.changes(index..index + 1) {
            match change.clone() {
                Change::Button(name, motion) => frame.buttons.entry(name).or_default().push(motion),
                Change::Axis(name, value) => _ = frame.axes.insert(name, value),
                Change::Pointer(position) => frame.pointer = Some(position),
            }
        }
        frame
    }

    fn push_onto(self, tape: &mut Tape, names: &mut Names) -> Result<(), Fault> {
        let end = Duration::try_from_secs_f64(self.end).map_err(damage)?;
        let dt = end.checked_sub(tape.duration()).ok_or_else(|| damage("time runs backwards"))?;
        let mut positions = self.axes.values().chain(self.pointer.iter().flatten().flatten());
        if !positions.all(|value| value.is_finite()) {
            return Err(damage("a position is too large for 32 bits"));
        }
        self.buttons.keys().chain(self.axes.keys()).for_each(|name| names.add(name));
        let buttons = self.buttons.iter().flat_map(|(name, motions)| {
            motions.iter().map(|&motion| Change::Button(names.shared(name), motion))
        });
        let axes = self.axes.iter().map(|(name, &value)| Change::Axis(names.shared(name), value));
        tape.push_frame(dt, buttons.chain(axes).chain(self.pointer.map(Change::Pointer)))?;
        tape.set_checksum(self.checksum);
        for (kind, cues) in [(Kind::SyncPoint, self.sync_points), (Kind::Event, self.events)] {
            cues.into_iter().try_for_each(|cue| tape.push_cue(kind, cue.name, cue.data))?;
        }
        Ok(())
    }
}
