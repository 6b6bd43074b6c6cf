//! Edits in time: trimming, frame rate and speed.

use std::{
    ops::{Bound, RangeBounds},
    time::Duration,
};

use super::{Canvas, Clip, Composite, Marker, Resampler, TimedFrame, highest_rate};
use crate::error::{Error, Result};

/// A cut this near a frame's edge is on it, so rounded timestamps leave no sliver of a frame.
pub(super) const SLIVER: Duration = Duration::from_millis(1);

impl Clip {
    /// The last `duration` of the clip, or all of a shorter one.
    pub fn last(&self, duration: Duration) -> Self {
        self.range(self.duration.saturating_sub(duration)..)
    }

    /// The part of the clip within `range`, which may be empty. A frame that an end cuts through
    /// is kept for the time that it has left.
    pub fn range(&self, range: impl RangeBounds<Duration>) -> Self {
        let time = |bound: Bound<&Duration>, open: Duration| match bound {
            Bound::Included(&time) | Bound::Excluded(&time) => time.min(self.duration),
            Bound::Unbounded => open,
        };
        let start = time(range.start_bound(), Duration::ZERO);
        self.between(start, time(range.end_bound(), self.duration).max(start))
    }

    /// The time around the latest marker called `name`, as far as the clip reaches.
    pub fn around(&self, name: &str, before: Duration, after: Duration) -> Result<Self> {
        let Some(marker) = self.markers.iter().rfind(|marker| marker.name == name) else {
            let mut known = Vec::new();
            for marker in &self.markers {
                if !known.contains(&marker.name) {
                    known.push(marker.name.clone());
                }
            }
            return Err(Error::UnknownMarker { name: name.into(), known });
        };
        Ok(self.range(marker.time.saturating_sub(before)..marker.time.saturating_add(after)))
    }

    /// Lowers the frame rate to `fps`, keeping the duration. A higher rate changes nothing: frames
    /// are never invented.
    pub fn with_fps(&self, fps: f64) -> Result<Self> {
        check_fps(fps)?;
        if fps >= self.fps {
            return Ok(self.clone());
        }
        // Looking ahead by just under half a frame gives each tick the frame that starts nearest to
        // it, whatever the jitter.
        let look_ahead = 0.49 / self.fps;
        let mut resampler = Resampler::looking_ahead(fps, look_ahead);
        // The last frame answers for the ticks that look past the end.
        let overhang = Duration::try_from_secs_f64(look_ahead).unwrap_or_default();
        let end = self.duration.saturating_add(overhang).saturating_sub(SLIVER);
        let mut frames = Vec::new();
        for (index, frame) in self.frames.iter().enumerate() {
            let next = self.frames.get(index + 1);
            let start = resampler.place(next.map_or(end, |next| next.start.min(end)));
            // Even a clip that is too short for a tick shows something.
            let is_only = next.is_none() && frames.is_empty();
            if let Some(start) = start.or(is_only.then_some(Duration::ZERO)) {
                frames.push(TimedFrame { start, fps: frame.fps.min(fps), ..frame.clone() });
            }
        }
        let mut clip = Self { frames, fps, ..self.clone() };
        for index in (0..clip.frames.len()).filter(|_| self.blends) {
            if let Some(mean) = self.mean(clip.frame_start(index), clip.frame_start(index + 1)) {
                clip.frames[index].picture = mean;
            }
        }
        Ok(clip)
    }

    /// Like [`with_fps`](Self::with_fps), but the frames over the duration never come to more than
    /// `fps`, which is how a site measures a rate.
    #[cfg(feature = "video")]
    pub(crate) fn with_mean_fps(&self, fps: f64) -> Result<Self> {
        // The margin is for durations that were rounded to nanoseconds.
        let most = ((self.duration.as_secs_f64() * fps + 1e-4) as usize).max(1);
        let mut clip = self.with_fps(fps)?;
        if clip.frames.len().saturating_sub(most) > 1 {
            // Its frames come faster than the rate that it states.
            clip = Self { fps: 2.0 * fps, ..clip }.with_fps(fps)?;
        }
        // A last frame that is cut short gives its time to the one before.
        clip.frames.truncate(most);
        Ok(clip)
    }

    /// Like [`with_fps`](Self::with_fps), but each frame is the average of all that showed in its
    /// time, so a sprite that blinks faster than `fps` does not vanish. Any later lowering of the
    /// rate blends too, as a size cap's does, and a GIF's to its highest rate.
    pub fn with_blended_fps(&self, fps: f64) -> Result<Self> {
        Self { blends: true, ..self.clone() }.with_fps(fps)
    }

    /// For a file that would drop the frames above `fps`: a clip that blends averages them first.
    pub(crate) fn blended_down_to(self, fps: f64) -> Result<Self> {
        if self.blends { self.with_fps(fps) } else { Ok(self) }
    }

    /// Plays the clip `speed` times as fast, from 0.001 to 1000. The frame rate changes with it.
    pub fn with_speed(&self, speed: f64) -> Result<Self> {
        if !(0.001..=1000.0).contains(&speed) {
            return Err(Error::invalid("speed", "it must be from 0.001 to 1000"));
        }
        let scaled = |time: Duration| {
            Duration::try_from_secs_f64(time.as_secs_f64() / speed)
                .map_err(|_| Error::invalid("speed", "the clip would last too long"))
        };
        let mut clip = Self {
            #[cfg(feature = "video")]
            sound: self.sound_at_speed(speed),
            ..self.clone()
        };
        clip.fps *= speed;
        clip.duration = scaled(self.duration)?;
        for frame in &mut clip.frames {
            frame.start = scaled(frame.start)?;
            frame.moment = scaled(frame.moment)?;
            frame.fps *= speed;
        }
        for marker in &mut clip.markers {
            marker.time = scaled(marker.time)?;
        }
        Ok(clip)
    }

    /// The average of the pictures from `start` to `end`, each weighted by how long it shows.
    fn mean(&self, start: Duration, end: Duration) -> Option<Composite> {
        // What rounding leaves of a neighbour is not worth unpacking.
        let least = SLIVER.min(end.saturating_sub(start) / 100) / 10;
        Composite::mix(&mut (self.frame_index(start)..=self.frame_index(end)).map(|index| {
            let (from, to) = (self.frame_start(index), self.frame_start(index + 1));
            let shown = to.min(end).saturating_sub(from.max(start));
            (&self.frames[index].picture, if shown > least { shown.as_secs_f32() } else { 0.0 })
        }))
    }

    fn between(&self, start: Duration, end: Duration) -> Self {
        let sliver = SLIVER.min((end - start) / 2);
        let shown = self.frame_index(start + sliver)..=self.frame_index(end - sliver);
        let kept = self.frames.get(shown).filter(|_| start < end).unwrap_or_default();
        let mut frames = kept.to_vec();
        for (index, frame) in frames.iter_mut().enumerate() {
            frame.start = if index == 0 { Duration::ZERO } else { frame.start - start };
        }
        let markers = self
            .markers
            .iter()
            .filter(|marker| start < end && (start..=end).contains(&marker.time))
            .map(|marker| Marker { name: marker.name.clone(), time: marker.time - start })
            .collect();
        let mut geometry = self.geometry.clone();
        if let Some(canvas) = Canvas::of(&frames) {
            geometry.follow(canvas);
        }
        let fps = highest_rate(&frames).unwrap_or(self.fps);
        Self {
            frames,
            duration: end - start,
            fps,
            markers,
            geometry,
            blends: self.blends,
            #[cfg(feature = "video")]
            sound: self.sound_between(start, end),
        }
    }
}

pub(super) fn check_fps(fps: f64) -> Result<()> {
    if !(fps > 0.0 && fps.is_finite()) {
        return Err(Error::invalid("fps", "it must be a number above 0"));
    }
    Ok(())
}

/// For a message. Printing a `u128` or a float would add kilobytes to the wasm.
pub(super) fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}
