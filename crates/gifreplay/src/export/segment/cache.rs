//! Keeps coded segments, so that an export of nearly the same frames has little left to do.

use std::{
    collections::VecDeque,
    fmt,
    sync::{Arc, Mutex},
};

use super::{coding::Coding, jobs::Coded, reader::ClipSegment, style::Style};
use crate::{
    clip::{Clip, ClipId},
    lock::lock,
};

/// A little more than a second of busy footage takes in a GIF of the default size.
const BYTES_A_SECOND: usize = 1_600_000;

/// What exports of one clip's trims have coded, for [`GifOptions::cache`](crate::GifOptions::cache).
/// Clones share it. It holds none of the clip's frames.
#[derive(Clone)]
pub struct SegmentCache {
    pub(in crate::export) max_bytes: usize,
    /// The one that was used longest ago is first.
    entries: Arc<Mutex<VecDeque<Entry>>>,
}

/// All that a segment's bytes depend on.
#[derive(PartialEq)]
pub struct Key(Coding, bool, u32, ClipId, Style);

struct Entry {
    key: Key,
    images: Vec<Arc<Coded>>,
    bytes: usize,
}

impl Key {
    pub fn of(segment: &ClipSegment, style: &Style) -> Self {
        let ClipSegment { excerpt, has_cut, own_frames, coding } = segment;
        Self(*coding, *has_cut, *own_frames, excerpt.id(), style.clone())
    }
}

impl SegmentCache {
    /// One that keeps the latest segments, up to this many bytes.
    pub fn new(max_bytes: usize) -> Self {
        Self { max_bytes, entries: Arc::default() }
    }

    /// One for an editor of this clip: 50 MB, or up to 100 for a history of over half a minute.
    pub fn for_trims_of(clip: &Clip) -> Self {
        let seconds = clip.duration().as_secs() as usize;
        Self::new(seconds.saturating_mul(BYTES_A_SECOND).clamp(50_000_000, 100_000_000))
    }

    pub(in crate::export) fn get(&self, key: &Key) -> Option<Vec<Arc<Coded>>> {
        let mut entries = lock(&self.entries);
        let place = entries.iter().position(|entry| entry.key == *key)?;
        let entry = entries.remove(place)?;
        let images = entry.images.clone();
        entries.push_back(entry);
        Some(images)
    }

    pub(in crate::export) fn insert(&self, key: Key, images: Vec<Arc<Coded>>, bytes: usize) {
        let mut entries = lock(&self.entries);
        entries.push_back(Entry { key, images, bytes });
        while entries.iter().map(|entry| entry.bytes).sum::<usize>() > self.max_bytes {
            entries.pop_front();
        }
    }
}

impl fmt::Debug for SegmentCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SegmentCache").field(&self.max_bytes).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Frame, Recorder};

    #[test]
    fn an_editor_of_a_longer_history_keeps_more_up_to_a_limit() {
        let mut recorder = Recorder::new();
        recorder.push(Frame::rgb(&[0; 3], 1, 1).unwrap(), Duration::ZERO).unwrap();
        let held = |seconds| recorder.clip().hold(Duration::from_secs(seconds));
        let room = [8, 30, 60, 600].map(held).map(|it| SegmentCache::for_trims_of(&it).max_bytes);
        assert_eq!(room, [50_000_000, 50_000_000, 96_000_000, 100_000_000]);
    }
}
