//! A fixed-step recording, and the clock that it borrows.

use std::{mem, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use gifreplay::Frame;
use gifreplay_capture::{Finishing, FixedStep, Recording};

use super::{Capture, NOT_DRAWN};

pub(super) struct Take {
    step: FixedStep,
    /// `None` once it has failed.
    recording: Option<Recording>,
    /// The game's own clock and longest step, while the take has replaced them.
    borrowed: Option<(TimeUpdateStrategy, Duration)>,
    has_frames: bool,
    is_stopped: bool,
    /// A frame was missed, so those after it would not follow on.
    is_cut: bool,
}

impl Take {
    pub fn new(step: FixedStep, recording: Recording) -> Self {
        let recording = Some(recording);
        Self {
            step,
            recording,
            borrowed: None,
            has_frames: false,
            is_stopped: false,
            is_cut: false,
        }
    }

    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    pub fn is_running(&self) -> bool {
        !self.is_stopped
    }

    pub fn owns_clock(&self) -> bool {
        self.borrowed.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.is_stopped && !self.owns_clock()
    }

    pub fn add(&mut self, frame: Option<Frame<'_>>) -> Result<(), String> {
        let Some(recording) = self.recording.as_mut().filter(|_| !self.is_cut) else {
            return Ok(());
        };
        match frame.map(|frame| recording.push(frame)) {
            Some(Ok(())) => self.has_frames = true,
            Some(Err(error)) => {
                (self.recording, self.is_stopped) = (None, true);
                return Err(error.to_string());
            }
            None if self.has_frames => {
                (self.is_cut, self.is_stopped) = (true, true);
                return Err(format!("the take was cut short: {NOT_DRAWN}"));
            }
            // The window is not up yet.
            None => {}
        }
        Ok(())
    }

    pub fn finish(self) -> Option<Finishing> {
        self.recording.map(Recording::finish)
    }
}

/// Sets the time of the next frame.
pub(super) fn drive_clock(
    mut capture: ResMut<Capture>,
    mut strategy: ResMut<TimeUpdateStrategy>,
    mut game_time: ResMut<Time<Virtual>>,
    mut real_time: ResMut<Time<Real>>,
) {
    let Some(take) = &mut capture.take else { return };
    if take.is_running() {
        let (dt, longest) = (take.step.advance(), game_time.max_delta());
        let own = mem::replace(&mut *strategy, TimeUpdateStrategy::ManualDuration(dt));
        take.borrowed.get_or_insert((own, longest));
        game_time.set_max_delta(longest.max(dt));
    } else if let Some((own, longest)) = take.borrowed.take() {
        if matches!(own, TimeUpdateStrategy::Automatic) {
            // Or the next frame would last as long as the take has run behind the clock.
            real_time.update();
        }
        *strategy = own;
        game_time.set_max_delta(longest);
    }
}
