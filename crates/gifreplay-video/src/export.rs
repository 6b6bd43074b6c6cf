//! The format itself, and the export of a clip, a step at a time.
//!
//! The sound is coded first, and only once. One run of the clip's frames through the encoder is a
//! *pass*. Under a size cap, `size/` chooses the settings of each pass, and may run more than one.

use std::{io::Write, mem};

use gifreplay::{Clip, ClipFrames, Error, Format, FormatOptions, FormatTask, Result, Step};

use crate::{
    aac::{self, SoundEncoder},
    mp4::Track,
    size::{Estimate, Fit, RateControl, Verdict},
    video_track::{VideoTrack, checked_settings, even_size},
    writer::CodedFile,
};

/// H.264 and AAC in an MP4 file, for [`GifOptions::format`](gifreplay::GifOptions::format).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mp4;

impl Format for Mp4 {
    fn extension(&self) -> &'static str {
        "mp4"
    }

    fn export(&self, clip: Clip, options: FormatOptions) -> Result<Box<dyn FormatTask>> {
        checked_settings(even_size(clip.width(), clip.height()), clip.fps(), &options)?;
        let (seconds, max_bytes) = (clip.duration().as_secs_f64(), options.max_bytes());
        let stage = match clip.sound() {
            Some(sound) => {
                let bitrate = aac::bitrate(&sound, seconds, max_bytes);
                Stage::Sound(clip, Box::new(SoundEncoder::new(sound, bitrate)?))
            }
            None => Stage::Start(clip),
        };
        Ok(Box::new(Export { options, stage, sound: None, fit: None, passes: 0 }))
    }

    fn estimate(&self, clip: Clip, options: FormatOptions) -> Result<Box<dyn FormatTask>> {
        Ok(Box::new(Estimate::new(clip, options)?))
    }
}

struct Export {
    options: FormatOptions,
    stage: Stage,
    sound: Option<Track>,
    /// Only under a cap.
    fit: Option<Fit>,
    /// How many have ended.
    passes: i32,
}

enum Stage {
    Sound(Clip, Box<SoundEncoder>),
    Start(Clip),
    Planning,
    Coding(Box<Pass>),
    Writing(Box<CodedFile>),
    Over,
}

impl FormatTask for Export {
    fn step(&mut self, out: &mut dyn Write) -> Result<Step> {
        self.stage = match (mem::replace(&mut self.stage, Stage::Over), &mut self.fit) {
            (Stage::Sound(clip, mut encoder), _) => {
                if encoder.step()? {
                    self.sound = Some(encoder.track);
                    Stage::Start(clip)
                } else {
                    Stage::Sound(clip, encoder)
                }
            }
            (Stage::Start(clip), _) if self.options.max_bytes().is_some() => {
                let sound_bytes = self.sound.as_ref().map_or(0, Track::bytes);
                self.fit = Some(Fit::new(clip, sound_bytes, self.options.clone())?);
                Stage::Planning
            }
            (Stage::Start(clip), _) => {
                Stage::Coding(Pass::new(clip, RateControl::plain(&self.options), &self.options)?)
            }
            (Stage::Planning, Some(fit)) => match fit.plan()? {
                Some((clip, control)) => Stage::Coding(Pass::new(clip, control, &self.options)?),
                None => Stage::Planning,
            },
            (Stage::Coding(mut pass), _) => match pass.step()? {
                true => return self.end_pass(*pass),
                false => Stage::Coding(pass),
            },
            (Stage::Writing(mut file), _) => match file.write_some(self.sound.as_mut(), out)? {
                true => return Ok(Step::Done(file.summary)),
                false => Stage::Writing(file),
            },
            (Stage::Planning, None) | (Stage::Over, _) => return Err(Error::Cancelled),
        };
        Ok(self.progress())
    }
}

impl Export {
    fn end_pass(&mut self, Pass { mut video, control, .. }: Pass) -> Result<Step> {
        self.passes += 1;
        let segments = mem::take(&mut video.segments);
        let quality = control.quality(&segments, &self.options);
        let file = Box::new(CodedFile::new(video, self.sound.as_mut(), quality, &self.options)?);
        self.stage = match &mut self.fit {
            None => Stage::Writing(file),
            Some(fit) => match fit.judge(file, &segments) {
                Verdict::Write(file) => Stage::Writing(file),
                Verdict::TryAgain => Stage::Planning,
                Verdict::CannotFit(smallest) => return Ok(Step::Done(smallest)),
            },
        };
        Ok(self.progress())
    }

    /// A cap's number of passes is not known in advance, so each takes most of the progress that is left.
    fn progress(&self) -> Step {
        let share: f32 = if self.fit.is_some() { 0.85 } else { 0.99 };
        let left = (1.0 - share).powi(self.passes);
        let pass_done = if let Stage::Coding(pass) = &self.stage { pass.done() } else { 0.0 };
        Step::Working(1.0 - left + left * share * pass_done)
    }
}

struct Pass {
    frames: ClipFrames,
    frame_count: usize,
    frames_read: usize,
    video: VideoTrack,
    control: RateControl,
}

impl Pass {
    fn new(clip: Clip, control: RateControl, options: &FormatOptions) -> Result<Box<Self>> {
        let mut video = VideoTrack::new(clip.width(), clip.height(), clip.fps(), options)?;
        control.prepare(&mut video);
        let (frame_count, frames) = (clip.frame_count(), clip.into_frames());
        Ok(Box::new(Self { frames, frame_count, frames_read: 0, video, control }))
    }

    /// Reads one frame, or waits for one to be coded. Returns whether all have been.
    fn step(&mut self) -> Result<bool> {
        if !self.video.is_busy()
            && let Some((picture, duration)) = self.frames.next_frame()?
        {
            let qp = if self.video.needs_qp() { self.control.qp(&self.video.segments) } else { 0 };
            self.video.push(picture.as_frame(), duration, qp)?;
            self.frames_read += 1;
            return Ok(false);
        }
        Ok(!self.video.collect()?)
    }

    fn done(&self) -> f32 {
        (self.frames_read + self.video.track.sample_count()) as f32 / (2 * self.frame_count) as f32
    }
}
