//! A game clock that counts frames.

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::{Error, Result};

/// The game's clock while it records: each frame lasts 1/fps, however long it takes to render.
///
/// ```
/// use std::time::Duration;
///
/// let mut step = gifreplay_capture::FixedStep::new(50.0)?;
/// assert_eq!(step.advance(), Duration::from_millis(20));
/// assert_eq!((step.frames(), step.time()), (1, Duration::from_millis(20)));
/// # Ok::<(), gifreplay_capture::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FixedStep {
    fps: f64,
    frames: u64,
    time: Duration,
    paced: bool,
    /// When the next frame may start, if it is paced.
    due: Option<Instant>,
}

impl FixedStep {
    /// The highest rate. Played at 60 fps, it is four times slower than life.
    const MAX_FPS: f64 = 240.0;

    /// A clock of 1 to 240 frames a second, with no pacing.
    pub fn new(fps: impl Into<f64>) -> Result<Self> {
        let fps = fps.into();
        if !(1.0..=Self::MAX_FPS).contains(&fps) {
            let reason = format!("{fps} is not from 1 to {}", Self::MAX_FPS);
            return Err(Error::invalid("fps", reason));
        }
        Ok(Self { fps, frames: 0, time: Duration::ZERO, paced: false, due: None })
    }

    /// Makes [`advance`](Self::advance) sleep when the game is ahead of real time, so that it can
    /// be played. A slow frame still slows the game, which does not rush to catch up.
    #[must_use]
    pub fn paced(self, paced: bool) -> Self {
        Self { paced, due: None, ..self }
    }

    /// Starts a frame, and returns its [`dt`](Self::dt).
    pub fn advance(&mut self) -> Duration {
        let dt = self.dt();
        if self.paced {
            let now = Instant::now();
            let start = self.due.map_or(now, |due| due.max(now));
            thread::sleep(start - now);
            self.due = Some(start + dt);
        }
        self.frames += 1;
        self.time += dt;
        dt
    }

    /// 1/fps to the nearest nanosecond, and the same in every frame.
    pub fn dt(&self) -> Duration {
        Duration::from_secs_f64(self.fps.recip())
    }

    /// The frames in a second of the game's time.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The frames started so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The sum of their steps.
    pub fn time(&self) -> Duration {
        self.time
    }
}
