//! Predicts a GIF's size by exporting a digest of the clip, whose runs `digest.rs` chooses.
//!
//! The runs go through one stream, in order, so a sample is drawn over a screen and a colour table like
//! those of the real file. A run starts with a *jump* to the frame before it, which is not counted. If a
//! run finds that a picture has come to rest, it goes on while that *settles*: the coder repairs a still
//! picture over many frames, and those bytes must be counted once, not taken for the cost of every frame.

use std::{io, time::Duration};

use super::{
    digest::{EVENT_FACTOR, Role, choose_runs, weights},
    scaling_up::{CodedFrame, scale_up},
};
use crate::{
    clip::{Clip, ClipReader},
    error::Result,
    export::{
        GifOptions,
        quality::Quality,
        stream::Stream,
        timing::{MAX_FPS, MIN_DELAY},
    },
    frame::Pixel,
    gif::palette::ColourSet,
};

/// A sample ends once its frames have changed this share of the picture between them, or are this many.
const SAMPLE_CHANGE: f64 = 0.4;
const SAMPLE_FRAMES: usize = 6;
/// Exact frames are never repaired, so they vary less.
const EXACT_SAMPLE_FRAMES: usize = 3;
/// The coder repairs every third frame, so its repairs are watched in windows of a multiple of that.
const WINDOW_FRAMES: usize = 6;
/// Repairs have died down once their fall from one window to the next, if it were mistaken for a cost of
/// every later frame, would be under this share of the bytes so far.
const SETTLED_SHARE: f64 = 0.05;
/// One pixel in this many is watched for change. A prime does not line up with a picture's columns.
const WATCHED_STEP: usize = 29;

struct DigestFrame {
    index: usize,
    role: Role,
    centiseconds: u64,
}

/// The run under way.
struct Run {
    role: Role,
    is_over: bool,
    /// The frames that have been counted, and the share of the picture that they changed.
    frames: usize,
    change: f64,
    /// The frame after the jump.
    start: usize,
}

impl Run {
    fn new(role: Role, start: usize) -> Self {
        Self { role, is_over: false, frames: 0, change: 0.0, start }
    }
}

/// A picture has come to rest, and the run goes on until the coder's repairs to it have died down.
struct Settling {
    /// Whether the picture came with the jump, so that the real file has no such repairs here.
    is_from_jump: bool,
    /// A frame that changes this share of the picture ends the rest.
    max_change: f64,
    /// The frames that the stream has coded in this window, and the file's size when that began.
    frames: usize,
    window_start: u64,
    last_window_bytes: f64,
}

/// One estimate, made a frame at a time.
pub struct Sampler {
    reader: ClipReader,
    stream: Stream,
    keeps_exact: bool,
    /// The weight of each frame after the first.
    weights: Vec<f64>,
    /// The frames at which the remaining runs start, the last first.
    starts: Vec<(usize, Role)>,
    run: Run,
    next: usize,
    digest: Vec<DigestFrame>,
    /// Some pixels of the digest's last frame, and the share of them that it changed.
    watched: Vec<Pixel>,
    last_change: f64,
    settling: Option<Settling>,
    few_colours: bool,
}

impl Sampler {
    pub fn new(clip: &Clip, options: &GifOptions, quality: Quality) -> Result<Self> {
        let clip = clip.with_fps(MAX_FPS)?;
        let weights = weights(&clip);
        let mut stream = Stream::new(options, quality)?;
        stream.frame_sizes = Some(Vec::new());
        Ok(Self {
            stream,
            keeps_exact: quality.tuning(options).keeps_exact,
            starts: choose_runs(&clip, &weights),
            weights,
            run: Run::new(Role::Event, 0),
            next: 0,
            digest: Vec::new(),
            watched: Vec::new(),
            last_change: 0.0,
            settling: None,
            few_colours: true,
            reader: clip.reader(),
        })
    }

    /// Codes one frame, and gives the size in bytes once it is known.
    pub fn step(&mut self) -> Result<Option<u64>> {
        let frames = self.reader.clip().frame_count();
        if let Some(event) = self.starts.iter().position(|&start| start == (self.next, Role::Event))
        {
            self.run = Run::new(self.starts.remove(event).1, self.next);
        } else if self.run.is_over
            && let Some((start, role)) = self.starts.pop()
        {
            self.run = Run::new(role, start.max(self.next));
            self.next = self.next.max(start - 1);
        }
        if self.run.is_over || self.next == frames {
            return self.finish().map(Some);
        }
        self.take_frame().map(|()| None)
    }

    /// The weights of the clip's frames, once thinned to the rate that a GIF can play.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The share of the clip's frames that the digest has taken.
    pub fn share_coded(&self) -> f64 {
        self.digest.len() as f64 / self.reader.clip().frame_count() as f64
    }

    /// Whether every frame so far had at most 256 colours.
    pub fn saw_few_colours(&self) -> bool {
        self.few_colours
    }

    /// Adds the next frame to the digest, and decides whether its run goes on.
    fn take_frame(&mut self) -> Result<()> {
        let (index, clip) = (self.next, self.reader.clip());
        let time = |index| (clip.frame_start(index).as_millis() as u64 + 5) / 10;
        let centiseconds = (time(index + 1) - time(index)).max(MIN_DELAY);
        let coded_before = self.stream.time_coded();
        let image = self.reader.frame(index)?;
        self.stream.push(
            image.as_frame(),
            Duration::from_millis(centiseconds * 10),
            &mut io::sink(),
        )?;

        let has_few_colours = ColourSet::of(&image.pixels).is_some();
        self.few_colours &= has_few_colours;
        let is_exact = has_few_colours && self.keeps_exact;
        let watched: Vec<_> = image.pixels.iter().step_by(WATCHED_STEP).copied().collect();
        let same = watched.iter().zip(&self.watched).filter(|(now, before)| now == before).count();
        let change = 1.0 - same as f64 / watched.len() as f64;
        let cut_short = self.settling.take_if(|settling| change > settling.max_change);
        if cut_short.is_some_and(|settling| settling.is_from_jump) {
            // Or a sample that was drawn in a short rest would hold only the motion after it.
            let rest =
                self.digest.iter_mut().rev().take_while(|frame| frame.index >= self.run.start);
            rest.for_each(|frame| frame.role = self.run.role);
        }
        if self.stream.time_coded() > coded_before {
            self.watch_repairs()?;
        }
        // A frame that changes far less than the one before leaves the rest of the picture at rest. Only
        // a run's first frame is followed up like this, or a flickering clip would never end its run.
        if !is_exact && index <= self.run.start + 1 && self.last_change > 2.0 * change + 0.1 {
            self.settling = Some(Settling {
                is_from_jump: index == self.run.start
                    && self.digest.last().is_some_and(|last| last.role == Role::Uncounted),
                max_change: self.last_change / 2.0,
                frames: 0,
                window_start: self.stream.bytes_so_far(&mut io::sink())?,
                last_window_bytes: f64::INFINITY,
            });
        }
        (self.watched, self.last_change, self.next) = (watched, change, index + 1);

        let run = &mut self.run;
        let owes_to_jump = run.role != Role::Event
            && self.settling.as_ref().is_some_and(|settling| settling.is_from_jump);
        let role = if index < run.start || owes_to_jump { Role::Uncounted } else { run.role };
        self.digest.push(DigestFrame { index, role, centiseconds });
        if role != Role::Uncounted {
            (run.frames, run.change) = (run.frames + 1, run.change + change);
            let is_before_rest = || {
                self.weights
                    .get(index)
                    .is_some_and(|next| next * EVENT_FACTOR < self.weights[index - 1])
            };
            run.is_over = match role {
                _ if self.settling.is_some() => false,
                Role::Event => run.frames > 1,
                _ if is_exact => run.frames >= EXACT_SAMPLE_FRAMES,
                _ if run.frames == 1 && is_before_rest() => false,
                _ => run.frames >= SAMPLE_FRAMES || run.change >= SAMPLE_CHANGE,
            };
        }
        Ok(())
    }

    /// Counts a frame that the stream has begun to code, and ends the settling if it is time.
    fn watch_repairs(&mut self) -> Result<()> {
        let Some(settling) = &mut self.settling else { return Ok(()) };
        settling.frames += 1;
        if settling.frames == WINDOW_FRAMES {
            let total = self.stream.bytes_so_far(&mut io::sink())?;
            let window_bytes = (total - settling.window_start) as f64;
            let windows_left =
                (self.reader.clip().frame_count() - self.next) as f64 / WINDOW_FRAMES as f64;
            if (settling.last_window_bytes - window_bytes) * windows_left
                < SETTLED_SHARE * total as f64
            {
                self.settling = None;
            } else {
                (settling.frames, settling.window_start, settling.last_window_bytes) =
                    (0, total, window_bytes);
            }
        }
        Ok(())
    }

    /// Ends the digest's file, and scales its samples up to the clip.
    fn finish(&mut self) -> Result<u64> {
        let file_bytes = self.stream.finish(&mut io::sink())?.bytes;
        let mut images = self.stream.frame_sizes.take().unwrap_or_default().into_iter();
        let (mut frame_end, mut image_start) = (0, 0);
        let coded = self.digest.iter().map(|&DigestFrame { index, role, centiseconds }| {
            frame_end += centiseconds;
            let mut bytes = 0.0;
            while image_start < frame_end
                && let Some((delay, image_bytes)) = images.next()
            {
                image_start += delay;
                bytes += image_bytes as f64;
            }
            CodedFrame { index, role, bytes }
        });
        Ok(scale_up(file_bytes, &coded.collect::<Vec<_>>(), &self.weights))
    }
}
