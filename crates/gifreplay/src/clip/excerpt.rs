//! What an export needs to cut a clip up: how its frames follow each other, and some of them by themselves.

use std::time::Duration;

use super::{Clip, Geometry, TimedFrame};
use crate::{buffer::FrameId, frame::Change};

/// What is known of a frame without unpacking it.
#[derive(Clone, Copy)]
pub(crate) struct Glimpse {
    /// When it was recorded. No trim changes this.
    pub moment: Duration,
    pub length: Duration,
    /// From the frame before.
    pub change: Change,
}

/// Equal for two clips that give the same pictures for the same times. It keeps no pixels alive.
#[derive(PartialEq)]
pub(crate) struct ClipId {
    /// Each recorded frame that shows, its weight in a mix, and when it starts.
    parts: Vec<(FrameId, f32, Duration)>,
    duration: Duration,
    geometry: Geometry,
}

impl Clip {
    pub(crate) fn frame_length(&self, index: usize) -> Duration {
        self.frame_start(index + 1).saturating_sub(self.frame_start(index))
    }

    /// Frame `index`, as it follows frame `before`.
    pub(crate) fn glimpse(&self, index: usize, before: Option<usize>) -> Glimpse {
        let probes = |index| self.packed(index).probes();
        let change = |before| probes(index).change_since(probes(before), self.geometry.probes());
        let (moment, length) = (self.frames[index].moment, self.frame_length(index));
        Glimpse { moment, length, change: before.map_or(Change::ALL, change) }
    }

    /// These frames alone, without sound. Lengths are whole milliseconds, which no trim's rounding moves.
    pub(crate) fn excerpt(&self, indices: &[usize]) -> Self {
        let mut excerpt = Self::of_frames(Vec::new(), Duration::ZERO, self.geometry.clone());
        for &index in indices {
            let frame = TimedFrame { start: excerpt.duration, ..self.frames[index].clone() };
            excerpt.frames.push(frame);
            excerpt.duration += Duration::from_millis(rounded_millis(self.frame_length(index)));
        }
        excerpt
    }

    pub(crate) fn id(&self) -> ClipId {
        let mut parts = Vec::new();
        for TimedFrame { start, picture, .. } in &self.frames {
            parts.extend(picture.parts().iter().map(|(part, weight)| (part.id(), *weight, *start)));
        }
        ClipId { parts, duration: self.duration, geometry: self.geometry.clone() }
    }
}

pub(crate) fn rounded_millis(time: Duration) -> u64 {
    time.saturating_add(Duration::from_micros(500)).as_millis() as u64
}

/// An excerpt travels to another worker as its packed frames, each after the one that it is predicted from.
#[cfg(feature = "workers")]
mod parcel {
    use std::time::Duration;

    use borsh::{BorshDeserialize, BorshSerialize, io::Result};

    use super::{Clip, TimedFrame, rounded_millis};
    use crate::{buffer::PackedFrame, clip::Composite};

    /// A frame's start in milliseconds, and its parts: each one's place among the packed frames, and its weight.
    type Entry = (u64, Vec<(u32, f32)>);

    impl Clip {
        pub(crate) fn write_excerpt(&self, out: &mut Vec<u8>) -> Result<()> {
            let (mut packed, mut entries) = (Vec::new(), Vec::<Entry>::new());
            for TimedFrame { start, picture, .. } in &self.frames {
                let parts = picture.parts().iter();
                let parts = parts.map(|(part, weight)| (part.place_among(&mut packed), *weight));
                entries.push((rounded_millis(*start), parts.collect()));
            }
            PackedFrame::write_all(&mut packed, out)?;
            (entries, rounded_millis(self.duration), &self.geometry).serialize(out)
        }

        pub(crate) fn read_excerpt(bytes: &mut &[u8]) -> Result<Self> {
            let packed = PackedFrame::read_all(bytes)?;
            let (entries, duration, geometry) = <(Vec<Entry>, u64, _)>::deserialize(bytes)?;
            let frame = |(start, parts): Entry| {
                let part = |(place, weight)| Some((packed.get(place as usize)?.clone(), weight));
                let picture = Composite::of_parts(parts.into_iter().filter_map(part).collect())?;
                let start = Duration::from_millis(start);
                Some(TimedFrame { start, moment: start, fps: 0.0, picture })
            };
            let frames = entries.into_iter().filter_map(frame).collect();
            Ok(Self::of_frames(frames, Duration::from_millis(duration), geometry))
        }
    }
}
