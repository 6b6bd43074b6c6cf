//! Frame-rate resampling: which frames a given rate shows, and when.
//!
//! A rate divides time into *ticks*, the first at zero. Each tick samples the frame that is showing
//! then, so a frame that no tick falls on is dropped.
//!
//! A source with gaps, such as a recording that shed frames, would lose too much that way: its long
//! frames take several ticks each, while the short ones between them get none. So a frame's extra
//! ticks are kept as *spare* ones, and each lets a later frame through at its own time. There are
//! never more frames than ticks.

use std::time::Duration;

/// Times closer than this, in seconds, differ only by rounding.
const ROUNDING: f64 = 1e-6;
/// The most spare ticks that are kept, which bounds a burst of frames above the rate. A frame with
/// more than this is a still picture rather than a gap, and leaves none.
const MAX_SPARE: u64 = 4;

/// Chooses the frames that a frame rate shows, for code that streams frames to a file of its own.
/// [`Clip::with_fps`](crate::Clip::with_fps) does this for a clip.
///
/// ```
/// use std::time::Duration;
///
/// let mut resampler = gifreplay::Resampler::new(10.0);
/// let shown = [50, 100, 150].map(|end| resampler.place(Duration::from_millis(end)));
/// assert_eq!(shown, [Some(Duration::ZERO), None, Some(Duration::from_millis(100))]);
/// ```
#[derive(Clone, Debug)]
pub struct Resampler {
    fps: f64,
    /// A tick samples the source this many seconds after its own time.
    look_ahead: f64,
    spare: u64,
    /// Where the latest frame ended in the source.
    position: Duration,
    last_shown: Option<Duration>,
}

impl Resampler {
    /// Each tick takes the frame that is showing as it starts. `fps` must be above 0.
    pub fn new(fps: f64) -> Self {
        Self::looking_ahead(fps, ROUNDING)
    }

    /// Each tick takes the frame that is showing halfway to the next tick. This suits a video, whose
    /// frames all have one length.
    pub fn centred(fps: f64) -> Self {
        // Just under a half, so that frames which all end halfway all round the same way.
        Self::looking_ahead(fps, 0.499 / fps)
    }

    pub(super) fn looking_ahead(fps: f64, look_ahead: f64) -> Self {
        Self { fps, look_ahead, spare: 0, position: Duration::ZERO, last_shown: None }
    }

    /// How many ticks sample the source before `time`.
    pub fn ticks_before(&self, time: Duration) -> u64 {
        ((time.as_secs_f64() - self.look_ahead) * self.fps).ceil() as u64
    }

    /// Takes the source's next frame, which lasts until `end`. Gives the time from which it shows,
    /// or `None` if it is dropped.
    pub fn place(&mut self, end: Duration) -> Option<Duration> {
        let start = std::mem::replace(&mut self.position, end);
        let first_tick = self.ticks_before(start);
        let ticks = self.ticks_before(end).saturating_sub(first_tick);
        let is_on_tick = self.spare == 0;
        let spare = self.spare.saturating_add(ticks).checked_sub(1).filter(|_| end > start)?;
        self.spare = if ticks > MAX_SPARE + 1 { 0 } else { spare.min(MAX_SPARE) };
        let tick = Duration::try_from_secs_f64(first_tick as f64 / self.fps).ok();
        // A tick can lie before a frame that has just been let through at its own time.
        let shown =
            tick.filter(|&tick| is_on_tick && Some(tick) > self.last_shown).unwrap_or(start);
        self.last_shown = Some(shown);
        Some(shown)
    }
}
