//! The switch between live input and a tape.

use std::time::Duration;

use serde::{Serialize, de::DeserializeOwned};

use crate::cue::{Cue, Kind};
use crate::head::Head;
use crate::{Error, Input, Result, Tape};

/// How a tape's frames are matched to the game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// One taped frame for each of the game's, with its taped [`dt`](Input::dt). A deterministic
    /// game repeats its run exactly.
    ByFrame,
    /// By timecode, at any frame rate. A button that would move twice in one of the game's frames
    /// moves in two, so no press or release is lost.
    ByTime,
}

/// What a deck is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The game gets live input.
    #[default]
    Live,
    /// The game gets live input, and the tape gets it too.
    Recording,
    /// The game gets the tape's input.
    Playing(Playback),
}

/// Holds one tape, and gives the game each frame's input. Use a deck for each ghost.
#[derive(Clone, Debug, Default)]
pub struct Deck {
    tape: Tape,
    head: Head,
    mode: Mode,
    paused: bool,
    /// What the devices have done since the last frame.
    live: Input,
    /// The last frame that the game got from them.
    last_live: Input,
    divergence: Option<usize>,
}

impl Deck {
    /// A deck that passes live input through, with a blank tape in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A deck that is playing `tape` from its start.
    pub fn playing(tape: Tape, playback: Playback) -> Self {
        Self { tape, mode: Mode::Playing(playback), ..Self::default() }
    }

    /// The devices' state, for the game to set. During playback it still shows what the player
    /// has done since the last frame, which is how an attract mode knows to stop.
    pub fn live(&mut self) -> &mut Input {
        &mut self.live
    }

    /// Starts a frame that lasts `dt`, and returns its input.
    ///
    /// After a tape's end, every control is released. A recording that reaches a tape's limits
    /// stops, and the deck goes [live](Mode::Live).
    pub fn advance(&mut self, dt: Duration) -> &Input {
        self.live.dt = dt;
        self.last_live.clone_from(&self.live);
        self.live.forget_edges();
        match self.mode {
            Mode::Playing(_) if self.paused => self.head.stand(Duration::ZERO),
            Mode::Playing(_) if self.is_finished() => {
                self.head.stand(dt);
                self.head.input.release_all();
            }
            Mode::Playing(Playback::ByFrame) => self.head.play_frame(&self.tape),
            Mode::Playing(Playback::ByTime) => self.head.play_time(&self.tape, dt),
            Mode::Recording if !self.paused => {
                if self.head.record(&mut self.tape, &self.last_live).is_err() {
                    self.stop();
                }
            }
            Mode::Recording | Mode::Live => {}
        }
        self.input()
    }

    /// The input of the current frame.
    pub fn input(&self) -> &Input {
        if matches!(self.mode, Mode::Playing(_)) { &self.head.input } else { &self.last_live }
    }

    /// Records from the current place on. The first new frame erases the rest of the tape.
    pub fn record(&mut self) {
        self.seek_frame(self.head.frame);
        (self.mode, self.paused) = (Mode::Recording, false);
    }

    /// Plays from the current place on, or from the start if the tape is at its end.
    pub fn play(&mut self, playback: Playback) {
        if self.head.is_at_end(&self.tape) {
            self.rewind();
        }
        (self.mode, self.paused) = (Mode::Playing(playback), false);
    }

    /// Goes back to live input. The tape stays where it is.
    pub fn stop(&mut self) {
        (self.mode, self.paused) = (Mode::Live, false);
        self.head.stand(Duration::ZERO);
    }

    /// Holds the tape still. Paused playback keeps its controls as they are, with a `dt` of zero.
    /// A paused recording passes live input through.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Undoes [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Goes to the start.
    pub fn rewind(&mut self) {
        self.seek_frame(0);
    }

    /// Goes to a timecode, or to the end if that is sooner.
    pub fn seek(&mut self, time: Duration) {
        // Frames that last no time end where they start, and are still to be played there.
        let before = time.checked_sub(Duration::from_nanos(1));
        let mut frame = before.map_or(0, |before| self.tape.frames_ended_by(before));
        if self.tape.frame_start(frame) < time && self.tape.frame_start(frame + 1) == time {
            frame += 1;
        }
        self.seek_frame(frame);
        self.head.position = time.min(self.tape.duration());
    }

    /// Goes to the start of a frame, counted from zero. Buttons that are held there read as held,
    /// with no press. The game's own state is the game's to restore.
    pub fn seek_frame(&mut self, frame: usize) {
        self.head = Head::at_frame(&self.tape, frame);
        self.divergence = self.divergence.filter(|&diverged| diverged < frame);
    }

    /// Puts in another tape, rewound, and returns the old one. Playback goes on with the new
    /// tape. A recording stops, so that it does not erase the new one.
    pub fn swap(&mut self, tape: Tape) -> Tape {
        if self.mode == Mode::Recording {
            self.stop();
        }
        let old = std::mem::replace(&mut self.tape, tape);
        self.rewind();
        old
    }

    /// The tape, with everything recorded so far.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// What the deck is doing, paused or not.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether the deck is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether the deck is playing and has played all of the tape.
    pub fn is_finished(&self) -> bool {
        matches!(self.mode, Mode::Playing(_)) && self.head.is_at_end(&self.tape)
    }

    /// The timecode that the tape has reached.
    pub fn position(&self) -> Duration {
        self.head.position
    }

    /// The number of the next frame to be played or recorded.
    pub fn frame(&self) -> usize {
        self.head.frame
    }

    /// Gives a hash of the game's state after its update. A recording keeps 16 bits of it.
    /// Playback compares it, when the game's frame and the tape's end together.
    pub fn checksum(&mut self, state: u64) {
        let folded = fold(state);
        if self.is_writing() {
            self.tape.set_checksum(Some(folded));
        } else if let Some(frame) = self.head.ended.clone().last()
            && self.tape.frame_start(frame + 1) == self.head.position
            && self.tape.checksum(frame).is_some_and(|taped| taped != folded)
        {
            self.divergence.get_or_insert(frame);
        }
    }

    /// The first frame whose [checksum](Self::checksum) differed from the tape's.
    pub fn divergence(&self) -> Option<usize> {
        self.divergence
    }

    /// Records state that playback can use to correct drift. Does nothing unless recording.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use gifreplay_tape::{Deck, Playback};
    /// # let (mut deck, mut position, dt) = (Deck::new(), 5.0_f32, Duration::from_millis(16));
    /// deck.record();
    /// deck.advance(dt);
    /// deck.add_sync_point("player", &position)?;
    /// # position = 7.0;
    /// deck.play(Playback::ByTime);
    /// deck.advance(dt);
    /// for point in deck.sync_points() {
    ///     let taped: f32 = point.data()?;
    ///     if (taped - position).abs() > 0.5 {
    ///         position = taped;
    ///     }
    /// }
    /// # assert_eq!(position, 5.0);
    /// # Ok::<(), gifreplay_tape::Error>(())
    /// ```
    pub fn add_sync_point(&mut self, name: &str, data: &impl Serialize) -> Result<()> {
        self.add_cue(Kind::SyncPoint, name, data)
    }

    /// Records something that happened in this frame. Does nothing unless recording.
    pub fn add_event(&mut self, name: &str, data: &impl Serialize) -> Result<()> {
        self.add_cue(Kind::Event, name, data)
    }

    /// The sync points that playback passed in this frame. They are offers: the game applies one
    /// after its update, or declines it by doing nothing.
    pub fn sync_points(&self) -> impl Iterator<Item = &Cue> {
        self.tape.cues(Kind::SyncPoint, self.head.ended.clone())
    }

    /// The events that playback passed in this frame.
    pub fn events(&self) -> impl Iterator<Item = &Cue> {
        self.tape.cues(Kind::Event, self.head.ended.clone())
    }

    /// Whether the current frame is the tape's last, and is being recorded.
    fn is_writing(&self) -> bool {
        self.mode == Mode::Recording && !self.paused && self.head.is_at_end(&self.tape)
    }

    fn add_cue(&mut self, kind: Kind, name: &str, data: &impl Serialize) -> Result<()> {
        if self.mode != Mode::Recording || self.paused {
            return Ok(());
        }
        let name = name.to_owned();
        if !self.is_writing() {
            return Err(Error::NoFrame { name });
        }
        match serde_json::value::to_raw_value(data) {
            Ok(json) => Ok(self.tape.push_cue(kind, name, json)?),
            Err(error) => Err(Error::Data { name, reason: error.to_string() }),
        }
    }
}

/// Sixteen bits that depend on all of `state`, which may be as plain as a score. This is part of
/// the stored formats.
fn fold(state: u64) -> u16 {
    let stir = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (stir(stir(state)) >> 48) as u16
}

impl Cue {
    /// The data, as the type that it was recorded from.
    pub fn data<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.json.get())
            .map_err(|error| Error::Data { name: self.name.clone(), reason: error.to_string() })
    }
}
