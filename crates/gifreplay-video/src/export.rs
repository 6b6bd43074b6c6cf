//! The format itself, and the export of a clip, a step at a time.
//!
//! The sound is coded first. One run of the clip's frames through the encoder is a
//! *pass*. Under a size cap, `size/` chooses the settings of each pass, and may run more than one. If
//! the video then leaves room, sound that the cap had lowered is coded again at a higher bitrate.

use std::{io::Write, mem};

use gifreplay::{
    Clip, ClipFrames, Error, Result, SoundReader, Step,
    format::{Format, FormatOptions, FormatSteps, even_size},
};

use crate::{
    aac::{SoundBudget, SoundEncoder},
    mp4::Track,
    size::{Fit, RateControl, estimate, mean_qp},
    video_track::{VideoTrack, checked_settings},
    writer::CodedFile,
};

/// H.264 and AAC in an MP4 file, for [`GifOptions::format`](gifreplay::GifOptions::format).
#[expect(non_upper_case_globals, reason = "it is named as a variant of `Format` would be")]
pub const Mp4: Format = Format { extension: "mp4", export, estimate };

fn export(clip: Clip, options: FormatOptions) -> Result<FormatSteps> {
    checked_settings(even_size(clip.width(), clip.height()), clip.fps(), &options)?;
    let budget = |sound: &_| SoundBudget::new(sound, clip.duration(), options.max_bytes());
    let source = clip.sound().map(|sound| (budget(&sound), sound));
    let stage = match &source {
        Some((budget, sound)) => Stage::Sound(
            clip,
            Box::new(SoundEncoder::new(sound.clone(), budget.reserved, &options)?),
        ),
        None => Stage::Start(clip),
    };
    let lowered_sound = source.filter(|(budget, _)| budget.raised(f64::MAX) > budget.reserved);
    let mut export = Export { options, stage, sound: None, lowered_sound, fit: None, passes: 0 };
    Ok(Box::new(move |out| export.step(out)))
}

struct Export {
    options: FormatOptions,
    stage: Stage,
    sound: Option<Track>,
    /// The samples, if a cap has lowered their bitrate.
    lowered_sound: Option<(SoundBudget, SoundReader)>,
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
    BetterSound(Box<CodedFile>, Box<SoundEncoder>),
    Writing(Box<CodedFile>),
    Over,
}

impl Export {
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
                self.fit = Some(Fit::new(&clip, sound_bytes as f64, self.options.clone())?);
                Stage::Planning
            }
            (Stage::Start(clip), _) => Stage::Coding(Pass::new(
                clip,
                RateControl::constant(self.options.qp()),
                &self.options,
            )?),
            (Stage::Planning, Some(fit)) => match fit.sample(true)?.then(|| fit.next_pass()) {
                Some((clip, control)) => Stage::Coding(Pass::new(clip, control, &self.options)?),
                None => Stage::Planning,
            },
            (Stage::Coding(mut pass), _) => match pass.step()? {
                true => return self.end_pass(*pass),
                false => Stage::Coding(pass),
            },
            (Stage::BetterSound(file, mut encoder), _) => match encoder.step()? {
                true => Stage::Writing(self.with_sound_if_it_fits(file, encoder.track)?),
                false => Stage::BetterSound(file, encoder),
            },
            (Stage::Writing(mut file), _) => match file.write_some(self.sound.as_mut(), out)? {
                true => return Ok(Step::Done(file.summary)),
                false => Stage::Writing(file),
            },
            (Stage::Planning, None) | (Stage::Over, _) => return Err(Error::Cancelled),
        };
        Ok(self.progress())
    }

    fn end_pass(&mut self, Pass { mut video, .. }: Pass) -> Result<Step> {
        self.passes += 1;
        let segments = mem::take(&mut video.segments);
        let quality = self.options.lowered_quality(mean_qp(&segments));
        let file = Box::new(CodedFile::new(video, self.sound.as_mut(), quality, &self.options)?);
        self.stage = match &mut self.fit {
            None => Stage::Writing(file),
            Some(fit) => match fit.judge(file, &segments) {
                Some(file) if self.spare_bytes(&file) < 0.0 => return Ok(Step::Done(file.summary)),
                Some(file) => self.use_spare_room(file)?,
                None => Stage::Planning,
            },
        };
        Ok(self.progress())
    }

    fn use_spare_room(&mut self, file: Box<CodedFile>) -> Result<Stage> {
        let Some((budget, sound)) = self.lowered_sound.take() else {
            return Ok(Stage::Writing(file));
        };
        let bitrate = budget.raised(self.spare_bytes(&file));
        Ok(Stage::BetterSound(file, Box::new(SoundEncoder::new(sound, bitrate, &self.options)?)))
    }

    fn with_sound_if_it_fits(
        &mut self,
        mut file: Box<CodedFile>,
        mut better: Track,
    ) -> Result<Box<CodedFile>> {
        file.replace_sound(&mut better, &self.options)?;
        if self.spare_bytes(&file) >= 0.0 {
            self.sound = Some(better);
        } else if let Some(lowered) = &mut self.sound {
            file.replace_sound(lowered, &self.options)?;
        }
        Ok(file)
    }

    fn spare_bytes(&self, file: &CodedFile) -> f64 {
        self.options.max_bytes().unwrap_or(u64::MAX) as f64 - file.summary.bytes() as f64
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
