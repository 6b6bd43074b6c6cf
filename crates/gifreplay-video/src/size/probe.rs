//! Measures a clip's costs by coding a short run of frames from each of a few equal *parts* of it.
//!
//! A run's first frame shows what a key frame takes there, and the others what the rest take, and how
//! often a key frame will come.

use std::ops::Range;

use gifreplay::{
    Clip, ClipReader, Result,
    format::{FormatOptions, VideoCompositor, even_size},
};
use rusty_h264_common::YuvFrame;

use super::costs::Costs;
use crate::{
    h264::{SegmentEncoder, Settings, planes_of},
    video_track::{checked_settings, segment_frames, share_of_frame},
};

const RUN_FRAMES: usize = 4;
const FRAMES_A_PART: usize = 25;
const MIN_PARTS: usize = 3;
const MAX_PARTS: usize = 10;

pub struct Probe {
    reader: ClipReader,
    compositor: VideoCompositor,
    settings: Settings,
    size: (u32, u32),
    qp: u8,
    part_count: usize,
    parts: Vec<Part>,
    run: Option<Run>,
}

struct Run {
    frames_left: Range<usize>,
    encoder: SegmentEncoder,
    last_picture: Option<YuvFrame>,
    /// Each frame's bytes, and what it counts for in a segment's length.
    coded: Vec<(f64, f64)>,
}

struct Part {
    end: f64,
    frames: f64,
    key_frame_bytes: f64,
    frame_bytes: f64,
    /// How much of a segment it fills.
    segments: f64,
}

impl Probe {
    pub fn new(clip: &Clip, qp: f64, options: &FormatOptions) -> Result<Self> {
        let (size, frames) = (even_size(clip.width(), clip.height()), clip.frame_count());
        Ok(Self {
            reader: clip.reader(),
            compositor: options.compositor(),
            settings: checked_settings(size, clip.fps(), options)?,
            size,
            qp: qp.round() as u8,
            part_count: (frames / FRAMES_A_PART)
                .clamp(MIN_PARTS, MAX_PARTS)
                .min(frames.div_ceil(RUN_FRAMES)),
            parts: Vec::new(),
            run: None,
        })
    }

    /// Codes one frame. After the last, gives the costs.
    pub fn step(&mut self) -> Result<Option<Costs>> {
        let [start, end] = [0, 1].map(|next| {
            self.reader.clip().frame_count() * (self.parts.len() + next) / self.part_count
        });
        let mut run = match self.run.take() {
            Some(run) => run,
            None => {
                let first = start + (end - start).saturating_sub(RUN_FRAMES) / 2;
                let (frames_left, encoder) =
                    (first..end.min(first + RUN_FRAMES), self.settings.encoder(self.qp, 0)?);
                Run { frames_left, encoder, last_picture: None, coded: Vec::new() }
            }
        };
        if let Some(index) = run.frames_left.next() {
            let picture = self.compositor.picture(self.reader.frame(index)?.as_frame())?;
            let picture = planes_of(picture);
            let share = run.last_picture.map_or(1.0, |before| share_of_frame(&picture, &before));
            run.coded.push((run.encoder.encode(&picture)?.len() as f64, share));
            self.run = Some(Run { last_picture: Some(picture), ..run });
            return Ok(None);
        }

        let (frames, later) = ((end - start) as f64, &run.coded[1..]);
        let mean = |of: fn(&(f64, f64)) -> f64| {
            later.iter().map(of).sum::<f64>() / later.len().max(1) as f64
        };
        self.parts.push(Part {
            end: self.reader.clip().frame_start(end).as_secs_f64(),
            frames,
            key_frame_bytes: run.coded[0].0,
            frame_bytes: mean(|frame| frame.0),
            segments: frames * mean(|frame| frame.1) / segment_frames(self.size) as f64,
        });
        Ok((self.parts.len() == self.part_count).then(|| self.costs()))
    }

    fn costs(&self) -> Costs {
        let mut segments = 0.0_f64;
        let parts = self.parts.iter().map(|part| {
            let begun = segments.ceil();
            segments += part.segments.max(f64::EPSILON);
            let key_frames = segments.ceil() - begun;
            let others = part.frames - key_frames;
            (part.end, key_frames * part.key_frame_bytes + others * part.frame_bytes)
        });
        Costs::new(self.qp.into(), parts.collect())
    }
}
