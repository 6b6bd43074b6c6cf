//! Finds the part of a clip that loops best.
//!
//! A loop shows its first frame where the clip would have gone on to another, the *successor*. If
//! those two are alike, and so are the frames just before or after each, then neither picture nor
//! motion jumps. That distance is the loop's *seam*. Its *movement* is the mean distance from the
//! successor to the frames in the loop. The best loop has the least seam for its movement, so a
//! still stretch, which has neither, comes last.
//!
//! Frames are read once, in order. Each gets a *row* of its distances to the frames before it,
//! indexed by *lag*: how many frames earlier the other one is, which is also a loop's length.

use std::{fmt, time::Duration};

use fearless_simd::Level;

use super::{
    Clip, ClipReader,
    likeness::{self, Thumbnail},
    timing::{SLIVER, millis},
};
use crate::{
    error::{Error, Result},
    frame::Filter,
};

/// A loop is at most this many frames longer than the shortest allowed, so that on a long clip a step
/// stays small and the search stays linear.
const MAX_EXTRA_FRAMES: usize = 2048;
/// Motion is compared over this long on either side of the seam, and over at most so many frames.
const MOTION_SECONDS: f64 = 0.1;
const MAX_MOTION_FRAMES: usize = 6;
/// A distance too small to see. Every seam counts this much more, so that of two perfect loops the
/// one with more movement wins.
const INVISIBLE: f32 = 16.0;
/// One round of a motion is taken in place of several if its cost is only this much higher. The
/// slack grows with their cost, which says how noisy the footage is.
const MIN_SLACK: f32 = 0.02;
const MAX_SLACK: f32 = 0.07;
/// A step of up to this many times the mean is an ordinary one. A swing peaks at 1.6.
const MAX_STEP: f32 = 1.75;
/// From this match on, a seam is hard to notice.
const SEAMLESS: f32 = 0.9;

/// The part of a clip that loops best. See [`Clip::find_loop`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FoundLoop {
    start: Duration,
    end: Duration,
    similarity: f32,
}

impl FoundLoop {
    /// When the loop's first frame starts, in the clip that was searched.
    pub fn start(&self) -> Duration {
        self.start
    }

    /// When its last frame ends.
    pub fn end(&self) -> Duration {
        self.end
    }

    /// How well its ends match, from 0 to 1. At 1 they are the same, and at 0 they differ as much as
    /// any two of its frames do.
    pub fn similarity(&self) -> f32 {
        self.similarity
    }

    /// Whether the ends match well enough to need no crossfade.
    pub fn is_seamless(&self) -> bool {
        self.similarity >= SEAMLESS
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    successor: usize,
    lag: usize,
    seam: f32,
    movement: f32,
}

impl Candidate {
    /// Lower is better.
    fn cost(&self) -> f32 {
        (self.seam + INVISIBLE) / (self.movement + INVISIBLE / 100.0)
    }
}

/// A search for the best loop that the caller drives, a frame at a time. Drop it to cancel.
pub struct LoopFinder {
    /// Gives the clip's frames at the size of a thumbnail.
    reader: ClipReader,
    level: Level,
    shortest: Duration,
    max_lag: usize,
    /// How many frames on either side of the seam are compared.
    reach: usize,
    frames_read: usize,
    /// The latest frames and their rows, newest first.
    thumbnails: Vec<Thumbnail>,
    rows: Vec<Vec<u32>>,
    /// The next frame to try as a successor. It trails the reading by `reach`.
    successor: usize,
    /// The sum of the distances from each frame to the next, and how many of them were not zero.
    steps: (f32, f32),
    /// The lowest cost so far, and the loop to take for it.
    best: Option<(f32, Candidate)>,
}

impl Clip {
    /// Finds the start and end whose pictures and motion match best, at least `shortest` apart.
    /// [`cut_loop`](Self::cut_loop) keeps that part.
    ///
    /// It prefers a loop with movement in it to a still one, and one round of a motion to several.
    /// A timer along the top or bottom of the picture is ignored.
    ///
    /// The patch that it ignores lies in the top or bottom quarter, and is at most a quarter of the width. A clip
    /// that is one round stays whole, and a loop is at most 2,048 frames longer than `shortest`. It always gives an
    /// answer: see [`similarity`](FoundLoop::similarity).
    pub fn find_loop(&self, shortest: Duration) -> Result<FoundLoop> {
        let mut search = self.loop_finder(shortest)?;
        loop {
            if let Some(found) = search.step()? {
                return Ok(found);
            }
        }
    }

    /// Starts [`find_loop`](Self::find_loop) as a search that the caller drives with
    /// [`LoopFinder::step`]. It is an error if the clip is shorter than `shortest`.
    pub fn loop_finder(&self, shortest: Duration) -> Result<LoopFinder> {
        let small = self.with_size(likeness::WIDTH, likeness::HEIGHT)?.with_filter(Filter::Smooth);
        let shortest = shortest.saturating_sub(SLIVER);
        if shortest > self.duration {
            let length = millis(self.duration);
            let reason = format_args!("the clip lasts only {length} ms");
            return Err(Error::invalid("shortest loop", reason));
        }
        let frames_in = |seconds: f64| (seconds * self.fps).round() as usize;
        Ok(LoopFinder {
            reader: small.reader(),
            level: Level::new(),
            shortest,
            max_lag: frames_in(shortest.as_secs_f64()).saturating_add(MAX_EXTRA_FRAMES),
            reach: frames_in(MOTION_SECONDS).clamp(1, MAX_MOTION_FRAMES),
            frames_read: 0,
            thumbnails: Vec::new(),
            rows: Vec::new(),
            successor: 0,
            steps: (0.0, 0.0),
            best: None,
        })
    }
}

impl LoopFinder {
    /// Looks at one more frame, and gives the loop once it is known.
    pub fn step(&mut self) -> Result<Option<FoundLoop>> {
        let count = self.reader.clip().frame_count();
        if self.frames_read < count {
            self.read_frame()?;
            if self.frames_read <= self.reach {
                return Ok(None);
            }
        }
        if self.successor < count {
            self.try_successor();
            self.successor += 1;
            return Ok(None);
        }
        let whole = self.whole_clip(count);
        let best =
            self.best.filter(|&(cost, _)| cost <= whole.cost() || whole.seam >= whole.movement);
        let Candidate { successor, lag, seam, movement } = best.map_or(whole, |(_, best)| best);
        let clip = self.reader.clip();
        Ok(Some(FoundLoop {
            start: clip.frame_start(successor - lag),
            end: clip.frame_start(successor),
            similarity: (1.0 - seam / (movement + INVISIBLE)).max(0.0),
        }))
    }

    /// The share that is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.successor as f32 / self.reader.clip().frame_count() as f32
    }

    fn read_frame(&mut self) -> Result<()> {
        let newest = Thumbnail::new(self.reader.frame(self.frames_read)?);
        let mut row = vec![0];
        row.extend(self.thumbnails.iter().map(|earlier| newest.distance(earlier, self.level)));
        if let [_, step @ 1..=u32::MAX, ..] = row[..] {
            self.steps = (self.steps.0 + step as f32, self.steps.1 + 1.0);
        }
        self.thumbnails.insert(0, newest);
        self.thumbnails.truncate(self.max_lag);
        self.rows.insert(0, row);
        self.rows.truncate(2 * self.reach + 1);
        self.frames_read += 1;
        Ok(())
    }

    /// The distance from `frame` to the one `lag` before it, if both are at hand.
    fn distance(&self, frame: usize, lag: usize) -> Option<f32> {
        let row = self.rows.get(self.frames_read.checked_sub(frame + 1)?)?;
        row.get(lag).map(|&distance| distance as f32)
    }

    /// Tries every loop that ends just before the next successor.
    fn try_successor(&mut self) {
        let (clip, successor) = (self.reader.clip(), self.successor);
        let (mut candidates, mut distances) = (Vec::new(), 0.0);
        let to_beat = self.best.map_or(f32::INFINITY, |(cost, _)| cost);
        for lag in 1.. {
            let Some(picture) = self.distance(successor, lag) else { break };
            let hoped =
                Candidate { successor, lag, seam: picture / 2.0, movement: distances / lag as f32 };
            let length = clip.frame_start(successor) - clip.frame_start(successor - lag);
            // Most are too poor even if their motion matches perfectly, which saves comparing it.
            if length >= self.shortest && hoped.cost() <= to_beat + MAX_SLACK {
                let seam = hoped.seam + self.motion_mismatch(lag).unwrap_or(picture) / 2.0;
                candidates.push(Candidate { seam, ..hoped });
            }
            distances += picture;
        }
        let Some(best) = candidates.iter().min_by(|a, b| a.cost().total_cmp(&b.cost())) else {
            return;
        };
        if best.cost() < to_beat {
            // Several rounds of a motion match as well as one, and chance decides between them.
            let is_one_round = |shorter: &&Candidate| {
                let slack = (MIN_SLACK + best.cost()).min(MAX_SLACK);
                best.lag % shorter.lag == 0 && shorter.cost() <= best.cost() + slack
            };
            self.best = candidates.iter().find(is_one_round).map(|round| (best.cost(), *round));
        }
    }

    /// The mean distance at `lag` of the frames before the successor, and of those after it. The
    /// better side counts for more: a motion in the wrong direction spoils both sides, while a scene
    /// that merely ends nearby spoils one.
    fn motion_mismatch(&self, lag: usize) -> Option<f32> {
        let mean = |frames: std::ops::Range<usize>| {
            let known = frames.filter_map(|frame| self.distance(frame, lag));
            let (count, sum) =
                known.fold((0.0, 0.0), |(count, sum), next| (count + 1.0, sum + next));
            (count > 0.0).then(|| sum / count)
        };
        let before = mean(self.successor.saturating_sub(self.reach)..self.successor);
        let after = mean(self.successor + 1..self.successor + 1 + self.reach);
        let (a, b) = (before.or(after)?, after.or(before)?);
        Some((7.0 * a.min(b) + a.max(b)) / 8.0)
    }

    /// The clip as it is, which may already be one round of a loop. It has no successor to compare
    /// with, but then going from its last frames to its first is like any other step.
    fn whole_clip(&self, count: usize) -> Candidate {
        let last = count - 1;
        let row = self.rows.first().map_or(&[][..], Vec::as_slice);
        let movement = row.iter().map(|&distance| distance as f32).sum::<f32>() / row.len() as f32;
        let jump = self.distance(last, last).unwrap_or(f32::MAX);
        let is_next_step = jump <= MAX_STEP * self.steps.0 / self.steps.1.max(1.0);
        // Over three steps, a motion that turns back at the seam has gone nowhere.
        let across = self.distance(last.saturating_sub(1), count.saturating_sub(3));
        let goes_on =
            across.zip(self.distance(last, 3)).is_none_or(|(across, usual)| across >= usual / 2.0);
        // Where every step changes the whole picture, a jump that is like them proves nothing.
        let doubt = jump / (movement + INVISIBLE);
        let seam =
            if is_next_step && goes_on { jump * doubt * doubt } else { movement + INVISIBLE };
        Candidate { successor: count, lag: count, seam, movement }
    }
}

impl fmt::Debug for LoopFinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoopFinder").finish_non_exhaustive()
    }
}
