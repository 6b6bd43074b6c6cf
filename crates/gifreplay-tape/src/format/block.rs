//! A run of frames, turned into one column for each kind of value.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::column::{Floats, Integers, deflate, inflate};
use super::{Fault, damage};
use crate::cue::Kind;
use crate::input::{Change, Motion, Name};
use crate::{Error, Tape};

pub(super) const MAX_FRAMES: usize = 2048;
const MOTIONS: [Motion; 4] =
    [Motion::Release, Motion::Press, Motion::AlreadyUp, Motion::AlreadyDown];

#[derive(Serialize, Deserialize)]
pub(super) struct Block {
    frames: usize,
    nanoseconds: Integers,
    buttons: BTreeMap<Name, Track<Integers>>,
    axes: BTreeMap<Name, Track<Floats>>,
    /// Whether there is a pointer, then the x and y of the changes where there is.
    pointer: Track<(Integers, Floats, Floats)>,
    checksums: Track<Integers>,
    /// A deflated list of `StoredCue`.
    cues: Vec<u8>,
}

/// The frame within the block, the kind, the name and the JSON.
type StoredCue<'a> = (usize, Kind, &'a str, &'a str);

/// Values that only some frames have.
#[derive(Serialize, Deserialize)]
struct Track<V> {
    count: usize,
    /// The frames from each value to the next.
    gaps: Integers,
    values: V,
}

impl<V> Track<V> {
    fn pack<T: Copy>(entries: &[(usize, T)], pack: impl FnOnce(&[T]) -> V) -> Self {
        let (frames, values): (Vec<_>, Vec<_>) = entries.iter().copied().unzip();
        let gaps = frames.iter().zip([&0].into_iter().chain(&frames));
        let gaps = Integers::pack(gaps.map(|(frame, before)| (frame - before) as u64));
        Self { count: entries.len(), gaps, values: pack(&values) }
    }

    /// Each value's frame. Takes their number out of `room` before allocating.
    fn frames(&self, block_frames: usize, room: &mut usize) -> Result<Vec<usize>, Fault> {
        *room = room.checked_sub(self.count).ok_or(Error::TooLarge)?;
        let mut frame = 0_u64;
        let frames = self.gaps.unpack(self.count)?.into_iter().map(|gap| {
            frame = frame.saturating_add(gap);
            (frame < block_frames as u64).then_some(frame as usize)
        });
        frames.collect::<Option<_>>().ok_or_else(no_such_frame)
    }

    /// [`Self::frames`] of a track that has at most one value in a frame, as all but a button's do.
    fn distinct_frames(&self, block_frames: usize, room: &mut usize) -> Result<Vec<usize>, Fault> {
        let frames = self.frames(block_frames, room)?;
        let are_distinct = frames.is_sorted_by(|a, b| a < b);
        are_distinct.then_some(frames).ok_or_else(|| damage("a frame has two values for one thing"))
    }
}

/// What a block holds for one frame.
#[derive(Clone, Default)]
struct Contents {
    changes: Vec<Change>,
    checksum: Option<u16>,
    cues: Vec<(Kind, String, Box<RawValue>)>,
}

impl Block {
    pub fn pack(tape: &Tape, frames: Range<usize>) -> Self {
        let mut buttons = BTreeMap::<_, Vec<_>>::new();
        let mut axes = BTreeMap::<_, Vec<_>>::new();
        let mut pointer = Vec::new();
        for (frame, change) in tape.changes(frames.clone()) {
            let at = frame - frames.start;
            match change.clone() {
                Change::Button(name, to) => buttons.entry(name).or_default().push((at, to as u64)),
                Change::Axis(name, to) => axes.entry(name).or_default().push((at, to)),
                Change::Pointer(to) => pointer.push((at, to)),
            }
        }
        let checksums = (frames.clone().enumerate())
            .filter_map(|(at, frame)| Some((at, u64::from(tape.checksum(frame)?))));
        let cues: Vec<StoredCue<'_>> = [Kind::SyncPoint, Kind::Event]
            .into_iter()
            .flat_map(|kind| tape.cues(kind, frames.clone()))
            .map(|cue| (cue.frame - frames.start, cue.kind, cue.name(), cue.json.get()))
            .collect();

        let integers = |values: &[u64]| Integers::pack(values.iter().copied());
        let durations = frames.clone().map(|frame| tape.frame_duration(frame).as_nanos() as u64);
        Self {
            frames: frames.len(),
            nanoseconds: Integers::pack(durations),
            buttons: (buttons.into_iter())
                .map(|(name, track)| (name, Track::pack(&track, integers)))
                .collect(),
            axes: (axes.into_iter())
                .map(|(name, track)| (name, Track::pack(&track, Floats::pack)))
                .collect(),
            pointer: Track::pack(&pointer, |positions| {
                let (x, y): (Vec<_>, Vec<_>) =
                    positions.iter().flatten().map(|&[x, y]| (x, y)).unzip();
                let present = positions.iter().map(|position| position.is_some().into());
                (Integers::pack(present), Floats::pack(&x), Floats::pack(&y))
            }),
            checksums: Track::pack(&Vec::from_iter(checksums), integers),
            cues: deflate(&postcard::to_allocvec(&cues).expect("cues are plain data")),
        }
    }

    pub fn unpack_onto(&self, tape: &mut Tape) -> Result<(), Fault> {
        if self.frames > MAX_FRAMES {
            return Err(damage("a block claims too many frames"));
        }
        let mut contents = vec![Contents::default(); self.frames];
        self.unpack_changes(&mut contents, tape.room_for_changes())?;
        let checked = self.checksums.distinct_frames(self.frames, &mut { MAX_FRAMES })?;
        for (&at, checksum) in checked.iter().zip(self.checksums.values.unpack(checked.len())?) {
            contents[at].checksum = Some(checksum as u16);
        }
        // A stored cue is smaller than it is in memory, but an empty list still takes a byte.
        let cues = inflate(&self.cues, tape.room() + 1)?;
        let cues: Vec<StoredCue<'_>> = postcard::from_bytes(&cues).map_err(damage)?;
        for (at, kind, name, json) in cues {
            let cue = (kind, name.into(), RawValue::from_string(json.into()).map_err(damage)?);
            contents.get_mut(at).ok_or_else(no_such_frame)?.cues.push(cue);
        }

        for (frame, dt) in contents.into_iter().zip(self.nanoseconds.unpack(self.frames)?) {
            tape.push_frame(Duration::from_nanos(dt), frame.changes)?;
            tape.set_checksum(frame.checksum);
            for (kind, name, json) in frame.cues {
                tape.push_cue(kind, name, json)?;
            }
        }
        Ok(())
    }

    fn unpack_changes(&self, contents: &mut [Contents], mut room: usize) -> Result<(), Fault> {
        for (name, track) in &self.buttons {
            let frames = track.frames(self.frames, &mut room)?;
            for (at, code) in frames.into_iter().zip(track.values.unpack(track.count)?) {
                let motion = MOTIONS.into_iter().find(|&motion| motion as u64 == code);
                let motion = motion.ok_or_else(|| damage("a button does something unknown"))?;
                contents[at].changes.push(Change::Button(name.clone(), motion));
            }
        }
        for (name, track) in &self.axes {
            let frames = track.distinct_frames(self.frames, &mut room)?;
            for (at, value) in frames.into_iter().zip(track.values.unpack(track.count)?) {
                contents[at].changes.push(Change::Axis(name.clone(), value));
            }
        }
        let frames = self.pointer.distinct_frames(self.frames, &mut room)?;
        let (present, x, y) = &self.pointer.values;
        let present = present.unpack(frames.len())?;
        let count = present.iter().filter(|&&flag| flag != 0).count();
        let mut positions = x.unpack(count)?.into_iter().zip(y.unpack(count)?);
        for (at, flag) in frames.into_iter().zip(present) {
            let position = if flag != 0 { positions.next().map(Into::into) } else { None };
            contents[at].changes.push(Change::Pointer(position));
        }
        Ok(())
    }
}

fn no_such_frame() -> Fault {
    damage("a value belongs to a frame that is not there")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The JSON form could not hold both.
    #[test]
    fn two_positions_in_one_frame_are_damage() {
        let axis = |value| Change::Axis("x".into(), value);
        for changes in [[axis(1.0), axis(2.0)], [None, Some([1.0; 2])].map(Change::Pointer)] {
            let mut tape = Tape::new();
            tape.push_frame(Duration::from_millis(16), changes).unwrap();
            let error = Tape::from_bytes(&tape.to_bytes()).unwrap_err();
            assert!(error.to_string().contains("two values"), "{error}");
        }
    }
}
