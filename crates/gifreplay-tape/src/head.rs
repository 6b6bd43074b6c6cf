//! A place on a tape, and the state of the controls there.

use std::ops::Range;
use std::time::Duration;

use crate::{Input, Result, Tape};

#[derive(Clone, Debug, Default)]
pub(crate) struct Head {
    pub input: Input,
    /// How many frames' changes are in `input`.
    pub frame: usize,
    pub position: Duration,
    /// The frames that ended during the last step. Their cues and checksums are due.
    pub ended: Range<usize>,
}

impl Head {
    /// A head that is about to play `frame`.
    pub fn at_frame(tape: &Tape, frame: usize) -> Self {
        let frame = frame.min(tape.frame_count());
        let mut input = Input::default();
        tape.changes(0..frame).iter().for_each(|(_, change)| input.apply(change));
        input.forget_edges();
        Self { input, frame, position: tape.frame_start(frame), ended: frame..frame }
    }

    pub fn is_at_end(&self, tape: &Tape) -> bool {
        self.ended.end == tape.frame_count()
    }

    /// Begins a step that lasts `dt`, in which nothing has happened yet.
    pub fn stand(&mut self, dt: Duration) {
        self.input.forget_edges();
        self.input.dt = dt;
        self.ended.start = self.ended.end;
    }

    pub fn play_frame(&mut self, tape: &Tape) {
        // After playing by time, the head may be inside a frame whose changes it has applied.
        let frame = self.frame.saturating_sub(1).max(self.ended.end);
        self.stand(tape.frame_duration(frame));
        if frame == self.frame {
            self.apply_frame(tape);
        }
        self.position = tape.frame_start(self.frame);
        self.ended.end = self.frame;
    }

    pub fn play_time(&mut self, tape: &Tape, dt: Duration) {
        self.stand(dt);
        // A frame's input belongs to the step whose start is nearest its own.
        let middle = self.position.saturating_add(dt / 2);
        while self.frame < tape.frame_count() && tape.frame_start(self.frame) <= middle {
            // A second edge waits for the next step, or a game that polls would miss both.
            let changes = tape.changes(self.frame..self.frame + 1);
            if changes.iter().any(|(_, change)| self.input.would_hide_an_edge(change)) {
                break;
            }
            self.apply_frame(tape);
        }
        self.position = self.position.saturating_add(dt).min(tape.duration());
        self.ended.end = tape.frames_ended_by(self.position).min(self.frame);
    }

    /// Writes `input` as the next frame, in place of whatever followed.
    pub fn record(&mut self, tape: &mut Tape, input: &Input) -> Result<()> {
        tape.truncate(self.frame);
        tape.push_frame(input.dt, input.changes_since(&self.input))?;
        self.input.clone_from(input);
        self.frame += 1;
        self.position = tape.duration();
        self.ended = self.frame..self.frame;
        Ok(())
    }

    fn apply_frame(&mut self, tape: &Tape) {
        for (_, change) in tape.changes(self.frame..self.frame + 1) {
            self.input.apply(change);
        }
        self.frame += 1;
    }
}
