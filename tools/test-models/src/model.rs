//! Runs a recorder beside a plain list of frames. The `recorder` fuzz target shares this file.

use std::time::Duration;

use gifreplay::{Capture, Clip, Error, Filter, Frame, Image, Recorder, Ticket};

use crate::footage::{noise, offline, painted};

/// The most that compact mode changes any channel, out of 255.
pub const COMPACT_MAX_ERROR: u8 = 3;

const MAX_GAP: Duration = Duration::from_secs(3);
const MAX_STEP_BACK: Duration = Duration::from_millis(50);
const MAX_WIDTH: u32 = 48;
const AMPLE_BUDGET: u64 = 1 << 40;

/// Plays a script of any bytes, and panics where the recorder and the model disagree.
pub fn check(script: &[u8]) {
    let ([[settings, budget], steps @ ..], _) = script.as_chunks() else { return };
    let mut run = Run::new(*settings, *budget);
    for &[action, amount] in steps {
        run.act(action, amount);
        let stats = run.recorder.stats();
        assert!(stats.bytes() + stats.working_bytes() + stats.clip_bytes() <= run.ceiling);
    }
    run.held.drain(..).for_each(|held| held.verify());
    run.snapshot().verify();
}

/// A capture on the model's timeline.
#[derive(Clone, Copy)]
struct Moment {
    time: Duration,
    interval: Duration,
}

struct Kept {
    moment: Moment,
    start: Duration,
    picture: Image,
}

/// A clip, and what it must show for as long as it lives.
struct Snapshot {
    clip: Clip,
    pictures: Vec<Image>,
    max_error: u8,
}

impl Snapshot {
    fn verify(self) {
        let mut reader = self.clip.reader();
        for (index, picture) in self.pictures.iter().enumerate() {
            let (width, height) = (self.clip.width(), self.clip.height());
            let expected = picture.as_frame().letterboxed(width, height, Filter::Smooth).unwrap();
            let pairs = reader.frame(index).unwrap().rgba().iter().zip(expected.rgba());
            assert!(pairs.map(|(a, b)| a.abs_diff(*b)).max() <= Some(self.max_error));
        }
    }
}

struct Run {
    recorder: Recorder,
    max_age: Duration,
    max_error: u8,
    /// The budget, or an earlier and larger one whose frames a clip still holds.
    ceiling: u64,
    was_always_ample: bool,
    size: (u32, u32),
    clock: Duration,
    /// The game's time at the last capture since a pause.
    last_capture: Option<Duration>,
    now: Duration,
    cleared_at: Duration,
    last_submitted: Duration,
    tickets: Vec<(Ticket, Moment)>,
    kept: Vec<Kept>,
    dropped: u64,
    held: Vec<Snapshot>,
}

/// Mostly so near the least that a recorder takes that a few frames fill it.
fn budget(amount: u8) -> u64 {
    let Err(Error::BudgetTooSmall { needed, .. }) = offline().budget_bytes(0).build() else {
        panic!("no recorder fits in no memory");
    };
    if amount >= 200 { AMPLE_BUDGET } else { needed + u64::from(amount) * 1500 }
}

impl Run {
    fn new(settings: u8, budget_amount: u8) -> Self {
        let (seconds, compact) = ([0.3, 2.0, 30.0, 1e9][usize::from(settings % 4)], settings > 180);
        let builder = offline().fps(20).seconds(seconds).compact(compact).max_width(MAX_WIDTH);
        let ceiling = budget(budget_amount);
        Self {
            recorder: builder.budget_bytes(ceiling).build().unwrap(),
            max_age: Duration::from_secs_f64(seconds),
            max_error: if compact { COMPACT_MAX_ERROR } else { 0 },
            ceiling,
            was_always_ample: ceiling == AMPLE_BUDGET,
            size: (40, 30),
            clock: Duration::ZERO,
            last_capture: None,
            now: Duration::ZERO,
            cleared_at: Duration::ZERO,
            last_submitted: Duration::ZERO,
            tickets: Vec::new(),
            kept: Vec::new(),
            dropped: 0,
            held: Vec::new(),
        }
    }

    fn act(&mut self, action: u8, amount: u8) {
        let milliseconds = Duration::from_millis(amount.into());
        match action {
            0..160 => {
                self.clock += milliseconds;
                if let Some(ticket) = self.ticket() {
                    self.submit(ticket, action);
                }
            }
            160..172 => {
                self.clock += milliseconds;
                let ticket = self.ticket();
                self.tickets.extend(ticket);
            }
            172..184 if !self.tickets.is_empty() => {
                let ticket = self.tickets.remove(usize::from(amount) % self.tickets.len());
                self.submit(ticket, amount);
            }
            184..196 => self.size = (2 + u32::from(amount) % 97, 2 + u32::from(amount) * 7 % 61),
            196..200 => self.clock += milliseconds * 30,
            200..204 => self.clock = self.clock.saturating_sub(milliseconds * 9),
            204..206 => {
                self.recorder.pause();
                self.last_capture = None;
            }
            206..216 => self.recorder.resume(),
            216..220 => self.recorder.set_fps(f64::from(amount) / 4.0 + 0.25).unwrap(),
            220..226 => match self.recorder.set_budget_bytes(budget(amount)) {
                Ok(()) => self.was_always_ample &= budget(amount) == AMPLE_BUDGET,
                Err(error) => assert!(matches!(error, Error::BudgetTooSmall { .. })),
            },
            226..232 => self.recorder.mark("m".repeat(amount.into())),
            232..242 if self.held.len() < 3 => {
                let snapshot = self.snapshot();
                self.held.push(snapshot);
            }
            242..254 => self.held.pop().into_iter().for_each(Snapshot::verify),
            254.. => {
                self.recorder.clear();
                (self.last_capture, self.cleared_at, self.kept) = (None, self.now, Vec::new());
            }
            _ => {}
        }
        let budget = self.recorder.budget_bytes();
        let stats = self.recorder.stats();
        let is_over = stats.bytes() + stats.working_bytes() + stats.clip_bytes() > budget;
        let may_be_over = !self.held.is_empty() && is_over;
        self.ceiling = if may_be_over { self.ceiling } else { budget };
    }

    fn ticket(&mut self) -> Option<(Ticket, Moment)> {
        let interval = Duration::from_secs_f64(self.recorder.fps().recip());
        let elapsed = self.last_capture.and_then(|last| self.clock.checked_sub(last));
        let is_due = self.recorder.is_due(self.clock);
        let behind = self.last_capture.and_then(|last| last.checked_sub(self.clock));
        if self.recorder.is_paused() || behind.is_some_and(|behind| behind < MAX_STEP_BACK) {
            assert!(!is_due);
        } else if elapsed.is_none_or(|elapsed| elapsed >= interval + Duration::from_millis(4)) {
            assert!(is_due);
        }
        let ticket = self.recorder.ticket(self.clock);
        assert_eq!(ticket.is_some(), is_due);
        let ticket = ticket?;
        self.now += elapsed.filter(|&gap| gap <= MAX_GAP.max(2 * interval)).unwrap_or(interval);
        self.last_capture = Some(self.clock);
        Some((ticket, Moment { time: self.now, interval }))
    }

    fn submit(&mut self, (ticket, moment): (Ticket, Moment), content: u8) {
        let ((width, height), shift) = (self.size, u32::from(content));
        let source = match content % 4 {
            0 => painted(width, height, |x, y| [((x + shift) / 3 * 40) as u8, y as u8 & 12, 5]),
            1 => noise(width, height, 0),
            _ => noise(width, height, content.into()),
        };
        let capture = self.recorder.submit(ticket, source.as_frame());
        if moment.time <= self.cleared_at {
            return assert_eq!(capture.unwrap(), Capture::Skipped);
        }
        if moment.time <= self.last_submitted {
            self.dropped += 1;
            return assert_eq!(capture.unwrap(), Capture::Dropped);
        }
        if let Err(Error::BudgetTooSmall { budget, needed, .. }) = capture {
            return assert!(budget == self.recorder.budget_bytes() && needed > budget);
        }
        self.last_submitted = moment.time;
        // With no clip held nothing may be dropped, and the packer is left to run behind.
        if !self.held.is_empty() {
            self.recorder.flush().unwrap();
            if self.recorder.stats().dropped_frames() > self.dropped {
                self.dropped += 1;
                return assert!(capture.is_ok() && !self.was_always_ample);
            }
        }
        assert_eq!(capture.unwrap(), Capture::Taken);
        self.keep(source.as_frame(), moment);
    }

    fn keep(&mut self, frame: Frame, moment: Moment) {
        let start = self.kept.last().map_or(Duration::ZERO, |last| {
            let gap = moment.time - last.moment.time;
            let is_long = gap > MAX_GAP.max(2 * moment.interval);
            last.start + if is_long { last.moment.interval } else { gap }
        });
        let (width, height) = self.recorder.capture_size(frame.width(), frame.height());
        let picture = frame.resized(width, height, Filter::Smooth).unwrap();
        self.kept.push(Kept { moment, start, picture });
    }

    /// A clip of the buffer, which must be the end of the model's list with the same times.
    fn snapshot(&self) -> Snapshot {
        let (clip, stats) = (self.recorder.clip(), self.recorder.stats());
        assert_eq!((stats.frames(), stats.duration()), (clip.frame_count(), clip.duration()));
        assert_eq!(stats.dropped_frames(), self.dropped);
        let end = self.kept.last().map_or(Duration::ZERO, |last| last.start + last.moment.interval);
        let kept = &self.kept[self.kept.len() - clip.frame_count()..];
        for (index, kept) in kept.iter().enumerate().skip(1) {
            assert_eq!(clip.duration() - clip.frame_start(index), end - kept.start);
        }
        assert!(clip.duration() <= self.max_age);
        if self.was_always_ample {
            assert!(clip.duration().abs_diff(end.min(self.max_age)) <= Duration::from_millis(1));
        }
        let pictures = kept.iter().map(|kept| kept.picture.clone()).collect();
        Snapshot { clip, pictures, max_error: self.max_error }
    }
}
